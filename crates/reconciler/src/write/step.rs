//! One object's part in a change.

use http::Method;
use rollcall_model::{
    change::{Action, Propagation},
    document::{self, FieldChange, ObjectId, authored, pointer},
    manifest::Document,
    problem::{Finding, Problem, Refusal},
    relabel::Relabel,
    rollout::{CAUSE, Note},
    taint::TaintEdit,
};
use serde_json::{Value, json};

use super::{ATTEMPTS, blame};
use crate::api::{Answer, Api, Failure, Resource};

const UNSCHEDULABLE: &str = "/spec/unschedulable";

pub struct Step {
    pub id: ObjectId,
    pub resource: Resource,
    pub intent: Intent,
    /// The object as the cluster has it.
    pub live: Option<Value>,
    /// Where the object is in the user's text.
    pub document: Option<Document>,
    /// Its kind is defined earlier in the same file.
    pub awaits_definition: bool,
    /// Only where it makes a revision.
    pub note: Option<Note>,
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
    Relabel(Relabel),
    Taint(TaintEdit),
    Cordon(bool),
    Delete(Propagation),
    /// It is known to fail, in a change whose other steps go ahead.
    Refused(Problem),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    DryRun,
    Store,
}

impl Intent {
    /// These are most of a node, and a change may hold a thousand. An update that leaves them out keeps them.
    pub fn lighten(&self, object: &mut Value) {
        if matches!(self, Self::Taint(_) | Self::Cordon(_)) {
            pointer::remove(object, "/status/images");
            pointer::remove(object, "/metadata/managedFields");
        }
    }
}

impl Step {
    /// A step that does not come from a text.
    pub fn new(id: ObjectId, resource: Resource, intent: Intent, mut live: Option<Value>) -> Self {
        live.iter_mut().for_each(|live| intent.lighten(live));
        Self { id, resource, intent, live, document: None, awaits_definition: false, note: None }
    }

    /// The body of the request.
    pub fn body(&self) -> Value {
        self.noted(self.bare_body())
    }

    pub fn noted(&self, mut object: Value) -> Value {
        let cause = |object: &'_ Value| object["metadata"]["annotations"].get(CAUSE).cloned();
        // A file that states a cause means it.
        let is_stated = matches!(&self.intent, Intent::Apply { file } if cause(file).is_some());
        let inherited = self.live.as_ref().filter(|_| !is_stated).and_then(cause);
        self.note.iter().for_each(|note| note.put_on(&mut object, inherited.as_ref(), self.live.is_some()));
        object
    }

    pub fn bare_body(&self) -> Value {
        match (&self.intent, &self.live) {
            (Intent::Apply { file }, Some(live)) => document::apply(file, live),
            (Intent::Apply { file }, None) => document::for_creation(file),
            (Intent::Edit { opened, edited }, live) => {
                let live = live.as_ref().unwrap_or(opened);
                document::with_bookkeeping(document::merge(opened, edited, &authored(live)).0, live)
            }
            (Intent::Relabel(edit), Some(live)) => edit.applied_to(live),
            (Intent::Taint(edit), Some(live)) => edit.applied_to(live),
            (Intent::Cordon(cordoned), Some(live)) => {
                let mut node = live.clone();
                match cordoned {
                    true => pointer::set(&mut node, UNSCHEDULABLE, true.into()),
                    false => pointer::remove(&mut node, UNSCHEDULABLE),
                }
                node
            }
            (Intent::Create(object), _) => object.clone(),
            (Intent::Relabel(_) | Intent::Taint(_) | Intent::Cordon(_) | Intent::Refused(_), _) => {
                Value::Null
            }
            (Intent::Delete(propagation), _) => {
                json!({ "propagationPolicy": propagation, "preconditions": { "uid": self.uid() } })
            }
        }
    }

    /// Judged by `stored`, the result of a dry run, if there is one.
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

    /// The fields that somebody else has changed too, since the editor opened.
    pub fn conflicts(&self) -> Vec<FieldChange> {
        match (&self.intent, &self.live) {
            (Intent::Edit { opened, edited }, Some(live)) => {
                document::merge(opened, edited, &authored(live)).1
            }
            _ => Vec::new(),
        }
    }

    pub fn uid(&self) -> Option<&str> {
        self.live.as_ref()?["metadata"]["uid"].as_str()
    }

    /// The cause is left out, so that it can be typed while the plan is read. Whether a guard will be there is not.
    pub fn footprint(&self) -> Value {
        let guard = self
            .note
            .as_ref()
            .zip(self.live.as_ref())
            .map(|(note, live)| json!([note.guard, live["spec"]["updateStrategy"]["type"]]));
        let own = match (&self.intent, &self.live) {
            (Intent::Delete(_) | Intent::Create(_), _) | (_, None) => json!([self.id, self.bare_body()]),
            // The list is one field, but a taint that somebody else adds or removes is no conflict.
            (Intent::Taint(edit), Some(live)) => json!([self.uid(), edit, edit.displaced(live)]),
            (Intent::Cordon(cordoned), _) => json!([self.uid(), cordoned]),
            (_, Some(live)) => {
                json!([self.uid(), document::changes(&authored(live), &authored(&self.bare_body()))])
            }
        };
        json!([own, guard])
    }

    /// An update carries the resourceVersion that it was worked out from. If that has moved on, the update is
    /// worked out again, and goes ahead only if it still changes the same fields from the same values.
    pub async fn send(&mut self, api: &Api, mode: Mode) -> Result<Answer, Failure> {
        let footprint = self.footprint();
        for _ in 1..ATTEMPTS {
            match self.send_once(api, mode).await {
                Err(failure) if failure.code() == Some(409) => {
                    self.live = api.get(&self.resource, &self.id).await?
                }
                answer => return answer,
            }
            if self.footprint() != footprint {
                return Err(Failure::Other(Problem::PlanOutdated));
            }
        }
        self.send_once(api, mode).await
    }

    async fn send_once(&self, api: &Api, mode: Mode) -> Result<Answer, Failure> {
        let mut body = self.body();
        let (method, path) = match (&self.intent, &self.live) {
            (Intent::Delete(_), _) => {
                // With a body, a delete's query string is ignored.
                if mode == Mode::DryRun {
                    body["dryRun"] = json!(["All"]);
                }
                return api.send(Method::DELETE, &self.resource.object(&self.id), Some(&body)).await;
            }
            (Intent::Refused(problem), _) => return Err(Failure::Other(problem.clone())),
            (Intent::Relabel(_) | Intent::Taint(_) | Intent::Cordon(_), None) => {
                return Err(Failure::Other(Problem::NotFound));
            }
            (Intent::Create(_), _) | (_, None) => (Method::POST, self.resource.collection(&self.id)),
            (_, Some(_)) => (Method::PUT, self.resource.object(&self.id)),
        };
        let dry_run = if mode == Mode::DryRun { "&dryRun=All" } else { "" };
        api.send(
            method,
            &format!("{path}?fieldManager=rollcall&fieldValidation=Strict{dry_run}"),
            Some(&body),
        )
        .await
    }

    /// Places `what` at a field of this object, or at its start if `field` is empty.
    pub fn finding<T>(&self, field: &str, what: T) -> Finding<T> {
        let place = self.document.as_ref().map(|document| document.place_of(field));
        Finding { what, place, object: Some(self.id.to_string()), field: Some(field.into()) }
    }

    pub fn blame(&self, failure: Failure) -> Refusal {
        match failure {
            Failure::Status(status) => blame::findings(self, *status),
            Failure::Other(problem) => vec![self.finding("", problem)],
        }
    }
}
