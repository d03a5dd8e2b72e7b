//! The watches, the guard and the reloader of two consoles, against a scripted API server on a paused clock.
//!
//! The API server is a mock, because a real one cannot be put through a thousand schedules of faults in a minute.
//! A seed fixes the schedule. It does not fix the order in which tokio polls the branches that are ready together.
//! `ROLLCALL_SEEDS=1000..5000` runs other seeds.

mod api_server;
mod connection;
mod faults;
mod rules;
mod workloads;

use std::{ops::Range, sync::Arc, thread, time::Duration};

use fastrand::Rng;
use parking_lot::Mutex;
use rollcall_model::object::reload::Options;
use tokio::{
    task::JoinSet,
    time::{Instant, sleep, sleep_until},
};

use self::{
    api_server::ApiServer,
    faults::{Fault, Schedule},
    workloads::Scenario,
};
use crate::{
    cache::{self, Cache},
    client::Api,
    controller::{guard, reload::ReloadController, runner},
};

/// The consoles record their baselines before anything else happens.
const WARM_UP: Duration = Duration::from_secs(2);
/// This covers a silent watch, a request that hangs, a Lease that has to run out, and a whole rollout.
const RECOVERY: Duration = Duration::from_secs(150);
/// A write that should not come would come within this time.
const QUIET: Duration = Duration::from_secs(6);

#[test]
fn guards_and_reloads_keep_their_rules_under_a_thousand_schedules_of_faults() {
    let seeds: Range<u64> = std::env::var("ROLLCALL_SEEDS").map_or(0..1000, |text| {
        let (first, end) = text.split_once("..").unwrap();
        first.parse().unwrap()..end.parse().unwrap()
    });
    let halves = [0, 1].map(|half| {
        let seeds = seeds.clone().skip(half).step_by(2);
        thread::spawn(|| seeds.filter_map(|seed| Some((seed, run(seed).err()?))).collect::<Vec<_>>())
    });
    let failures: Vec<_> = halves.into_iter().flat_map(|half| half.join().unwrap()).collect();
    for (seed, report) in &failures {
        eprintln!("seed {seed}: {}", report.lines().next().unwrap());
    }
    if let Some((seed, report)) = failures.first() {
        panic!("{} schedules broke a rule. Seed {seed}: {report}", failures.len());
    }
}

/// Each seed has a thread of its own, since the paused wall clock belongs to a thread.
fn run(seed: u64) -> Result<(), String> {
    let simulate = move || {
        fastrand::seed(seed);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build();
        runtime.unwrap().block_on(simulate(&mut Rng::with_seed(seed)))
    };
    thread::spawn(simulate).join().unwrap()
}

async fn simulate(random: &mut Rng) -> Result<(), String> {
    let begins = Instant::now() + WARM_UP;
    let scenario = Scenario::random(random, begins);
    let schedule = Arc::new(Schedule::random(random, begins));
    let server = Arc::new(Mutex::new(ApiServer::new(scenario.release)));
    workloads::create(&mut server.lock());
    let mut tasks = JoinSet::new();
    tasks.spawn(workloads::run(Arc::clone(&server), scenario.clone()));
    for console in 0..schedule.consoles {
        tasks.spawn(run_with_restarts(Arc::clone(&server), Arc::clone(&schedule), console));
    }

    sleep_until(schedule.ends().max(scenario.ends())).await;
    let deadline = Instant::now() + RECOVERY;
    while rules::check_end(&server.lock()).is_err() && Instant::now() < deadline {
        sleep(Duration::from_secs(1)).await;
    }
    sleep(QUIET).await;
    assert!(tasks.try_join_next().is_none(), "a console has ended");
    let server = server.lock();
    let broken = server.broken_rules.first().cloned().map_or_else(|| rules::check_end(&server), Err);
    broken.map_err(|rule| format!("{rule}\n{:?}\n{}\n{}", scenario.release, schedule, server.log.join("\n")))
}

async fn run_with_restarts(server: Arc<Mutex<ApiServer>>, schedule: Arc<Schedule>, console: usize) {
    for life in 0.. {
        let restart = schedule.next(console, "", |fault| fault == Fault::Restart);
        let running = run_console(&server, &schedule, console, format!("console-{console}.{life}"));
        let Some(restart) = restart else { return running.await };
        _ = tokio::time::timeout_at(restart.from, running).await;
        sleep_until(restart.until).await;
    }
}

async fn run_console(
    server: &Arc<Mutex<ApiServer>>,
    schedule: &Arc<Schedule>,
    console: usize,
    identity: String,
) {
    let cache = Arc::new(Cache::new("default"));
    let client = |part| connection::client(server, schedule, console, format!("{identity} {part}"));
    let context = |controller| runner::Context {
        cache: Arc::clone(&cache),
        api: Api::new(client(controller), "simulated", controller).for_background_task(),
        identity: identity.clone(),
    };
    let reload_context = context("reload");
    let reloader =
        ReloadController::new(reload_context.clone(), Options { window_ms: 2000, ..Options::default() });
    let mut tasks = JoinSet::new();
    tasks.spawn(cache::keep_current(Arc::clone(&cache), client("cache")));
    tasks.spawn(guard::run(context("guard"), Default::default(), Default::default()));
    tasks.spawn(runner::run(reload_context, reloader));
    panic!("a task has ended: {:?}", tasks.join_next().await);
}
