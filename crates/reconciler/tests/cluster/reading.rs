//! Manifests are read as kubectl reads them.

use rollcall_model::document::manifest::{decode, read, to_yaml};
use serde_json::Value;

use crate::{
    corpus::corpus,
    support::{Scope, in_namespace, objects},
};

const HEAD: &str = "apiVersion: test/v1\nkind: Thing\nmetadata: {name: a}\n";

async fn by_kubectl(scope: &Scope, bytes: &[u8]) -> Option<Vec<Value>> {
    let echo = ["patch", "--local", "-f", "-", "--type=json", "-p", "[]", "-o", "json"];
    let output = scope.sandbox.kubectl(&echo, bytes).await.unwrap();
    output.status.success().then(|| objects(&output.stdout))
}

fn by_rollcall(bytes: &[u8]) -> Option<Vec<Value>> {
    let manifest = read(&decode(bytes).ok()?).ok()?;
    Some(manifest.documents.into_iter().map(|document| document.value).collect())
}

/// Both read the same objects, and kubectl reads them from what Rollcall writes too.
async fn assert_read_alike(scope: &Scope, bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let expected = by_kubectl(scope, bytes).await.unwrap_or_else(|| panic!("kubectl refused\n{text}"));
    let found = by_rollcall(bytes).unwrap_or_else(|| panic!("{:?}\n{text}", read(&text).err()));
    assert_eq!(found.len(), expected.len(), "{text}");
    found.iter().zip(&expected).for_each(|(found, expected)| assert_eq!(found, expected));
    let written = found.iter().map(to_yaml).collect::<Vec<_>>().join("---\n");
    assert_eq!(by_kubectl(scope, written.as_bytes()).await, Some(expected), "{written}");
}

#[test]
fn scalars() {
    let listed = "y Y yes Yes YES yEs on On off OFF n N no true True tRue ~ null Null nULL 0644 0o644 0O17 089 08.5 0x1F \
        -0x1f 0b11 -0b11 0B1 1_000 1__0 _1 1e3 1E+3 1.10 1. .5 -.5 +.5 .5e1 ._5 .5_0 1234e56 1e999 +1 -0 00 0x 0xZ 12:30 \
        2024-01-01 2024-01-01T10:00:00Z 1.2.3 9223372036854775807 -9223372036854775808 +inf -nan inf = << 1,000 250m";
    let mut random = fastrand::Rng::with_seed(3);
    let alphabet = b"0011789+-._exob";
    let mut made_up = || {
        (0..random.usize(2..7)).map(|_| alphabet[random.usize(..alphabet.len())] as char).collect::<String>()
    };
    let scalars: Vec<_> =
        listed.split_whitespace().map(String::from).chain((0..3000).map(|_| made_up())).collect();
    let documents = scalars.chunks(10).map(|some| {
        HEAD.to_owned() + &some.iter().map(|text| format!("'is {text}': {text}\n")).collect::<String>()
    });
    let text = documents.collect::<Vec<_>>().join("---\n");
    in_namespace("scalars", async |scope| assert_read_alike(&scope, text.as_bytes()).await);
}

#[test]
fn structures() {
    let bodies = [
        "on: a\n010: b\n1.5: c\n0x10: d\n'on': e\n",
        "a: 1\na: {b: 2}\n",
        "base: &base {x: 1, y: 2}\nabove: {x: 0, <<: *base}\nbelow: {<<: *base, x: 0}\nquoted: {'<<': *base}\n",
        "a: &a {x: 1}\nb: &b {x: 2, z: 3}\nc: {<<: [*a, *b]}\nd: {<<: {x: 4}}\n",
        "a: &x 1\nb: &x 2\nc: *x\n",
        "a: !!str 12\nb: !!int '12'\nc: !!float 1\nd: !!binary aGk=\ne: !custom 3\nf: !!null ''\ng: !!bool yes\nh: !!map {}\n",
        "a: |\n  x\n\n  y\nb: >-\n  x\n  y\nc: |+\n  x\n\nd: |2\n    x\ne: |\n  no final newline",
        "a: \"\\u00e9\\x41\\e\\0\\N\\_ \\\n  b\"\nb: 'it''s\n\n  two'\nc: plain\n  continued\n",
        "a:\n- 1\n-\n- - 2\nb: [\n1,\n2,\n]\nc: {a, b: }\n? d\n: e\n",
        "a: b # comment\nc: d#e\nf: \"g\" #close\nh:\tafter a tab\nurl: [http://a:1/b]\n",
        "a: 1\n...\nignored: true\n",
    ];
    let item = "{apiVersion: v1, kind: A, metadata: {name: a}}";
    let json = "{\n\t\"apiVersion\": \"v1\", \"kind\": \"A\", \"metadata\": {\"name\": \"a\"}, \"s\": \"\\ud83d\\ude00\\/\", \"n\": [1.0, 1e3, 0.1]}";
    let files = [
        format!("---\n# only a comment\n---\n---   # after\n{HEAD}---\n\n---\n{HEAD}---\n"),
        format!("apiVersion: v1\nkind: List\nitems:\n- {item}\n- {item}\n"),
        "apiVersion: apps/v1\nkind: DaemonSetList\nitems: [{metadata: {name: a}}]\n".into(),
        format!("{HEAD}items: [{item}]\n"),
        json.into(),
        format!("{json}\n{json}"),
        format!("{json}\n---\n{HEAD}"),
        item.into(),
    ];
    in_namespace("structures", async |scope| {
        for text in bodies.map(|body| format!("{HEAD}{body}")).into_iter().chain(files) {
            assert_read_alike(&scope, text.as_bytes()).await;
        }
    });
}

#[test]
fn a_list_in_a_list_is_refused() {
    let text = b"{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: A, metadata: {name: a}}]}]}";
    in_namespace("nested", async |scope| {
        assert_eq!((by_rollcall(text), by_kubectl(&scope, text).await), (None, None))
    });
}

#[test]
fn what_kubectl_refuses_is_refused() {
    let bodies = [
        "a: .inf",
        "a: .NaN",
        "~: a",
        "[a]: b",
        "a: *missing",
        "a: &a 1\n---\nb: *a",
        "--- text",
        "<<: 1",
        "a: !!int b",
        "a: b: c",
        "a: \"open",
        "a: @b",
        "a: \u{1b}",
    ];
    in_namespace("refused-text", async |scope| {
        for text in
            bodies.map(|body| format!("{HEAD}{body}\n")).into_iter().chain(["- a".into(), "a: 1".into()])
        {
            assert_eq!(by_kubectl(&scope, text.as_bytes()).await, None, "{text}");
            assert_eq!(by_rollcall(text.as_bytes()), None, "{text}");
        }
    });
}

fn encodings(text: &str) -> [Vec<u8>; 5] {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect();
    [
        text.into(),
        text.replace('\n', "\r\n").into(),
        windows.clone().into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ]
}

#[test]
fn line_endings_and_encodings() {
    in_namespace("encodings", async |scope| {
        for bytes in encodings(&format!("---\n{HEAD}a: |\n  污点 😀\n  two\n---\n{HEAD}")) {
            assert_read_alike(&scope, &bytes).await;
        }
    });
}

#[test]
fn corpus_manifests() {
    in_namespace("corpus-text", async |scope| {
        for path in corpus() {
            let [plain, others @ ..] = encodings(&std::fs::read_to_string(&path).unwrap());
            assert_read_alike(&scope, &plain).await;
            others.iter().for_each(|bytes| assert_eq!(by_rollcall(bytes), by_rollcall(&plain), "{path:?}"));
        }
    });
}
