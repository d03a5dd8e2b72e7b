//! The parts that a form is described with.

use serde_json::Value;

use super::{Format, InputError};
use crate::editor::suggest::{Listed, NodeFact, Source};

/// A question about the value that a field's path starts from.
type Predicate = fn(&Value) -> bool;

#[derive(Debug)]
pub struct Field {
    /// Its texts are `field-<key>` in `locales/`, and `field-<key>-help`, `-empty` and `-add` where they exist.
    /// A group without a key has no heading.
    pub key: &'static str,
    /// A JSON pointer, from the value of the field around it.
    pub path: String,
    pub control: Control,
    pub required: bool,
    /// Kubernetes does not let it change once the object exists.
    pub locked: bool,
    pub(super) shown_if: Predicate,
    /// Where this fails the field must be empty, and it is shown only until it is.
    pub(super) only_if: Predicate,
    /// What is said of a value where `only_if` fails.
    pub(super) otherwise: InputError,
}

#[derive(Debug)]
pub enum Control {
    Text(Input),
    /// Writes this value when it is on.
    Flag(Value),
    Choice(&'static [&'static str]),
    /// A map, without the keys that other fields look after.
    Pairs {
        key: Input,
        value: Input,
        except: &'static [&'static str],
    },
    List {
        item: Box<Field>,
        blank: Value,
        ordered: bool,
    },
    /// One of several groups, told apart by whose path exists. Choosing another leaves only the `shared` keys,
    /// which `common` may have controls for.
    OneOf {
        variants: Vec<(Field, Value)>,
        shared: &'static [&'static str],
        common: Option<Box<Field>>,
    },
    Group {
        fields: Vec<Field>,
        layout: Layout,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    /// The fields are one under the other.
    Stack,
    /// A titled box of labelled rows.
    Card,
    /// The fields are side by side.
    Line,
}

#[derive(Clone, Copy, Debug)]
pub struct Input {
    pub format: Format,
    pub offers: Offers,
}

/// Where an input's suggestions come from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Offers {
    Nothing,
    Fixed(&'static [&'static str]),
    /// The pod's own volumes.
    Volumes,
    Server(Source),
}

impl Format {
    pub(super) fn offering(self, offers: Offers) -> Input {
        Input { format: self, offers }
    }

    pub(super) fn naming(self, kind: Listed) -> Input {
        self.offering(Offers::Server(Source::Names(kind)))
    }

    pub(super) fn seen_on_nodes(self, fact: NodeFact) -> Input {
        self.offering(Offers::Server(Source::Nodes(fact)))
    }
}

impl From<Format> for Input {
    fn from(format: Format) -> Self {
        format.offering(Offers::Nothing)
    }
}

impl Field {
    pub(super) fn new(key: &'static str, path: &str, control: Control) -> Self {
        Self {
            key,
            path: path.into(),
            control,
            required: false,
            locked: false,
            shown_if: |_| true,
            only_if: |_| true,
            otherwise: InputError::NotApplicable,
        }
    }

    pub(super) fn required(self) -> Self {
        Self { required: true, ..self }
    }

    pub(super) fn locked(self) -> Self {
        Self { locked: true, ..self }
    }

    pub(super) fn shown_if(self, shown_if: Predicate) -> Self {
        Self { shown_if, ..self }
    }

    pub(super) fn only_if(self, only_if: Predicate, otherwise: InputError) -> Self {
        Self { only_if, otherwise, ..self }
    }

    pub(super) fn ordered(mut self) -> Self {
        if let Control::List { ordered, .. } = &mut self.control {
            *ordered = true;
        }
        self
    }
}

pub fn text(key: &'static str, path: &str, input: impl Into<Input>) -> Field {
    Field::new(key, path, Control::Text(input.into()))
}

pub fn flag(key: &'static str, path: &str) -> Field {
    Field::new(key, path, Control::Flag(true.into()))
}

pub fn choice(key: &'static str, path: &str, values: &'static [&'static str]) -> Field {
    Field::new(key, path, Control::Choice(values))
}

pub fn pairs(key: &'static str, path: &str, name: impl Into<Input>, value: impl Into<Input>) -> Field {
    Field::new(key, path, Control::Pairs { key: name.into(), value: value.into(), except: &[] })
}

pub fn labels(key: &'static str, path: &str) -> Field {
    pairs(key, path, Format::LabelKey, Format::LabelValue)
}

pub fn list(key: &'static str, path: &str, item: Field, blank: Value) -> Field {
    Field::new(key, path, Control::List { item: Box::new(item), blank, ordered: false })
}

pub fn texts(key: &'static str, path: &str, item_key: &'static str, input: impl Into<Input>) -> Field {
    list(key, path, text(item_key, "", input), "".into())
}

/// Each variant comes with what choosing it writes.
pub fn one_of(
    key: &'static str,
    path: &str,
    shared: &'static [&'static str],
    variants: Vec<(Field, Value)>,
) -> Field {
    Field::new(key, path, Control::OneOf { variants, shared, common: None })
}

pub fn stack(key: &'static str, path: &str, fields: Vec<Field>) -> Field {
    Field::new(key, path, Control::Group { fields, layout: Layout::Stack })
}

pub fn card(key: &'static str, path: &str, fields: Vec<Field>) -> Field {
    Field::new(key, path, Control::Group { fields, layout: Layout::Card })
}

pub fn line(key: &'static str, path: &str, fields: Vec<Field>) -> Field {
    Field::new(key, path, Control::Group { fields, layout: Layout::Line })
}
