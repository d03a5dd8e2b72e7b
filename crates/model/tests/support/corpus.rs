//! The manifests that the corpus tests run on. The reconciler's tests use this file too.

use std::path::{Path, PathBuf};

/// Our own manifests, followed by the public ones in the folder that `ROLLCALL_CORPUS` names, if it is set.
pub fn corpus() -> Vec<PathBuf> {
    let mut files = manifests_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../model/tests/manifests"));
    if let Some(folder) = std::env::var_os("ROLLCALL_CORPUS") {
        files.extend(manifests_in(Path::new(&folder)));
    }
    files
}

fn manifests_in(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|extension| extension == "yaml")).collect();
    assert!(!files.is_empty(), "{} holds no .yaml file", folder.display());
    files.sort();
    files
}
