//! From a manifest to its steps: what each object is, where it goes, and what the cluster has there now.

use rollcall_model::{
    api::{Finding, MAX_FINDINGS, ObjectId, Problem, Refusal},
    change::{Edit, Namespace, advice},
    document::{
        FieldChange, authored,
        manifest::{self, Document},
        set_metadata,
    },
};
use serde_json::Value;

use super::{
    resolve::{Resolved, check_uid, ends_planning},
    step::{Intent, Step},
};
use crate::{
    client::{Api, Failure, Resource},
    util::memory::reserve_for_parsing,
};

/// A conflict quotes this much of somebody else's value.
const QUOTED_CHARACTERS: usize = 300;
/// A plan holds a document with its places, the request, the answer and the diff, and copies to merge and compare.
const COPIES_OF_DOCUMENT: usize = 6;

pub async fn resolve(
    api: &mut Api,
    text: &str,
    namespace: &Namespace,
    edit: Option<&Edit>,
) -> Result<Resolved, Refusal> {
    let mut manifest = read(text)?;
    for document in &manifest.documents {
        api.reserve(COPIES_OF_DOCUMENT, &document.value).map_err(|problem| vec![problem.into()])?;
    }
    manifest.warnings.extend(manifest.documents.iter().flat_map(advice::unit_mistakes).take(MAX_FINDINGS));
    let (mut steps, mut refusal) = (Vec::new(), Vec::new());
    for document in manifest.documents {
        match step(api, document, namespace, &steps).await {
            Ok(step) => steps.push(step),
            Err(finding) if ends_planning(&finding.what) => return Err(vec![finding.what.into()]),
            Err(finding) => refusal.push(finding),
        }
    }
    if !refusal.is_empty() {
        return Err(refusal);
    }
    if let Some(edit) = edit {
        convert_to_edit(&mut steps, edit)?;
    }
    Ok(Resolved { steps, warnings: manifest.warnings, evictions: None })
}

fn read(text: &str) -> Result<manifest::Manifest, Refusal> {
    let _reservation = reserve_for_parsing(text).map_err(|problem| vec![problem.into()])?;
    manifest::read(text).map_err(|finding| vec![finding])
}

async fn step(
    api: &mut Api,
    document: Document,
    namespace: &Namespace,
    earlier: &[Step],
) -> Result<Step, Finding<Problem>> {
    let mut id = ObjectId::of(&document.value);
    let object = Some(id.to_string());
    let refuse = |field, what| Finding { object: object.clone(), ..document.finding(field, what) };

    let (resource, awaits_definition) = match api.discover(&id).await {
        Ok(resource) => (resource, false),
        Err(Failure::Other(unknown @ Problem::UnknownKind { .. })) => (
            earlier.iter().find_map(|step| defined_by(step, &id)).ok_or_else(|| refuse("kind", unknown))?,
            true,
        ),
        Err(failure) => return Err(refuse("kind", failure.into())),
    };
    id.namespace = match (id.namespace, namespace) {
        _ if !resource.namespaced => None,
        (Some(found), Namespace::Only(wanted)) if found != *wanted => {
            return Err(refuse(
                "metadata.namespace",
                Problem::NamespaceMismatch { found, wanted: wanted.clone() },
            ));
        }
        (Some(found), _) => Some(found),
        (None, Namespace::Only(default) | Namespace::Default(default)) => Some(default.clone()),
        (None, Namespace::OfContext) => Some(api.client().default_namespace().into()),
    };
    if let Some(first) = earlier.iter().find(|step| is_same_object(&step.id, &id)) {
        let line = first.document.as_ref().map_or(0, |document| document.place().line);
        return Err(refuse("metadata.name", Problem::RepeatedObject { line }));
    }

    let live = api.get(&resource, &id).await.map_err(|failure| refuse("", failure.into()))?;
    let mut file = authored(&document.value);
    set_metadata(&mut file, "namespace", id.namespace.clone().map(Value::from));
    Ok(Step {
        document: Some(document),
        awaits_definition,
        ..Step::new(id, resource, Intent::Apply { file }, live)
    })
}

fn is_same_object(left: &ObjectId, right: &ObjectId) -> bool {
    left.is(right.group(), &right.kind) && left.namespace == right.namespace && left.name == right.name
}

/// Returns the resource for `id`, if `step` is the CustomResourceDefinition of its kind.
fn defined_by(step: &Step, id: &ObjectId) -> Option<Resource> {
    let spec = &step.document.as_ref()?.value["spec"];
    let defines_kind = step.id.is("apiextensions.k8s.io", "CustomResourceDefinition")
        && id.is(spec["group"].as_str()?, spec["names"]["kind"].as_str()?);
    let plural = spec["names"]["plural"].as_str().filter(|_| defines_kind)?;
    Some(Resource { plural: plural.into(), namespaced: spec["scope"] == "Namespaced" })
}

/// Turns the step of the object that the editor opened into an edit of it. Other objects in the text are applied.
fn convert_to_edit(steps: &mut [Step], edit: &Edit) -> Result<(), Refusal> {
    let opened = read(&edit.yaml)?.documents.pop();
    let opened = opened.map(|document| document.value).unwrap_or_default();
    let id = ObjectId::of(&opened);
    let Some(step) = steps.iter_mut().find(|step| step.id == id) else {
        let locked = Problem::IdentityLocked { object: id.to_string() };
        let Some(renamed) = steps.iter().find(|step| step.id.kind == id.kind) else {
            return Err(vec![locked.into()]);
        };
        let field = if renamed.id.name == id.name { "metadata.namespace" } else { "metadata.name" };
        return Err(vec![renamed.finding(field, locked)]);
    };
    check_uid(step.live.as_ref(), &edit.uid)
        .map_err(|problem| vec![step.finding("metadata.name", problem)])?;
    if let Intent::Apply { file } = &mut step.intent {
        step.intent = Intent::Edit { opened, edited: file.take() };
    }
    let conflicts = if edit.overwrite { Vec::new() } else { step.conflicts() };
    let more = conflicts.len().saturating_sub(MAX_FINDINGS);
    let located = conflicts.into_iter().take(MAX_FINDINGS).map(|conflict| conflict_finding(step, conflict));
    let refusal: Refusal =
        located.chain((more > 0).then(|| Problem::MoreCauses { count: more }.into())).collect();
    if refusal.is_empty() { Ok(()) } else { Err(refusal) }
}

fn conflict_finding(step: &Step, FieldChange { field, from: theirs, .. }: FieldChange) -> Finding<Problem> {
    let problem = match theirs {
        Some(theirs) => {
            let theirs = theirs.as_str().map_or_else(|| theirs.to_string(), Into::into);
            Problem::Conflict {
                field: field.clone(),
                theirs: theirs.chars().take(QUOTED_CHARACTERS).collect(),
            }
        }
        None => Problem::ConflictRemoved { field: field.clone() },
    };
    step.finding(&field, problem)
}
