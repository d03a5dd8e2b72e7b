//! The one way to write: a [`Change`] becomes a [`Plan`], and a reviewed plan becomes [`Applied`] results.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    config, diff,
    document::ObjectId,
    drain,
    fix::Fix,
    forecast::{Effect, Forecast, Shift},
    problem::{Finding, Refusal, Warning},
    record::{Strategy, Workload},
    relabel::Relabel,
    reload::Reload,
    rollout::{Note, Verb},
    taint::TaintEdit,
    view::Name,
    workload::WorkloadKind,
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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub objects: Vec<ObjectPlan>,
    /// `None` where the change bears on no pod, or where pods and nodes cannot be seen.
    pub forecast: Option<Forecast>,
    pub drain: Option<drain::Preview>,
    /// The first few of the workloads that use or follow a config that changes.
    pub reloads: Vec<Reload>,
    pub more_reloads: usize,
    pub warnings: Vec<Finding<Warning>>,
    pub asks: Asks,
    /// Shell commands that make the same change.
    pub commands: Vec<String>,
    /// A digest of the UIDs and the changed fields. Apply goes ahead only if a fresh plan has the same one.
    pub pin: String,
}

/// The parts of a [`Note`] that would make a difference.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Asks {
    pub cause: bool,
    pub guard: bool,
    pub reveal: bool,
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

/// What happens to the pods that a workload has now.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "code", rename_all = "kebab-case")]
pub enum Impact {
    RollsOut { pods: u64 },
    RollsOutGuarded { pods: u64 },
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
        matches!(
            self.bare(),
            Self::Relabel { .. }
                | Self::Taint { .. }
                | Self::Cordon { .. }
                | Self::DeleteNodes { .. }
                | Self::DeletePods { .. }
        )
    }

    pub fn reveals_secrets(&self) -> bool {
        matches!(self, Self::Noted { note, .. } if note.reveal)
    }

    /// Without its note.
    pub fn bare(&self) -> &Self {
        if let Self::Noted { change, .. } = self { change.bare() } else { self }
    }
}

impl Target {
    pub fn node(name: &str, uid: &str) -> Self {
        Self { id: ObjectId::node(name), uid: uid.into() }
    }

    pub fn of(object: &Value) -> Self {
        Self { id: ObjectId::of(object), uid: object["metadata"]["uid"].as_str().unwrap_or_default().into() }
    }
}

impl Impact {
    /// By the controller's counts, which every caller can see.
    pub fn of(shift: &Shift<Workload>, propagation: Option<Propagation>) -> Option<Self> {
        let Workload { counts, digest, strategy, .. } = shift.before.as_ref()?;
        let all = u64::from(counts.current) + u64::from(counts.misscheduled);
        let Some(after) = &shift.after else {
            let is_orphaning = propagation == Some(Propagation::Orphan);
            return Some(if is_orphaning {
                Self::OrphansPods { pods: all }
            } else {
                Self::DeletesPods { pods: all }
            });
        };
        let pods = match (strategy, &after.strategy) {
            (_, Strategy::Paused) => 0,
            _ if *digest != after.digest => all,
            (Strategy::OnDelete, Strategy::OnDelete) => 0,
            (Strategy::Guarded { .. }, Strategy::Guarded { .. }) => 0,
            // This releases the pods that were waiting.
            (Strategy::OnDelete | Strategy::Paused | Strategy::Guarded { .. }, _) => {
                counts.current.saturating_sub(counts.updated).into()
            }
            _ => 0,
        };
        (pods > 0).then_some(match after.strategy {
            Strategy::OnDelete => Self::WaitsForDelete { pods },
            Strategy::Guarded { .. } => Self::RollsOutGuarded { pods },
            _ => Self::RollsOut { pods },
        })
    }

    /// With the forecast's count in place of the controller's.
    fn by(self, forecast: &Forecast, id: &ObjectId) -> Option<Self> {
        let count = |effects: &[Effect]| {
            let existing = forecast.pods.iter().filter(|pod| pod.pod.is_some() && pod.is_of(id));
            existing.filter(|pod| effects.contains(&pod.effect)).count() as u64
        };
        let replaced = Some(count(&[Effect::Replace, Effect::Pending])).filter(|&pods| pods > 0);
        match self {
            Self::RollsOut { .. } => replaced.map(|pods| Self::RollsOut { pods }),
            Self::RollsOutGuarded { .. } => replaced.map(|pods| Self::RollsOutGuarded { pods }),
            Self::DeletesPods { pods } => {
                Some(Self::DeletesPods { pods: pods.max(count(&[Effect::Remove])) })
            }
            other => Some(other),
        }
    }
}

impl Plan {
    pub fn add_forecast(&mut self, forecast: Forecast, warnings: Vec<Finding<Warning>>) {
        for object in &mut self.objects {
            object.impact = object.impact.and_then(|impact| impact.by(&forecast, &object.id));
        }
        self.warnings.extend(warnings);
        self.forecast = Some(forecast);
    }

    pub fn changes_anything(&self) -> bool {
        self.objects.iter().any(|object| object.action != Action::Unchanged && object.refusal.is_empty())
            || self.drain.as_ref().is_some_and(|drain| drain.evicted > 0)
    }

    /// What to type before applying: a name, or the number of several. Only a change that takes pods or nodes
    /// away for good asks for it.
    pub fn confirmation(&self) -> Option<String> {
        let is_grave = |object: &&ObjectPlan| {
            matches!(object.impact, Some(Impact::DeletesPods { pods: 1.. }))
                || object.action == Action::Delete && object.id.is_node()
        };
        match self.objects.iter().filter(is_grave).collect::<Vec<_>>().as_slice() {
            [] => None,
            [one] => Some(one.id.name.clone()),
            several => Some(several.len().to_string()),
        }
    }

    pub fn is_destructive(&self) -> bool {
        self.objects.iter().any(|object| object.action == Action::Delete)
            || self.forecast.as_ref().is_some_and(Forecast::takes_pods_away)
            || self.warnings.iter().any(|warning| matches!(warning.what, Warning::ScalesDown { .. }))
            || self.drain.as_ref().is_some_and(|drain| drain.evicted > 0)
    }
}

impl Applied {
    pub fn all_done(results: &[Self]) -> bool {
        results.iter().all(|result| result.outcome == Outcome::Done)
    }

    /// The workload that there now is to look at.
    pub fn workload(&self) -> Option<(WorkloadKind, Name)> {
        let exists = self.outcome == Outcome::Done && self.action != Action::Delete;
        let name =
            Name { namespace: self.id.namespace.clone().filter(|_| exists)?, name: self.id.name.clone() };
        Some((WorkloadKind::of(&self.id)?, name))
    }
}
