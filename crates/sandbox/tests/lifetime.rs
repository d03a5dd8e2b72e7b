//! A sandbox leaves nothing behind, however it ends.
#![cfg(test)]

use std::{
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::{Duration, Instant},
};

/// The names of the processes that run in `folder`.
fn running_in(folder: &Path) -> Vec<String> {
    let processes = std::fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
    let is_inside = |process: &PathBuf| {
        std::fs::read_link(process.join("cwd"))
            .is_ok_and(|cwd| cwd.to_string_lossy().starts_with(folder.to_str().unwrap()))
    };
    let mut names: Vec<_> = processes
        .filter(is_inside)
        .filter_map(|process| std::fs::read_to_string(process.join("comm")).ok())
        .collect();
    names.sort();
    names
}

#[test]
fn even_sigkill_removes_the_servers_and_their_files() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rollcall-sandbox"));
    let mut sandbox = command
        .args(["--workers=1", "--gpu-nodes=0"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let line = BufReader::new(sandbox.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let folder = Path::new(line.strip_prefix("export KUBECONFIG=").unwrap()).parent().unwrap();
    assert_eq!(running_in(folder).concat(), "etcd\nkube-apiserver\nkube-controller\nkube-scheduler\n");

    sandbox.kill().unwrap();
    sandbox.wait().unwrap();
    let deadline = Instant::now() + Duration::from_secs(60);
    while folder.exists() || !running_in(folder).is_empty() {
        assert!(Instant::now() < deadline, "left behind: {:?}", running_in(folder));
        std::thread::sleep(Duration::from_millis(50));
    }
}
