//! The dialog that asks for a debugger's image and profile, and reviews its plan.

use leptos::prelude::*;
use rollcall_model::{
    change::{
        Change,
        debug::{Debugger, Profile},
    },
    view::queries,
};
use web_sys::js_sys::Math;

use crate::{
    i18n::{code, t},
    live,
    shared::review::{EditAndReview, Edits},
    ui::{dialog::Dialog, field::radio},
};

const SUFFIXES: f64 = 0x100000 as f64;

#[component]
pub fn DebugDialog(
    title: String,
    help: String,
    apply_label: String,
    profiles: &'static [Profile],
    change: Callback<Debugger, Change>,
    /// This is called once the change has been applied.
    on_done: Callback<Debugger>,
    on_close: Callback<()>,
) -> impl IntoView {
    let viewer = live::watch(|| Some(queries::viewer()));
    let usual_image = viewer.memo(|viewer| Some(viewer.debug_image.clone()));
    let typed_image = RwSignal::new(None::<String>);
    let image = move || typed_image.get().or_else(|| usual_image.get()).unwrap_or_default();
    let profile = RwSignal::new(Profile::General);
    let suffix = StoredValue::new(format!("{:05x}", (Math::random() * SUFFIXES) as u32));
    let debugger = move || {
        untrack(|| Debugger {
            image: image().trim().into(),
            profile: profile.get(),
            suffix: suffix.get_value(),
        })
    };
    let edits = Edits::of(move || (typed_image.get(), profile.get()));
    let change = Callback::new(move |()| Some(change.run(debugger())));
    let on_done = Callback::new(move |()| {
        on_done.run(debugger());
        on_close.run(());
    });
    let choice = move |value: &Profile| {
        radio("profile", profile, *value, code(value), t!("debug-profile-help", profile = code(value)))
    };
    view! {
        <Dialog title on_close wide=true>
            <p class="text-muted">{help}</p>
            <EditAndReview edits change on_close on_done apply_label>
                <label class="flex flex-col gap-1 font-medium">
                    {t!("debug-image")}
                    <input
                        class="input font-mono font-normal"
                        required
                        maxlength="500"
                        autocomplete="off"
                        spellcheck="false"
                        prop:value=image
                        on:input:target=move |event| typed_image.set(Some(event.target().value()))
                    />
                </label>
                <p class="-mt-2 text-xs text-muted">{t!("debug-image-help")}</p>
                <fieldset class="flex flex-col gap-2">
                    <legend class="mb-1 font-medium">{t!("debug-profile")}</legend>
                    {profiles.iter().map(choice).collect_view()}
                </fieldset>
            </EditAndReview>
        </Dialog>
    }
}
