//! The lines that a tab keeps, merged by time.

use std::{cmp::Reverse, collections::BTreeMap, sync::Arc};

use super::{Batch, Line, MAX_LINES, Origin, Position, Resume};

const MAX_BYTES: usize = 8 << 20;

const MAX_POSITIONS: usize = 600;

#[derive(Debug)]
pub struct Entry {
    /// No other line of this buffer has had it.
    pub number: u64,
    pub origin: Arc<Origin>,
    pub line: Line,
}

#[derive(Default)]
pub struct Buffer {
    /// Oldest first.
    pub entries: Vec<Arc<Entry>>,
    pub received: u64,
    /// By the server, and from the start of this buffer.
    pub dropped: usize,
    bytes: usize,
    positions: BTreeMap<Arc<Origin>, Position>,
    last_sent: Option<i64>,
}

impl Buffer {
    pub fn take(&mut self, batch: Batch) {
        (self.last_sent, self.dropped) = (Some(batch.sent), self.dropped + batch.dropped);
        for (origin, lines) in batch.lines {
            let origin = Arc::new(origin);
            self.positions.extend(lines.last().map(|last| (Arc::clone(&origin), last.position)));
            for line in lines {
                (self.received, self.bytes) = (self.received + 1, self.bytes + line.text.len());
                self.entries.push(Arc::new(Entry {
                    number: self.received,
                    origin: Arc::clone(&origin),
                    line,
                }));
            }
        }
        self.positions
            .extend(batch.positions.into_iter().map(|(origin, position)| (Arc::new(origin), position)));
        self.entries.sort_by_key(|entry| entry.line.position);
        let mut surplus = 0;
        while self.entries.len() - surplus > MAX_LINES || self.bytes > MAX_BYTES {
            self.bytes -= self.entries[surplus].line.text.len();
            surplus += 1;
        }
        self.dropped += self.entries.drain(..surplus).count();
        if self.positions.len() > MAX_POSITIONS {
            let mut newest_first = Vec::from_iter(std::mem::take(&mut self.positions));
            newest_first.sort_by_key(|(_, position)| Reverse(*position));
            self.positions.extend(newest_first.into_iter().take(MAX_POSITIONS));
        }
    }

    /// `None` until a line has been read: a new start repeats nothing then.
    pub fn resume(&self) -> Option<Resume> {
        let positions = self.positions.iter().map(|(origin, position)| (Origin::clone(origin), *position));
        Some(Resume {
            since: self.last_sent.filter(|_| !self.positions.is_empty())?,
            positions: positions.collect(),
        })
    }
}
