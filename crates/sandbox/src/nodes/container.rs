//! What a simulated container does over time. Its image name decides. Times are Unix seconds.

/// How long a `crash-later` container is Ready before it crashes.
const LATE_CRASH_SECONDS: i64 = 20;
const MAX_BACK_OFF_SECONDS: i64 = 300;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Behaviour {
    Runs,
    Unpullable,
    CrashesAfter(i64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Run {
    pub started: i64,
    pub crashed: Option<i64>,
}

/// A container at one moment.
#[derive(Debug, Default, PartialEq)]
pub struct ContainerState {
    /// The latest run, which has crashed while the container waits to restart.
    pub run: Option<Run>,
    pub previous_run: Option<Run>,
    pub restarts: u32,
    pub next_change: Option<i64>,
}

impl Behaviour {
    pub fn of_image(image: &str) -> Self {
        match image {
            _ if image.contains("unpullable") => Self::Unpullable,
            _ if image.contains("crash-later") => Self::CrashesAfter(LATE_CRASH_SECONDS),
            _ if image.contains("crash") => Self::CrashesAfter(0),
            _ => Self::Runs,
        }
    }

    pub fn state_at(self, mut started: i64, now: i64) -> ContainerState {
        let lifetime = match self {
            Self::Unpullable => return ContainerState::default(),
            Self::Runs => {
                return ContainerState {
                    run: Some(Run { started, crashed: None }),
                    ..ContainerState::default()
                };
            }
            Self::CrashesAfter(lifetime) => lifetime,
        };
        let (mut restarts, mut previous_run, mut back_off) = (0, None, 10);
        loop {
            let (crash, restart) = (started + lifetime, started + lifetime + back_off);
            let run = Some(Run { started, crashed: (now >= crash).then_some(crash) });
            if now < restart {
                return ContainerState {
                    run,
                    previous_run,
                    restarts,
                    next_change: Some(if now < crash { crash } else { restart }),
                };
            }
            started = restart;
            restarts += 1;
            previous_run = run;
            back_off = MAX_BACK_OFF_SECONDS.min(back_off * 2);
        }
    }
}

impl ContainerState {
    pub fn is_running(&self) -> bool {
        self.run.is_some_and(|run| run.crashed.is_none())
    }

    /// The run that `kubectl logs --previous` reads.
    pub fn last_crashed(&self) -> Option<Run> {
        if self.is_running() { self.previous_run } else { self.run }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_crash_is_followed_by_a_growing_back_off() {
        let at = |now| {
            let state = Behaviour::of_image("agent:crash-later").state_at(0, now);
            (state.is_running(), state.restarts, state.next_change)
        };
        assert_eq!(at(0), (true, 0, Some(20)));
        assert_eq!(at(20), (false, 0, Some(30)));
        assert_eq!(at(30), (true, 1, Some(50)));
        assert_eq!(at(50), (false, 1, Some(70)));
    }
}
