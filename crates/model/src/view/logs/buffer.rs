//! The lines that a tab keeps, merged by time.

use std::{cmp::Reverse, collections::BTreeMap, sync::Arc};

use super::{Batch, Line, MAX_LINES, Origin, Position, Resume};

const MAX_BYTES: usize = 8 << 20;

const MAX_POSITIONS: usize = 600;

#[derive(Debug)]
pub struct Entry {
    /// A serial number that no other line of this buffer has had.
    pub number: u64,
    pub origin: Arc<Origin>,
    pub line: Line,
}

#[derive(Default)]
pub struct Buffer {
    /// The entries come oldest first.
    pub entries: Vec<Arc<Entry>>,
    pub received: u64,
    /// How many lines were dropped, by the server or to keep this buffer within its limits.
    pub dropped: usize,
    bytes: usize,
    positions: BTreeMap<Arc<Origin>, Position>,
    last_sent: Option<i64>,
}

impl Buffer {
    pub fn add_batch(&mut self, batch: Batch) {
        self.last_sent = Some(batch.sent);
        self.dropped += batch.dropped;
        for (origin, lines) in batch.lines {
            self.add_lines(Arc::new(origin), lines);
        }
        for (origin, position) in batch.positions {
            self.positions.insert(Arc::new(origin), position);
        }
        self.entries.sort_by_key(|entry| entry.line.position);
        self.drop_oldest_lines();
        self.drop_oldest_positions();
    }

    fn add_lines(&mut self, origin: Arc<Origin>, lines: Vec<Line>) {
        if let Some(last) = lines.last() {
            self.positions.insert(Arc::clone(&origin), last.position);
        }
        for line in lines {
            self.received += 1;
            self.bytes += line.text.len();
            self.entries.push(Arc::new(Entry { number: self.received, origin: Arc::clone(&origin), line }));
        }
    }

    fn drop_oldest_lines(&mut self) {
        let mut surplus = 0;
        while self.entries.len() - surplus > MAX_LINES || self.bytes > MAX_BYTES {
            self.bytes -= self.entries[surplus].line.text.len();
            surplus += 1;
        }
        self.entries.drain(..surplus);
        self.dropped += surplus;
    }

    fn drop_oldest_positions(&mut self) {
        if self.positions.len() > MAX_POSITIONS {
            let mut newest_first = Vec::from_iter(std::mem::take(&mut self.positions));
            newest_first.sort_by_key(|(_, position)| Reverse(*position));
            self.positions.extend(newest_first.into_iter().take(MAX_POSITIONS));
        }
    }

    /// Returns `None` until a line has been read, since starting afresh repeats nothing until then.
    pub fn resume(&self) -> Option<Resume> {
        if self.positions.is_empty() {
            return None;
        }
        let positions = self.positions.iter().map(|(origin, position)| (Origin::clone(origin), *position));
        Some(Resume { since: self.last_sent?, positions: positions.collect() })
    }
}
