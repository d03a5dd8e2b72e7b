//! A random schedule of faults.

use std::{fmt, time::Duration};

use fastrand::Rng;
use tokio::time::Instant;

/// The kinds that the controllers need are named twice, so that they are chosen more often.
const RESOURCES: &str = "pods pods nodes nodes daemonsets daemonsets controllerrevisions leases configmaps configmaps \
    secrets deployments deployments events replicasets statefulsets namespaces version";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    InternalError,
    /// A 429 with this Retry-After.
    Throttled(u64),
    Forbidden,
    ForbiddenWrites,
    Unreachable,
    /// Requests hang, and the watches that are open never bring anything again.
    Silence,
    /// Only the watches are silent, so that other requests see what the cache does not.
    SilentWatches,
    ExpiredWatches,
    /// Writes are stored, and answered with etcd's timeout.
    LostAnswers,
    /// A request takes this many seconds to arrive, and its answer as many again.
    Slow(u64),
    Restart,
}

#[derive(Clone)]
pub struct Window {
    pub fault: Fault,
    pub from: Instant,
    pub until: Instant,
    /// `None` stands for all.
    console: Option<usize>,
    resource: Option<&'static str>,
}

pub struct Schedule {
    pub consoles: usize,
    begins: Instant,
    /// They are in the order in which they begin.
    windows: Vec<Window>,
}

impl Schedule {
    pub fn random(random: &mut Rng, begins: Instant) -> Self {
        let consoles = random.usize(1..=2);
        let mut windows: Vec<_> =
            (0..random.usize(2..=8)).map(|_| Window::random(random, begins, consoles)).collect();
        windows.sort_by_key(|window| window.from);
        Self { consoles, begins, windows }
    }

    pub fn ends(&self) -> Instant {
        self.windows.iter().map(|window| window.until).max().unwrap()
    }

    /// The first window that has not ended, among those of the faults that `is_wanted` picks.
    pub fn next(&self, console: usize, resource: &str, is_wanted: impl Fn(Fault) -> bool) -> Option<&Window> {
        self.windows.iter().find(|window| {
            Instant::now() < window.until
                && window.console.is_none_or(|only| only == console)
                && window.resource.is_none_or(|only| only == resource)
                && is_wanted(window.fault)
        })
    }
}

impl Window {
    fn random(random: &mut Rng, begins: Instant, consoles: usize) -> Self {
        use Fault::*;
        let (throttled, slow) = (Throttled(random.u64(1..=10)), Slow(random.u64(1..=6)));
        let errors = [InternalError, throttled, Forbidden, ForbiddenWrites, Unreachable, LostAnswers, slow];
        let others = [Silence, SilentWatches, SilentWatches, ExpiredWatches, Restart, Restart];
        let fault = random.choice([&errors[..], &others].concat()).unwrap();
        let from = begins + Duration::from_millis(random.u64(..20_000));
        let resource = random.choice(Vec::from_iter(RESOURCES.split_whitespace()));
        Self {
            fault,
            from,
            until: from + Duration::from_millis(random.u64(200..15_000)),
            console: (random.u8(..4) > 0).then(|| random.usize(..consoles)),
            resource: resource.filter(|_| fault != Restart && random.u8(..4) > 0),
        }
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Window { fault, from, until, console, resource } in &self.windows {
            let [from, until] = [from, until].map(|time| *time - self.begins + super::WARM_UP);
            writeln!(formatter, "{from:?} to {until:?}: {fault:?}, console {console:?}, {resource:?}")?;
        }
        write!(formatter, "{} consoles", self.consoles)
    }
}
