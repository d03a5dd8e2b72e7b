//! The containers and the scheduling rules of a pod or a pod template.

use leptos::prelude::*;
use rollcall_model::{
    object::{Container, Strategy},
    view::{detail::Spec, older_pods::OlderPods},
};

use super::image::{image, images};
use crate::{
    i18n::{describe, t},
    ui::{
        facts::{chips, fact, pairs},
        field::Select,
    },
};

pub fn container_title(container: &Container) -> String {
    if container.init { t!("init-container", name = &container.name) } else { container.name.clone() }
}

/// A menu that picks one container or all of them. The choice is kept under the URL's key `container`.
pub fn container_select(names: impl Fn() -> Vec<String> + Send + Sync + 'static) -> impl IntoView {
    let options = Signal::derive(move || {
        Vec::from_iter(
            [(String::new(), t!("all"))]
                .into_iter()
                .chain(names().into_iter().map(|name| (name.clone(), name))),
        )
    });
    view! { <Select key="container" label=t!("container") options /> }
}

/// Says which images the pods run, where those are not the template's.
pub fn older_pods_note(
    OlderPods { images: older_images, count, total }: &OlderPods,
) -> impl IntoView + use<> {
    view! {
        <div class="font-sans text-xs text-warn">
            {t!("older-pods", count = *count, total = *total)} " " {images(older_images)}
        </div>
    }
}

/// A guard's waves are written without spaces, and `1,25%` would read as one number.
pub fn describe_strategy(strategy: &Strategy) -> String {
    match strategy {
        Strategy::Guarded { waves } => {
            let with_unit = |wave: &str| {
                wave.parse::<u32>().map_or_else(|_| wave.into(), |count| t!("node-count", count = count))
            };
            t!(
                "strategy-guarded",
                waves = Vec::from_iter(waves.split(',').map(str::trim).map(with_unit)).join(" → ")
            )
        }
        other => describe("strategy", other),
    }
}

pub fn spec_facts(spec: &Spec) -> impl IntoView + use<> {
    let containers = spec.containers.iter().map(|container| {
        let name = container_title(container);
        view! {
            <p class="w-full font-mono text-xs">
                <span class="block text-muted">{name}</span>
                {image(&container.image)}
            </p>
        }
    });
    let tolerations = spec.tolerations.iter().map(|(taint, seconds)| match seconds {
        Some(seconds) => t!("tolerated-for", taint = taint, seconds = *seconds),
        None => taint.clone(),
    });
    let mut nodes = pairs(&spec.node_selector);
    nodes.extend((!spec.node_name.is_empty()).then(|| format!("nodeName: {}", spec.node_name)));
    nodes.extend(spec.has_node_affinity.then(|| t!("node-affinity")));
    view! {
        {fact(t!("containers"), containers.collect_view())}
        {fact(t!("node-selector"), chips(nodes))}
        {fact(t!("tolerations"), chips(tolerations.collect()))}
        {fact(t!("labels"), chips(pairs(&spec.labels)))}
    }
}
