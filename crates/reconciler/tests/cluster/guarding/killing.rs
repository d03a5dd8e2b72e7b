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
use rollcall_model::guard::{Phase, STATE, State};
use serde_json::json;

use super::rig::Rig;
use crate::support::{FLEET, eventually, in_namespace, on_fleet};

const LIMIT: usize = 4;

async fn stored(rig: &Rig) -> Option<State> {
    let agent = kube::Api::<DaemonSet>::namespaced(rig.scope.sandbox.client(), rig.scope.namespace)
        .get("agent")
        .await
        .unwrap();
    agent.annotations().get(STATE).map(|text| State::read(text).unwrap())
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
async fn live_and_die(rig: &Rig, deaths: &RefCell<BTreeSet<String>>) {
    let mut random =
        fastrand::Rng::with_seed(std::env::var("ROLLCALL_SEED").map_or(5, |seed| seed.parse().unwrap()));
    let written = async || (stored(rig).await, rig.witness(|seen| seen.deleted.len()));
    loop {
        let (before, mut console) = (written().await, pin!(rig.console("reborn").await));
        while written().await == before {
            step(console.as_mut()).await;
        }
        let state = stored(rig).await.unwrap();
        let is_deleting = state.down.iter().any(|(node, down)| {
            down.pod.is_some() && before.0.as_ref().and_then(|old| old.down.get(node)) != Some(down)
        });
        deaths.borrow_mut().insert(format!(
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
        let rig =
            Rig::new(scope, json!({ "waves": "1,25%,100%", "soak": "1s", "max-down": LIMIT.to_string() }))
                .await;
        let story = async {
            rig.set_image("agent:2").await;
            rig.until(2, Phase::Done).await;
            rig.until_running(&[("agent:2", FLEET)]).await;
            assert_eq!(rig.witness(|seen| seen.deleted.len()), FLEET);

            rig.annotate("promotion=manual").await;
            rig.annotate("waves=25%,100%").await;
            rig.set_image("agent:3").await;
            rig.until(3, Phase::Waiting).await;
            scope.make_unready(&rig.pod("agent:3", "")).await;
            rig.until(3, Phase::RolledBack).await;
            rig.until_running(&[("agent:2", FLEET)]).await;
        };
        let deaths = RefCell::default();
        tokio::select! {
            () = story => {}
            () = live_and_die(&rig, &deaths) => {}
        }
        assert_eq!(
            (rig.reached("agent:3").len(), rig.witness(|seen| seen.deleted.len())),
            (13, FLEET + 2 * 13)
        );
        assert!(
            (2..=LIMIT).contains(&rig.witness(|seen| seen.most_down)),
            "{} were down",
            rig.witness(|seen| seen.most_down)
        );
        let wanted =
            ["Updating, before deleting", "Soaking", "Done", "Restoring", "Restoring, before deleting"];
        assert!(wanted.iter().all(|step| deaths.borrow().contains(*step)), "{deaths:?}");
    });
}

#[test]
fn of_two_consoles_one_acts_and_the_other_takes_over() {
    in_namespace("two-consoles", async |scope| {
        let mut rig =
            Rig::new(scope, json!({ "waves": "1,100%", "soak": "0s", "promotion": "manual" })).await;
        let consoles = [("one", rig.start("one").await), ("other", rig.start("other").await)];
        rig.set_image("agent:2").await;
        rig.until(2, Phase::Waiting).await;
        let holder = rig.lease_holder().await;
        consoles.iter().find(|(name, _)| *name == holder).unwrap().1.abort();
        rig.annotate("order=promote").await;
        rig.until(2, Phase::Done).await;
        assert_eq!(rig.witness(|seen| (seen.deleted.len(), seen.most_down)), (3, 1));
        assert_eq!(scope.get("lease/rollcall").await["spec"]["leaseTransitions"], 1);
        eventually("the lease to be let go", async || rig.lease_holder().await.is_empty().then_some(()))
            .await;
    });
}
