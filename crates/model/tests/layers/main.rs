//! The layers of the whole workspace, as `docs/architecture.md` draws them.
#![cfg(test)]

mod imports;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use self::imports::{Crate, ModulePath};

/// Lowest first. A module may import those of earlier layers, and not the others of its own layer.
type Layers = &'static [&'static [&'static str]];

const MODEL: Layers = &[
    &["api"],
    &["document"],
    &["object"],
    &["cache"],
    &["scheduling"],
    &["controller"],
    &["change"],
    &["editor"],
    &["view"],
];

const RECONCILER: Layers = &[
    &["util"],
    &["client"],
    &["cache"],
    &["access"],
    &["read", "observe"],
    &["write", "controller"],
    &["cluster"],
];

#[test]
fn the_reconciler_keeps_to_its_layers() {
    check("crates/reconciler/src", RECONCILER);
}

const CONSOLE: Layers = &[
    &["browser", "i18n"],
    &["paths"],
    &["address"],
    &["ui"],
    &["live"],
    &["shared"],
    &["pages"],
    &["app"],
    &["server"],
    &["cli"],
];

#[test]
fn the_console_keeps_to_its_layers() {
    check("src", CONSOLE);
}

#[test]
fn the_model_keeps_to_its_layers() {
    check("crates/model/src", MODEL);
}

#[test]
fn an_import_from_above_is_found_in_every_spelling() {
    for source in [
        "use crate::high::Thing;",
        "use super::{high::{self, Thing}};",
        "use crate::Exported as Thing;",
        "fn page() { view! { <p>{crate::high::text()}</p> } }",
    ] {
        let found = example(&[
            ("lib.rs", "pub use self::high::Thing as Exported;"),
            ("high.rs", ""),
            ("low.rs", source),
        ]);
        assert_eq!(layer_faults(&found, &[&["low"], &["high"]]), ["low imports high"], "{source}");
        assert_eq!(layer_faults(&found, &[&["low", "high"]]), ["low imports high"], "{source}");
        assert!(layer_faults(&found, &[&["high"], &["low"]]).is_empty(), "{source}");
        assert_eq!(layer_faults(&found, &[&["high"]]), ["low is in no layer"], "{source}");
    }
}

#[test]
fn a_cycle_is_found_if_a_folder_is_part_of_it() {
    let with = |last| {
        cycles(&example(&[
            ("lib.rs", ""),
            ("pages/mod.rs", "pub use self::pods::Table;"),
            ("pages/nodes/mod.rs", ""),
            ("pages/nodes/list.rs", "use crate::pages::Table;"),
            ("pages/pods.rs", "use super::badges::Badge;"),
            ("pages/badges.rs", last),
        ]))
    };
    assert_eq!(
        with("use crate::pages; type A = pages::nodes::list::Row;"),
        ["pages::nodes -> pages::pods -> pages::badges -> pages::nodes"]
    );
    assert!(with("use super::pods::Table;").is_empty());
}

fn example(files: &[(&str, &str)]) -> Crate {
    let mut found = Crate::default();
    for (file, source) in files {
        found.add(file, source);
    }
    found
}

fn check(source_folder: &str, layers: Layers) {
    let found = Crate::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(source_folder));
    let faults =
        [layer_faults(&found, layers), cycles(&found), folders_without_introduction(&found)].concat();
    assert!(faults.is_empty(), "in {source_folder}:\n{}", faults.join("\n"));
}

fn layer_faults(found: &Crate, layers: Layers) -> Vec<String> {
    let layer_of = |name: &String| layers.iter().position(|layer| layer.contains(&name.as_str()));
    let top_level = found.modules.keys().filter(|path| path.len() == 1);
    let unplaced = top_level.filter(|path| layer_of(&path[0]).is_none());
    let mut faults = Vec::from_iter(unplaced.map(|path| format!("{} is in no layer", path[0])));

    for (from, to) in found.imports() {
        let (Some(importer), Some(imported)) = (from.first(), to.first()) else { continue };
        if importer != imported && layer_of(importer).is_some() && layer_of(imported) >= layer_of(importer) {
            faults.push(format!("{} imports {}", from.join("::"), to.join("::")));
        }
    }
    faults
}

/// A folder is compared, as a whole, with the folders and files beside it, and with the `mod.rs` above it. Files of
/// one folder may import each other.
fn cycles(found: &Crate) -> Vec<String> {
    let mut graph: BTreeMap<ModulePath, BTreeSet<ModulePath>> = BTreeMap::new();
    for (from, to) in found.imports() {
        let shared = from.iter().zip(&to).take_while(|(one, other)| one == other).count();
        // A `mod.rs` gets a name of its own, to tell it from its folder.
        let sibling = |path: &ModulePath| {
            [&path[..shared], &[path.get(shared).cloned().unwrap_or("mod".into())]].concat()
        };
        graph.entry(sibling(&from)).or_default().insert(sibling(&to));
    }
    let folders = graph.keys().filter(|path| found.is_folder(path));
    let cycles = folders.filter_map(|folder| way_between(&graph, folder, folder, &mut BTreeSet::new()));
    cycles.collect()
}

fn way_between<'a>(
    graph: &'a BTreeMap<ModulePath, BTreeSet<ModulePath>>,
    from: &ModulePath,
    to: &ModulePath,
    visited: &mut BTreeSet<&'a ModulePath>,
) -> Option<String> {
    let rest = graph.get(from)?.iter().find_map(|next| {
        if next == to {
            Some(to.join("::"))
        } else if visited.insert(next) {
            way_between(graph, next, to, visited)
        } else {
            None
        }
    })?;
    Some(format!("{} -> {rest}", from.join("::")))
}

fn folders_without_introduction(found: &Crate) -> Vec<String> {
    let folders = found.modules.iter().filter(|(path, _)| !path.is_empty() && found.is_folder(path));
    let lacking = folders.filter(|(_, module)| {
        let introduction =
            module.source.lines().map_while(|line| line.strip_prefix("//!")).collect::<String>();
        !introduction.contains(" know")
    });
    lacking
        .map(|(path, _)| {
            format!("{} does not begin with what it holds and what it may not know", path.join("::"))
        })
        .collect()
}
