//! Cleans up after a sandbox from outside, so that even SIGKILL leaves no process or file behind.

use std::{
    io::{self, Write},
    os::unix::process::CommandExt,
    path::Path,
    process::{Child, Command, Stdio},
};

/// Each line of input replaces the list of processes to kill. The input ends when the sandbox's process does, and the
/// script then kills them and removes the folder. It also removes the real nodes' cgroups, which are named after the folder.
const SCRIPT: &str = r#"
trap '' INT TERM HUP
while read -r line; do pids=$line; done
[ -z "$pids" ] || kill -KILL $pids
for _ in 1 2 3 4 5 6 7 8 9 10; do
  find /sys/fs/cgroup -depth -type d -path "*/${1##*/}-*" -exec rmdir {} +
  rm -rf -- "$1" && [ -z "$(find /sys/fs/cgroup -maxdepth 2 -name "${1##*/}-*")" ] && break
  sleep 1
done
"#;

pub struct CleanupProcess(Child);

impl CleanupProcess {
    pub fn spawn(folder: &Path) -> io::Result<Self> {
        let mut shell = Command::new("sh");
        shell.args(["-c", SCRIPT, "cleanup"]).arg(folder).process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Self)
    }

    pub fn set_processes(&mut self, pids: impl Iterator<Item = u32>) -> io::Result<()> {
        let line = pids.map(|pid| pid.to_string()).collect::<Vec<_>>().join(" ") + "\n";
        self.0.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(line.as_bytes())
    }
}

impl Drop for CleanupProcess {
    fn drop(&mut self) {
        // Waiting closes its input first, which starts the cleanup.
        if let Err(error) = self.0.wait() {
            tracing::warn!(%error, "cannot wait for the sandbox to be removed");
        }
    }
}
