//! The form's switch for reloading. It has no state of its own, and edits the workload's annotations.

use leptos::prelude::*;
use rollcall_model::{editor::summary::edited_workload, object::reload::Setting, view::queries};

use super::document::Document;
use crate::{
    i18n::t,
    live,
    pages::reload::{ReloadFields, last_reload, reload_controller_notes},
};

#[component]
pub fn ReloadSwitch(document: Document) -> impl IntoView {
    let setting = Memo::new(move |_| Setting::of(&document.form.read().document));
    let on_change = Callback::new(move |next: Setting| next.put_on(&mut document.form.write().document));
    let stored = live::watch(move || {
        let (kind, name) = edited_workload(&document.opened.read_value())?;
        Some(queries::reloading(kind, name))
    });
    view! {
        <section class="card mt-4 flex-none!" aria-label=t!("reload")>
            <div class="card-heading">
                <h2>{t!("reload")}</h2>
            </div>
            <div class="flex flex-col gap-2 px-4 py-3">
                <ReloadFields setting on_change />
                {move || {
                    stored
                        .read(|found| view! { <p class="text-muted">{last_reload(found.last.as_ref())}</p> })
                }}
            </div>
            {reload_controller_notes()}
        </section>
    }
}
