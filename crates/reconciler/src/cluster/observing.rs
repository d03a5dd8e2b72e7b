//! Logs, metrics and shells.

use futures::{Stream, StreamExt, stream};
use rollcall_model::{
    api::{Kind, Name, Problem, right::Right},
    controller::guard::checks::RolloutQueries,
    view::{
        case::{Checks, FailedLog},
        events::Subject,
        logs::{self, Batch, Resume},
        pools::{self, MAX_NAMED_POOLS, PoolUse, Report, UseTargets},
        usage::{Advice, Query, Usage, UsageTarget},
    },
};

use super::connected::Cluster;
use crate::{
    client::Caller,
    observe::{
        debugger,
        logs::follow,
        shell::{self, Shell},
        usage::{self, Prometheus},
    },
};

impl Cluster {
    /// Follows a workload's or a pod's logs across restarts, rollouts and lost connections, until the stream is dropped.
    pub fn logs(
        &self,
        caller: &Caller,
        query: logs::Query,
        resume: Option<Resume>,
    ) -> impl Stream<Item = Batch> + Send + use<> {
        match self.user_client(caller) {
            Ok(user) => follow(user, query, resume).left_stream(),
            Err(problem) => stream::iter([Batch::failed(problem)]).right_stream(),
        }
    }

    pub async fn usage(&self, caller: &Caller, query: &Query) -> Result<Usage, Problem> {
        let target = self.usage_target(caller, query).await?;
        Ok(usage::usage(&self.api(caller)?, self.prometheus().await, &target).await)
    }

    /// Proposes the requests that a workload's use over the query's range calls for.
    pub async fn advise(&self, caller: &Caller, query: &Query) -> Result<Advice, Problem> {
        let target = self.usage_target(caller, query).await?;
        usage::advise(&self.prometheus().await?, &target).await
    }

    /// Every DaemonSet against every node pool, with its present use if that can be had. An empty `label` has the
    /// pools' label found, and pools past the first `named` count as one.
    pub async fn report(
        &self,
        caller: &Caller,
        label: &str,
        named: usize,
    ) -> Result<(Report, Result<PoolUse, Problem>), Problem> {
        let user = self.user_client(caller)?;
        let kinds = [Kind::DaemonSets, Kind::Pods, Kind::Nodes];
        let (report, targets) = self
            .with_current_snapshot(&user, &kinds, &[self.default_namespace()], |snapshot| {
                Ok((pools::report(snapshot, label, named)?, UseTargets::of(snapshot, label, named)?))
            })
            .await?;
        Ok((report, usage::pool_use(&user.api, self.prometheus().await, &targets).await))
    }

    /// The present use that goes with the live view of the pools.
    pub async fn pool_use(&self, caller: &Caller, label: &str) -> Result<PoolUse, Problem> {
        let user = self.user_client(caller)?;
        user.until_reviewed(&[]).await?;
        let targets =
            user.with_detached_snapshot(|snapshot| UseTargets::of(snapshot, label, MAX_NAMED_POOLS))?;
        usage::pool_use(&user.api, self.prometheus().await, &targets).await
    }

    /// The values and charts of the checks that a DaemonSet's guard names. With `wants_all` it is the present values
    /// of every check that the console knows.
    pub async fn checks(
        &self,
        caller: &Caller,
        daemon_set: &Name,
        wants_all: bool,
    ) -> Result<Checks, Problem> {
        let user = self.user_client(caller)?;
        user.until_reviewed(&[&daemon_set.namespace]).await?;
        let definitions = &self.checks.definitions;
        let queries = user.with_snapshot(|snapshot| {
            RolloutQueries::for_user(snapshot, daemon_set, definitions, wants_all)
        })?;
        Ok(usage::checks(&self.prometheus().await, &queries, !wants_all).await)
    }

    /// The last lines of the pod that failed a DaemonSet's guarded rollout, if this console could read them.
    pub async fn failed_log(&self, caller: &Caller, daemon_set: &Name) -> Result<Option<FailedLog>, Problem> {
        let user = self.user_client(caller)?;
        user.require(&Right::logs(&daemon_set.namespace)).await?;
        user.until_reviewed(&[&daemon_set.namespace]).await?;
        let log = user.with_snapshot(|snapshot| {
            snapshot.daemon_set(daemon_set).map(|found| self.failed_logs.of(found))
        })?;
        Ok(log.filter(|log| !log.text.is_empty()))
    }

    pub async fn shell(&self, caller: &Caller, pod: &Name, container: &str) -> Result<Shell, Problem> {
        let user = self.user_client(caller)?;
        let opening = async {
            for right in Right::all_for_shell(&pod.namespace, &pod.name) {
                self.authorize_write(&user, &right).await?;
            }
            self.cache.with_snapshot(|snapshot| shell::check_pod(snapshot, pod))?;
            shell::open(&user, pod, container).await
        };
        let shell = opening.await;
        user.api.audit(
            "shell",
            &format!("Pod {pod} {container}"),
            if shell.is_ok() { "done" } else { "refused" },
        );
        shell
    }

    /// Waits until a debug container that has just been added is running.
    pub async fn until_debugger_runs(
        &self,
        caller: &Caller,
        pod: &Name,
        container: &str,
    ) -> Result<(), Problem> {
        let user = self.user_client(caller)?;
        match user.with_snapshot(|snapshot| shell::check_pod(snapshot, pod)) {
            Err(simulated @ Problem::SimulatedNode { .. }) => Err(simulated),
            _ => debugger::until_started(&user.api, pod, container).await,
        }
    }

    /// Prometheus knows no users, so the right to see a subject in the cache is the right to its figures.
    async fn usage_target(&self, caller: &Caller, query: &Query) -> Result<UsageTarget, Problem> {
        let user = self.user_client(caller)?;
        match &query.subject {
            Subject::Workload(_, name) => user.until_reviewed(&[&name.namespace]).await,
            Subject::Node(_) => user.until_reviewed(&[]).await,
        }?;
        user.with_snapshot(|snapshot| UsageTarget::of(snapshot, query))
    }

    async fn prometheus(&self) -> Result<Prometheus, Problem> {
        self.checks.prometheus.get(&self.own.client).await
    }
}
