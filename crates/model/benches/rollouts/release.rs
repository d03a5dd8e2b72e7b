//! One release of the agent, what it does to each node that gets it, and how its rollout ends.

use std::{
    collections::BTreeSet,
    time::{Duration, Instant},
};

use serde_json::json;

use crate::{
    background,
    fleet::{AGENT, Fleet, NodeId, PodId},
    guard::{self, GuardAnnotations, Meta, Phase, Revision},
};

const SETTINGS: [(&str, &str); 3] = [("waves", "1,25%,100%"), ("soak", "60s"), ("max-down", "10%")];
/// The fleet is this old when the console starts, and the console has watched it for a quarter of an hour by the rollout.
const FLEET_AGE: i64 = 86_400;
const WATCHED_SECONDS: i64 = 900;
const SECONDS_BETWEEN_DECISIONS: i64 = 5;
/// A rollout that has not ended after this time counts as left waiting.
const PATIENCE_SECONDS: i64 = 3600;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Release {
    Good,
    /// On each node it breaks a share of the other pods that is between these percentages.
    BreaksPods(usize, usize),
    BreaksOneDaemonSet,
    FillsDisk,
    KillsNode,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Done,
    Stopped,
    LeftWaiting,
}

pub struct Outcome {
    pub ending: Ending,
    pub seconds: i64,
    pub has_passed_first_wave: bool,
    /// How many nodes got the release.
    pub reached: usize,
    pub decision_times: Vec<Duration>,
    /// The guard's last state.
    pub state: String,
}

pub fn play(mut fleet: Fleet, release: Release) -> Result<Outcome, String> {
    fleet.run_until(FLEET_AGE);
    background::start(&mut fleet);
    fleet.run_until(FLEET_AGE + WATCHED_SECONDS);
    let meta = Fleet::meta(AGENT, format!("app-{AGENT}"));
    for number in [1, 2] {
        let meta = Meta { parent: Some(meta.uid.clone()), ..Fleet::meta(AGENT, number.to_string()) };
        let digest = number as u64;
        fleet.index.revisions.insert(Revision {
            meta,
            hash: number.to_string(),
            number,
            digest,
            ..Revision::default()
        });
    }
    fleet.apps[AGENT].revision = 2;
    let mut daemon_set = json!({ "metadata": {} });
    SETTINGS.iter().for_each(|(name, value)| GuardAnnotations::set(&mut daemon_set, name, Some(value)));

    let harm = Harm::draw(&mut fleet, release);
    let (started, mut seen, mut reached) = (fleet.now, fleet.pods.len(), BTreeSet::new());
    let (mut ending, mut has_passed_first_wave, mut decision_times) =
        (Ending::LeftWaiting, false, Vec::new());
    while ending == Ending::LeftWaiting && fleet.now - started < PATIENCE_SECONDS {
        let (annotations, clock) = (GuardAnnotations::of(&daemon_set), Instant::now());
        let action = guard::decide(&fleet.index, meta.clone(), annotations, 2, fleet.now);
        decision_times.push(clock.elapsed());
        if let Some(action) = action.map_err(|problem| format!("{problem:?}"))? {
            daemon_set = action.applied_to(&daemon_set, None);
            action.delete.iter().filter_map(|pod| pod.uid.parse().ok()).for_each(|pod| fleet.delete_pod(pod));
            let state = action.state.unwrap_or_default();
            has_passed_first_wave |= state.wave > 0 || matches!(state.phase, Phase::Finishing | Phase::Done);
            ending = match state.phase {
                Phase::Done => Ending::Done,
                Phase::Restoring | Phase::Halted => Ending::Stopped,
                _ => Ending::LeftWaiting,
            };
        }
        fleet.run_until(fleet.now + SECONDS_BETWEEN_DECISIONS);
        for pod in std::mem::replace(&mut seen, fleet.pods.len())..seen {
            if let (AGENT, node) = fleet.pods[pod] {
                reached.insert(node);
                fleet.after(harm.delay, move |fleet| harm.strike(fleet, node));
            }
        }
    }
    let state = daemon_set["metadata"]["annotations"]["rollcall.internal/rollout"]
        .as_str()
        .unwrap_or_default()
        .into();
    Ok(Outcome {
        ending,
        seconds: fleet.now - started,
        has_passed_first_wave,
        reached: reached.len(),
        decision_times,
        state,
    })
}

#[derive(Clone, Copy)]
struct Harm {
    release: Release,
    /// How many seconds after the agent's pod is created it begins.
    delay: i64,
    percent: usize,
    break_pod: fn(&mut Fleet, PodId),
}

impl Harm {
    fn draw(fleet: &mut Fleet, release: Release) -> Self {
        let ways: [fn(&mut Fleet, PodId); 3] = [keep_unready, Fleet::start_crash_loop, Fleet::evict];
        let percent =
            if let Release::BreaksPods(low, high) = release { fleet.random.usize(low..=high) } else { 0 };
        Self {
            release,
            delay: fleet.random.i64(5..=50),
            percent,
            break_pod: ways[fleet.random.usize(..ways.len())],
        }
    }

    fn strike(self, fleet: &mut Fleet, node: NodeId) {
        let mut others = fleet.pods_on(node);
        others.retain(|pod| fleet.pods[*pod].0 != AGENT);
        match self.release {
            Release::Good => {}
            Release::BreaksPods(..) => {
                fleet.random.shuffle(&mut others);
                others.truncate((others.len() * self.percent).div_ceil(100));
                // Probes fail one after another.
                for pod in others {
                    let seconds = fleet.random.i64(0..=10);
                    fleet.after(seconds, move |fleet| (self.break_pod)(fleet, pod));
                }
            }
            Release::BreaksOneDaemonSet => {
                others.retain(|pod| fleet.pods[*pod].0 == AGENT + 1);
                others.into_iter().for_each(|pod| (self.break_pod)(fleet, pod));
            }
            Release::FillsDisk => fleet.set_condition(node, "DiskPressure", true),
            Release::KillsNode => fleet.stop_node(node),
        }
    }
}

fn keep_unready(fleet: &mut Fleet, pod: PodId) {
    fleet.broken.insert(pod);
    fleet.make_unready(pod);
}
