//! Logs, metrics and shells.

use futures::{Stream, StreamExt, stream};
use rollcall_model::{
    logs::{self, Batch, Resume},
    problem::Problem,
    right::Right,
    usage::{Advice, Matter, Query, Usage},
    view::{Name, events::Subject},
};

use super::Cluster;
use crate::{Caller, Prometheus, Shell, logs::follow, shell, usage};

impl Cluster {
    /// Follows a workload's or a pod's logs across restarts, rollouts and lost connections, until the stream is dropped.
    pub fn logs(
        &self,
        caller: &Caller,
        query: logs::Query,
        resume: Option<Resume>,
    ) -> impl Stream<Item = Batch> + Send + use<> {
        match self.seat(caller) {
            Ok(seat) => follow(seat, query, resume).left_stream(),
            Err(problem) => stream::iter([Batch::failed(problem)]).right_stream(),
        }
    }

    pub async fn usage(&self, caller: &Caller, query: &Query) -> Result<Usage, Problem> {
        let matter = self.matter(caller, query).await?;
        Ok(usage::usage(&self.api(caller)?, self.prometheus().await, &matter).await)
    }

    /// The requests that a workload's use over the query's range calls for.
    pub async fn advise(&self, caller: &Caller, query: &Query) -> Result<Advice, Problem> {
        let matter = self.matter(caller, query).await?;
        usage::advise(&self.prometheus().await?, &matter).await
    }

    pub async fn shell(&self, caller: &Caller, pod: &Name, container: &str) -> Result<Shell, Problem> {
        let seat = self.seat(caller)?;
        let opening = async {
            self.require(&seat, &Right::shell(&pod.namespace, &pod.name)).await?;
            self.cache.look(|scene| shell::check(scene, pod))?;
            shell::open(&seat, pod, container).await
        };
        let shell = opening.await;
        seat.api.audit(
            "shell",
            &format!("Pod {pod} {container}"),
            if shell.is_ok() { "done" } else { "refused" },
        );
        shell
    }

    /// Prometheus knows no users, so the right to see a subject in the cache is the right to its figures.
    async fn matter(&self, caller: &Caller, query: &Query) -> Result<Matter, Problem> {
        let seat = self.seat(caller)?;
        match &query.subject {
            Subject::Workload(_, name) => seat.admit(&[&name.namespace]).await,
            Subject::Node(_) => seat.admit(&[]).await,
        }?;
        seat.look(|scene| Matter::of(scene, query))
    }

    async fn prometheus(&self) -> Result<Prometheus, Problem> {
        match &self.prometheus {
            Some(named) => Ok(named.clone()),
            None => self.finder.find(&self.client).await,
        }
    }
}
