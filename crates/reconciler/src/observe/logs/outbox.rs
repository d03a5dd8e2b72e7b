//! The lines that wait for a tab, in the order of their times. When they come too fast, the oldest are dropped.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use rollcall_model::{
    api::Problem,
    view::logs::{Line, MAX_LINES, Origin, Position},
};

const MAX_WAITING_LINES: usize = 2 * MAX_LINES;
const MAX_WAITING_BYTES: usize = 8 << 20;
const MAX_BATCH_LINES: usize = 1500;
const MAX_BATCH_BYTES: usize = 256 << 10;

#[derive(PartialEq)]
pub enum State {
    Following,
    Ended,
    Failed(Problem),
}

#[derive(Default)]
pub struct Outbox {
    lines: BTreeMap<(Position, Arc<Origin>), Line>,
    bytes: usize,
    pub dropped: usize,
    states: BTreeMap<Arc<Origin>, State>,
    /// Records how far each container has been read, so that a follower that is stopped and started again repeats nothing.
    pub positions: BTreeMap<Arc<Origin>, Position>,
    /// Lines of these containers may have been lost while their logs were not being read.
    pub gaps: BTreeSet<Arc<Origin>>,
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
        while (self.lines.len() > MAX_WAITING_LINES || self.bytes > MAX_WAITING_BYTES) && self.pop().is_some()
        {
            self.dropped += 1;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn take_batch(&mut self) -> Vec<(Origin, Vec<Line>)> {
        let mut batch = BTreeMap::<_, Vec<_>>::new();
        let bytes_before = self.bytes;
        for _ in 0..MAX_BATCH_LINES {
            let Some((origin, line)) = self.pop() else { break };
            batch.entry(origin).or_default().push(line);
            if bytes_before - self.bytes > MAX_BATCH_BYTES {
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
        self.gaps.retain(|origin| exists(origin));
    }

    fn pop(&mut self) -> Option<(Arc<Origin>, Line)> {
        let ((_, origin), line) = self.lines.pop_first()?;
        self.bytes -= line.text.len();
        Some((origin, line))
    }
}
