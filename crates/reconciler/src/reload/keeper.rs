//! Sees one namespace's work through, under its Lease.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use futures::{FutureExt, StreamExt, future::BoxFuture, stream::FuturesUnordered};
use rollcall_model::{problem::Problem, record::Workload, reload::Work};
use tokio::time::Instant;

use super::{Controller, act};
use crate::{
    events::{WARNING, record},
    lease::Lease,
};

/// It has a Lease of its own, so that a console which only guards does not stand in its way.
const LEASE: &str = "rollcall-reload";
const TICK: Duration = Duration::from_millis(500);
const RETRY: Duration = Duration::from_secs(5);
const PARALLEL_WRITES: usize = 32;

pub struct Keeper<'a> {
    controller: &'a Controller,
    namespace: String,
    lease: Lease,
    work: Work,
    /// When each workload with work may next be written, by its UID.
    turns: HashMap<String, Instant>,
    /// Each gives its workload's UID, and how long that must wait for another.
    writes: FuturesUnordered<BoxFuture<'a, (String, Duration)>>,
    writing: HashSet<String>,
    /// When the ledgers may next be written.
    next_store: Instant,
}

impl<'a> Keeper<'a> {
    pub fn new(controller: &'a Controller, namespace: String, work: Work) -> Self {
        let lease = Lease::new(&controller.api, &namespace, LEASE, &controller.identity);
        let (turns, writes, writing) = Default::default();
        Self { controller, namespace, lease, work, turns, writes, writing, next_store: Instant::now() }
    }

    /// Returns the namespace, once there is no more to do.
    pub async fn run(mut self) -> String {
        let controller = self.controller;
        loop {
            let stamps = controller.stamps();
            if let Some(work) = controller.work(&self.namespace, &self.work) {
                self.work = work;
                self.give_turns();
                if self.work.is_done() && self.writes.is_empty() {
                    break;
                }
                match self.lease.hold().await {
                    Ok(true) => self.act().await,
                    other => _ = controller.note(&self.namespace, other.err()),
                }
            }
            let turns = self.turns.values().copied().filter(|turn| *turn > Instant::now());
            let next = controller.until_change(stamps, turns.fold(Instant::now() + TICK, Instant::min));
            tokio::select! {
                Some(first) = self.writes.next() => self.finish(first),
                () = next => {}
            }
        }
        self.lease.release().await;
        self.namespace
    }

    fn window(&self) -> Duration {
        Duration::from_millis(self.controller.options.window_ms)
    }

    fn give_turns(&mut self) {
        let turn = Instant::now() + self.window();
        let all = self
            .work
            .due
            .iter()
            .map(|due| &due.workload)
            .chain(&self.work.paused)
            .map(|workload| &workload.meta.uid);
        let turns = all.map(|uid| (uid.clone(), self.turns.get(uid).copied().unwrap_or(turn))).collect();
        for uid in
            std::mem::replace(&mut self.turns, turns).keys().filter(|uid| !self.turns.contains_key(*uid))
        {
            self.controller.note(uid, None);
        }
    }

    /// Starts the writes whose turn it is. One that hangs holds up no other.
    async fn act(&mut self) {
        let (controller, now, window) = (self.controller, Instant::now(), self.window());
        let (api, strategy) = (&controller.api, controller.options.strategy);
        let mut may_start = |uid: &String| {
            self.turns.get(uid).is_some_and(|turn| *turn <= now)
                && self.writing.len() < PARALLEL_WRITES
                && self.writing.insert(uid.clone())
        };
        for due in self.work.due.iter().filter(|due| may_start(&due.workload.meta.uid)).cloned() {
            self.writes.push(
                async move {
                    report(controller, &due.workload, act::reload(api, &due, strategy).await, window).await
                }
                .boxed(),
            );
        }
        for paused in
            self.work.paused.iter().filter(|paused| act::should_resume(paused) && may_start(&paused.meta.uid))
        {
            let paused = paused.clone();
            self.writes.push(
                async move { report(controller, &paused, act::resume(api, &paused).await, window).await }
                    .boxed(),
            );
        }
        if now >= self.next_store {
            let mut problem = self.work.problem.clone();
            for book in self.work.books.iter().filter(|book| !book.is_stored) {
                if let Err(failure) = act::store(api, &self.namespace, book).await {
                    (problem, self.next_store) = (Some(failure), now + RETRY);
                }
            }
            controller.note(&self.namespace, problem);
        }
    }

    /// Takes in all the writes that have ended, so that many cost one look at the cache.
    fn finish(&mut self, first: (String, Duration)) {
        let others = std::iter::from_fn(|| self.writes.next().now_or_never().flatten());
        for (uid, wait) in [first].into_iter().chain(others) {
            self.writing.remove(&uid);
            self.turns.insert(uid, Instant::now() + wait);
        }
    }
}

async fn report(
    controller: &Controller,
    workload: &Workload,
    outcome: Result<(), Problem>,
    window: Duration,
) -> (String, Duration) {
    if controller.note(&workload.meta.uid, outcome.clone().err()) {
        let detail = match &outcome {
            Err(
                Problem::Forbidden { detail } | Problem::Refused { detail } | Problem::Unreachable { detail },
            ) => detail,
            _ => "no answer",
        };
        record(
            &controller.api,
            workload,
            WARNING,
            "ReloadFailed",
            format!("The update failed, and is tried again: {detail}"),
        )
        .await;
    }
    (workload.meta.uid.clone(), if outcome.is_ok() { window } else { RETRY })
}
