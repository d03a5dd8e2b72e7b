//! What happens on a fleet whatever is rolled out. `docs/performance.md` states these rates.

use crate::{
    fleet::{AGENT, DAEMON_SETS, Fleet, NodeId, PodId},
    guard::Taint,
};

const MINUTE: f64 = 60.0;
const DAY: f64 = 86_400.0;

// Each of these is the mean time between two such events, for one pod, app or node.
const POD_RESTART: f64 = DAY;
const AGENT_RESTART: f64 = 30.0 * DAY;
const FLAP: f64 = 5.0 * MINUTE;
const APP_ROLLOUT: f64 = DAY;
const NODE_PRESSURE: f64 = 30.0 * DAY;
const NODE_RETIRED: f64 = DAY / 2.0;
const NODE_JOINS: f64 = DAY / 2.0;
const NODE_REBOOT: f64 = 7.0 * DAY;
const SPOT_LOSS: f64 = 3.0 * DAY;

const FLAPPING_APPS: f64 = 1.0 / 50.0;
const CRASHING_APPS: f64 = 1.0 / 200.0;
const BROKEN_APP_ROLLOUTS: f64 = 1.0 / 10.0;
const SPOT_FLEETS: f64 = 1.0 / 2.0;

pub fn start(fleet: &mut Fleet) {
    let (nodes, apps) = (fleet.nodes.len(), fleet.apps.len());
    for app in DAEMON_SETS..apps {
        let (chance, pods) = (fleet.random.f64(), fleet.apps[app].pods.clone());
        if chance < FLAPPING_APPS {
            repeat(fleet, FLAP / pods.len() as f64, move |fleet| flap(fleet, app));
        } else if chance < FLAPPING_APPS + CRASHING_APPS {
            fleet.apps[app].is_broken = true;
            pods.into_iter().for_each(|pod| fleet.start_crash_loop(pod));
        }
    }
    repeat(fleet, POD_RESTART / (fleet.pods.len() - nodes) as f64, |fleet| {
        let pod = fleet.random.usize(..fleet.pods.len());
        if fleet.pods[pod].0 != AGENT {
            restart(fleet, pod);
        }
    });
    repeat(fleet, APP_ROLLOUT / (apps - DAEMON_SETS) as f64, roll_out_app);
    repeat(fleet, NODE_JOINS / nodes as f64, join);
    let has_spot_nodes = fleet.random.f64() < SPOT_FLEETS;
    let mut on_each_node = |mean: f64, event: fn(&mut Fleet, NodeId)| {
        repeat(fleet, mean / nodes as f64, move |fleet| {
            if let Some(node) =
                fleet.any_node().filter(|node| fleet.node(*node).is_some_and(|record| record.ready))
            {
                event(fleet, node);
            }
        });
    };
    on_each_node(AGENT_RESTART, restart_agent);
    on_each_node(NODE_PRESSURE, pressure);
    on_each_node(NODE_RETIRED, retire);
    on_each_node(NODE_REBOOT, reboot);
    if has_spot_nodes {
        on_each_node(SPOT_LOSS, lose);
    }
}

/// The events come as a Poisson process.
fn repeat(fleet: &mut Fleet, mean: f64, event: impl Fn(&mut Fleet) + Copy + 'static) {
    let wait = -mean * (1.0 - fleet.random.f64()).ln() + fleet.random.f64();
    fleet.after(wait as i64, move |fleet| {
        event(fleet);
        repeat(fleet, mean, event);
    });
}

fn restart(fleet: &mut Fleet, pod: PodId) {
    if fleet.pod(pod).is_some_and(|record| record.ready) {
        fleet.crash(pod);
        let seconds = fleet.random.i64(5..=30);
        fleet.after(seconds, move |fleet| fleet.recover(pod));
    }
}

fn restart_agent(fleet: &mut Fleet, node: NodeId) {
    if let Some(agent) = fleet.pods_on(node).into_iter().find(|pod| fleet.pods[*pod].0 == AGENT) {
        restart(fleet, agent);
    }
}

fn flap(fleet: &mut Fleet, app: usize) {
    let Some(pod) = fleet.random.choice(fleet.apps[app].pods.iter().copied()) else { return };
    fleet.make_unready(pod);
    let seconds = fleet.random.i64(10..=60);
    fleet.after(seconds, move |fleet| fleet.recover(pod));
}

/// A broken revision gets no further than a quarter of the pods.
fn roll_out_app(fleet: &mut Fleet) {
    let is_broken = fleet.random.f64() < BROKEN_APP_ROLLOUTS;
    let chosen = fleet.random.usize(DAEMON_SETS..fleet.apps.len());
    let app = &mut fleet.apps[chosen];
    (app.revision, app.is_broken) = (app.revision + 1, is_broken);
    let batch = app.pods.len().div_ceil(4);
    let pods = app.pods.clone().into_iter().take(if is_broken { batch } else { usize::MAX });
    for (position, pod) in pods.enumerate() {
        fleet.after((position / batch) as i64 * 30, move |fleet| fleet.delete_pod(pod));
    }
}

fn other_pods(fleet: &Fleet, node: NodeId) -> Vec<PodId> {
    fleet.pods_on(node).into_iter().filter(|pod| fleet.pods[*pod].0 >= DAEMON_SETS).collect()
}

fn pressure(fleet: &mut Fleet, node: NodeId) {
    fleet.set_condition(node, "MemoryPressure", true);
    other_pods(fleet, node).into_iter().take(2).for_each(|pod| fleet.evict(pod));
    fleet.after(300, move |fleet| fleet.set_condition(node, "MemoryPressure", false));
}

fn drain_and_stop(fleet: &mut Fleet, node: NodeId) {
    other_pods(fleet, node).into_iter().for_each(|pod| fleet.delete_pod(pod));
    fleet.after(60, move |fleet| fleet.stop_node(node));
}

fn retire(fleet: &mut Fleet, node: NodeId) {
    fleet.change_node(node, |record| record.taints.push(Taint::parse("karpenter.sh/disrupted:NoSchedule")));
    drain_and_stop(fleet, node);
    fleet.after(90, move |fleet| fleet.delete_node(node));
}

fn reboot(fleet: &mut Fleet, node: NodeId) {
    fleet.change_node(node, |record| record.cordoned = true);
    drain_and_stop(fleet, node);
    fleet.after(150, move |fleet| come_up(fleet, node));
    fleet.after(180, move |fleet| fleet.change_node(node, |record| record.cordoned = false));
}

fn join(fleet: &mut Fleet) {
    let (node, seconds) = (fleet.add_node(false), fleet.random.i64(30..=90));
    (0..DAEMON_SETS).for_each(|app| _ = fleet.create_pod(app, node));
    fleet.after(seconds, move |fleet| come_up(fleet, node));
}

/// The pods restart once, because the network is not there yet.
fn come_up(fleet: &mut Fleet, node: NodeId) {
    fleet.set_condition(node, "Ready", true);
    for pod in fleet.pods_on(node) {
        fleet.crash(pod);
        fleet.after(15, move |fleet| fleet.recover(pod));
    }
}

fn lose(fleet: &mut Fleet, node: NodeId) {
    fleet.stop_node(node);
    fleet.after(60, move |fleet| fleet.delete_node(node));
}
