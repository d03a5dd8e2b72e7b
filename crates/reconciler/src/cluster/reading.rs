//! What a caller can read of a cluster: views of the cache, and objects straight from the API server.

use rollcall_model::{
    access::Kind,
    change::{Edit, Target},
    config::Contents,
    diff,
    document::{ObjectId, authored},
    join::Joining,
    manifest::to_yaml,
    problem::{Lint, Problem},
    relabel::Survey,
    right::{Lacking, Right},
    schema::{Cursor, Hint},
    suggest::{Query, Source, Suggestions},
    template::Saved,
    view::{
        Name, Scene, Topic,
        explain::{Explanation, explain},
        reach,
    },
};
use serde_json::{Value, json};

use super::Cluster;
use crate::{Caller, Frame, join, read, revisions};

const MAX_RIGHTS: usize = 64;

impl Cluster {
    /// The JSON form of the `Result` that `topic` documents.
    pub fn view(&self, caller: &Caller, topic: &Topic) -> Value {
        self.answer(caller, topic, |scene| topic.answer(scene)).unwrap_or_else(|answer| answer)
    }

    /// The same for a view that is followed. It can be a moment old, and then says so.
    pub fn frame(&self, caller: &Caller, topic: &Topic) -> Frame {
        self.answer(caller, topic, |scene| self.frames.get(topic, scene, self.cache.version()))
            .unwrap_or_else(Frame::of)
    }

    /// The error is an answer that does not come from the cache.
    fn answer<T>(
        &self,
        caller: &Caller,
        topic: &Topic,
        view: impl FnOnce(&Scene<'_>) -> T,
    ) -> Result<T, Value> {
        let refusal = |problem: Problem| json!(Err::<(), _>(problem));
        let seat = self.seat(caller).map_err(refusal)?;
        if let Topic::Rights(rights) = topic {
            let lacking = |right: &Right| match seat.check(right) {
                _ if self.is_read_only && right.writes() => Some((right.clone(), Problem::ReadOnly)),
                checked => checked
                    .err()
                    .filter(|problem| *problem == right.lacking())
                    .map(|problem| (right.clone(), problem)),
            };
            return Err(json!(Ok::<Lacking, ()>(
                rights.iter().take(MAX_RIGHTS).filter_map(lacking).collect()
            )));
        }
        topic.namespace().into_iter().for_each(|namespace| seat.note_viewed(namespace));
        let wanted =
            topic.config_kind().filter(|kind| seat.may_list(kind.cached(), topic.namespace()) == Ok(true));
        wanted.into_iter().for_each(|kind| self.cache.want(kind));
        seat.look_reviewed(|scene, reviewed| match reviewed {
            // The cluster's own status tells of an outage.
            Err(problem) if problem != Problem::Loading && *topic != Topic::Cluster => Err(refusal(problem)),
            _ => Ok(view(scene)),
        })
    }

    /// A workload's or a node's YAML, read from the API server as the starting point of an edit.
    pub async fn open(&self, caller: &Caller, id: &ObjectId) -> Result<Edit, Problem> {
        let object = read::object(&mut self.api(caller)?, id).await?;
        Ok(Edit { uid: Target::of(&object).uid, yaml: to_yaml(&authored(&object)), overwrite: false })
    }

    /// The starting point of a [`Change::Relabel`] or a [`Change::Taint`] of these objects.
    pub async fn survey(&self, caller: &Caller, ids: &[ObjectId]) -> Result<Survey, Problem> {
        read::survey(&mut self.api(caller)?, ids).await
    }

    /// How the pod template differs from one revision to another.
    pub async fn compare(
        &self,
        caller: &Caller,
        id: &ObjectId,
        numbers: [i64; 2],
    ) -> Result<Vec<diff::Line>, Problem> {
        revisions::compare(&mut self.api(caller)?, id, numbers).await
    }

    /// A ConfigMap's keys and values, or a Secret's keys and the value under `revealed`.
    pub async fn contents(
        &self,
        caller: &Caller,
        id: &ObjectId,
        revealed: Option<&str>,
    ) -> Result<Contents, Problem> {
        read::contents(&mut self.api(caller)?, id, revealed).await
    }

    /// The saved templates, which are in the context's namespace, by title.
    pub async fn templates(&self, caller: &Caller) -> Result<Vec<Saved>, Problem> {
        read::templates(&self.api(caller)?).await
    }

    /// What a picker can offer.
    pub async fn suggest(&self, caller: &Caller, query: &Query) -> Result<Suggestions, Problem> {
        let seat = self.seat(caller)?;
        seat.admit(&[&query.namespace]).await?;
        let candidates = match query.source {
            Source::Nodes(fact) => {
                return seat.look(|scene| reach::suggest(scene, fact, &query.about, &query.typed));
            }
            Source::Names(kind) => read::names(&seat.api, kind, &query.namespace).await?,
            Source::Keys(kind) => read::keys(&seat.api, kind, &query.namespace, &query.about).await?,
            Source::Images => {
                seat.look(check_sees_workloads)?;
                return self.registries.suggest(&query.typed).await;
            }
        };
        Ok(Suggestions::matching(&query.typed, candidates))
    }

    /// Checks a text against the cluster's schemas.
    pub async fn lint(&self, caller: &Caller, text: &str) -> Result<Lint, Problem> {
        self.schemas.lint(&self.api(caller)?, text).await
    }

    /// The fields or values that fit at the cursor, with their docs.
    pub async fn hints(&self, caller: &Caller, cursor: &Cursor) -> Result<Vec<Hint>, Problem> {
        let schemas = self.schemas.get(&self.api(caller)?, &cursor.object).await?;
        Ok(schemas.map(|schemas| schemas.hints(cursor)).unwrap_or_default())
    }

    /// A DaemonSet's account of every node, with none left unnamed.
    pub async fn explain(&self, caller: &Caller, name: &Name) -> Result<Explanation, Problem> {
        self.consult(&self.seat(caller)?, &[&name.namespace], |scene| explain(scene, name, usize::MAX)).await
    }

    /// How to add a node. It holds the command for the token with this id.
    pub async fn joining(&self, caller: &Caller, token_id: &str) -> Result<Joining, Problem> {
        join::joining(&self.api(caller)?, token_id).await
    }
}

/// The registries are listed with the console's credentials, so only for those who work with workloads.
fn check_sees_workloads(scene: &Scene<'_>) -> Result<(), Problem> {
    if !scene.connection.is_shared {
        return Ok(());
    }
    let everywhere = |kind| scene.access.check(kind, None);
    scene.access.home().map_or_else(
        || everywhere(Kind::Deployments).or(everywhere(Kind::StatefulSets)).or(everywhere(Kind::DaemonSets)),
        |_| Ok(()),
    )
}
