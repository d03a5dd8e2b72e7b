//! The dialog that adds a pull secret to a manifest.
#![cfg(test)]

use rollcall_model::editor::{
    draft::PullSecret,
    form::InputError,
    pull_secret::{NameMessage, accept, missing_reference, name_message},
};
use serde_json::{Value, json};

fn typed(name: &str) -> PullSecret {
    PullSecret {
        name: name.into(),
        server: " registry.example ".into(),
        username: " robot".into(),
        password: "secret ".into(),
    }
}

#[test]
fn an_invalid_name_is_refused_and_one_that_exists_is_only_reported() {
    let existing = ["registry".into()];
    let invalid = Some(NameMessage::Invalid(InputError::DnsSubdomain));
    for (name, message, is_accepted) in [
        ("regis", None, true),
        ("registry", Some(NameMessage::Exists), true),
        ("Registry", invalid.clone(), false),
        ("my registry", invalid, false),
    ] {
        assert_eq!(name_message(name, &existing), message, "{name}");
        assert_eq!(accept(typed(name)).is_ok(), is_accepted, "{name}");
    }
    assert_eq!(name_message("", &existing), None);
}

#[test]
fn only_the_registry_is_trimmed() {
    let PullSecret { server, username, password, .. } = accept(typed("registry")).unwrap();
    assert_eq!([server, username, password], ["registry.example", " robot", "secret "]);
}

#[test]
fn the_pod_names_a_secret_once() {
    let reference = json!({ "name": "registry" });
    for (listed, is_missing) in [
        (Value::Null, true),
        (json!([]), true),
        (json!([{ "name": "other" }]), true),
        (json!([{ "name": "other" }, reference]), false),
    ] {
        assert_eq!(missing_reference("registry", &listed), is_missing.then(|| reference.clone()), "{listed}");
    }
}
