//! The confirmation before a workload or a pod is deleted.

use leptos::prelude::*;
use rollcall_model::{
    api::{Name, Target, WorkloadKind},
    change::{Change, Propagation},
};

use crate::{
    address::{use_cluster, use_url},
    i18n::t,
    paths,
    shared::review::{PlanDialog, Submission},
    ui::field::radio,
};

/// The dialog keeps the UID that it opened on, so it can never delete a later object of the same name.
#[component]
pub fn DeleteDialog(kind: WorkloadKind, name: Name, uid: String, on_close: Callback<()>) -> impl IntoView {
    let url = use_url();
    let list = paths::workloads(&use_cluster(), kind);
    let submission = Submission::new();
    let target = Target { id: kind.id(&name), uid };
    let propagation = RwSignal::new(Propagation::Background);
    let change =
        Signal::derive(move || Change::Delete { target: target.clone(), propagation: propagation.get() });
    submission.on_done(move || url.go(list.clone()));
    let title = t!("delete-title", kind = kind.name(), name = name.name);
    let choice = move |value, label, help| radio("propagation", propagation, value, label, help);
    let kind_name = kind.name();
    view! {
        <PlanDialog title submission change on_close>
            {(kind != WorkloadKind::Pod)
                .then(|| {
                    view! {
                        <fieldset class="flex flex-col gap-2">
                            <legend class="mb-2 text-muted">{t!("delete-how")}</legend>
                            {choice(
                                Propagation::Background,
                                t!("delete-background"),
                                t!("delete-background-help", kind = kind_name),
                            )}
                            {choice(
                                Propagation::Foreground,
                                t!("delete-foreground"),
                                t!("delete-foreground-help", kind = kind_name),
                            )}
                            {choice(
                                Propagation::Orphan,
                                t!("delete-orphan"),
                                t!("delete-orphan-help", kind = kind_name),
                            )}
                        </fieldset>
                    }
                })}
        </PlanDialog>
    }
}
