//! A manifest's text while the form edits the workload in it. What is not changed keeps its exact text.
//!
//! It may not know schemas, templates or where a draft is kept.

mod rewrite;
mod secrets;
mod stored;

use serde_json::{Value, json};

pub use self::{
    secrets::{PullSecret, without_secrets},
    stored::Stored,
};
use crate::{
    api::{Finding, ObjectId, Problem, Refusal, WorkloadKind, json::items},
    document::{
        manifest::{self, to_yaml},
        pointer, set_metadata,
    },
    editor::form,
};

#[derive(Clone, Debug, Default)]
pub struct Draft {
    pieces: Vec<Piece>,
    workload_index: ObjectIndex,
}

/// Which piece an object is in, and which of that piece's objects it is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct ObjectIndex {
    piece: usize,
    object: usize,
}

/// The text from one `---` up to the next. Only a List or a JSON stream gives several objects.
#[derive(Clone, Debug, Default)]
struct Piece {
    text: String,
    /// The objects that the text holds.
    written: Vec<Value>,
    /// The objects as they are after the form's edits.
    objects: Vec<Value>,
}

impl Draft {
    /// The form edits the `wanted` object, or else the first DaemonSet, Deployment or StatefulSet, in that order.
    /// Text that the form could damage is refused.
    pub fn open(text: &str, wanted: Option<&ObjectId>) -> Result<Self, Refusal> {
        let documents = manifest::read_unfinished(text).map_err(|finding| vec![finding])?.documents;
        let pieces: Vec<_> =
            split(text).map(Piece::read).collect::<Result<_, _>>().map_err(|finding| vec![finding])?;
        let draft = Self { pieces, workload_index: ObjectIndex::default() };

        let kind = |id: &ObjectId| WorkloadKind::of(id).filter(|kind| *kind != WorkloadKind::Pod);
        let is_wanted =
            |id: &ObjectId| wanted.is_some_and(|wanted| wanted.kind == id.kind && wanted.name == id.name);
        let workloads = draft.objects().zip(&documents).filter(|((_, id), _)| kind(id).is_some());
        let chosen = workloads.min_by_key(|((_, id), _)| (!is_wanted(id), kind(id)));
        let ((workload_index, _), document) = chosen.ok_or(vec![Problem::NoWorkload.into()])?;

        let errors = form::shape_errors(&document.value).into_iter();
        let refusal: Refusal = errors.map(|(field, problem)| document.finding(&field, problem)).collect();
        if refusal.is_empty() { Ok(Self { workload_index, ..draft }) } else { Err(refusal) }
    }

    pub fn workload(&self) -> &Value {
        let index = self.workload_index;
        self.pieces.get(index.piece).and_then(|piece| piece.objects.get(index.object)).unwrap_or(&Value::Null)
    }

    /// If the workload moves to another namespace, its pull secrets move with it, and a Namespace that was added
    /// for it is removed.
    pub fn set_workload(&mut self, workload: Value) {
        let from = ObjectId::of(self.workload()).namespace;
        let to = ObjectId::of(&workload).namespace;
        if from != to {
            self.move_pull_secrets(&workload, from.as_deref(), to.as_deref());
            self.remove_added_namespaces();
        }
        let index = self.workload_index;
        if let Some(object) =
            self.pieces.get_mut(index.piece).and_then(|piece| piece.objects.get_mut(index.object))
        {
            *object = workload;
        }
    }

    fn move_pull_secrets(&mut self, workload: &Value, from: Option<&str>, to: Option<&str>) {
        let pull_secrets = pointer::get(workload, "/spec/template/spec/imagePullSecrets");
        for object in self.pieces.iter_mut().flat_map(|piece| &mut piece.objects) {
            let id = ObjectId::of(object);
            let is_pull_secret = items(pull_secrets).any(|secret| secret["name"] == id.name);
            if id.is("", "Secret") && id.namespace.as_deref() == from && is_pull_secret {
                set_metadata(object, "namespace", to.map(Value::from));
            }
        }
    }

    /// Renaming such a Namespace instead could apply a bare one over one that exists, and strip its labels.
    fn remove_added_namespaces(&mut self) {
        for added in self.pieces.iter_mut().filter(|piece| piece.text.is_empty()) {
            added.objects.retain(|object| !ObjectId::of(object).is("", "Namespace"));
        }
    }

    /// The other objects in the text.
    pub fn companions(&self) -> Vec<ObjectId> {
        self.objects().filter(|(index, _)| *index != self.workload_index).map(|(_, id)| id).collect()
    }

    /// Puts an object ahead of the workload, in place of any of the same name. A Namespace goes first of all.
    pub fn add(&mut self, object: Value) {
        let id = ObjectId::of(&object);
        self.remove(&id);
        let position = if id.is("", "Namespace") { 0 } else { self.workload_index.piece };
        self.pieces.insert(position, Piece { objects: vec![object], ..Piece::default() });
        self.workload_index.piece += 1;
        // Several JSON values in a row cannot share a file with YAML, so they are marked to be written afresh.
        for piece in &mut self.pieces {
            if piece.written.len() > 1 && piece.text.trim_start().starts_with('{') {
                piece.written.clear();
            }
        }
    }

    pub fn remove(&mut self, companion: &ObjectId) {
        let Some((index, _)) =
            self.objects().find(|(index, id)| id == companion && *index != self.workload_index)
        else {
            return;
        };
        self.pieces[index.piece].objects.remove(index.object);
        if index.piece == self.workload_index.piece && index.object < self.workload_index.object {
            self.workload_index.object -= 1;
        }
    }

    pub fn text(&self) -> String {
        join(self.pieces.iter().map(Piece::text))
    }

    fn objects(&self) -> impl Iterator<Item = (ObjectIndex, ObjectId)> {
        self.pieces.iter().enumerate().flat_map(|(piece, Piece { objects, .. })| {
            objects
                .iter()
                .enumerate()
                .map(move |(object, value)| (ObjectIndex { piece, object }, ObjectId::of(value)))
        })
    }
}

pub fn namespace(name: &str) -> Value {
    json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": name } })
}

impl Piece {
    fn read(text: &str) -> Result<Self, Finding<Problem>> {
        let documents = manifest::read_unfinished(text)?.documents;
        let objects: Vec<_> = documents.into_iter().map(|document| document.value).collect();
        Ok(Self { text: text.into(), written: objects.clone(), objects })
    }

    fn text(&self) -> String {
        if self.objects == self.written {
            return self.text.clone();
        }
        let rewritten = match (self.written.as_slice(), self.objects.as_slice()) {
            ([old], [new]) => rewrite::rewrite(&self.text, old, new),
            _ => None,
        };
        // Anchors and other syntax can defeat a rewrite in place, so its result is used only if it reads back right.
        let reads_back_right =
            |text: &String| Self::read(text).is_ok_and(|piece| piece.objects == self.objects);
        rewritten.filter(reads_back_right).unwrap_or_else(|| join(self.objects.iter().map(to_yaml)))
    }
}

fn split(text: &str) -> impl Iterator<Item = &str> {
    let mut starts = vec![0];
    let mut offset = 0;
    for line in manifest::lines(text) {
        if offset > 0 && manifest::is_separator(line) {
            starts.push(offset);
        }
        offset += line.len();
    }
    let ends: Vec<_> = starts.iter().copied().skip(1).chain([text.len()]).collect();
    starts.into_iter().zip(ends).map(|(start, end)| &text[start..end])
}

fn join(pieces: impl Iterator<Item = String>) -> String {
    let mut text = String::new();
    for piece in pieces.filter(|piece| !piece.is_empty()) {
        if !text.is_empty() {
            if !text.ends_with(['\n', '\r']) {
                text.push('\n');
            }
            if !piece.starts_with("---") {
                text.push_str("---\n");
            }
        }
        text.push_str(&piece);
    }
    text
}
