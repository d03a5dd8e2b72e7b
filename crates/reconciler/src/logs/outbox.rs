//! The lines that wait for a tab, in the order of their times. When they come too fast, the oldest are dropped.

use std::{collections::BTreeMap, sync::Arc};

use rollcall_model::{
    logs::{Line, MAX_LINES, Origin, Position},
    problem::Problem,
};

/// Limits, in lines and in bytes.
const WAITING: (usize, usize) = (2 * MAX_LINES, 8 << 20);
const BATCH: (usize, usize) = (1500, 256 << 10);

#[derive(PartialEq)]
pub enum State {
    Following,
    Ended,
    Silent(Problem),
}

#[derive(Default)]
pub struct Outbox {
    lines: BTreeMap<(Position, Arc<Origin>), Line>,
    bytes: usize,
    pub dropped: usize,
    states: BTreeMap<Arc<Origin>, State>,
    /// How far each container has been read. It outlasts a follower that had to make room for a while.
    pub positions: BTreeMap<Arc<Origin>, Position>,
}

impl Outbox {
    pub fn add(&mut self, origin: &Arc<Origin>, lines: Vec<Line>, read_until: Position) {
        self.set_state(origin, State::Following);
        self.positions.insert(Arc::clone(origin), read_until);
        for line in lines {
            self.bytes += line.text.len();
            let displaced = self.lines.insert((line.position, Arc::clone(origin)), line);
            self.bytes -= displaced.map_or(0, |line| line.text.len());
        }
        while (self.lines.len() > WAITING.0 || self.bytes > WAITING.1) && self.pop().is_some() {
            self.dropped += 1;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn batch(&mut self) -> Vec<(Origin, Vec<Line>)> {
        let (mut batch, floor) = (BTreeMap::<_, Vec<_>>::new(), self.bytes.saturating_sub(BATCH.1));
        for _ in 0..BATCH.0 {
            let Some((origin, line)) = self.pop() else { break };
            batch.entry(origin).or_default().push(line);
            if self.bytes < floor {
                break;
            }
        }
        batch.into_iter().map(|(origin, lines)| (Arc::unwrap_or_clone(origin), lines)).collect()
    }

    pub fn state(&self, origin: &Origin) -> Option<&State> {
        self.states.get(origin)
    }

    pub fn set_state(&mut self, origin: &Arc<Origin>, state: State) {
        self.states.insert(Arc::clone(origin), state);
    }

    /// Forgets the containers of pods that have gone.
    pub fn retain(&mut self, exists: impl Fn(&Origin) -> bool) {
        self.states.retain(|origin, _| exists(origin));
        self.positions.retain(|origin, _| exists(origin));
    }

    fn pop(&mut self) -> Option<(Arc<Origin>, Line)> {
        let ((_, origin), line) = self.lines.pop_first()?;
        self.bytes -= line.text.len();
        Some((origin, line))
    }
}
