//! From API objects to the records that are cached.

use k8s_openapi::{
    NamespaceResourceScope,
    api::{apps::v1 as apps, core::v1 as core},
    apimachinery::pkg::{
        apis::meta::v1::{LabelSelector, ObjectMeta},
        util::intstr::IntOrString,
    },
};
use kube::{Api, Client, Resource, core::DeserializeGuard};
use rollcall_model::{
    access::Kind,
    document::TEMPLATE_GENERATION,
    index::{Index, Table},
    placement::Taint,
    record::{Container, Counts, DaemonSet, Event, Meta, Node, Revision, Strategy, Toleration},
};

use super::feed::Feed;

pub const REVISION_HASH: &str = "controller-revision-hash";

pub fn meta(metadata: &ObjectMeta) -> Meta {
    let controller = metadata.owner_references.iter().flatten().find(|owner| owner.controller == Some(true));
    Meta {
        namespace: metadata.namespace.clone().unwrap_or_default(),
        name: metadata.name.clone().unwrap_or_default(),
        uid: metadata.uid.clone().unwrap_or_default(),
        parent: controller.map(|owner| owner.uid.clone()),
        created: metadata.creation_timestamp.as_ref().map_or(0, |time| time.0.as_second()),
        deleting: metadata.deletion_timestamp.is_some(),
    }
}

pub fn namespaced<K>(client: Client, namespace: Option<&str>) -> Option<Api<K>>
where
    K: Resource<DynamicType = (), Scope = NamespaceResourceScope>,
{
    Some(match namespace {
        Some(namespace) => Api::namespaced(client, &crate::api::segment(namespace)),
        None => Api::all(client),
    })
}

pub fn count(number: Option<i32>) -> u32 {
    number.and_then(|number| number.try_into().ok()).unwrap_or(0)
}

pub struct DaemonSets;

impl Feed for DaemonSets {
    type Object = apps::DaemonSet;
    type Record = DaemonSet;
    const KIND: Kind = Kind::DaemonSets;

    fn api(client: Client, namespace: Option<&str>) -> Option<Api<DeserializeGuard<Self::Object>>> {
        namespaced(client, namespace)
    }

    fn table(index: &mut Index) -> &mut Table<DaemonSet> {
        &mut index.daemon_sets
    }

    fn record(object: apps::DaemonSet) -> Option<DaemonSet> {
        let (metadata, spec, status) = (object.metadata, object.spec?, object.status.unwrap_or_default());
        let pod = spec.template.spec.unwrap_or_default();
        let container = |init| {
            move |found: core::Container| Container {
                name: found.name,
                image: found.image.unwrap_or_default(),
                init,
            }
        };
        let inits = pod.init_containers.into_iter().flatten().map(container(true));
        let required = pod
            .affinity
            .and_then(|affinity| affinity.node_affinity?.required_during_scheduling_ignored_during_execution);
        Some(DaemonSet {
            meta: meta(&metadata),
            resource_version: metadata.resource_version.unwrap_or_default(),
            labels: metadata.labels.unwrap_or_default(),
            generation: metadata.generation.unwrap_or(0),
            observed_generation: status.observed_generation.unwrap_or(0),
            template_generation: metadata
                .annotations
                .and_then(|mut annotations| annotations.remove(TEMPLATE_GENERATION)),
            selector: requirements(spec.selector),
            node_selector: pod.node_selector.unwrap_or_default(),
            has_node_affinity: required.is_some(),
            tolerations: pod.tolerations.into_iter().flatten().map(toleration).collect(),
            containers: inits.chain(pod.containers.into_iter().map(container(false))).collect(),
            strategy: strategy(spec.update_strategy.unwrap_or_default()),
            counts: Counts {
                desired: count(Some(status.desired_number_scheduled)),
                current: count(Some(status.current_number_scheduled)),
                ready: count(Some(status.number_ready)),
                updated: count(status.updated_number_scheduled),
                available: count(status.number_available),
                misscheduled: count(Some(status.number_misscheduled)),
            },
        })
    }
}

pub fn requirements(selector: LabelSelector) -> Vec<String> {
    let labels = selector.match_labels.into_iter().flatten().map(|(key, value)| format!("{key}={value}"));
    let expressions =
        selector.match_expressions.into_iter().flatten().map(|term| match term.operator.as_str() {
            "Exists" => term.key,
            "DoesNotExist" => format!("!{}", term.key),
            operator => format!(
                "{} {} ({})",
                term.key,
                operator.to_lowercase(),
                term.values.unwrap_or_default().join(",")
            ),
        });
    labels.chain(expressions).collect()
}

fn strategy(strategy: apps::DaemonSetUpdateStrategy) -> Strategy {
    let budget = |amount| match amount {
        Some(IntOrString::String(percentage)) => percentage,
        Some(IntOrString::Int(pods)) => pods.to_string(),
        None => "0".into(),
    };
    let rolling = strategy.rolling_update.unwrap_or_default();
    match strategy.type_.as_deref() {
        Some("OnDelete") => Strategy::OnDelete,
        _ => Strategy::RollingUpdate {
            unavailable: budget(rolling.max_unavailable),
            surge: budget(rolling.max_surge),
        },
    }
}

fn toleration(found: core::Toleration) -> Toleration {
    let part = |mark, text: Option<String>| text.map(|text| format!("{mark}{text}")).unwrap_or_default();
    let taint = format!(
        "{}{}{}",
        found.key.as_deref().unwrap_or("*"),
        part('=', found.value),
        part(':', found.effect)
    );
    Toleration { taint, seconds: found.toleration_seconds }
}

pub struct Nodes;

impl Feed for Nodes {
    type Object = core::Node;
    type Record = Node;
    const KIND: Kind = Kind::Nodes;

    fn api(client: Client, namespace: Option<&str>) -> Option<Api<DeserializeGuard<Self::Object>>> {
        namespace.is_none().then(|| Api::all(client))
    }

    fn table(index: &mut Index) -> &mut Table<Node> {
        &mut index.nodes
    }

    fn record(object: core::Node) -> Option<Node> {
        let spec = object.spec.unwrap_or_default();
        let status = object.status.unwrap_or_default();
        let mut conditions = status.conditions.into_iter().flatten();
        let offered = status.allocatable.into_iter().flatten().filter(|(_, amount)| amount.0 != "0");
        let is_for_containers = |name: &String| {
            !matches!(name.as_str(), "cpu" | "memory" | "pods") && !name.starts_with("attachable-volumes-")
        };
        let taints = spec.taints.into_iter().flatten();
        Some(Node {
            meta: meta(&object.metadata),
            labels: object.metadata.labels.unwrap_or_default(),
            ready: conditions.any(|condition| condition.type_ == "Ready" && condition.status == "True"),
            cordoned: spec.unschedulable == Some(true),
            taints: taints
                .map(|found| Taint {
                    key: found.key,
                    value: found.value.unwrap_or_default(),
                    effect: found.effect,
                })
                .collect(),
            resources: offered.map(|(name, _)| name).filter(is_for_containers).collect(),
        })
    }
}

pub struct Revisions;

impl Feed for Revisions {
    type Object = apps::ControllerRevision;
    type Record = Revision;
    const KIND: Kind = Kind::ControllerRevisions;

    fn api(client: Client, namespace: Option<&str>) -> Option<Api<DeserializeGuard<Self::Object>>> {
        namespaced(client, namespace)
    }

    fn table(index: &mut Index) -> &mut Table<Revision> {
        &mut index.revisions
    }

    fn record(object: apps::ControllerRevision) -> Option<Revision> {
        let hash = object.metadata.labels.as_ref()?.get(REVISION_HASH)?.clone();
        Some(Revision {
            meta: meta(&object.metadata),
            hash,
            number: Option::from(object.revision).unwrap_or(0),
        })
    }
}

pub struct Events;

impl Feed for Events {
    type Object = core::Event;
    type Record = Event;
    const KIND: Kind = Kind::Events;

    fn api(client: Client, namespace: Option<&str>) -> Option<Api<DeserializeGuard<Self::Object>>> {
        namespaced(client, namespace)
    }

    fn table(index: &mut Index) -> &mut Table<Event> {
        &mut index.events
    }

    fn record(object: core::Event) -> Option<Event> {
        let subject = object.involved_object;
        let kind = subject.kind.filter(|kind| kind == "DaemonSet" || kind == "Pod")?;
        let meta = Meta { parent: subject.uid, ..meta(&object.metadata) };
        // The newer events API counts repeats in `series`; the older one on the event itself.
        let series = object.series.unwrap_or_default();
        let last_seen =
            series.last_observed_time.map(|time| time.0).or(object.last_timestamp.map(|time| time.0));
        Some(Event {
            about: format!("{kind}/{}", subject.name.unwrap_or_default()),
            warning: object.type_.as_deref() == Some("Warning"),
            reason: object.reason.unwrap_or_default(),
            message: object.message.unwrap_or_default(),
            count: count(series.count.or(object.count)).max(1),
            last_seen: last_seen.map_or(meta.created, |time| time.as_second()),
            meta,
        })
    }
}
