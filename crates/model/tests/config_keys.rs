//! The rows of the editor for a ConfigMap's or a Secret's keys.
#![cfg(test)]

use rollcall_model::{
    api::{Bytes, Problem},
    change::config::{Contents, KeyEdit, MAX_BYTES, Text},
    editor::config_keys::{KeyRow, ShownValue, conflicts},
};
use serde_json::{Value, json};

fn first_row(object: &Value) -> KeyRow {
    KeyRow::stored(Contents::of(object, None).entries.remove(0))
}

fn config_row(value: &str) -> KeyRow {
    first_row(&json!({ "kind": "ConfigMap", "data": { "app.conf": value } }))
}

/// Its one value is `hunter2`.
fn secret() -> Value {
    json!({ "kind": "Secret", "data": { "password": "aHVudGVyMg==" } })
}

fn text(lines: &str) -> ShownValue {
    ShownValue::Text(Text { lines: lines.into(), has_crlf: false })
}

fn sent(row: &KeyRow) -> Option<(String, String)> {
    row.edit().map(|edit| (edit.key, String::from_utf8(edit.value.unwrap().0).unwrap()))
}

#[test]
fn typing_sends_only_a_changed_value_and_keeps_its_line_endings() {
    for (stored, typed, expected) in [
        ("a\n", "a\n", None),
        ("a\n", "a\nb\n", Some("a\nb\n")),
        ("a\n", "", Some("")),
        ("a\r\n", "a\n", None),
        ("a\r\n", "a\nb\n", Some("a\r\nb\r\n")),
    ] {
        let mut row = config_row(stored);
        assert_eq!(row.edit(), None);
        row.set_text(typed.into());
        assert_eq!(
            sent(&row),
            expected.map(|value| ("app.conf".into(), value.into())),
            "{stored:?}, {typed:?}"
        );
    }
}

#[test]
fn a_new_row_is_sent_unless_it_is_blank() {
    for (key, value, expected) in [
        ("", "", None),
        (" level ", "debug", Some(("level", "debug"))),
        ("empty", "", Some(("empty", ""))),
        // The plan refuses this one, which is better than dropping the value silently.
        ("", "debug", Some(("", "debug"))),
    ] {
        let mut row = KeyRow::blank();
        row.key = key.into();
        row.set_text(value.into());
        assert_eq!(sent(&row), expected.map(|(key, value)| (key.into(), value.into())));
        assert_eq!(row.edit().and_then(|edit| edit.version), None);
        assert_eq!(row.removal(), None);
    }
}

#[test]
fn an_edit_and_a_removal_carry_the_version_that_was_read() {
    let entry = Contents::of(&secret(), None).entries.remove(0);
    let edit = |value| Some(KeyEdit { key: "password".into(), version: Some(entry.version.clone()), value });
    let mut row = KeyRow::stored(entry.clone());
    row.upload(b"new".into()).unwrap();
    assert_eq!(row.edit(), edit(Some(Bytes(b"new".into()))));
    assert_eq!(row.removal(), edit(None));
}

#[test]
fn only_a_value_that_a_text_box_keeps_intact_is_shown_as_text() {
    for (bytes, expected) in [
        (&b"a\nb"[..], text("a\nb")),
        (b"", text("")),
        (b"\xff", ShownValue::Binary),
        (b"a\0", ShownValue::Binary),
        (b"a\r\nb\n", ShownValue::Binary),
    ] {
        let mut row = KeyRow::blank();
        row.upload(bytes.into()).unwrap();
        assert_eq!((row.shown_value(), row.size()), (expected, bytes.len()), "{bytes:?}");
    }
}

#[test]
fn an_upload_over_the_limit_leaves_the_row_as_it_is() {
    for (size, result, kept) in
        [(MAX_BYTES, Ok(()), MAX_BYTES), (MAX_BYTES + 1, Err(Problem::ConfigTooLarge), 3)]
    {
        let mut row = config_row("old");
        assert_eq!(row.upload(vec![b'x'; size]), result);
        assert_eq!(row.size(), kept);
    }
}

#[test]
fn a_secret_stays_masked_until_its_value_has_been_read() {
    let mut row = first_row(&secret());
    row.unmask();
    assert_eq!((row.shown_value(), row.value(), row.size()), (ShownValue::Masked, None, 7));

    let emptied = Contents::of(&json!({ "kind": "Secret" }), Some("password"));
    assert_eq!(row.reveal_from(emptied), Err(Problem::NotFound));
    assert_eq!(row.shown_value(), ShownValue::Masked);

    row.reveal_from(Contents::of(&secret(), Some("password"))).unwrap();
    assert_eq!((row.shown_value(), row.edit()), (text("hunter2"), None));

    row.mask();
    assert_eq!(row.shown_value(), ShownValue::Masked);
    row.unmask();
    assert_eq!(row.shown_value(), text("hunter2"));
}

#[test]
fn a_secrets_value_is_replaced_without_being_shown() {
    let mut row = first_row(&secret());
    row.reveal_from(Contents::of(&secret(), Some("password"))).unwrap();
    row.mask();
    row.start_replacing();
    assert_eq!((row.shown_value(), row.edit()), (text(""), None));
    row.set_text("new".into());
    assert_eq!(sent(&row), Some(("password".into(), "new".into())));
    row.set_text(String::new());
    assert_eq!(row.edit(), None);
}

#[test]
fn a_conflict_has_the_other_value_unless_that_is_secret() {
    let theirs = |mut row: KeyRow, live: Value| {
        row.set_text("mine".into());
        let found = conflicts(&Vec::from_iter(row.edit()), &Contents::of(&live, None));
        found.into_iter().next().map(|conflict| conflict.theirs.map(|entry| entry.value))
    };
    let config = |data: Value| json!({ "kind": "ConfigMap", "data": data });
    for (live, expected) in [
        (json!({ "app.conf": "old", "other": "new" }), None),
        (json!({ "app.conf": "mine" }), None),
        (json!({ "app.conf": "theirs" }), Some(Some(Some(Bytes("theirs".into()))))),
        (json!({}), Some(None)),
    ] {
        assert_eq!(theirs(config_row("old"), config(live.clone())), expected, "{live}");
    }
    let changed = json!({ "kind": "Secret", "data": { "password": "eA==" } });
    assert_eq!(theirs(first_row(&secret()), changed), Some(Some(None)));
}
