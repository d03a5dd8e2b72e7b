//! Live views, each computed once for all who watch it with the same rights.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock, Weak},
    time::Duration,
};

use parking_lot::Mutex;
use rollcall_model::{
    access::Access,
    delta::Delta,
    view::{Scene, Topic},
};
use serde_json::{Value, json};
use tokio::time::Instant;

/// Views that keep changing are all computed on this beat, so that a page draws their updates together.
const BEAT: Duration = Duration::from_millis(150);
/// A view rests for this many times as long as it took, since watch events wait while it is computed.
const REST: u32 = 8;
const KEPT: Duration = Duration::from_secs(10);

/// A view at one moment.
#[derive(Clone)]
pub struct Frame {
    answer: Arc<Value>,
    /// The answer before this one, and the way from it.
    step: Option<(Weak<Value>, Arc<Delta>)>,
    /// There is no newer frame before this.
    pub rests_until: Instant,
    /// The cache has changed since.
    pub is_behind: bool,
}

impl Frame {
    pub fn of(answer: Value) -> Self {
        Self { answer: answer.into(), step: None, rests_until: beat_after(Instant::now()), is_behind: false }
    }

    /// For a tab that was last sent `sent`. `None` if it is up to date.
    pub fn delta_from(&self, sent: Option<&Self>) -> Option<Delta> {
        match (sent.map(|sent| &sent.answer), &self.step) {
            (Some(sent), _) if Arc::ptr_eq(sent, &self.answer) => None,
            (Some(sent), Some((before, delta))) if before.as_ptr() == Arc::as_ptr(sent) => {
                Some(Delta::clone(delta))
            }
            (sent, _) => Delta::between(sent.map_or(&Value::Null, Arc::as_ref), &self.answer),
        }
    }

    fn then(&self, answer: Value) -> Self {
        match Delta::between(&self.answer, &answer) {
            Some(delta) => {
                Self { step: Some((Arc::downgrade(&self.answer), delta.into())), ..Self::of(answer) }
            }
            None => self.clone(),
        }
    }
}

/// The topic, and all of a scene that differs between readers.
type Key = (String, Access, bool);
/// The last frame, with the cache's version and the second that it is from.
type Slot = Mutex<Option<(Frame, (u64, i64))>>;

#[derive(Default)]
pub struct Frames(Mutex<HashMap<Key, (Arc<Slot>, Instant)>>);

impl Frames {
    pub fn get(&self, topic: &Topic, scene: &Scene<'_>, version: u64) -> Frame {
        let slot = self.slot((json!(topic).to_string(), scene.access.clone(), scene.connection.is_shared));
        let (mut last, moment, began) = (slot.lock(), (version, scene.now), Instant::now());
        let frame = match &*last {
            Some((frame, of)) if began < frame.rests_until => {
                return Frame { is_behind: of.0 != version, ..frame.clone() };
            }
            Some((frame, of)) if *of == moment => {
                return Frame { rests_until: beat_after(began), ..frame.clone() };
            }
            Some((frame, _)) => frame.then(topic.answer(scene)),
            None => Frame::of(topic.answer(scene)),
        };
        let frame = Frame { rests_until: beat_after(began + began.elapsed() * REST), ..frame };
        last.insert((frame, moment)).0.clone()
    }

    fn slot(&self, key: Key) -> Arc<Slot> {
        let (mut slots, now) = (self.0.lock(), Instant::now());
        if !slots.contains_key(&key) {
            slots.retain(|_, (_, used)| now - *used < KEPT);
        }
        let (slot, used) = slots.entry(key).or_insert_with(|| (Arc::default(), now));
        *used = now;
        Arc::clone(slot)
    }
}

fn beat_after(time: Instant) -> Instant {
    static FIRST: LazyLock<Instant> = LazyLock::new(Instant::now);
    time + BEAT - Duration::from_nanos_u128((time - *FIRST).as_nanos() % BEAT.as_nanos())
}
