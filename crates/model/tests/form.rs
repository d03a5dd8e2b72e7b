//! What the form checks, lists and locks.
#![cfg(test)]

use std::collections::BTreeSet;

use fastrand::Rng;
use rollcall_model::{
    api::{Problem, Quantity, Warning, WorkloadKind},
    document::manifest::to_yaml,
    editor::{
        draft::Draft,
        form::{Action, BoundField, Control, Field, FieldMessage, Form, Format, InputError, Purpose, Row},
        template::{BLANK, blank, copy_of, template_of},
    },
    object::placement::Requirements,
};
use serde_json::{Value, json};

const AWKWARD: &str = include_str!("awkward.yaml");

fn open(text: &str, purpose: Purpose) -> Form {
    Form::new(Draft::open(text, None).unwrap().workload().clone(), purpose)
}

fn slot(form: &Form, key: &str) -> BoundField {
    form.bound_fields().into_iter().find(|slot| slot.field.key == key).unwrap()
}

/// A valid DaemonSet, with `patch` merged into its pod.
fn with_pod(patch: Value) -> Value {
    let mut pod = json!({ "containers": [{ "name": "a", "image": "a" }] });
    json_patch::merge(&mut pod, &patch);
    json!({ "apiVersion": "apps/v1", "kind": "DaemonSet", "metadata": { "name": "a" }, "spec": { "template": { "spec": pod } } })
}

fn with_container(mut container: Value) -> Value {
    json_patch::merge(&mut container, &json!({ "name": "a", "image": "a" }));
    with_pod(json!({ "containers": [container] }))
}

fn messages(document: Value, accepted: &Value) -> Vec<(&'static str, FieldMessage)> {
    let notes = Form::new(document, Purpose::Create).notes(accepted);
    notes.into_iter().map(|note| (note.slot.field.key, note.remark)).collect()
}

#[test]
fn a_name_and_an_image_are_all_that_is_missing() {
    let mut form = open(BLANK, Purpose::Create);
    let required = FieldMessage::Flaw(InputError::Required);
    assert_eq!(
        messages(form.document.clone(), &Value::Null),
        [("name", required.clone()), ("image", required)]
    );
    for (key, typed) in [("name", "a"), ("name", ""), ("name", "agent"), ("image", "agent:1")] {
        form.edit(&slot(&form, key), Action::Type(typed.into()));
    }
    assert_eq!(form.notes(&Value::Null), []);
    let spec = &form.document["spec"];
    assert_eq!(
        [&spec["selector"]["matchLabels"], &spec["template"]["metadata"]["labels"]],
        [&json!({ "app": "agent" }); 2]
    );
}

#[test]
fn mistakes_are_found_at_their_field() {
    let probe = json!({ "tcpSocket": { "port": 80 } });
    let init = |policy: Value| {
        with_pod(
            json!({ "initContainers": [{ "name": "i", "image": "a", "restartPolicy": policy, "livenessProbe": probe }] }),
        )
    };
    let ports = |ports: Value| with_container(json!({ "ports": ports }));
    let out_of_range = InputError::Range { least: 1, most: 65535 };
    for (document, wanted) in [
        (with_pod(json!({ "containers": [] })), Some(("containers", InputError::NeedsItem))),
        (
            with_pod(json!({ "initContainers": [{ "name": "a", "image": "a" }] })),
            Some(("container-name", InputError::Duplicate)),
        ),
        (init(Value::Null), Some(("liveness", InputError::OnlyForSidecar))),
        (init("Always".into()), None),
        (ports(json!([{ "containerPort": 0 }])), Some(("container-port", out_of_range.clone()))),
        (ports(json!([{ "containerPort": 1, "hostPort": 65536 }])), Some(("host-port", out_of_range))),
        (ports(json!([{ "containerPort": 53 }, { "containerPort": 53, "protocol": "UDP" }])), None),
        (
            ports(json!([{ "containerPort": 53 }, { "containerPort": 53, "protocol": "TCP" }])),
            Some(("container-port", InputError::Duplicate)),
        ),
        (
            ports(json!([{ "containerPort": 1, "hostPort": 9 }, { "containerPort": 2, "hostPort": 9 }])),
            Some(("host-port", InputError::Duplicate)),
        ),
        (
            with_container(json!({ "env": [{ "name": "A", "value": true }] })),
            Some(("value", InputError::NotText)),
        ),
        (
            with_container(json!({ "resources": { "limits": { "memory": "1GB" } } })),
            Some(("memory-limit", InputError::Quantity)),
        ),
        (
            with_pod(json!({ "tolerations": [{ "operator": "Exists", "value": "x" }] })),
            Some(("value", InputError::OperatorTakesNoValue)),
        ),
        (with_pod(json!({ "nodeSelector": { "a b": "c" } })), Some(("node-selector", InputError::BadRow))),
    ] {
        let wanted = Vec::from_iter(wanted.map(|(key, flaw)| (key, FieldMessage::Flaw(flaw))));
        assert_eq!(messages(document.clone(), &Value::Null), wanted, "{document}");
        assert_eq!(messages(document.clone(), &document), [], "the cluster has accepted {document}");
    }
}

#[test]
fn memory_in_millibytes_gets_a_warning() {
    let memory = |amount| {
        messages(
            with_container(json!({ "resources": { "requests": { "cpu": "512m", "memory": amount } } })),
            &Value::Null,
        )
    };
    let warning = Warning::Millibytes { text: "512m".into(), meant: "512Mi".into() };
    assert_eq!(memory("512m"), [("memory-request", FieldMessage::Warning(warning))]);
    assert_eq!([memory("512M"), memory("1181116006400m")], [[], []]);
}

#[test]
fn an_update_locks_name_namespace_and_selector() {
    let mut form = open(AWKWARD, Purpose::Update);
    let before = form.document.clone();
    form.edit(&slot(&form, "name"), Action::Type("x".into()));
    form.edit(&slot(&form, "namespace"), Action::Type("x".into()));
    form.edit(&slot(&form, "selector"), Action::Pairs(Default::default()));
    assert_eq!(form.document, before);
}

#[test]
fn what_has_no_control_is_listed() {
    let kept: Vec<_> = open(AWKWARD, Purpose::Create)
        .unshown_fields()
        .into_iter()
        .map(|kept| kept.field.replace("spec.template.spec.", ""))
        .collect();
    let wanted = [
        "futureField",
        "containers[0].env[2].valueFrom",
        "volumes[0].ephemeral",
        "volumes[1].secret.defaultMode",
        "volumes[1].secret.items",
    ];
    assert_eq!(kept, wanted);
}

#[test]
fn text_that_the_form_could_damage_is_refused_at_its_line() {
    let refusal = |text: &str| -> Vec<_> {
        Draft::open(text, None)
            .unwrap_err()
            .into_iter()
            .map(|found| (found.place.map(|place| place.line), found.what))
            .collect()
    };
    for (above, field) in [
        ("      containers:\n", "containers[0]"),
        ("        env:\n", "containers[0].env[0]"),
        ("      volumes:\n", "volumes[0]"),
    ] {
        let dash = format!("{}-\n", &above[..above.find(char::is_alphabetic).unwrap()]);
        let line = AWKWARD[..AWKWARD.find(above).unwrap()].lines().count() + 2;
        let problem = Problem::EmptyItem { field: format!("spec.template.spec.{field}") };
        assert_eq!(refusal(&AWKWARD.replace(above, &format!("{above}{dash}"))), [(Some(line), problem)]);
    }
    for (patch, field, expected) in [
        (json!({ "tolerations": "all" }), "tolerations", "list"),
        (json!({ "affinity": ["x"] }), "affinity", "map"),
        (json!({ "hostPID": "yes" }), "hostPID", "boolean"),
    ] {
        let problem =
            Problem::WrongType { field: format!("spec.template.spec.{field}"), expected: expected.into() };
        assert_eq!(refusal(&to_yaml(&with_pod(patch))), [(Some(11), problem)]);
    }
    assert_eq!(refusal("# nothing"), [(None, Problem::NoWorkload)]);
}

#[test]
fn rows_with_a_repeated_key_are_not_written() {
    let (labels, limits) =
        (slot(&open(BLANK, Purpose::Create), "labels"), slot(&open(BLANK, Purpose::Create), "other-limits"));
    let rows = [("app".into(), "a".into()), (String::new(), "".into()), ("app".into(), "".into())];
    assert_eq!(
        [0, 1, 2].map(|index| labels.row_errors(&rows, index)[0].clone()),
        [None, None, Some(InputError::RepeatedKey)]
    );
    assert_eq!([labels.to_map(&rows), limits.to_map(&[("cpu".into(), "1".into())])], [None, None]);
    assert_eq!(labels.to_map(&rows[..2]).map(Value::from), Some(json!({ "app": "a" })));
}

/// Does to `rows` what a user can: add a row, type in one, or remove one. Few keys make repeats likely.
fn edit_rows(random: &mut Rng, rows: &mut Vec<Row>) {
    let text = random.choice(["", "team", "env", "cpu", "not a key", "1"]).unwrap();
    let index = random.usize(..=rows.len());
    match (rows.get_mut(index), random.u8(..6)) {
        (None, _) => rows.push((String::new(), "".into())),
        (Some(_), 0) => _ = rows.remove(index),
        (Some((_, value)), 1 | 2) => *value = text.into(),
        (Some((key, _)), _) => *key = text.into(),
    }
}

#[test]
fn rows_stay_as_typed_through_any_sequence_of_valid_and_invalid_states() {
    let mut random = Rng::with_seed(20);
    for _ in 0..40 {
        let mut form = open(BLANK, Purpose::Create);
        // The rows of each container's limits, and last those of the node selector.
        let mut typed: Vec<Vec<Row>> = vec![Vec::new(); 2];
        let maps = |form: &Form| {
            let is_followed = |map: &BoundField| ["other-limits", "node-selector"].contains(&map.field.key);
            Vec::from_iter(form.bound_fields().into_iter().filter(is_followed))
        };
        for _ in 0..60 {
            let containers =
                form.bound_fields().into_iter().rfind(|list| list.field.key == "containers").unwrap();
            let count = typed.len() - 1;
            let (one, other) = (random.usize(..count), random.usize(..count));
            match random.u8(..12) {
                0 => {
                    form.edit(&containers, Action::Add(None));
                    typed.insert(count, Vec::new());
                }
                1 if count > 1 => {
                    form.edit(&containers, Action::Remove(one));
                    typed.remove(one);
                }
                2 => {
                    form.edit(&containers, Action::Swap(one, other));
                    typed.swap(one, other);
                }
                _ => {
                    let index = random.usize(..typed.len());
                    edit_rows(&mut random, &mut typed[index]);
                    form.set_rows(&maps(&form)[index], &typed[index]);
                }
            }
            let notes = form.notes(&Value::Null);
            assert_eq!(maps(&form).len(), typed.len());
            for (map, rows) in maps(&form).iter().zip(&typed) {
                assert_eq!(form.rows(map), *rows);
                let is_invalid = (0..rows.len()).any(|index| map.row_errors(rows, index) != [None, None]);
                assert_eq!(notes.iter().any(|note| note.slot == *map), is_invalid, "{rows:?}");
                if !is_invalid {
                    assert_eq!(Some(map.pairs(&form.document)), map.to_map(rows));
                }
            }
        }
    }
}

#[test]
fn an_amount_reopens_as_people_write_it() {
    for (format, stored, shown) in [
        (Format::Memory, "1288490188800m", "1.2Gi"),
        (Format::Quantity, "1181116006400m", "1.1Gi"),
        (Format::Memory, "1536Mi", "1536Mi"),
        (Format::Memory, "512m", "512m"),
        (Format::Memory, "1288490188801m", "1288490188801m"),
        (Format::Cpu, "1024000m", "1024000m"),
    ] {
        assert_eq!(format.text(&stored.into()), shown);
        assert_eq!(Quantity::parse(stored), Quantity::parse(shown));
    }
    assert_eq!(
        ["82980Ki", "1.2Gi"].map(|text| Quantity::parse(text).unwrap().short_bytes()),
        ["81 MiB", "1.2 GiB"]
    );
}

#[test]
fn the_api_servers_defaults_are_not_listed_as_kept() {
    let kept = |scheduler: &str| {
        let container = json!({ "name": "a", "image": "a", "terminationMessagePolicy": "File" });
        let pod = json!({ "containers": [container], "schedulerName": scheduler, "restartPolicy": "Always" });
        let kept = Form::new(with_pod(pod), Purpose::Update).unshown_fields();
        Vec::from_iter(kept.into_iter().map(|kept| kept.value))
    };
    assert_eq!([kept("default-scheduler"), kept("mine")], [vec![], vec!["mine".to_owned()]]);
}

#[test]
fn emptying_a_mixed_value_takes_the_edit_back() {
    let before = json!({ "labels": { "team": null } });
    let mut form = Form::of_metadata(before.clone());
    for typed in ["x", ""] {
        form.edit(
            &slot(&form, "labels"),
            Action::Pairs([("team".into(), typed.into())].into_iter().collect()),
        );
    }
    assert_eq!(form.document, before);
}

#[test]
fn a_name_does_not_capture_a_label_that_it_spells_in_passing() {
    let mut form = open(&AWKWARD.replace("{app: agent}", "{app: agent, team: age}"), Purpose::Create);
    for typed in ["agen", "age", "aged"] {
        form.edit(&slot(&form, "name"), Action::Type(typed.into()));
    }
    assert_eq!(form.document["spec"]["selector"]["matchLabels"], json!({ "app": "aged", "team": "age" }));
}

#[test]
fn a_pods_requests_add_up_exactly() {
    let asking = |cpu: Value| json!({ "resources": { "requests": { "cpu": cpu } } });
    let cores = |pod: Value| Requirements::of(&pod).request("cpu").decimal();
    assert_eq!(cores(json!({ "containers": [asking(0.25.into()), asking("1.75".into())] })), "2");
    assert_eq!(
        cores(
            json!({ "containers": [asking("0.1".into()), { "resources": { "limits": { "cpu": "200m" } } }] })
        ),
        "0.3"
    );
    let sidecar = json!({ "restartPolicy": "Always", "resources": { "requests": { "cpu": 1 } } });
    assert_eq!(
        cores(json!({ "initContainers": [sidecar, asking(4.into())], "containers": [asking(2.into())] })),
        "5"
    );
    let sizes =
        ["64Mi", "1.5Gi", "512M", "1024Mi", "64", "512m"].map(|text| Quantity::parse(text).unwrap().bytes());
    assert_eq!(sizes, ["64 MiB", "1.5 GiB", "512 MB", "1 GiB", "64 B", "0.512 B"]);
}

fn collect_messages(field: &Field, needed: &mut BTreeSet<String>) {
    let mut need =
        |suffix: &str| needed.extend((!field.key.is_empty()).then(|| format!("field-{}{suffix}", field.key)));
    need("");
    if field.locked {
        need("-locked");
    }
    if matches!(field.control, Control::List { .. } | Control::Pairs { .. }) {
        need("-add");
    }
    let inner: Vec<&Field> = match &field.control {
        Control::List { item, .. } => vec![item],
        Control::Group { fields, .. } => fields.iter().collect(),
        Control::OneOf { variants, common, .. } => {
            variants.iter().map(|(field, _)| field).chain(common.as_deref()).collect()
        }
        _ => Vec::new(),
    };
    inner.into_iter().for_each(|field| collect_messages(field, needed));
}

#[test]
fn the_field_messages_are_exactly_those_that_the_form_needs() {
    let mut needed = BTreeSet::new();
    for kind in [WorkloadKind::DaemonSet, WorkloadKind::Deployment, WorkloadKind::StatefulSet] {
        let form = open(&blank(kind), Purpose::Create);
        form.pages().iter().for_each(|page| collect_messages(page.field, &mut needed));
    }
    let keys =
        include_str!("../../../locales/lazy/en.ftl").lines().filter_map(|line| line.split(" = ").next());
    let stem = |key: &str| key.trim_end_matches("-help").trim_end_matches("-empty").to_owned();
    let written: BTreeSet<_> = keys.filter(|key| key.starts_with("field-")).map(stem).collect();
    assert_eq!(written.symmetric_difference(&needed).collect::<Vec<_>>(), Vec::<&String>::new());
}

#[test]
fn a_copy_has_no_hash_of_a_secret() {
    let env =
        json!([{ "name": "STAKATER_TOKEN_SECRET", "value": "5f5f5f" }, { "name": "LEVEL", "value": "kept" }]);
    let annotations = json!({ "reloader.stakater.com/last-reloaded-from": "5f5f5f" });
    let template =
        json!({ "metadata": { "annotations": annotations }, "spec": { "containers": [{ "env": env }] } });
    let original =
        json!({ "kind": "DaemonSet", "metadata": { "name": "agent" }, "spec": { "template": template } });
    for copy in [copy_of(&original), template_of(&original)].map(|copy| copy.to_string()) {
        assert!(copy.contains("kept") && !copy.contains("5f5f5f"), "{copy}");
    }
}
