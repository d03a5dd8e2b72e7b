//! Editing ConfigMaps and Secrets key by key.

use rollcall_model::{
    api::{Bytes, ConfigKind, Problem, Warning},
    change::{
        Change, Plan,
        config::{Contents, Edit, KeyEdit, MAX_BYTES, Text},
        reload::ReloadOutcome,
        rollout::Note,
    },
};
use rollcall_reconciler::Caller;
use serde_json::json;

use crate::{
    reloading::fixture::{AUTO, config, workload_using},
    support::{Scope, eventually, in_namespace, lines_and_problems, with_nodes},
};

const AWKWARD: [(&str, &[u8]); 4] = [
    ("binary", b"\xff\x00\xfe"),
    ("empty", b""),
    ("mixed", b"a\r\nb\nc\r"),
    ("text", b"  yes \n\n\t'\xc3\xa9'\n\n"),
];

async fn read(scope: &Scope, kind: ConfigKind, name: &str, revealed: Option<&str>) -> Contents {
    scope.cluster.contents(&Caller::Local, &kind.id(&scope.name(name)), revealed).await.unwrap()
}

fn edit(opened: &Contents, keys: &[(&str, Option<&[u8]>)]) -> Edit {
    let one = |(key, value): &(&str, Option<&[u8]>)| KeyEdit {
        key: (*key).into(),
        version: opened.entries.iter().find(|entry| entry.key == *key).map(|entry| entry.version.clone()),
        value: value.map(|value| Bytes(value.into())),
    };
    Edit {
        id: opened.target.id.clone(),
        uid: Some(opened.target.uid.clone()),
        keys: keys.iter().map(one).collect(),
        overwrite: false,
    }
}

async fn refusal(scope: &Scope, edit: Edit) -> Problem {
    lines_and_problems(scope.plan(&Change::Config(edit)).await.unwrap_err()).remove(0).1
}

fn with(change: &Change, note: Note) -> Change {
    Change::Noted { change: change.clone().into(), note }
}

#[test]
fn values_keep_every_byte_and_no_change_is_overwritten_unseen() {
    in_namespace("keys", async |scope| {
        for kind in ConfigKind::ALL {
            let object = format!("{}/own", kind.name());
            let keys = AWKWARD.map(|(key, value)| KeyEdit {
                key: key.into(),
                version: None,
                value: Some(Bytes(value.into())),
            });
            scope
                .plan_and_apply(&Change::Config(Edit {
                    id: kind.id(&scope.name("own")),
                    uid: None,
                    keys: keys.into(),
                    overwrite: false,
                }))
                .await;
            let (opened, before) = (read(&scope, kind, "own", None).await, scope.get(&object).await);
            for (position, (key, value)) in AWKWARD.into_iter().enumerate() {
                assert_eq!(opened.entries[position].value.is_none(), kind == ConfigKind::Secret);
                assert_eq!(
                    read(&scope, kind, "own", Some(key)).await.entries[position].value,
                    Some(Bytes(value.into()))
                );
            }

            scope
                .plan_and_apply(&Change::Config(edit(&opened, &[("new", Some(b"theirs")), ("empty", None)])))
                .await;
            scope.plan_and_apply(&Change::Config(edit(&opened, &[("text", Some(b"mine"))]))).await;
            let after = scope.get(&object).await;
            assert_eq!(
                [&after["binaryData"], &after["data"]["mixed"]],
                [&before["binaryData"], &before["data"]["mixed"]]
            );
            assert!(after["data"]["empty"].is_null() && after["data"]["new"].is_string());
            for key in ["new", "text"] {
                let late = edit(&opened, &[(key, Some(b"late"))]);
                assert_eq!(refusal(&scope, late.clone()).await, Problem::KeyChanged { key: key.into() });
                scope.plan_and_apply(&Change::Config(Edit { overwrite: true, ..late })).await;
            }

            assert_eq!(
                refusal(&scope, edit(&opened, &[("a/b", Some(b""))])).await,
                Problem::BadConfigKey { key: "a/b".into() }
            );
            assert_eq!(
                refusal(&scope, edit(&opened, &[("big", Some(&vec![b'a'; MAX_BYTES]))])).await,
                Problem::ConfigTooLarge
            );
            scope.kubectl(&format!(r#"patch {object} -p {{"immutable":true}}"#), "").await;
            assert_eq!(refusal(&scope, edit(&opened, &[("other", Some(b""))])).await, Problem::Immutable);
        }
        let as_text = [b"a\r\nb\r\n".as_slice(), b"a\nb", b"a\r\nb\n", b"a\rb", b"\xff"]
            .map(|value| Text::of(&Bytes(value.into())).map(|text| text.bytes().0 == value));
        assert_eq!(as_text, [Some(true), Some(true), None, None, None]);
    });
}

#[test]
fn a_secret_s_values_are_in_no_plan_until_they_are_revealed() {
    in_namespace("masks", async |scope| {
        let file = |password: &str| {
            config("Secret", "login", json!({ "password": password, "user": "kept-word" })).to_string()
        };
        scope.kubectl("apply -f -", &file("first-word")).await;
        let by_key = Change::Config(edit(
            &read(&scope, ConfigKind::Secret, "login", None).await,
            &[("password", Some(b"second-word"))],
        ));
        let shows = |plan: &Plan, word: &str| {
            [word.into(), String::from(Bytes(word.into()))]
                .iter()
                .any(|form| json!(plan).to_string().contains(form))
        };
        for change in [scope.change(&file("second-word")), by_key.clone()] {
            let masked = scope.plan(&change).await.unwrap();
            assert!(
                masked.asks.reveal
                    && ["first-word", "second-word", "kept-word"].iter().all(|word| !shows(&masked, word))
            );
            scope.run_in_shell(&format!("! {{\n{}\n}}", masked.commands[0])).await;
        }
        let revealed = scope.plan(&with(&by_key, Note { reveal: true, ..Note::default() })).await.unwrap();
        assert!(shows(&revealed, "first-word"));
        scope.run_commands(&revealed).await;
        assert_eq!(
            read(&scope, ConfigKind::Secret, "login", Some("password")).await.entries[0].value,
            Some(Bytes("second-word".into()))
        );
    });
}

#[test]
fn a_plan_names_a_config_s_users_and_restarts_those_that_are_ticked() {
    with_nodes("users", async |scope| {
        let mut reloader = workload_using("Deployment", "reloader", &[], &[]);
        reloader["spec"]["template"]["spec"]["containers"][0]["image"] =
            "ghcr.io/stakater/reloader:v1.4.21".into();
        let users = [
            workload_using("DaemonSet", "asks", AUTO, &["ConfigMap/settings"]),
            workload_using("StatefulSet", "plain", &[], &["ConfigMap/settings"]),
        ];
        scope
            .create(
                &[&users[..], &[config("ConfigMap", "settings", json!({})), reloader]].concat(),
                "deployment/reloader",
            )
            .await;
        let change = Change::Config(edit(
            &read(&scope, ConfigKind::ConfigMap, "settings", None).await,
            &[("a", Some(b"1"))],
        ));
        let warns = |plan: &Plan| {
            plan.warnings
                .iter()
                .any(|warning| warning.what == Warning::Reloader { name: "users/reloader".into() })
        };
        let plan = eventually("the warning", async || scope.plan(&change).await.ok().filter(warns)).await;
        assert_eq!(
            Vec::from_iter(plan.reloads.iter().map(|found| (found.workload.id.name.as_str(), found.fate))),
            [("asks", ReloadOutcome::Off), ("plain", ReloadOutcome::Stays)]
        );
        scope
            .plan_and_apply(&with(
                &change,
                Note { restarts: vec![(plan.reloads[1].workload.clone(), 0)], ..Note::default() },
            ))
            .await;
        assert_eq!(
            scope
                .kubectl(
                    "get daemonset/asks statefulset/plain -o jsonpath={.items[*].metadata.generation}",
                    ""
                )
                .await,
            "1 2"
        );
    });
}
