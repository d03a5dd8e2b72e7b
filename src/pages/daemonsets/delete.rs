//! The confirmation before a DaemonSet is deleted.

use leptos::prelude::*;
use rollcall_model::{
    change::{Change, Propagation, Target},
    document::ObjectId,
    view::Name,
};

use crate::{
    i18n::t,
    pages::{
        change::{Review, Submission, refusal_list, results_table},
        route::use_cluster,
    },
    paths,
    ui::{dialog::Dialog, url::use_url},
};

#[component]
pub fn DeleteDialog(name: StoredValue<Name>, uid: String, on_close: Callback<()>) -> impl IntoView {
    let (url, cluster, submission) = (use_url(), StoredValue::new(use_cluster()), Submission::new());
    let Name { namespace, name } = name.get_value();
    let target = Target { id: ObjectId::daemon_set(&namespace, &name), uid };
    let propagation = RwSignal::new(Propagation::Background);
    Effect::new(move || {
        submission.review(Change::Delete { target: target.clone(), propagation: propagation.get() })
    });
    Effect::new(move |_| submission.is_done().then(|| url.go(paths::daemon_sets(&cluster.read_value()))));
    let choice = move |value: Propagation, label: String, help: String| {
        view! {
            <label class="flex items-baseline gap-2">
                <input type="radio" name="propagation" checked=value == Propagation::Background on:change=move |_| propagation.set(value) />
                <span><span class="font-medium">{label}</span> <span class="block text-muted">{help}</span></span>
            </label>
        }
    };
    view! {
        <Dialog title=t!("delete-title", name = name) on_close>
            <fieldset class="flex flex-col gap-2">
                <legend class="mb-2 text-muted">{t!("delete-how")}</legend>
                {choice(Propagation::Background, t!("delete-background"), t!("delete-background-help"))}
                {choice(Propagation::Foreground, t!("delete-foreground"), t!("delete-foreground-help"))}
                {choice(Propagation::Orphan, t!("delete-orphan"), t!("delete-orphan-help"))}
            </fieldset>
            {move || refusal_list(&submission.refusal(), None)}
            {move || submission.results().map(|results| results_table(&cluster.read_value(), &results))}
            <Review submission cancel_label=t!("cancel") on_cancel=on_close />
        </Dialog>
    }
}
