//! The form changes what the user changed, and nothing else: not a field, and not a comment.
#![cfg(test)]

#[path = "support/corpus.rs"]
mod corpus;

use fastrand::Rng;
use rollcall_model::{
    document::{changes, manifest},
    editor::{
        draft::Draft,
        form::{Action, BoundField, Control, Form, Purpose, shown},
        template::{BLANK, BUILT_IN},
    },
};
use serde_json::{Map, Value};

const AWKWARD: &str = include_str!("awkward.yaml");
const TYPED: [&str; 12] =
    ["", "a", "yes", "0644", "80", "1.10", " a  b ", "a\nb\n", "# no", "k: v", "- x", "'\"中"];

fn texts() -> Vec<String> {
    let own = BUILT_IN.map(|(_, text)| text).into_iter().chain([AWKWARD]).map(String::from);
    own.chain(corpus::corpus().iter().map(|path| std::fs::read_to_string(path).unwrap())).collect()
}

fn open(text: &str) -> (Draft, Form) {
    let draft = Draft::open(text, None).unwrap_or_else(|refusal| panic!("{refusal:?} in\n{text}"));
    let form = Form::new(draft.workload().clone(), Purpose::Create);
    (draft, form)
}

fn written(draft: &Draft, form: &Form) -> String {
    let mut draft = draft.clone();
    draft.set_workload(form.document.clone());
    draft.text()
}

fn objects(text: &str) -> Vec<Value> {
    manifest::read_unfinished(text).unwrap().documents.into_iter().map(|document| document.value).collect()
}

fn changes_other_fields(slot: &BoundField) -> bool {
    ["name", "namespace", "service-account"].contains(&slot.field.key)
}

#[test]
fn opening_changes_nothing_and_finds_no_flaw() {
    for text in texts() {
        let (draft, form) = open(&text);
        assert_eq!(written(&draft, &form), text);
        let notes: Vec<_> =
            form.notes(&Value::Null).iter().map(|note| (note.slot.pointer(), note.remark.clone())).collect();
        assert_eq!(notes, [], "{text}");
    }
}

#[test]
fn a_new_image_changes_one_line() {
    for text in texts() {
        let (draft, mut form) = open(&text);
        let image = form.bound_fields().into_iter().find(|slot| slot.field.key == "image").unwrap();
        form.edit(&image, Action::Type("new:2".into()));
        let after = written(&draft, &form);
        let changed: Vec<_> = text.lines().zip(after.lines()).filter(|(old, new)| old != new).collect();
        assert!(matches!(changed[..], [(_, new)] if new.contains("image: new:2")), "{changed:#?}");
        assert_eq!(after.lines().count(), text.lines().count());
    }
}

#[test]
fn a_change_that_is_taken_back_leaves_no_trace() {
    for text in texts() {
        let (draft, mut form) = open(&text);
        for slot in form.bound_fields() {
            let value = slot.value(&form.document).clone();
            let there_and_back = match &slot.field.control {
                // `cpu: 1` comes back as the text "1", which is the same quantity.
                Control::Text(input) if !value.is_null() && input.format.read(&shown(&value)) != value => {
                    continue;
                }
                Control::Text(_) | Control::Choice(_) => {
                    [Action::Type("x".into()), Action::Type(shown(&value))]
                }
                Control::Flag(on) => [Action::Toggle(value != *on), Action::Toggle(value == *on)],
                Control::List { .. } => {
                    [Action::Add(None), Action::Remove(value.as_array().map_or(0, Vec::len))]
                }
                Control::Pairs { .. } => [Action::Pairs(row("x")), Action::Pairs(slot.pairs(&form.document))],
                Control::OneOf { .. } if value.is_null() => [Action::Choose(Some(0)), Action::Choose(None)],
                _ => continue,
            };
            there_and_back.into_iter().for_each(|action| form.edit(&slot, action));
            assert_eq!(changes(draft.workload(), &form.document), [], "{}", slot.pointer());
        }
        assert_eq!(written(&draft, &form), text);
    }
}

fn row(key: &str) -> Map<String, Value> {
    Map::from_iter([(key.to_owned(), key.into())])
}

fn random_action(random: &mut Rng, slot: &BoundField) -> Option<Action> {
    let typed = random.choice(TYPED)?;
    Some(match &slot.field.control {
        Control::Text(_) => Action::Type(typed.into()),
        Control::Choice(values) => Action::Type(random.choice(*values)?.to_string()),
        Control::Flag(_) => Action::Toggle(random.bool()),
        Control::Pairs { .. } => Action::Pairs(if typed.is_empty() { Map::new() } else { row(typed) }),
        Control::OneOf { variants, .. } => Action::Choose(Some(random.usize(..variants.len()))),
        Control::List { .. } => {
            random.choice([Action::Add(None), Action::Add(None), Action::Remove(0), Action::Swap(0, 1)])?
        }
        Control::Group { .. } => return None,
    })
}

/// The document without one place, and without the empty maps that may come and go above it.
fn all_but(document: &Value, pointer: &str) -> Value {
    let (mut rest, mut at) = (document.clone(), pointer);
    while let Some((parent, key)) = at.rsplit_once('/') {
        let is_spent = at == pointer
            || rest.pointer(at).is_none_or(|value| value.is_null() || *value == Value::from(Map::new()));
        match rest.pointer_mut(parent).filter(|_| is_spent) {
            Some(Value::Object(fields)) => _ = fields.remove(key),
            Some(Value::Array(items)) => items[key.parse::<usize>().unwrap()] = Value::Null,
            _ => {}
        }
        at = parent;
    }
    rest
}

#[test]
fn random_edits_touch_only_their_field_and_survive_the_yaml_view() {
    let mut random = Rng::with_seed(3);
    for first in texts().into_iter().chain([BLANK.into()]) {
        let mut text = first;
        for _ in 0..8 {
            let (draft, mut form) = open(&text);
            for _ in 0..12 {
                let slot = random.choice(form.bound_fields()).unwrap();
                let Some(action) = random_action(&mut random, &slot).filter(|_| !changes_other_fields(&slot))
                else {
                    continue;
                };
                let before = all_but(&form.document, &slot.pointer());
                form.edit(&slot, action.clone());
                assert_eq!(
                    all_but(&form.document, &slot.pointer()),
                    before,
                    "{action:?} at {}",
                    slot.pointer()
                );
            }
            let edited = |object| if object == *draft.workload() { form.document.clone() } else { object };
            let wanted: Vec<_> = objects(&text).into_iter().map(edited).collect();
            text = written(&draft, &form);
            assert_eq!(objects(&text), wanted, "{text}");
        }
    }
}

#[test]
fn comments_and_layout_outlast_edits_around_them() {
    let (draft, mut form) = open(AWKWARD);
    let mut edit = |pointer: &str, action| {
        let slot = form.bound_fields().into_iter().rfind(|slot| slot.pointer().ends_with(pointer)).unwrap();
        form.edit(&slot, action);
    };
    edit("/containers/0/image", Action::Type("agent:2".into()));
    edit("/containers/0/env", Action::Remove(0));
    edit("/containers/0/env/0/value", Action::Type("no".into()));
    edit("/initContainers", Action::Swap(0, 1));
    edit("/hostPID", Action::Toggle(true));
    let (first, second) = (
        "      - name: one # runs first\n        image: a\n",
        "      # The second.\n      - {name: two, image: b}\n",
    );
    let wanted = AWKWARD
        .replace("agent:1", "agent:2")
        .replace("        - name: GONE\n          value: x\n", "")
        .replace("value: 'yes'", "value: \"no\"")
        .replace(&format!("{first}{second}"), &format!("{second}{first}"))
        .replace("# The end.", "      hostPID: true\n# The end.");
    assert_eq!(written(&draft, &form), wanted);
}

#[test]
fn any_syntax_gives_the_right_objects() {
    let anchored = AWKWARD
        .replace("matchLabels: {app: agent}", "matchLabels: &own {app: agent}")
        .replace("labels: {app: agent}", "labels: *own");
    let all = objects(AWKWARD);
    let list = serde_json::json!({ "apiVersion": "v1", "kind": "List", "items": all });
    let stream: String = all.iter().map(Value::to_string).collect();
    for text in [anchored, manifest::to_yaml(&list), list.to_string(), stream, AWKWARD.replace('\n', "\r\n")]
    {
        let (mut draft, mut form) = open(&text);
        let selector = form.bound_fields().into_iter().find(|slot| slot.field.key == "selector").unwrap();
        form.edit(&selector, Action::Pairs(row("x")));
        let namespace = rollcall_model::editor::draft::namespace("new");
        draft.add(namespace.clone());
        assert_eq!(objects(&written(&draft, &form)), [namespace, all[0].clone(), form.document], "{text}");
    }
}
