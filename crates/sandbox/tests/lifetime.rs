//! A sandbox leaves nothing behind, however it ends.
#![cfg(test)]

use std::{
    io::{BufRead, BufReader, Write},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use rustix::process::{Pid, Signal, kill_process};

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

fn start(flags: &[&str]) -> (Child, PathBuf) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rollcall-sandbox"));
    command.args(["--workers=1", "--gpu-nodes=0"]).args(flags).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut sandbox = command.spawn().unwrap();
    let line = BufReader::new(sandbox.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (sandbox, Path::new(line.strip_prefix("export KUBECONFIG=").unwrap()).parent().unwrap().into())
}

/// Waits up to a minute for the condition.
fn comes_true(condition: impl Fn() -> bool) -> bool {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !condition() {
        if Instant::now() >= deadline {
            return false;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    true
}

fn kill(mut sandbox: Child, folder: &Path, others: &[PathBuf]) {
    sandbox.kill().unwrap();
    sandbox.wait().unwrap();
    let is_gone =
        || !folder.exists() && running_in(folder).is_empty() && !others.iter().any(|other| other.exists());
    assert!(comes_true(is_gone), "left behind: {:?}", running_in(folder));
}

#[test]
fn even_sigkill_removes_the_servers_and_their_files() {
    let (sandbox, folder) = start(&[]);
    assert_eq!(running_in(&folder).concat(), "etcd\nkube-apiserver\nkube-controller\nkube-scheduler\n");
    kill(sandbox, &folder, &[]);
}

#[test]
fn the_command_gets_time_to_end_its_own_children() {
    let notes = tempfile::tempdir().unwrap();
    let (started, ended) = (notes.path().join("started"), notes.path().join("ended"));
    let script = r#"trap 'kill $!; touch "$0/ended"' TERM; sleep 120 & touch "$0/started"; wait"#;
    let (mut sandbox, _) = start(&["--", "sh", "-c", script, notes.path().to_str().unwrap()]);
    assert!(comes_true(|| started.exists()), "the command did not start");
    kill_process(Pid::from_child(&sandbox), Signal::TERM).unwrap();
    assert!(sandbox.wait().unwrap().success());
    assert!(ended.exists());
}

#[test]
fn a_real_node_leaves_no_container_and_no_cgroup() {
    if std::env::var_os("ROLLCALL_NODE_TOOLS").is_none() {
        return writeln!(std::io::stderr(), "SKIPPED: real nodes need root and apt").unwrap();
    }
    let (sandbox, folder) = start(&["--real-nodes=1"]);
    let kubectl = |line: &str| {
        let mut command = Command::new("kubectl");
        command.env("KUBECONFIG", folder.join("kubeconfig")).env("KUBECACHEDIR", folder.join("cache"));
        assert!(command.args(line.split(' ')).status().unwrap().success());
    };
    kubectl(r#"run idle --image=sandbox.test/busybox:1 --overrides={"spec":{"nodeName":"real-1"}}"#);
    kubectl("wait --for=condition=Ready pod/idle --timeout=90s");
    // A cgroup cannot be removed while a process is in it.
    let name = format!("{}-real-1", folder.file_name().unwrap().display());
    let cgroups = ["/sys/fs/cgroup", "/sys/fs/cgroup/memory"].map(|root| Path::new(root).join(&name));
    assert!(cgroups.iter().any(|cgroup| cgroup.join("kubepods").exists()));
    kill(sandbox, &folder, &cgroups);
}
