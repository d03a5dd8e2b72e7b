//! The secondary index that the table of each kind keeps.

use super::{Fingerprint, NodeIndexes, PodIndexes, SecondaryIndex};
use crate::object::{Event, Meta, Namespace, Node, Pod, Revision, Workload, config::Config};

pub trait Record: Clone + PartialEq {
    /// The secondary index that the table of this kind keeps up to date.
    type Tally: SecondaryIndex<Self>;

    fn meta(&self) -> &Meta;
}

macro_rules! records {
    ($($record:ty),*) => {
        $(impl Record for $record {
            type Tally = ();

            fn meta(&self) -> &Meta {
                &self.meta
            }
        })*
    };
}

records!(Namespace, Revision, Event);

impl Record for Workload {
    type Tally = Fingerprint;

    fn meta(&self) -> &Meta {
        &self.meta
    }
}

impl Record for Pod {
    type Tally = PodIndexes;

    fn meta(&self) -> &Meta {
        &self.meta
    }
}

impl Record for Node {
    type Tally = NodeIndexes;

    fn meta(&self) -> &Meta {
        &self.meta
    }
}

impl Record for Config {
    type Tally = Fingerprint;

    fn meta(&self) -> &Meta {
        &self.meta
    }
}
