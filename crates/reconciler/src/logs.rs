//! Follows one container's log.

use std::time::Duration;

use futures::{
    AsyncBufRead, AsyncBufReadExt, SinkExt, Stream, StreamExt,
    channel::mpsc::{self, SendError, Sender},
    stream,
};
use jiff::Timestamp;
use k8s_openapi::api::core::v1::Pod;
use kube::api::LogParams;
use rollcall_model::{
    live::{LogLine, LogQuery, LogState, LogUpdate},
    problem::Problem,
};

use crate::api::{Api, DEADLINE, segment, within};

const TAIL_LINES: i64 = 1000;
const MAX_LINE_BYTES: usize = 16 << 10;
const REOPEN: Duration = Duration::from_secs(2);

pub fn follow(api: Api, query: LogQuery) -> impl Stream<Item = LogUpdate> + Send {
    // With no spare room in the channel, a slow tab slows the read from the kubelet and nothing piles up.
    let (sender, updates) = mpsc::channel(0);
    let pods = kube::Api::namespaced(api.client().clone(), &segment(&query.pod.namespace));
    let follower = Follower { pods, query, sender, state: None, last_time: None };
    stream::select(updates, stream::once(follower.run()).filter_map(async |_| None))
}

struct Follower {
    pods: kube::Api<Pod>,
    query: LogQuery,
    sender: Sender<LogUpdate>,
    state: Option<LogState>,
    last_time: Option<Timestamp>,
}

impl Follower {
    /// A log ends with its container, so it is opened again and again to pick up the next run.
    async fn run(mut self) -> Result<(), SendError> {
        self.sender.send(LogUpdate::Reset).await?;
        loop {
            let options = LogParams {
                container: Some(self.query.container.clone()),
                follow: !self.query.previous,
                previous: self.query.previous,
                timestamps: true,
                tail_lines: self.last_time.is_none().then_some(TAIL_LINES),
                // The API counts whole seconds, and kube would round this up past lines not yet read.
                since_time: self.last_time.and_then(|time| Timestamp::from_second(time.as_second()).ok()),
                ..LogParams::default()
            };
            let state = match within(DEADLINE, self.pods.log_stream(&segment(&self.query.pod.name), &options))
                .await
            {
                Ok(log) => self.read(Box::pin(log)).await?,
                Err(failure) if failure.code() == Some(404) => LogState::Failed(Problem::NotFound),
                Err(failure) => LogState::Failed(failure.into()),
            };
            let is_final = self.query.previous && state == LogState::Ended;
            self.announce(state).await?;
            if is_final {
                return Ok(());
            }
            tokio::time::sleep(REOPEN).await;
        }
    }

    async fn read(&mut self, mut log: impl AsyncBufRead + Unpin) -> Result<LogState, SendError> {
        // A log that had ended is not announced as live again until it has a new line.
        if self.state != Some(LogState::Ended) {
            self.announce(LogState::Following).await?;
        }
        let mut splitter = Splitter::default();
        let mut sent_until = self.last_time;
        loop {
            let bytes = match log.fill_buf().await {
                Ok(bytes) => bytes,
                Err(error) => {
                    return Ok(LogState::Failed(Problem::Unreachable { detail: error.to_string() }));
                }
            };
            let length = bytes.len();
            let mut lines = if length == 0 { splitter.finish() } else { splitter.feed(bytes) };
            log.consume_unpin(length);
            lines.retain(|line| {
                let time = line.time.parse().ok();
                sent_until = sent_until.filter(|sent| time.is_some_and(|time| time <= *sent));
                self.last_time = self.last_time.max(time);
                sent_until.is_none()
            });
            if !lines.is_empty() {
                self.announce(LogState::Following).await?;
                self.sender.send(LogUpdate::Lines(lines)).await?;
            }
            if length == 0 {
                return Ok(LogState::Ended);
            }
        }
    }

    async fn announce(&mut self, state: LogState) -> Result<(), SendError> {
        if self.state.replace(state.clone()).as_ref() != Some(&state) {
            self.sender.send(LogUpdate::State(state)).await?;
        }
        Ok(())
    }
}

/// Cuts bytes into lines, keeping at most [`MAX_LINE_BYTES`] of each.
#[derive(Default)]
struct Splitter {
    kept: Vec<u8>,
    cut: usize,
}

impl Splitter {
    fn feed(&mut self, bytes: &[u8]) -> Vec<LogLine> {
        let mut lines = Vec::new();
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let content = piece.strip_suffix(b"\n").unwrap_or(piece);
            let (kept, cut) = content.split_at(content.len().min(MAX_LINE_BYTES - self.kept.len()));
            self.kept.extend(kept);
            self.cut += cut.len();
            if content.len() < piece.len() {
                lines.push(self.take_line());
            }
        }
        lines
    }

    fn finish(&mut self) -> Vec<LogLine> {
        if self.kept.is_empty() { Vec::new() } else { vec![self.take_line()] }
    }

    fn take_line(&mut self) -> LogLine {
        let Self { kept, cut } = std::mem::take(self);
        let line = String::from_utf8_lossy(&kept);
        let stamped = line.split_once(' ').filter(|(time, _)| time.parse::<Timestamp>().is_ok());
        let (time, text) = stamped.unwrap_or(("", &line));
        LogLine { time: time.into(), text: text.trim_end_matches('\r').into(), cut }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_overlong_line_is_marked_and_hides_nothing() {
        let log = [b"first\n".as_slice(), &[b'x'; 150_000], b"\nbad \xff byte\nlast"].concat();
        let mut splitter = Splitter::default();
        let mut lines: Vec<_> = log.chunks(1000).flat_map(|chunk| splitter.feed(chunk)).collect();
        lines.extend(splitter.finish());
        let found: Vec<_> = lines.iter().map(|line| (line.text.as_str(), line.cut)).collect();
        let kept = "x".repeat(MAX_LINE_BYTES);
        assert_eq!(
            found,
            [("first", 0), (&kept, 150_000 - MAX_LINE_BYTES), ("bad \u{fffd} byte", 0), ("last", 0)]
        );
    }
}
