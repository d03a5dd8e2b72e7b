//! The cached kinds. To cache another, declare it here and start its watch in `keep_current`.

use k8s_openapi::{
    NamespaceResourceScope,
    api::{apps::v1 as apps, core::v1 as core},
};
use kube::{Api, Client, Resource};
use rollcall_model::{
    api::Kind,
    cache::{Index, Table},
    object::{Event, Namespace, Node, Pod, Revision, Workload, config::Config},
};

use super::{
    feed::{AddToTimeline, Feed, Watched},
    parse::{self, RawObject},
};
use crate::{client::paths::escape, util::now};

/// Declares a feed, which has the name of its variant of [`Kind`].
macro_rules! feed {
    (
        $kind:ident: $scope:ident $object:ty => $table:ident: $record:ty,
        |$raw:ident| $parse:expr
        $(, $note_changes:path)?
        $(; timeline: $add_to_timeline:path)?
    ) => {
        pub struct $kind;

        impl Feed for $kind {
            type Object = $object;
            type Record = $record;
            const KIND: Kind = Kind::$kind;
            $(const ADD_TO_TIMELINE: Option<AddToTimeline<$record>> = Some($add_to_timeline);)?

            fn api(client: Client, namespace: Option<&str>) -> Option<Api<Watched<Self>>> {
                $scope(client, namespace)
            }

            fn table(index: &mut Index) -> &mut Table<$record> {
                &mut index.$table
            }

            fn record($raw: RawObject<'_>) -> serde_json::Result<Option<$record>> {
                Ok($parse)
            }

            $(fn note_changes(record: &mut $record, cached: &Table<$record>) {
                let earlier = cached.get(&record.meta.namespace, &record.meta.name);
                $note_changes(record, earlier, now());
            })?
        }
    };
}

feed!(DaemonSets: namespaced apps::DaemonSet => daemon_sets: Workload,
    |raw| parse::workload(&raw.into_json_with_managers::<Self::Object>()?), Workload::note_changes; timeline: Index::note_workload);
feed!(Deployments: namespaced apps::Deployment => deployments: Workload,
    |raw| parse::workload(&raw.into_json::<Self::Object>()?); timeline: Index::note_workload);
feed!(StatefulSets: namespaced apps::StatefulSet => stateful_sets: Workload,
    |raw| parse::workload(&raw.into_json::<Self::Object>()?); timeline: Index::note_workload);
feed!(ControllerRevisions: namespaced apps::ControllerRevision => revisions: Revision,
    |raw| parse::revision(&raw.into_json_with_managers::<Self::Object>()?); timeline: Index::note_revision);
feed!(ReplicaSets: namespaced apps::ReplicaSet => replica_sets: Revision,
    |raw| parse::revision(&raw.into_json::<Self::Object>()?); timeline: Index::note_revision);
feed!(ConfigMaps: namespaced core::ConfigMap => config_maps: Config,
    |raw| parse::raw_config::<Self::Object>(raw)?, Config::note_data_change; timeline: Index::note_config);
feed!(Secrets: namespaced core::Secret => secrets: Config,
    |raw| parse::raw_config::<Self::Object>(raw)?, Config::note_data_change; timeline: Index::note_config);
feed!(Events: namespaced core::Event => events: Event,
    |raw| parse::event(serde_json::from_value(raw.into_json::<Self::Object>()?)?); timeline: Index::note_event);
feed!(Pods: namespaced core::Pod => pods: Pod,
    |raw| Some(parse::raw_pod(raw)?));
feed!(Nodes: cluster_scoped core::Node => nodes: Node,
    |raw| Some(parse::raw_node(raw)?), Node::note_changes; timeline: Index::note_node);
feed!(Namespaces: cluster_scoped core::Namespace => namespaces: Namespace,
    |raw| Some(Namespace { meta: parse::meta(&raw.metadata), labels: raw.metadata.labels.unwrap_or_default() }));

fn namespaced<K>(client: Client, namespace: Option<&str>) -> Option<Api<K>>
where
    K: Resource<DynamicType = (), Scope = NamespaceResourceScope>,
{
    Some(match namespace {
        Some(namespace) => Api::namespaced(client, &escape(namespace)),
        None => Api::all(client),
    })
}

fn cluster_scoped<K: Resource<DynamicType = ()>>(client: Client, namespace: Option<&str>) -> Option<Api<K>> {
    namespace.is_none().then(|| Api::all(client))
}
