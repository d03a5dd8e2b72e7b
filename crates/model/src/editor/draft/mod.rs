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
    api::{Finding, ObjectId, Problem, Refusal, WorkloadKind},
    document::{
        manifest::{self, to_yaml},
        pointer, set_metadata,
    },
    editor::form,
};

#[derive(Clone, Debug, Default)]
pub struct Draft {
    pieces: Vec<Piece>,
    /// The piece and the position in it of the workload.
    subject: (usize, usize),
}

/// The text from one `---` up to the next. Only a List or a JSON stream gives several objects.
#[derive(Clone, Debug, Default)]
struct Piece {
    text: String,
    /// What the text says.
    written: Vec<Value>,
    objects: Vec<Value>,
}

impl Draft {
    /// The form gets this object, or else the first DaemonSet, Deployment or StatefulSet, in that order. It is
    /// refused text that it could damage.
    pub fn open(text: &str, wanted: Option<&ObjectId>) -> Result<Self, Refusal> {
        let documents = manifest::read_unfinished(text).map_err(|finding| vec![finding])?.documents;
        let pieces: Vec<_> =
            split(text).map(Piece::read).collect::<Result<_, _>>().map_err(|finding| vec![finding])?;
        let mut draft = Self { pieces, subject: (0, 0) };
        let kind = |id: &ObjectId| WorkloadKind::of(id).filter(|kind| *kind != WorkloadKind::Pod);
        let is_wanted =
            |id: &ObjectId| wanted.is_some_and(|wanted| wanted.kind == id.kind && wanted.name == id.name);
        let workloads = draft.objects().zip(&documents).filter(|((_, id), _)| kind(id).is_some());
        let chosen = workloads.min_by_key(|((_, id), _)| (!is_wanted(id), kind(id)));
        let ((subject, _), document) = chosen.ok_or(vec![Problem::NoWorkload.into()])?;
        let misfits = form::shape_errors(&document.value).into_iter();
        let refusal: Refusal = misfits.map(|(field, problem)| document.finding(&field, problem)).collect();
        draft.subject = subject;
        if refusal.is_empty() { Ok(draft) } else { Err(refusal) }
    }

    pub fn workload(&self) -> &Value {
        let (piece, position) = self.subject;
        self.pieces.get(piece).and_then(|piece| piece.objects.get(position)).unwrap_or(&Value::Null)
    }

    /// Its pull secrets follow it to another namespace, and a Namespace that was added for it goes.
    pub fn set_workload(&mut self, workload: Value) {
        let (from, to) = (ObjectId::of(self.workload()).namespace, ObjectId::of(&workload).namespace);
        let pull_secrets = pointer::get(&workload, "/spec/template/spec/imagePullSecrets").as_array();
        for object in self.pieces.iter_mut().flat_map(|piece| &mut piece.objects).filter(|_| from != to) {
            let id = ObjectId::of(object);
            let is_pull_secret = pull_secrets.into_iter().flatten().any(|secret| secret["name"] == id.name);
            if id.is("", "Secret") && id.namespace == from && is_pull_secret {
                set_metadata(object, "namespace", to.clone().map(Value::from));
            }
        }
        // Renaming it instead could apply a bare Namespace over one that exists, and strip its labels.
        for added in self.pieces.iter_mut().filter(|piece| piece.text.is_empty() && from != to) {
            added.objects.retain(|object| !ObjectId::of(object).is("", "Namespace"));
        }
        let (piece, position) = self.subject;
        if let Some(object) = self.pieces.get_mut(piece).and_then(|piece| piece.objects.get_mut(position)) {
            *object = workload;
        }
    }

    /// The other objects in the text.
    pub fn companions(&self) -> Vec<ObjectId> {
        self.objects().filter(|(place, _)| *place != self.subject).map(|(_, id)| id).collect()
    }

    /// Puts an object ahead of the workload, in place of any of the same name. A Namespace goes first of all.
    pub fn add(&mut self, object: Value) {
        let id = ObjectId::of(&object);
        self.remove(&id);
        let at = if id.is("", "Namespace") { 0 } else { self.subject.0 };
        self.pieces.insert(at, Piece { objects: vec![object], ..Piece::default() });
        self.subject.0 += 1;
        // Several JSON values in a row cannot share a file with YAML.
        for piece in self
            .pieces
            .iter_mut()
            .filter(|piece| piece.written.len() > 1 && piece.text.trim_start().starts_with('{'))
        {
            piece.written.clear();
        }
    }

    pub fn remove(&mut self, companion: &ObjectId) {
        let found = self.objects().find(|(place, id)| id == companion && *place != self.subject);
        if let Some(((piece, position), _)) = found {
            self.pieces[piece].objects.remove(position);
            if piece == self.subject.0 && position < self.subject.1 {
                self.subject.1 -= 1;
            }
        }
    }

    pub fn text(&self) -> String {
        join(self.pieces.iter().map(Piece::text))
    }

    fn objects(&self) -> impl Iterator<Item = ((usize, usize), ObjectId)> {
        self.pieces.iter().enumerate().flat_map(|(index, piece)| {
            piece
                .objects
                .iter()
                .enumerate()
                .map(move |(position, object)| ((index, position), ObjectId::of(object)))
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
        let touched_up = match (self.written.as_slice(), self.objects.as_slice()) {
            ([old], [new]) => rewrite::rewrite(&self.text, old, new),
            _ => None,
        };
        // Anchors and other syntax can defeat a touch-up, so it counts only if it reads back right.
        let is_faithful = |text: &String| Self::read(text).is_ok_and(|piece| piece.objects == self.objects);
        touched_up.filter(is_faithful).unwrap_or_else(|| join(self.objects.iter().map(to_yaml)))
    }
}

fn split(text: &str) -> impl Iterator<Item = &str> {
    let (mut starts, mut offset) = (vec![0], 0);
    for line in manifest::lines(text) {
        starts.extend((offset > 0 && manifest::is_separator(line)).then_some(offset));
        offset += line.len();
    }
    let ends: Vec<_> = starts.iter().copied().skip(1).chain([text.len()]).collect();
    starts.into_iter().zip(ends).map(|(start, end)| &text[start..end])
}

fn join(pieces: impl Iterator<Item = String>) -> String {
    pieces.filter(|piece| !piece.is_empty()).fold(String::new(), |mut text, piece| {
        if !text.is_empty() {
            text.extend((!text.ends_with(['\n', '\r'])).then_some("\n"));
            text.extend((!piece.starts_with("---")).then_some("---\n"));
        }
        text + &piece
    })
}
