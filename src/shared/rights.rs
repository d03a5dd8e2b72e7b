//! What the user may not do or see. An action that they may not take stays visible, is disabled, and names the
//! missing right.

use std::collections::{BTreeMap, BTreeSet};

use leptos::prelude::*;
use rollcall_model::{
    api::{
        Kind, Target, WorkloadKind,
        right::{Lacking, Right, Verb},
    },
    view::queries,
};

use crate::{
    i18n::{code, describe, t},
    live::{self, Live},
};

/// One subscription serves all the buttons of a page.
#[derive(Clone, Copy)]
struct Rights {
    /// Each right that the page needs, with the number of controls that need it.
    needed: RwSignal<BTreeMap<Right, usize>>,
    lacking: Live<Lacking>,
}

/// Call this once, above a cluster's pages.
pub fn provide_rights() {
    let needed = RwSignal::new(BTreeMap::new());
    let lacking = live::watch(move || {
        let rights = Vec::from_iter(needed.read().keys().cloned());
        (!rights.is_empty()).then(|| queries::lacking_rights(rights))
    });
    provide_context(Rights { needed, lacking });
}

/// Says why the user lacks `right`. The signal is `None` if they have it, or while that is not known yet.
pub fn denial_reason(right: Right) -> Signal<Option<String>> {
    let Some(Rights { needed, lacking }) = use_context().filter(|_| cfg!(feature = "hydrate")) else {
        return None.into();
    };
    *needed.write().entry(right.clone()).or_default() += 1;
    let released = right.clone();
    on_cleanup(move || {
        needed.try_update(|needed| {
            needed.entry(released).and_modify(|count| *count -= 1);
            needed.retain(|_, count| *count > 0);
        });
    });
    lacking
        .memo(move |all| {
            all.iter().find(|(lacked, _)| *lacked == right).map(|(_, why)| describe("problem", why))
        })
        .into()
}

/// Disables the buttons in `controls` for a user who lacks the right.
pub fn requiring_right(right: Right, controls: impl IntoView + 'static) -> AnyView {
    let denial = denial_reason(right);
    let is_denied = move || denial.read().is_some();
    view! {
        <fieldset class="contents" role="none" disabled=is_denied title=denial>
            {controls.into_any()}
        </fieldset>
    }
    .into_any()
}

/// A link that looks like a button. It is disabled if the user lacks the right, and while `href` is `None`.
pub fn link_requiring_right(
    right: Right,
    class: &'static str,
    label: String,
    href: impl Fn() -> Option<String> + Send + Sync + 'static,
) -> AnyView {
    let denial = denial_reason(right);
    let href = Signal::derive(move || href().filter(|_| denial.read().is_none()));
    let is_disabled = move || href.read().is_none().to_string();
    view! {
        <a class=class role="link" href=href aria-disabled=is_disabled title=denial>
            {label}
        </a>
    }
    .into_any()
}

/// Lists the missing rights as text, because a tooltip is no help with a keyboard or a touch screen.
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
        (!reasons.is_empty()).then(|| {
            view! {
                <p class="mt-4 text-xs text-muted" role="note">
                    {Vec::from_iter(reasons).join(" ")}
                </p>
            }
        })
    }
}

/// The right that is needed to change a workload.
pub fn right_to_update(Target { id, .. }: &Target) -> Right {
    Right::new(
        Verb::Update,
        WorkloadKind::of(id).map_or(Kind::Nodes, WorkloadKind::cached),
        id.namespace.as_deref(),
    )
    .on(&id.name)
}

/// Says which kinds a view had to leave out, because the user may not list them or their list has failed.
pub fn left_out_notes(kinds: &[Kind]) -> impl IntoView + use<> {
    let note = |&kind| {
        let text = move || {
            if live::is_kind_stale(kind) {
                t!("left-out-unlisted", kind = code(&kind))
            } else {
                t!("left-out", kind = code(&kind))
            }
        };
        view! { <p class="card-note">{text}</p> }
    };
    kinds.iter().map(note).collect_view()
}
