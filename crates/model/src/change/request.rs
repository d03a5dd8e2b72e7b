//! Every change that a user can ask for.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    Fix, TaintEdit, config,
    debug::Debugger,
    relabel::{Level, Relabel},
    rollout::{Note, Verb},
};
use crate::{api::Target, controller::drain, object::taint::Taint};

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
    Taint {
        targets: Vec<Target>,
        edit: TaintEdit,
    },
    Cordon {
        targets: Vec<Target>,
        cordoned: bool,
    },
    /// Cordons the nodes. The evictions go on after the apply has returned.
    Drain {
        targets: Vec<Target>,
        options: drain::Options,
    },
    DeleteNodes {
        targets: Vec<Target>,
    },
    /// Changes a DaemonSet's template.
    Fix {
        target: Target,
        fix: Fix,
    },
    Roll {
        target: Target,
        verb: Verb,
    },
    Config(config::Edit),
    DeletePods {
        targets: Vec<Target>,
    },
    /// Deletes the pods in `first`. The workload's other pods that started before that Unix second follow after the
    /// apply has returned, a few at a time.
    ReplacePods {
        workload: Target,
        started_before: i64,
        first: Vec<Target>,
    },
    /// Each workload to which `change` gives a new template gets the note, and keeps no earlier cause.
    Noted {
        change: Box<Change>,
        note: Note,
    },
    /// `expires` is in Unix seconds.
    CreateToken {
        token: String,
        expires: i64,
        description: String,
    },
    SaveTemplate {
        title: String,
        text: String,
    },
    RenameTemplate {
        template: Target,
        title: String,
    },
    /// Creates or updates every object in several texts. Only the command line asks for it.
    ///
    /// The lines of its findings run on from one text to the next, as
    /// [`lines_before`](crate::document::manifest::lines_before) counts them.
    #[serde(skip)]
    Files {
        texts: Vec<String>,
        namespace: Namespace,
        /// The texts are this release's rendered chart. Such a change can be planned, and only Helm can apply it.
        helm_release: Option<String>,
    },
    /// Does what [`Change::Relabel`] does, with an edit for each level. Each target is still written once.
    RelabelLevels {
        targets: Vec<Target>,
        edits: Vec<Relabel>,
    },
    /// Adds an ephemeral container that sees the processes of `container`.
    DebugPod {
        pod: Target,
        container: String,
        debugger: Debugger,
    },
    /// Creates a pod in `namespace` for a shell on the node.
    DebugNode {
        node: Target,
        namespace: String,
        debugger: Debugger,
    },
}

/// Where objects that name no namespace go.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Namespace {
    OfContext,
    Default(String),
    /// As with `kubectl -n`, an object that names another namespace is refused.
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

impl Change {
    /// A file's objects can depend on each other, so there the first failure stops the rest.
    pub fn survives_failures(&self) -> bool {
        matches!(
            self.without_note(),
            Self::Relabel { .. }
                | Self::RelabelLevels { .. }
                | Self::Taint { .. }
                | Self::Cordon { .. }
                | Self::DeleteNodes { .. }
                | Self::DeletePods { .. }
                | Self::ReplacePods { .. }
        )
    }

    pub fn reveals_secrets(&self) -> bool {
        matches!(self, Self::Noted { note, .. } if note.reveal)
    }

    /// The change inside any [`Change::Noted`].
    pub fn without_note(&self) -> &Self {
        if let Self::Noted { change, .. } = self { change.without_note() } else { self }
    }
}

impl Fix {
    pub fn change(self, daemon_set: Target, nodes: Vec<Target>) -> Change {
        match self {
            Self::Label { key, value } => Change::Relabel {
                targets: nodes,
                edit: Relabel { level: Level::Workload, metadata: json!({ "labels": { key: value } }) },
            },
            Self::Untaint { taint } => {
                let remove = vec![Taint { value: String::new(), ..Taint::parse(&taint) }];
                Change::Taint { targets: nodes, edit: TaintEdit { remove, ..TaintEdit::default() } }
            }
            Self::CreateServiceAccount { name } => Change::Manifest {
                text: json!({ "apiVersion": "v1", "kind": "ServiceAccount", "metadata": { "name": name } })
                    .to_string(),
                namespace: Namespace::Only(daemon_set.id.namespace.unwrap_or_default()),
                edit: None,
            },
            fix => Change::Fix { target: daemon_set, fix },
        }
    }
}
