//! The inputs that fuzzing starts from, and those that it has found.
#![cfg(test)]

#[path = "support/parsers.rs"]
mod parsers;

#[test]
fn every_kept_case_passes() {
    for (name, check) in parsers::ALL {
        let folder = format!("{}/tests/cases/{name}", env!("CARGO_MANIFEST_DIR"));
        let files = Vec::from_iter(std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()));
        assert!(!files.is_empty(), "{name} has no case");
        for file in files {
            println!("{}", file.display());
            check(&std::fs::read(file).unwrap());
        }
    }
}
