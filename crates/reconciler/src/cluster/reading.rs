//! What a caller can read of a cluster: views of the cache, and objects straight from the API server.

use rollcall_model::{
    api::{
        Kind, Lint, Name, ObjectId, Problem, Target, WorkloadKind,
        right::{Lacking, Right},
    },
    cache::Snapshot,
    change::{Edit, config::Contents, diff, relabel::CurrentMetadata},
    document::{authored, manifest::to_yaml},
    editor::{
        schema::{Cursor, Hint},
        suggest::{Query, Source, Suggestions},
        template::Saved,
    },
    object::without_restarts,
    view::{Topic, explain::Explanation, join::JoinInfo, queries, reach},
};
use serde_json::{Value, json};

use super::connected::Cluster;
use crate::{
    access::UserClient,
    client::Caller,
    read::{frames::Frame, join, objects, pickers, revisions},
};

const MAX_RIGHTS: usize = 64;

impl Cluster {
    /// Returns the JSON form of the `Result` that `topic` documents.
    pub fn view(&self, caller: &Caller, topic: &Topic) -> Value {
        self.answer(caller, topic, |snapshot| topic.answer(snapshot)).unwrap_or_else(|answer| answer)
    }

    /// Does the same as [`Self::view`] for a live view. The frame can be a moment old, and then says so.
    pub fn frame(&self, caller: &Caller, topic: &Topic) -> Frame {
        self.answer(caller, topic, |snapshot| self.frames.get(topic, snapshot, self.cache.version()))
            .unwrap_or_else(Frame::of)
    }

    /// Runs `view` on the cache as the caller may see it. `Err` holds an answer that does not come from the cache.
    fn answer<T>(
        &self,
        caller: &Caller,
        topic: &Topic,
        view: impl FnOnce(&Snapshot<'_>) -> T,
    ) -> Result<T, Value> {
        let refusal = |problem: Problem| json!(Err::<(), _>(problem));
        let user = self.user_client(caller).map_err(refusal)?;
        if let Topic::Rights(rights) = topic {
            return Err(queries::lacking_rights(Vec::new()).encode(Ok(self.missing_rights(&user, rights))));
        }
        if let Some(namespace) = topic.namespace() {
            user.mark_namespace_viewed(namespace);
        }
        if let Some(kind) = topic.kind_across_namespaces() {
            user.find_namespaces(kind).map_err(refusal)?;
        }
        for kind in topic.config_kinds() {
            if user.may_list(kind.cached(), topic.namespace()) == Ok(true) {
                self.cache.request_configs(kind);
            }
        }
        user.with_reviewed_snapshot(|snapshot, reviewed| match reviewed {
            // The view of the cluster's status is never refused, because it is what reports an outage.
            Err(problem) if problem != Problem::Loading && *topic != Topic::Cluster => Err(refusal(problem)),
            _ => Ok(view(snapshot)),
        })
    }

    /// Returns the rights that the user is known to lack. One whose review has not returned is not among them.
    fn missing_rights(&self, user: &UserClient, rights: &[Right]) -> Lacking {
        let why_missing = |right: &Right| match user.check(right) {
            _ if self.is_read_only() && right.writes() => Some((right.clone(), Problem::ReadOnly)),
            Err(problem) if problem == right.lacking() => Some((right.clone(), problem)),
            _ => None,
        };
        rights.iter().take(MAX_RIGHTS).filter_map(why_missing).collect()
    }

    /// Reads a workload's or a node's YAML from the API server, as the starting point of an edit.
    pub async fn open(&self, caller: &Caller, id: &ObjectId) -> Result<Edit, Problem> {
        let object = objects::workload_or_node(&mut self.api(caller)?, id).await?;
        Ok(Edit { uid: Target::of(&object).uid, yaml: to_yaml(&authored(&object)), overwrite: false })
    }

    /// Reads these objects' labels and taints, as the starting point of a change to them.
    pub async fn survey(&self, caller: &Caller, ids: &[ObjectId]) -> Result<CurrentMetadata, Problem> {
        objects::labels_and_taints(&mut self.api(caller)?, ids).await
    }

    /// Compares the pod templates of two revisions.
    pub async fn compare(
        &self,
        caller: &Caller,
        id: &ObjectId,
        numbers: [i64; 2],
    ) -> Result<Vec<diff::Line>, Problem> {
        revisions::compare(&mut self.api(caller)?, id, numbers).await
    }

    /// Compares a DaemonSet's pod template here with that of its namesake in `other`, where the user is `other_caller`.
    /// What restarts and reloads have written is left out.
    pub async fn compare_with(
        &self,
        caller: &Caller,
        (other_caller, other): (&Caller, &Self),
        daemon_set: &Name,
    ) -> Result<Vec<diff::Line>, Problem> {
        let id = WorkloadKind::DaemonSet.id(daemon_set);
        let here = objects::workload_or_node(&mut self.api(caller)?, &id).await?;
        let there = objects::workload_or_node(&mut other.api(other_caller)?, &id).await?;
        Ok(diff::between(Some(&without_restarts(&here)), &without_restarts(&there)))
    }

    /// Reads a ConfigMap's keys and values, or a Secret's keys and the value under `revealed`.
    pub async fn contents(
        &self,
        caller: &Caller,
        id: &ObjectId,
        revealed: Option<&str>,
    ) -> Result<Contents, Problem> {
        objects::config_contents(&mut self.api(caller)?, id, revealed).await
    }

    /// Lists the saved templates, which are in the context's namespace, by title.
    pub async fn templates(&self, caller: &Caller) -> Result<Vec<Saved>, Problem> {
        objects::templates(&self.api(caller)?).await
    }

    /// Returns what a picker can offer.
    pub async fn suggest(&self, caller: &Caller, query: &Query) -> Result<Suggestions, Problem> {
        let user = self.user_client(caller)?;
        user.until_reviewed(&[&query.namespace]).await?;
        let candidates = match query.source {
            Source::Nodes(fact) => {
                return user
                    .with_snapshot(|snapshot| reach::suggest(snapshot, fact, &query.about, &query.typed));
            }
            Source::Names(kind) => pickers::names(&user.api, kind, &query.namespace).await?,
            Source::Keys(kind) => pickers::keys(&user.api, kind, &query.namespace, &query.about).await?,
            Source::Images => {
                user.with_snapshot(check_sees_workloads)?;
                return self.registries.suggest(&query.typed).await;
            }
        };
        Ok(Suggestions::matching(&query.typed, candidates))
    }

    /// Checks a text against the cluster's schemas.
    pub async fn lint(&self, caller: &Caller, text: &str) -> Result<Lint, Problem> {
        self.schemas.lint(&self.api(caller)?, text).await
    }

    /// Returns the fields or values that fit at the cursor, with their docs.
    pub async fn hints(&self, caller: &Caller, cursor: &Cursor) -> Result<Vec<Hint>, Problem> {
        let schemas = self.schemas.get(&self.api(caller)?, &cursor.object).await?;
        Ok(schemas.map(|schemas| schemas.hints(cursor)).unwrap_or_default())
    }

    /// Explains why a DaemonSet is or is not on each node, and names every node.
    pub async fn explain(&self, caller: &Caller, name: &Name) -> Result<Explanation, Problem> {
        let user = self.user_client(caller)?;
        self.explain_all_nodes(&user, name).await
    }

    /// Explains how to add a node. The answer holds the command for the token with this id.
    pub async fn joining(&self, caller: &Caller, token_id: &str) -> Result<JoinInfo, Problem> {
        join::joining(&self.api(caller)?, token_id).await
    }
}

/// The registries are listed with the console's credentials, so only for those who work with workloads.
fn check_sees_workloads(snapshot: &Snapshot<'_>) -> Result<(), Problem> {
    if !snapshot.connection.is_shared {
        return Ok(());
    }
    let everywhere = |kind| snapshot.access.check(kind, None);
    snapshot.access.home().map_or_else(
        || everywhere(Kind::Deployments).or(everywhere(Kind::StatefulSets)).or(everywhere(Kind::DaemonSets)),
        |_| Ok(()),
    )
}
