//! Controllers that die, and two at once.

use std::{
    cell::RefCell,
    collections::BTreeSet,
    future::poll_fn,
    mem,
    pin::{Pin, pin},
    task::Poll,
};

use k8s_openapi::api::apps::v1::DaemonSet;
use kube::ResourceExt;
use rollcall_model::{
    api::keys::ROLLOUT_STATE,
    object::guard::{Phase, State},
};
use serde_json::json;

use super::fixture::GuardedAgent;
use crate::support::{FLEET, eventually, in_namespace, on_fleet};

const LIMIT: usize = 4;

async fn stored(agent: &GuardedAgent) -> Option<State> {
    let daemon_set = kube::Api::<DaemonSet>::namespaced(agent.scope.sandbox.client(), agent.scope.namespace)
        .get("agent")
        .await
        .unwrap();
    daemon_set.annotations().get(ROLLOUT_STATE).map(|text| State::read(text).unwrap())
}

/// Lets a future run until it has to wait, and then waits until it could go on.
async fn step(mut future: Pin<&mut impl Future>) {
    let mut has_run = false;
    poll_fn(|context| {
        if mem::replace(&mut has_run, true) {
            Poll::Ready(())
        } else {
            future.as_mut().poll(context).map(drop)
        }
    })
    .await;
}

/// Each console dies as soon as a write of its own has landed, or a seeded few steps later.
async fn restart_after_each_write(agent: &GuardedAgent, killed_at: &RefCell<BTreeSet<String>>) {
    let mut random =
        fastrand::Rng::with_seed(std::env::var("ROLLCALL_SEED").map_or(5, |seed| seed.parse().unwrap()));
    let written = async || (stored(agent).await, agent.history(|pods| pods.deleted.len()));
    loop {
        let (before, mut console) = (written().await, pin!(agent.console("reborn").await));
        while written().await == before {
            step(console.as_mut()).await;
        }
        let state = stored(agent).await.unwrap();
        let is_deleting = state.down.iter().any(|(node, down)| {
            down.pod.is_some() && before.0.as_ref().and_then(|old| old.down.get(node)) != Some(down)
        });
        killed_at.borrow_mut().insert(format!(
            "{:?}{}",
            state.phase,
            if is_deleting { ", before deleting" } else { "" }
        ));
        for _ in 0..random.usize(..3) * random.usize(..3) {
            step(console.as_mut()).await;
        }
    }
}

#[test]
fn a_controller_that_is_killed_at_each_step_keeps_to_the_limit() {
    on_fleet("killed", async |scope| {
        let agent = GuardedAgent::new(
            scope,
            json!({ "waves": "1,25%,100%", "soak": "1s", "max-down": LIMIT.to_string() }),
        )
        .await;
        let scenario = async {
            agent.set_image("agent:2").await;
            agent.until(2, Phase::Done).await;
            agent.until_running(&[("agent:2", FLEET)]).await;
            assert_eq!(agent.history(|pods| pods.deleted.len()), FLEET);

            agent.annotate("promotion=manual").await;
            agent.annotate("waves=25%,100%").await;
            agent.set_image("agent:3").await;
            agent.until(3, Phase::Waiting).await;
            scope.make_unready(&agent.pod("agent:3", "")).await;
            agent.until(3, Phase::RolledBack).await;
            agent.until_running(&[("agent:2", FLEET)]).await;
        };
        let killed_at = RefCell::default();
        tokio::select! {
            () = scenario => {}
            () = restart_after_each_write(&agent, &killed_at) => {}
        }
        assert_eq!(
            (agent.reached("agent:3").len(), agent.history(|pods| pods.deleted.len())),
            (13, FLEET + 2 * 13)
        );
        assert!(
            (2..=LIMIT).contains(&agent.history(|pods| pods.most_down)),
            "{} were down",
            agent.history(|pods| pods.most_down)
        );
        let wanted =
            ["Updating, before deleting", "Soaking", "Done", "Restoring", "Restoring, before deleting"];
        assert!(wanted.iter().all(|step| killed_at.borrow().contains(*step)), "{killed_at:?}");
    });
}

#[test]
fn of_two_consoles_one_acts_and_the_other_takes_over() {
    in_namespace("two-consoles", async |scope| {
        let mut agent =
            GuardedAgent::new(scope, json!({ "waves": "1,100%", "soak": "0s", "promotion": "manual" })).await;
        let consoles = [("one", agent.start("one").await), ("other", agent.start("other").await)];
        agent.set_image("agent:2").await;
        agent.until(2, Phase::Waiting).await;
        let holder = agent.lease_holder().await;
        consoles.iter().find(|(name, _)| *name == holder).unwrap().1.abort();
        agent.annotate("order=promote").await;
        agent.until(2, Phase::Done).await;
        assert_eq!(agent.history(|pods| (pods.deleted.len(), pods.most_down)), (3, 1));
        assert_eq!(scope.get("lease/rollcall").await["spec"]["leaseTransitions"], 1);
        eventually("the lease to be let go", async || agent.lease_holder().await.is_empty().then_some(()))
            .await;
    });
}
