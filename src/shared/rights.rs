//! Actions that the user may not take stay visible, are disabled, and name the right that is missing.

use std::collections::{BTreeMap, BTreeSet};

use leptos::prelude::*;
use rollcall_model::{
    access::Kind,
    change::Target,
    right::{Lacking, Right, Verb},
    view::Topic,
    workload::WorkloadKind,
};

use crate::{
    i18n::{code, describe, t},
    live::{self, Live},
};

/// One subscription serves all the buttons of a page.
#[derive(Clone, Copy)]
struct Rights {
    /// Each with the number of controls that need it.
    needed: RwSignal<BTreeMap<Right, usize>>,
    lacking: Live<Lacking>,
}

/// Call once, above a cluster's pages.
pub fn provide_rights() {
    let needed = RwSignal::new(BTreeMap::new());
    let lacking = live::watch(move || {
        Some(Vec::from_iter(needed.read().keys().cloned())).filter(|all| !all.is_empty()).map(Topic::Rights)
    });
    provide_context(Rights { needed, lacking });
}

/// Why the user cannot do this, once that is known.
pub fn obstacle(right: Right) -> Signal<Option<String>> {
    let Some(Rights { needed, lacking }) = use_context().filter(|_| cfg!(feature = "hydrate")) else {
        return None.into();
    };
    *needed.write().entry(right.clone()).or_default() += 1;
    let own = right.clone();
    on_cleanup(move || {
        needed.try_update(|needed| {
            needed.entry(own).and_modify(|count| *count -= 1);
            needed.retain(|_, count| *count > 0);
        });
    });
    lacking
        .memo(move |all| all.iter().find(|(own, _)| *own == right).map(|(_, why)| describe("problem", why)))
        .into()
}

/// Disables the buttons in `controls` for a user who lacks the right.
pub fn needing(right: Right, controls: impl IntoView + 'static) -> AnyView {
    let obstacle = obstacle(right);
    view! { <fieldset class="contents" role="none" disabled=move || obstacle.read().is_some() title=obstacle>{controls.into_any()}</fieldset> }.into_any()
}

/// A link that looks like a button. It also leads nowhere while `href` is `None`.
pub fn link_needing(
    right: Right,
    class: &'static str,
    label: String,
    href: impl Fn() -> Option<String> + Send + Sync + 'static,
) -> AnyView {
    let obstacle = obstacle(right);
    let href = Signal::derive(move || href().filter(|_| obstacle.read().is_none()));
    view! { <a class=class role="link" href=href aria-disabled=move || href.read().is_none().to_string() title=obstacle>{label}</a> }.into_any()
}

/// The same reasons in words, since a tooltip is no help to a keyboard or a touch screen.
pub fn missing_rights() -> impl IntoView {
    let rights = use_context::<Rights>();
    move || {
        let Rights { needed, lacking } = rights?;
        let is_needed = |right: &Right| needed.read().contains_key(right);
        let reasons = lacking.read(|all| {
            BTreeSet::from_iter(
                all.iter().filter(|(right, _)| is_needed(right)).map(|(_, why)| describe("problem", why)),
            )
        })?;
        (!reasons.is_empty()).then(|| view! { <p class="mt-4 text-xs text-muted" role="note">{Vec::from_iter(reasons).join(" ")}</p> })
    }
}

/// To change a workload.
pub fn to_update(Target { id, .. }: &Target) -> Right {
    Right::new(
        Verb::Update,
        WorkloadKind::of(id).map_or(Kind::Nodes, WorkloadKind::cached),
        id.namespace.as_deref(),
    )
    .on(&id.name)
}

/// Says what a view had to do without.
pub fn left_out(kinds: &[Kind]) -> impl IntoView + use<> {
    let note = |kind| view! { <p class="card-note">{t!("left-out", kind = code(kind))}</p> };
    kinds.iter().map(note).collect_view()
}
