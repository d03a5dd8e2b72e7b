//! ConfigMaps and Secrets with their users, and a workload with its configs.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{
    Listing, Page,
    search::Search,
    stale_pods::{has_stale_pods, unchecked_kinds},
};
use crate::{
    api::{ConfigKind, Kind, Name, Problem, Target, WorkloadKind},
    cache::Snapshot,
    change::reload::{Reload, ReloadOutcome},
    controller::reload::other_reloader,
    object::{
        config::Config,
        reload::{LastReload, Setting},
    },
};

#[cfg(feature = "compat")]
pub use crate::compat::in_view_configs::*;

const USERS_IN_A_ROW: usize = 4;

const MAX_LISTED: usize = 50;

pub type List = Listing<Row>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub name: Name,
    pub uid: String,
    pub resource_version: String,
    pub secret_type: String,
    pub is_immutable: bool,
    pub keys: usize,
    pub bytes: usize,
    pub created: i64,
    pub user_count: usize,
    /// The first few of the workloads that use it.
    pub users: Vec<Reload>,
}

/// The reload controller as a page sees it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReloadController {
    pub is_on: bool,
    pub reloads_all: bool,
    pub rival: Option<Name>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reloading {
    pub target: Target,
    pub setting: Setting,
    /// The first few ConfigMaps and Secrets that the workload uses or follows.
    pub configs: Vec<(ConfigKind, String, ReloadOutcome)>,
    pub more: usize,
    pub last: Option<LastReload>,
    pub problems: Vec<Problem>,
    #[serde(default)]
    pub has_stale_pods: bool,
    /// The kinds that this console or this user cannot see, so that more pods may be stale than it says.
    #[serde(default)]
    pub unchecked: Vec<Kind>,
}

pub(super) fn reload_controller(snapshot: &Snapshot<'_>) -> ReloadController {
    let options = snapshot.connection.reload.as_ref();
    ReloadController {
        is_on: options.is_some(),
        reloads_all: options.is_some_and(|options| options.auto_all),
        rival: other_reloader(snapshot.index),
    }
}

pub(super) fn list(
    snapshot: &Snapshot<'_>,
    kind: ConfigKind,
    namespace: Option<&str>,
    search: &str,
    page: usize,
) -> Result<List, Problem> {
    snapshot.access.check(kind.cached(), namespace)?;
    let mut left_out = Vec::new();
    for kind in [Kind::DaemonSets, Kind::Deployments, Kind::StatefulSets] {
        snapshot.access.optional(kind, namespace, &mut left_out)?;
    }
    let search = Search::new(search);
    let wanted = |Config { meta, .. }: &&Config| {
        namespace.is_none_or(|only| only == meta.namespace) && search.finds([&meta.name, &meta.namespace])
    };
    let all = snapshot.index.configs(kind).iter().filter(wanted).collect();
    Ok(List { page: Page::of(all, page, |config| row(snapshot, config, USERS_IN_A_ROW)), left_out })
}

pub(super) fn detail(snapshot: &Snapshot<'_>, kind: ConfigKind, name: &Name) -> Result<Row, Problem> {
    snapshot.access.check(kind.cached(), Some(&name.namespace))?;
    let config = snapshot.index.configs(kind).get(&name.namespace, &name.name).ok_or(Problem::NotFound)?;
    Ok(row(snapshot, config, MAX_LISTED))
}

fn row(snapshot: &Snapshot<'_>, config: &Config, limit: usize) -> Row {
    let users = Reload::all_of(snapshot, config);
    Row {
        name: Name::of(&config.meta),
        uid: config.meta.uid.clone(),
        resource_version: config.resource_version.clone(),
        secret_type: config.secret_type.clone(),
        is_immutable: config.is_immutable,
        keys: config.key_count,
        bytes: config.bytes,
        created: config.meta.created,
        user_count: users.len(),
        users: users.into_iter().take(limit).collect(),
    }
}

/// Where ConfigMaps or Secrets are not watched, the outcome is worked out from their names alone.
pub(super) fn reloading(
    snapshot: &Snapshot<'_>,
    kind: WorkloadKind,
    name: &Name,
) -> Result<Reloading, Problem> {
    let workload = snapshot.workload(kind, name)?;
    let mut configs = Vec::new();
    let rules = &workload.reload;
    for kind in ConfigKind::ALL {
        let table = snapshot.index.configs(kind);
        let matched = table.in_namespace(&name.namespace).take_while(|_| rules.has_patterns(kind));
        for config_name in
            BTreeSet::from_iter(rules.names(kind).chain(matched.map(|config| &config.meta.name)))
        {
            let placeholder = Config::placeholder(kind, &name.namespace, config_name);
            let outcome = ReloadOutcome::of(
                snapshot,
                workload,
                table.get(&name.namespace, config_name).unwrap_or(&placeholder),
            );
            configs.extend(outcome.map(|outcome| (kind, config_name.clone(), outcome)));
        }
    }
    let wants_reload = configs.iter().any(|(_, _, outcome)| *outcome != ReloadOutcome::Stays);
    let errors = [&workload.meta.uid, &name.namespace]
        .map(|about| snapshot.hitches.get(&format!("reload/{about}")).filter(|_| wants_reload));
    Ok(Reloading {
        target: workload.target(),
        setting: Setting {
            is_automatic: rules.setting.is_automatic
                || reload_controller(snapshot).reloads_all && rules.is_undecided(),
            ..rules.setting.clone()
        },
        more: configs.len().saturating_sub(MAX_LISTED),
        configs: configs.into_iter().take(MAX_LISTED).collect(),
        last: rules.last.clone(),
        has_stale_pods: has_stale_pods(snapshot, workload),
        unchecked: unchecked_kinds(snapshot, workload),
        problems: rules.problems().into_iter().chain(errors.into_iter().flatten().cloned()).collect(),
    })
}
