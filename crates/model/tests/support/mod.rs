/// The public manifests, or none after saying so. The reconciler's tests use this too.
pub fn corpus() -> Vec<std::path::PathBuf> {
    let Some(folder) = std::env::var_os("ROLLCALL_CORPUS") else {
        // Written past the test harness, which would hide it.
        let notice = b"SKIPPED: a corpus test, as ROLLCALL_CORPUS is not set\n";
        std::io::Write::write_all(&mut std::io::stderr(), notice).unwrap();
        return Vec::new();
    };
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|extension| extension == "yaml")).collect();
    assert!(!files.is_empty(), "ROLLCALL_CORPUS holds no .yaml file");
    files.sort();
    files
}
