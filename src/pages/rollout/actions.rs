//! The dialogs that start and steer a rollout. Each leads on to the rollout's tab.

use leptos::prelude::*;
use rollcall_model::{
    change::{Change, Target},
    guard::Settings,
    rollout::Verb,
    workload::Container,
};

use crate::{
    i18n::t,
    routes::use_url,
    shared::{
        form::image_box,
        lazy::{Deferred, deferred},
        open_dialog::{OpenRolloutDialog, RolloutDialog},
        pod_spec::container_title,
        review::{GuardFields, PlanDialog, Stages, Submission},
    },
    ui::{
        dialog::Dialog,
        textbox::{TextBox, unique_id},
    },
};

#[derive(Clone, Copy)]
pub struct Actions(pub OpenRolloutDialog);

impl Actions {
    pub fn new() -> Self {
        Self(RwSignal::new(None))
    }

    /// `label` is for the button that applies.
    pub fn plan(self, label: String, help: String, target: Target, verb: Verb) {
        let title = t!("action-title", action = &label, name = &target.id.name);
        self.0.set(Some(RolloutDialog::Plan { title, help, label, change: Change::Roll { target, verb } }));
    }

    pub fn update_pods(self, targets: Vec<Target>) {
        let label = t!("update-pods", count = targets.len());
        self.0.set(Some(RolloutDialog::Plan {
            title: label.clone(),
            help: t!("update-pods-help"),
            label,
            change: Change::DeletePods { targets },
        }));
    }

    pub fn set_image(self, target: Target, containers: Vec<Container>) {
        self.0.set(Some(RolloutDialog::SetImage(target, containers)));
    }

    pub fn edit_guard(self, target: Target, settings: Settings) {
        self.0.set(Some(RolloutDialog::Guard(target, settings)));
    }

    /// Keep it outside any live view: an update would close it.
    pub fn dialogs(self) -> impl IntoView {
        view! { <Show when=move || self.0.read().is_some()>{deferred(Deferred::RolloutDialog(self.0))}</Show> }
    }

    pub fn dialog(self) -> impl IntoView {
        let (url, on_close) = (use_url(), Callback::new(move |()| self.0.set(None)));
        let on_done = Callback::new(move |()| {
            url.set(&[("tab", "rollout")]);
            on_close.run(());
        });
        move || {
            let task = self.0.get()?;
            Some(untrack(|| match task {
                RolloutDialog::Plan { title, help, label, change } => {
                    let submission = Submission::new();
                    Effect::new(move |_| submission.is_done().then(|| on_done.run(())));
                    view! { <PlanDialog title submission change on_close label=Some(label)><p class="text-muted">{help}</p></PlanDialog> }.into_any()
                }
                RolloutDialog::SetImage(target, containers) => {
                    set_image(target, containers, on_close, on_done).into_any()
                }
                RolloutDialog::Guard(target, settings) => {
                    let (title, settings) = (
                        t!("action-title", action = t!("guard-settings"), name = &target.id.name),
                        RwSignal::new(settings),
                    );
                    let change = Callback::new(move |()| {
                        settings.read().check().is_ok().then(|| Change::Roll {
                            target: target.clone(),
                            verb: Verb::Guard(Some(settings.get())),
                        })
                    });
                    view! { <Dialog title on_close wide=true><Stages change on_close on_done><GuardFields settings /></Stages></Dialog> }.into_any()
                }
            }))
        }
    }
}

fn set_image(
    target: Target,
    containers: Vec<Container>,
    on_close: Callback<()>,
    on_done: Callback<()>,
) -> impl IntoView {
    let title = t!("action-title", action = t!("set-image"), name = &target.id.name);
    let rows = StoredValue::new(Vec::from_iter(
        containers.into_iter().map(|found| (RwSignal::new(found.image.clone()), found)),
    ));
    // An image that was left alone may have been changed by somebody else since.
    let change = Callback::new(move |()| {
        let touched = rows.get_value().into_iter().filter(|(image, found)| *image.read() != found.image);
        let images = touched.map(|(image, found)| (found.name, image.get())).collect();
        Some(Change::Roll { target: target.clone(), verb: Verb::SetImage(images) })
    });
    let row = |(image, found): (RwSignal<String>, Container)| {
        let (id, name) = (unique_id(), container_title(&found));
        let text = TextBox {
            id: id.clone(),
            label: t!("image-of", name = &name),
            placeholder: None.into(),
            value: image.into(),
            on_input: Callback::new(move |text| image.set(text)),
            invalid: false.into(),
            locked: false.into(),
        };
        view! { <div class="flex flex-col gap-1 font-mono [&_.input]:w-full"><label class="text-xs text-muted" for=id>{name}</label> {image_box(text)}</div> }
    };
    view! {
        <Dialog title on_close wide=true>
            <Stages change on_close on_done>
                <div class="flex flex-col gap-3 pb-24">{rows.get_value().into_iter().map(row).collect_view()}</div>
            </Stages>
        </Dialog>
    }
}
