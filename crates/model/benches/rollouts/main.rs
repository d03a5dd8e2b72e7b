//! Plays seeded rollouts on simulated fleets, and reports how often the guard is right and how long it takes to decide.
//!
//! The arguments are the first seed and the number of rollouts. Tune the rules on seeds from 1,000,000, since the
//! figures in the docs are from the default ones. `ROLLCALL_BENCH_MISSES=1` prints each rollout that misses a target.

mod background;
mod fleet;
mod guard;
mod release;

use std::{env, num::NonZeroUsize, thread};

use fastrand::Rng;

use self::{
    fleet::Fleet,
    release::{Ending, Outcome, Release, play},
};

/// Each comes with how many in a thousand have it.
const FLEET_SIZES: [(usize, u32); 8] =
    [(10, 250), (20, 250), (50, 200), (100, 140), (200, 80), (500, 50), (1000, 25), (5000, 5)];
const RELEASES: [(Release, u32); 7] = [
    (Release::Good, 600),
    (Release::BreaksPods(50, 100), 200),
    (Release::BreaksPods(25, 49), 50),
    (Release::BreaksPods(5, 24), 50),
    (Release::BreaksOneDaemonSet, 40),
    (Release::FillsDisk, 30),
    (Release::KillsNode, 30),
];

struct Played {
    seed: u64,
    nodes: usize,
    release: Release,
    outcome: Outcome,
}

fn main() -> Result<(), String> {
    let mut numbers = env::args().filter_map(|argument| argument.parse::<u64>().ok());
    let (first, count) = (numbers.next().unwrap_or(0), numbers.next().unwrap_or(10_000));
    report_decision_times(first)?;

    let threads = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let play_share = |offset| (first..first + count).skip(offset).step_by(threads).map(play_seed).collect();
    let shares: Vec<Result<Vec<Played>, String>> = thread::scope(|scope| {
        let running = Vec::from_iter((0..threads).map(|offset| scope.spawn(move || play_share(offset))));
        running.into_iter().map(|share| share.join().unwrap_or(Err("a rollout panicked".into()))).collect()
    });
    let played = Vec::from_iter(shares.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten());

    println!("{count} rollouts from seed {first}");
    for (release, _) in RELEASES {
        report(&format!("{release:?}"), played.iter().filter(|one| one.release == release).collect());
    }
    for (nodes, _) in FLEET_SIZES {
        let good = played.iter().filter(|one| one.release == Release::Good && one.nodes == nodes);
        report(&format!("Good, on {nodes} nodes"), good.collect());
    }
    if env::var_os("ROLLCALL_BENCH_MISSES").is_some() {
        for Played { seed, nodes, release, outcome } in played.iter().filter(|one| one.misses_target()) {
            println!(
                "Seed {seed}, {release:?} on {nodes} nodes, {:?} after {} s: {}",
                outcome.ending, outcome.seconds, outcome.state
            );
        }
    }
    Ok(())
}

impl Played {
    fn misses_target(&self) -> bool {
        match self.release {
            Release::Good => self.outcome.ending != Ending::Done,
            Release::BreaksPods(50.., _) => self.outcome.has_passed_first_wave,
            _ => false,
        }
    }
}

fn play_seed(seed: u64) -> Result<Played, String> {
    let mut random = Rng::with_seed(seed);
    let (nodes, release) = (draw(&mut random, &FLEET_SIZES), draw(&mut random, &RELEASES));
    let fleet = Fleet::new(random.u64(..), nodes, random.usize(10..=30));
    Ok(Played { seed, nodes, release, outcome: play(fleet, release)? })
}

fn draw<T: Copy>(random: &mut Rng, choices: &[(T, u32)]) -> T {
    let all = Vec::from_iter(choices.iter().flat_map(|(choice, weight)| (0..*weight).map(|_| *choice)));
    all[random.usize(..all.len())]
}

fn report(title: &str, played: Vec<&Played>) {
    let count =
        |is_wanted: &dyn Fn(&Outcome) -> bool| played.iter().filter(|one| is_wanted(&one.outcome)).count();
    let [done, stopped, waiting] = [Ending::Done, Ending::Stopped, Ending::LeftWaiting]
        .map(|ending| count(&|outcome| outcome.ending == ending));
    let passed = count(&|outcome| outcome.has_passed_first_wave);
    println!(
        "  {title}: {} in all, {done} done, {stopped} stopped, {waiting} left waiting, {passed} past the first wave",
        played.len()
    );
    let reached = spread(played.iter().map(|one| one.outcome.reached));
    let seconds = spread(played.iter().map(|one| one.outcome.seconds));
    println!("    median, 99th percentile and most: nodes reached {reached:?}, seconds {seconds:?}");
}

fn report_decision_times(seed: u64) -> Result<(), String> {
    println!("A decision on 5,000 nodes with 150,000 pods; the target is 20 ms");
    for release in [Release::Good, Release::BreaksPods(50, 100)] {
        let times = play(Fleet::new(seed, 5000, 30), release)?.decision_times;
        println!(
            "  {release:?}, median, 99th percentile and slowest of {}: {:.1?}",
            times.len(),
            spread(times.into_iter())
        );
    }
    Ok(())
}

fn spread<T: Ord + Copy + Default>(values: impl Iterator<Item = T>) -> [T; 3] {
    let mut values = Vec::from_iter(values);
    values.sort_unstable();
    [50, 99, 100].map(|percent| {
        values.get(values.len().saturating_sub(1) * percent / 100).copied().unwrap_or_default()
    })
}
