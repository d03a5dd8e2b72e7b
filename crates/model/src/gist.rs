//! What an event says, apart from the words that differ from one pod to the next.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    net::Ipv4Addr,
};

use crate::{lineage, record::Event};

impl Event {
    /// Images and exit codes are part of the gist, since they tell two faults apart.
    pub fn with_gist(self) -> Self {
        let mut hasher = DefaultHasher::new();
        (self.warning, &self.reason).hash(&mut hasher);
        let words = self.message.split(|letter: char| !letter.is_alphanumeric() && !".-:[]".contains(letter));
        for word in words.filter(|word| !self.varies(word.trim_end_matches(['.', ':', '-']))) {
            word.hash(&mut hasher);
        }
        Self { gist: hasher.finish(), ..self }
    }

    fn varies(&self, word: &str) -> bool {
        let names_pod = match self.about.split_once('/') {
            Some(("Pod", name)) => word == name,
            Some((kind, name)) => lineage::could_name(kind, name, word),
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

    fn gist(about: &str, node: &str, message: &str) -> u64 {
        Event { about: about.into(), node: node.into(), message: message.into(), ..Event::default() }
            .with_gist()
            .gist
    }

    #[test]
    fn pods_nodes_addresses_and_times_are_no_part_of_it() {
        assert_eq!(
            gist("Pod/a-bcdfg", "one", "Assigned default/a-bcdfg to one at 10.0.0.1:80 in 1.5s"),
            gist("Pod/a-hjklm", "two", "Assigned default/a-hjklm to two at [fd00::2]:80 in 20ms"),
        );
        for (maker, pods) in [("DaemonSet/a", ["a-bcdfg", "a-hjklm"]), ("StatefulSet/a", ["a-0", "a-12"])] {
            let [first, second] = pods.map(|pod| gist(maker, "", &format!("Created pod: {pod}")));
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
            let [first, second] = messages.map(|message| gist("Deployment/a", "", message));
            assert_ne!(first, second, "{messages:?}");
        }
    }
}
