//! One object's part in a change.

use http::Method;
use rollcall_model::{
    api::{Finding, ObjectId, Problem, Refusal, keys::CHANGE_CAUSE},
    change::{
        Action, Propagation, TaintEdit,
        debug::Debugger,
        helm::{self, ApplyMethod},
        relabel::Relabel,
        rollout::Note,
    },
    document::{self, FieldChange, authored, manifest::Document, pointer},
    object::{
        RollbackCauses,
        drain::Report,
        ownership::{FieldManager, note_restored_template},
    },
};
use serde::Serialize;
use serde_json::{Value, json};

use super::locate_errors;
use crate::{
    client::{Api, Failure, Resource, Response},
    util::sha256,
};

/// A write is tried this often while a controller's status updates keep changing the resourceVersion.
const MAX_ATTEMPTS: usize = 10;
const UNSCHEDULABLE: &str = "/spec/unschedulable";

pub struct Step {
    pub id: ObjectId,
    pub resource: Resource,
    pub intent: Intent,
    /// The object as the cluster has it.
    pub live: Option<Value>,
    /// Where the object is in the user's text.
    pub document: Option<Document>,
    /// The object's kind or version is defined earlier in the same file, and so is not served yet.
    pub awaits_definition: bool,
    /// What a Helm hook creates is known to the forecast, and is not among the plan's objects.
    pub is_listed: bool,
    /// Only a step that makes a revision has a note.
    pub note: Option<Note>,
    /// A step that brings back an earlier template has a manager of its own.
    pub manager: FieldManager,
    /// The number that a ControllerRevision gets, if this step brings it back.
    pub returns_as: Option<i64>,
}

pub enum Intent {
    Apply {
        file: Value,
    },
    Edit {
        opened: Value,
        edited: Value,
    },
    /// Unlike an apply, it leaves no copy of the object in an annotation.
    Create(Value),
    Helm(helm::Apply),
    Relabel(Vec<Relabel>),
    Taint(TaintEdit),
    Cordon(bool),
    /// Adds an ephemeral container that targets the named one.
    Debug(Debugger, String),
    Delete(Propagation),
    /// The step is known to fail, in a change whose other steps go ahead.
    Refused(Problem),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    DryRun,
    Store,
}

pub struct FailedWrite {
    pub failure: Failure,
    /// The request that failed was the write itself, and its answer does not rule out that it was stored.
    pub may_be_stored: bool,
}

/// A failure before the write, such as that of a read, has stored nothing.
impl From<Failure> for FailedWrite {
    fn from(failure: Failure) -> Self {
        Self { failure, may_be_stored: false }
    }
}

fn digest(fields: impl Serialize) -> String {
    sha256(serde_json::to_vec(&fields).unwrap_or_default())
}

impl Step {
    /// Makes a step that does not come from a text.
    pub fn new(id: ObjectId, resource: Resource, intent: Intent, live: Option<Value>) -> Self {
        Self {
            id,
            resource,
            intent,
            live,
            document: None,
            awaits_definition: false,
            is_listed: true,
            note: None,
            manager: FieldManager::Usual,
            returns_as: None,
        }
    }

    /// Returns the body of the request.
    pub fn body(&self) -> Value {
        self.with_note(self.body_without_note())
    }

    pub fn with_note(&self, mut object: Value) -> Value {
        let cause = |object: &'_ Value| object["metadata"]["annotations"].get(CHANGE_CAUSE).cloned();
        // A cause that the file states is meant for this revision, even if the live object has the same one.
        let is_stated = matches!(&self.intent, Intent::Apply { file } if cause(file).is_some());
        let inherited = self.live.as_ref().filter(|_| !is_stated).and_then(cause);
        if let Some(note) = &self.note {
            let action = if self.live.is_some() { Action::Update } else { Action::Create };
            note.write_to(&mut object, inherited.as_ref(), action);
            if let Some(number) = self.returns_as {
                RollbackCauses::record(&mut object, number);
            }
        }
        object
    }

    pub fn body_without_note(&self) -> Value {
        match (&self.intent, &self.live) {
            (Intent::Apply { file }, Some(live)) => document::apply(file, live),
            (Intent::Apply { file }, None) => document::for_creation(file),
            (Intent::Helm(apply), live) => apply.applied_to(live.as_ref()),
            (Intent::Edit { opened, edited }, live) => {
                let live = live.as_ref().unwrap_or(opened);
                let mut object =
                    document::with_bookkeeping(document::merge(opened, edited, &authored(live)).0, live);
                if self.manager == FieldManager::Rollback {
                    note_restored_template(&mut object, live);
                }
                object
            }
            (Intent::Relabel(edits), Some(live)) => {
                edits.iter().fold(live.clone(), |object, edit| edit.applied_to(&object))
            }
            (Intent::Taint(edit), Some(live)) => edit.applied_to(live),
            (Intent::Cordon(cordoned), Some(live)) => {
                let is_cordoned = *pointer::get(live, UNSCHEDULABLE) == true;
                // A drain's report is about one cordon, and must not come back with the next.
                let mut node =
                    if is_cordoned == *cordoned { live.clone() } else { Report::put_on(None, live) };
                if *cordoned {
                    pointer::set(&mut node, UNSCHEDULABLE, true.into());
                } else {
                    pointer::remove(&mut node, UNSCHEDULABLE);
                }
                node
            }
            (Intent::Debug(debugger, target), Some(live)) => debugger.added_to(live, target),
            (Intent::Create(object), _) => object.clone(),
            (
                Intent::Relabel(_)
                | Intent::Taint(_)
                | Intent::Cordon(_)
                | Intent::Debug(..)
                | Intent::Refused(_),
                _,
            ) => Value::Null,
            (Intent::Delete(propagation), _) => {
                json!({ "propagationPolicy": propagation, "preconditions": { "uid": self.uid() } })
            }
        }
    }

    /// If a dry run's result is given as `stored`, that decides whether anything changes.
    pub fn action(&self, stored: Option<&Value>) -> Action {
        match (&self.intent, &self.live) {
            (Intent::Delete(_), _) => Action::Delete,
            (Intent::Refused(_), _) => Action::Update,
            (_, None) => Action::Create,
            (_, Some(live)) if authored(live) == authored(stored.unwrap_or(&self.body())) => {
                Action::Unchanged
            }
            _ => Action::Update,
        }
    }

    /// Returns the fields that somebody else has changed too, since the editor opened.
    pub fn conflicts(&self) -> Vec<FieldChange> {
        match (&self.intent, &self.live) {
            (Intent::Edit { opened, edited }, Some(live)) => {
                document::merge(opened, edited, &authored(live)).1
            }
            _ => Vec::new(),
        }
    }

    /// Returns the object to send, if the API server merges it and not Rollcall.
    pub fn server_side_object(&self) -> Option<&Value> {
        match &self.intent {
            Intent::Helm(helm::Apply { object, method: ApplyMethod::ServerSide, .. }) => Some(object),
            _ => None,
        }
    }

    pub fn uid(&self) -> Option<&str> {
        self.live.as_ref()?["metadata"]["uid"].as_str()
    }

    /// Returns this step's share of the pin. It covers the note's guard. It leaves out the note's cause, so that the
    /// cause can be typed while the plan is read.
    pub fn pin(&self) -> String {
        let guard = self
            .note
            .as_ref()
            .zip(self.live.as_ref())
            .map(|(note, live)| (&note.guard, &live["spec"]["updateStrategy"]["type"]));
        let change = match (&self.intent, &self.live) {
            (Intent::Delete(_) | Intent::Create(_), _) | (_, None) => {
                digest((&self.id, self.body_without_note()))
            }
            // The list is one field, but a taint that somebody else adds or removes is no conflict.
            (Intent::Taint(edit), Some(live)) => digest((self.uid(), edit, edit.displaced(live))),
            (Intent::Cordon(cordoned), _) => digest((self.uid(), cordoned)),
            (_, Some(live)) => {
                digest((self.uid(), document::changes(&authored(live), &authored(&self.body_without_note()))))
            }
        };
        digest((change, guard))
    }

    /// An update carries the resourceVersion that it was worked out from. If that has moved on, the update is
    /// worked out again, and goes ahead only if it still changes the same fields from the same values.
    pub async fn send(&mut self, api: &Api, mode: Mode) -> Result<Response, FailedWrite> {
        let reviewed = self.pin();
        let failed = |failure: Failure| FailedWrite {
            may_be_stored: mode == Mode::Store && failure.is_inconclusive(),
            failure,
        };
        for _ in 1..MAX_ATTEMPTS {
            match self.send_once(api, mode).await {
                // A server-side apply has no resourceVersion, so its conflict is with another field manager.
                Err(failure) if failure.code() == Some(409) && self.server_side_object().is_none() => {
                    self.live = api.fetch(&self.resource.object_path(&self.id)).await?
                }
                answer => return answer.map_err(failed),
            }
            if self.pin() != reviewed {
                return Err(Failure::Other(Problem::PlanOutdated).into());
            }
        }
        self.send_once(api, mode).await.map_err(failed)
    }

    async fn send_once(&self, api: &Api, mode: Mode) -> Result<Response, Failure> {
        if let Some(object) = self.server_side_object() {
            let path = self.resource.object_path(&self.id) + &self.query(mode);
            return api.send(Method::PATCH, &path, Some(object)).await;
        }
        let mut body = self.body();
        let (method, path) = match (&self.intent, &self.live) {
            (Intent::Delete(_), _) => {
                // With a body, a delete's query string is ignored.
                if mode == Mode::DryRun {
                    body["dryRun"] = json!(["All"]);
                }
                return api.send(Method::DELETE, &self.resource.object_path(&self.id), Some(&body)).await;
            }
            (Intent::Refused(problem), _) => return Err(Failure::Other(problem.clone())),
            (Intent::Relabel(_) | Intent::Taint(_) | Intent::Cordon(_) | Intent::Debug(..), None) => {
                return Err(Failure::Other(Problem::NotFound));
            }
            (Intent::Create(_), _) | (_, None) => (Method::POST, self.resource.collection_path(&self.id)),
            (Intent::Debug(..), _) => {
                (Method::PUT, self.resource.object_path(&self.id) + "/ephemeralcontainers")
            }
            (_, Some(_)) => (Method::PUT, self.resource.object_path(&self.id)),
        };
        api.send(method, &(path + &self.query(mode)), Some(&body)).await
    }

    /// Returns the query string of a create or an update.
    pub fn query(&self, mode: Mode) -> String {
        let (manager, validation) = match &self.intent {
            Intent::Helm(helm::Apply { method: ApplyMethod::ClientSide, .. }) => ("helm", "Warn"),
            Intent::Helm(_) => ("helm", "Strict"),
            _ => (self.manager.name(), "Strict"),
        };
        let dry_run = if mode == Mode::DryRun { "&dryRun=All" } else { "" };
        format!("?fieldManager={manager}&fieldValidation={validation}{dry_run}")
    }

    /// Places `what` at a field of this object, or at its start if `field` is empty.
    pub fn finding<T>(&self, field: &str, what: T) -> Finding<T> {
        let place = self.document.as_ref().map(|document| document.place_of(field));
        Finding { what, place, object: Some(self.id.to_string()), field: Some(field.into()) }
    }

    pub fn locate_errors(&self, failure: Failure) -> Refusal {
        let mut located =
            failure.status().map(|status| locate_errors::in_status(self, status)).unwrap_or_default();
        if located.is_empty() {
            return vec![self.finding("", failure.into())];
        }
        if let Some(space) = self.document.as_ref().and_then(Document::special_space) {
            located.insert(0, Finding { object: Some(self.id.to_string()), ..space });
        }
        located
    }
}
