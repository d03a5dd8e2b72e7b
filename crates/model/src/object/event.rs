//! An Event, and the key that groups it with those that say the same of other pods.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    net::Ipv4Addr,
};

use serde::{Deserialize, Serialize};

use super::{Meta, pod_name};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub meta: Meta,
    /// The object that the event is about, as `Kind/name`.
    pub about: String,
    /// The node where it happened, or nothing if that is not known.
    pub node: String,
    pub warning: bool,
    pub reason: String,
    pub message: String,
    pub count: u32,
    pub last_seen: i64,
    /// The group key, which is equal for events that say the same of different pods. [`Self::with_group_key`] sets it.
    #[serde(skip)]
    pub gist: u64,
}

impl Event {
    /// A key to sort by time. An event's name ends in its time in nanoseconds, which orders those within one second.
    pub(crate) fn moment(&self) -> (i64, Option<&str>) {
        (self.last_seen, self.meta.name.rsplit('.').next())
    }
}

impl Event {
    /// Hashes what the event says, without the words that differ from one pod to the next. Images and exit codes
    /// stay in, since they tell two faults apart.
    pub fn with_group_key(self) -> Self {
        let mut hasher = DefaultHasher::new();
        (self.warning, &self.reason).hash(&mut hasher);
        let words = self.message.split(|letter: char| !letter.is_alphanumeric() && !".-:[]".contains(letter));
        for word in words.filter(|word| !self.differs_between_pods(word.trim_end_matches(['.', ':', '-']))) {
            word.hash(&mut hasher);
        }
        Self { gist: hasher.finish(), ..self }
    }

    fn differs_between_pods(&self, word: &str) -> bool {
        let names_pod = match self.about.split_once('/') {
            Some(("Pod", name)) => word == name,
            Some((kind, name)) => pod_name::could_name(kind, name, word),
            None => false,
        };
        names_pod
            || word.is_empty()
            || word == self.node
            || Some(word) == self.meta.parent.as_deref()
            || word.starts_with("kube-api-access-")
            || word.len() >= 32 && word.bytes().all(|byte| byte.is_ascii_hexdigit())
            || is_address(word)
            || is_duration(word)
    }
}

fn is_address(word: &str) -> bool {
    word.split(':').next().is_some_and(|host| host.parse::<Ipv4Addr>().is_ok())
        || word.matches(':').count() > 1
            && word.chars().all(|letter| letter.is_ascii_hexdigit() || "[:]".contains(letter))
}

fn is_duration(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_digit())
        && word.ends_with('s')
        && word.chars().all(|letter| "0123456789.hmµns".contains(letter))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn group_key(about: &str, node: &str, message: &str) -> u64 {
        Event { about: about.into(), node: node.into(), message: message.into(), ..Event::default() }
            .with_group_key()
            .gist
    }

    #[test]
    fn pods_nodes_addresses_and_times_are_no_part_of_it() {
        assert_eq!(
            group_key("Pod/a-bcdfg", "one", "Assigned default/a-bcdfg to one at 10.0.0.1:80 in 1.5s"),
            group_key("Pod/a-hjklm", "two", "Assigned default/a-hjklm to two at [fd00::2]:80 in 20ms"),
        );
        for (maker, pods) in [("DaemonSet/a", ["a-bcdfg", "a-hjklm"]), ("StatefulSet/a", ["a-0", "a-12"])] {
            let [first, second] = pods.map(|pod| group_key(maker, "", &format!("Created pod: {pod}")));
            assert_eq!(first, second, "{maker}");
        }
    }

    #[test]
    fn images_exit_codes_and_replica_sets_are() {
        for messages in [
            ["Pulling image \"a:1\"", "Pulling image \"a:2\""],
            ["Exited with 1", "Exited with 137"],
            ["Scaled up replica set a-4567894567", "Scaled up replica set a-5678945678"],
        ] {
            let [first, second] = messages.map(|message| group_key("Deployment/a", "", message));
            assert_ne!(first, second, "{messages:?}");
        }
    }
}
