//! What must hold for any input to a parser, besides that it does not panic. `make fuzz` looks for inputs that break it.

use rollcall_model::{
    api::{
        Quantity, Selector, WorkloadKind,
        keys::{LAST_RELOAD, ROLLOUT_STATE},
    },
    change::TaintEdit,
    document::manifest::{self, to_yaml},
    editor::{draft::Draft, schema::Cursor},
    object::{
        guard::{GuardAnnotations, SETTINGS, Settings, State},
        reload::{Rules, Setting},
        taint::Taint,
    },
};
use serde_json::{Map, json};

type Check = fn(&[u8]);

pub const ALL: [(&str, Check); 5] = [
    ("manifest", |bytes| _ = manifest::decode(bytes).map(|text| manifest(&text))),
    ("quantity", |bytes| quantity(&String::from_utf8_lossy(bytes))),
    ("selector", |bytes| selector(&String::from_utf8_lossy(bytes))),
    ("taint", |bytes| taint(&String::from_utf8_lossy(bytes))),
    ("annotations", |bytes| annotations(&String::from_utf8_lossy(bytes))),
];

fn manifest(text: &str) {
    let (before, after) = text.split_at(text.floor_char_boundary(text.len() / 2));
    Cursor::between(before, after);
    for document in manifest::read(text).into_iter().flat_map(|manifest| manifest.documents) {
        WorkloadKind::DaemonSet.placement(&document.value, "default");
        let again =
            manifest::read(&to_yaml(&document.value)).map(|mut again| again.documents.remove(0).value);
        assert_eq!(again, Ok(document.value), "what is written reads back the same");
    }
    if let Ok(mut draft) = Draft::open(text, None) {
        let mut edited = draft.workload().clone();
        edited["added"] = json!({ "by": ["the form"] });
        draft.set_workload(edited.clone());
        assert_eq!(Draft::open(&draft.text(), None).map(|again| again.workload().clone()), Ok(edited));
    }
}

fn quantity(text: &str) {
    let Some(amount) = Quantity::parse(text) else { return };
    assert_eq!(Quantity::parse(&amount.decimal()), Some(amount));
    for resource in ["cpu", "memory"] {
        assert_eq!(Quantity::parse(&amount.written(resource)), Some(amount));
        _ = (amount.roughly(resource), amount.scaled(amount, Quantity::ONE, resource));
    }
    _ = (
        amount.bytes(),
        (amount + amount).percent_of(Quantity::ZERO - amount),
        (Quantity::ZERO - amount - amount).decimal(),
    );
}

fn selector(text: &str) {
    if let Ok(selector) = Selector::parse(text) {
        assert_eq!(Selector::parse(&selector.terms().join(",")), Ok(selector));
    }
}

fn taint(text: &str) {
    let Ok(edit) = TaintEdit::default().with_words(text, "NoSchedule") else { return };
    let node = edit.applied_to(&json!({ "spec": {} }));
    for taint in &edit.add {
        assert_eq!(Taint::parse(&taint.to_string()), *taint);
        assert!(Taint::of_node(&node).any(|own| own == *taint));
    }
}

/// Each line is the value of one annotation.
fn annotations(text: &str) {
    let reloader = [
        "configmap.reloader.stakater.com/reload",
        "secrets.exclude.reloader.stakater.com/reload",
        "reloader.stakater.com/auto",
        "deployment.reloader.stakater.com/pause-period",
    ];
    let keys = SETTINGS
        .map(|name| format!("rollcall.internal/{name}"))
        .into_iter()
        .chain(reloader.into_iter().chain([ROLLOUT_STATE, LAST_RELOAD]).map(String::from));
    let annotations: Map<_, _> = keys.zip(text.lines().map(Into::into)).collect();
    let mut object = json!({ "metadata": { "annotations": annotations } });
    let values = SETTINGS.into_iter().zip(text.lines()).map(|(name, value)| (name.into(), value.into()));
    _ = (Settings { values: values.collect(), once: false }.check(), Rules::of(&object).invalid_patterns());
    if let Ok(Some(state)) = GuardAnnotations::of(&object).state() {
        assert_eq!(State::read(&state.text()), Ok(state));
    }
    Setting::of(&object).put_on(&mut object);
}
