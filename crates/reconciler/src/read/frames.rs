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
    answer: Arc<Value>,
    _memory: Option<Arc<Reservation>>,
    /// Holds the previous answer and the delta from it, so that the delta is computed once for all tabs.
    previous: Option<(Weak<Value>, Arc<Delta>)>,
    /// There is no newer frame before this time.
    pub rests_until: Instant,
    /// The cache has changed since this frame was computed.
    pub is_behind: bool,
}

impl Frame {
    /// The answer is replaced by a refusal if the views that are open have used up their memory.
    pub fn of(answer: Value) -> Self {
        let (answer, reservation) = match memory::VIEWS.reserve(bytes_in_memory(&answer)) {
            Ok(reservation) => (answer, Some(reservation.into())),
            Err(_) => (json!(Err::<(), _>(Problem::Busy)), None),
        };
        Self {
            answer: answer.into(),
            _memory: reservation,
            previous: None,
            rests_until: next_tick(Instant::now()),
            is_behind: false,
        }
    }

    /// Returns what a tab needs that was last sent `sent`, or `None` if the tab is up to date.
    pub fn delta_from(&self, sent: Option<&Self>) -> Option<Delta> {
        let Some(sent) = sent else { return Delta::between(&Value::Null, &self.answer) };
        if Arc::ptr_eq(&sent.answer, &self.answer) {
            return None;
        }
        match &self.previous {
            Some((previous, delta)) if previous.as_ptr() == Arc::as_ptr(&sent.answer) => {
                Some(Delta::clone(delta))
            }
            _ => Delta::between(&sent.answer, &self.answer),
        }
    }

    fn followed_by(&self, answer: Value) -> Self {
        let next = Self::of(answer);
        match Delta::between(&self.answer, &next.answer) {
            Some(delta) => Self { previous: Some((Arc::downgrade(&self.answer), delta.into())), ..next },
            None => self.clone(),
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
    frame: Frame,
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
        let mut frame = match &*latest {
            Some(latest) if began < latest.frame.rests_until => {
                return Frame { is_behind: latest.cache_version != cache_version, ..latest.frame.clone() };
            }
            Some(latest) if latest.cache_version == cache_version && latest.second == snapshot.now => {
                return Frame { rests_until: next_tick(began), ..latest.frame.clone() };
            }
            Some(latest) => latest.frame.followed_by(topic.answer(snapshot)),
            None => Frame::of(topic.answer(snapshot)),
        };
        frame.rests_until = next_tick(began + began.elapsed() * PAUSE_FACTOR);
        *latest = Some(LatestFrame { frame: frame.clone(), cache_version, second: snapshot.now });
        frame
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
