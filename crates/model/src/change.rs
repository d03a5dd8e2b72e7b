//! The one way to write: a [`Change`] becomes a [`Plan`], and a reviewed plan becomes [`Applied`] results.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    diff,
    document::ObjectId,
    problem::{Finding, Refusal, Warning},
    relabel::Relabel,
    view::Name,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    /// Creates or updates every object in `text`.
    Manifest {
        text: String,
        namespace: Namespace,
        edit: Option<Edit>,
    },
    Delete {
        target: Target,
        propagation: Propagation,
    },
    /// Changes the labels and annotations of each target. One that fails holds up no other.
    Relabel {
        targets: Vec<Target>,
        edit: Relabel,
    },
    SaveTemplate {
        title: String,
        text: String,
    },
    RenameTemplate {
        template: Target,
        title: String,
    },
}

/// One object, and no successor of the same name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Target {
    pub id: ObjectId,
    pub uid: String,
}

/// Where objects that name no namespace go.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Namespace {
    OfContext,
    Default(String),
    /// As `kubectl -n`: an object that names another namespace is refused.
    Only(String),
}

/// An object as it was when the editor opened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    pub uid: String,
    pub yaml: String,
    /// The user has seen the conflicts, and chose to keep their own values.
    pub overwrite: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Propagation {
    Background,
    Foreground,
    Orphan,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub objects: Vec<ObjectPlan>,
    pub warnings: Vec<Finding<Warning>>,
    /// Shell commands that make the same change.
    pub commands: Vec<String>,
    /// A digest of the UIDs and the changed fields. Apply goes ahead only if a fresh plan has the same one.
    pub pin: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ObjectPlan {
    pub id: ObjectId,
    pub action: Action,
    pub diff: Vec<diff::Line>,
    pub impact: Option<Impact>,
    /// Why this object will fail, in a change whose other objects go ahead without it.
    pub refusal: Refusal,
    /// As the API server would store it. It can hold Secret values, so it is never sent to a browser.
    #[serde(skip)]
    pub stored: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Create,
    Update,
    Unchanged,
    Delete,
}

/// What happens to the pods that a DaemonSet has now.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "code", rename_all = "kebab-case")]
pub enum Impact {
    RollsOut { pods: u64 },
    WaitsForDelete { pods: u64 },
    DeletesPods { pods: u64 },
    OrphansPods { pods: u64 },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Applied {
    pub id: ObjectId,
    pub action: Action,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    Done,
    Failed(Refusal),
    /// The request went out and no verdict came back, so it may have taken effect.
    Unknown(Refusal),
    /// An earlier object failed.
    NotTried,
}

impl Change {
    /// A file's objects can depend on each other, so there the first failure stops the rest.
    pub fn survives_failures(&self) -> bool {
        matches!(self, Self::Relabel { .. })
    }
}

impl Target {
    pub fn of(object: &Value) -> Self {
        Self { id: ObjectId::of(object), uid: object["metadata"]["uid"].as_str().unwrap_or_default().into() }
    }
}

impl Impact {
    pub fn nodes_with_pod(daemon_set: &Value) -> u64 {
        let counts = ["currentNumberScheduled", "numberMisscheduled"]
            .map(|field| daemon_set["status"][field].as_u64());
        counts.into_iter().flatten().sum()
    }

    pub fn of_update(live: &Value, stored: &Value) -> Option<Self> {
        let count = |field: &str| live["status"][field].as_u64().unwrap_or(0);
        let on_delete = |object: &Value| object["spec"]["updateStrategy"]["type"] == "OnDelete";
        if !ObjectId::of(live).is_daemon_set() {
            return None;
        }
        let pods = if live["spec"]["template"] != stored["spec"]["template"] {
            Self::nodes_with_pod(live)
        } else if on_delete(live) && !on_delete(stored) {
            // Leaving OnDelete releases the pods that were waiting.
            count("currentNumberScheduled").saturating_sub(count("updatedNumberScheduled"))
        } else {
            0
        };
        (pods > 0)
            .then(|| if on_delete(stored) { Self::WaitsForDelete { pods } } else { Self::RollsOut { pods } })
    }
}

impl Plan {
    pub fn changes_anything(&self) -> bool {
        self.objects.iter().any(|object| object.action != Action::Unchanged && object.refusal.is_empty())
    }

    /// The name to type before applying. Only a change that takes pods away for good asks for one.
    pub fn name_to_confirm(&self) -> Option<&str> {
        let deletes_pods =
            |object: &&ObjectPlan| matches!(object.impact, Some(Impact::DeletesPods { pods: 1.. }));
        self.objects.iter().find(deletes_pods).map(|object| object.id.name.as_str())
    }
}

impl Applied {
    pub fn all_done(results: &[Self]) -> bool {
        results.iter().all(|result| result.outcome == Outcome::Done)
    }

    /// The DaemonSet that there now is to look at.
    pub fn daemon_set(&self) -> Option<Name> {
        let exists =
            self.id.is_daemon_set() && self.outcome == Outcome::Done && self.action != Action::Delete;
        Some(Name { namespace: self.id.namespace.clone().filter(|_| exists)?, name: self.id.name.clone() })
    }
}
