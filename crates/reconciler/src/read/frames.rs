//! Live views, each computed once for all who watch it with the same rights.

use std::{
    sync::{Arc, LazyLock, Weak},
    time::Duration,
};

use parking_lot::Mutex;
use rollcall_model::{
    api::Problem,
    cache::{Access, Snapshot},
    document::bytes_in_memory,
    view::{Topic, delta::Delta},
};
use serde_json::{Value, json};
use tokio::time::Instant;

use crate::util::{
    ExpiringMap,
    memory::{self, Reservation},
    sha256,
};

/// Views that keep changing are all computed on the same ticks, so that a page draws their updates together.
const TICK: Duration = Duration::from_millis(150);
/// After a view is computed, it pauses for this many times as long as that took, because it held up the watches.
const PAUSE_FACTOR: u32 = 8;
/// A view that nobody asks for is forgotten after this time.
const IDLE_LIFETIME: Duration = Duration::from_secs(10);

/// A view at one moment.
#[derive(Clone)]
pub struct Frame {
    answer: Arc<Answer>,
    /// There is no newer frame before this time.
    pub rests_until: Instant,
    /// The cache has changed since this frame was computed.
    pub is_behind: bool,
}

struct Answer {
    value: Value,
    _memory: Option<Reservation>,
    /// Holds the previous answer and the delta from it, so that the delta is computed once for all tabs.
    previous: Option<(Weak<Answer>, Delta)>,
}

impl Frame {
    /// The answer is replaced by a refusal if the views that are open have used up their memory.
    pub fn of(answer: Value) -> Self {
        Self { answer: Answer::of(answer).into(), rests_until: next_tick(Instant::now()), is_behind: false }
    }

    /// Returns what a tab needs that was last sent `sent`, or `None` if the tab is up to date.
    pub fn delta_from(&self, sent: Option<&Self>) -> Option<Delta> {
        let Some(sent) = sent else { return Delta::between(&Value::Null, &self.answer.value) };
        if Arc::ptr_eq(&sent.answer, &self.answer) {
            return None;
        }
        match &self.answer.previous {
            Some((previous, delta)) if previous.as_ptr() == Arc::as_ptr(&sent.answer) => Some(delta.clone()),
            _ => Delta::between(&sent.answer.value, &self.answer.value),
        }
    }
}

impl Answer {
    fn of(value: Value) -> Self {
        match memory::VIEWS.reserve(bytes_in_memory(&value)) {
            Ok(reservation) => Self { value, _memory: Some(reservation), previous: None },
            Err(_) => Self { value: json!(Err::<(), _>(Problem::Busy)), _memory: None, previous: None },
        }
    }

    fn followed_by(self: Arc<Self>, value: Value) -> Arc<Self> {
        let next = Self::of(value);
        match Delta::between(&self.value, &next.value) {
            Some(delta) => Self { previous: Some((Arc::downgrade(&self), delta)), ..next }.into(),
            None => self,
        }
    }
}

/// A digest of the topic, and every part of a snapshot that differs between readers.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    topic: String,
    access: Access,
    is_shared: bool,
}

struct LatestFrame {
    /// Only the tabs keep an answer, so its memory is freed when the last of them leaves.
    answer: Weak<Answer>,
    rests_until: Instant,
    cache_version: u64,
    /// Views show ages, so a frame is current only in the Unix second in which it was computed.
    second: i64,
}

/// Each view has its own lock, so that a slow view does not delay another.
type Slot = Arc<Mutex<Option<LatestFrame>>>;

pub struct FrameCache {
    slots: Mutex<ExpiringMap<Key, Slot>>,
}

impl Default for FrameCache {
    fn default() -> Self {
        Self { slots: Mutex::new(ExpiringMap::unbounded(IDLE_LIFETIME)) }
    }
}

impl FrameCache {
    pub fn get(&self, topic: &Topic, snapshot: &Snapshot<'_>, cache_version: u64) -> Frame {
        let slot = self.slot(Key {
            topic: sha256(json!(topic).to_string()),
            access: snapshot.access.clone(),
            is_shared: snapshot.connection.is_shared,
        });
        let mut latest = slot.lock();
        let began = Instant::now();
        let answer = match latest.as_ref().and_then(|latest| Some((latest, latest.answer.upgrade()?))) {
            Some((latest, answer)) if began < latest.rests_until => {
                let is_behind = latest.cache_version != cache_version;
                return Frame { answer, rests_until: latest.rests_until, is_behind };
            }
            Some((latest, answer))
                if latest.cache_version == cache_version && latest.second == snapshot.now =>
            {
                return Frame { answer, rests_until: next_tick(began), is_behind: false };
            }
            Some((_, answer)) => answer.followed_by(topic.answer(snapshot)),
            None => Answer::of(topic.answer(snapshot)).into(),
        };
        let rests_until = next_tick(began + began.elapsed() * PAUSE_FACTOR);
        *latest = Some(LatestFrame {
            answer: Arc::downgrade(&answer),
            rests_until,
            cache_version,
            second: snapshot.now,
        });
        Frame { answer, rests_until, is_behind: false }
    }

    fn slot(&self, key: Key) -> Slot {
        let mut slots = self.slots.lock();
        let slot = slots.get(&key).unwrap_or_default();
        // Inserting the slot again renews its lifetime.
        slots.insert(key, Arc::clone(&slot));
        slot
    }
}

fn next_tick(time: Instant) -> Instant {
    static FIRST_TICK: LazyLock<Instant> = LazyLock::new(Instant::now);
    time + TICK - Duration::from_nanos_u128((time - *FIRST_TICK).as_nanos() % TICK.as_nanos())
}
