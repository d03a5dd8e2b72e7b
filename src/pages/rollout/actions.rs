//! The dialogs that start and control a rollout. Each opens the Rollout tab once its change is applied.

use leptos::prelude::*;
use rollcall_model::{
    api::{Name, Target},
    change::{Change, rollout::Verb},
    object::{Container, guard::Settings},
};

use super::checks::KnownChecks;
use crate::{
    address::use_url,
    i18n::t,
    shared::{
        form::image_box,
        lazy::{LazyView, lazy_view},
        open_dialog::{OpenRolloutDialog, RolloutDialog},
        pod_spec::container_title,
        review::{EditAndReview, Edits, GuardFields, PlanDialog, Submission},
    },
    ui::{
        dialog::Dialog,
        textbox::{TextBox, unique_id},
    },
};

/// With up to this many containers, the dialog that sets their images has no need to scroll.
const FEW_CONTAINERS: usize = 4;

#[derive(Clone, Copy)]
pub struct RolloutActions(pub OpenRolloutDialog);

impl RolloutActions {
    pub fn new() -> Self {
        Self(RwSignal::new(None))
    }

    /// Opens the plan of `verb`. `label` is the text of the button that applies it.
    pub fn plan(self, label: String, help: String, target: Target, verb: Verb) {
        self.0.set(Some(RolloutDialog::Roll { help, label, target, verb }));
    }

    pub fn roll_back(self, target: Target, number: i64) {
        self.plan(t!("undo-to", number = number), t!("undo-help"), target, Verb::Undo(number));
    }

    pub fn update_pods(self, targets: Vec<Target>) {
        self.0.set(Some(RolloutDialog::UpdatePods(targets)));
    }

    pub fn set_image(self, target: Target, containers: Vec<Container>) {
        self.0.set(Some(RolloutDialog::SetImage(target, containers)));
    }

    pub fn edit_guard(self, target: Target, settings: Settings) {
        self.0.set(Some(RolloutDialog::Guard(target, settings)));
    }

    /// Render the dialogs outside any live view, because an update of the view would close them.
    pub fn dialogs(self) -> impl IntoView {
        view! { <Show when=move || self.0.read().is_some()>{lazy_view(LazyView::RolloutDialog(self.0))}</Show> }
    }

    pub fn dialog(self) -> impl IntoView {
        let url = use_url();
        let on_close = Callback::new(move |()| self.0.set(None));
        let on_done = Callback::new(move |()| {
            url.open_tab("rollout");
            on_close.run(());
        });
        let plan = move |title: String, help: String, label: String, change: Change| {
            let submission = Submission::new();
            submission.on_done(move || on_done.run(()));
            let label = Some(label);
            view! {
                <PlanDialog title submission change on_close label>
                    <p class="text-muted">{help}</p>
                </PlanDialog>
            }
            .into_any()
        };
        move || {
            let dialog = self.0.get()?;
            Some(untrack(|| match dialog {
                RolloutDialog::Roll { help, label, target, verb } => {
                    let title = t!("action-title", action = &label, name = &target.id.name);
                    plan(title, help, label, Change::Roll { target, verb })
                }
                RolloutDialog::UpdatePods(targets) => {
                    let label = t!("update-pods", count = targets.len());
                    plan(label.clone(), t!("update-pods-help"), label, Change::DeletePods { targets })
                }
                RolloutDialog::SetImage(target, containers) => {
                    set_image(target, containers, on_close, on_done).into_any()
                }
                RolloutDialog::Guard(target, settings) => {
                    guard_settings(target, settings, on_close, on_done).into_any()
                }
            }))
        }
    }
}

fn guard_settings(
    target: Target,
    settings: Settings,
    on_close: Callback<()>,
    on_done: Callback<()>,
) -> impl IntoView {
    let title = t!("action-title", action = t!("guard-settings"), name = &target.id.name);
    let daemon_set =
        Name { namespace: target.id.namespace.clone().unwrap_or_default(), name: target.id.name.clone() };
    let settings = RwSignal::new(settings);
    let change = Callback::new(move |()| {
        settings.read().check().ok()?;
        Some(Change::Roll { target: target.clone(), verb: Verb::Guard(Some(settings.get())) })
    });
    view! {
        <Dialog title on_close wide=true>
            <EditAndReview edits=Edits::of(move || settings.get()) change on_close on_done>
                <GuardFields settings />
                <KnownChecks daemon_set=daemon_set.clone() settings />
            </EditAndReview>
        </Dialog>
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
        containers.into_iter().map(|container| (RwSignal::new(container.image.clone()), container)),
    ));
    // Only the edited images are sent, because somebody else may have changed the others since the dialog opened.
    let change = Callback::new(move |()| {
        let touched =
            rows.get_value().into_iter().filter(|(image, container)| *image.read() != container.image);
        let images = touched.map(|(image, container)| (container.name, image.get())).collect();
        Some(Change::Roll { target: target.clone(), verb: Verb::SetImage(images) })
    });
    let edits = Edits::of(move || Vec::from_iter(rows.read_value().iter().map(|(image, _)| image.get())));
    let is_short = rows.read_value().len() <= FEW_CONTAINERS;
    let row = |(image, container): (RwSignal<String>, Container)| {
        let id = unique_id();
        let name = container_title(&container);
        let text = TextBox {
            id: id.clone(),
            label: t!("image-of", name = &name),
            placeholder: None.into(),
            value: image.into(),
            on_input: Callback::new(move |text| image.set(text)),
            invalid: false.into(),
            locked: false.into(),
        };
        view! {
            <div class="flex flex-col gap-1 font-mono [&_.input]:w-full">
                <label class="text-xs text-muted" for=id>
                    {name}
                </label>
                {image_box(text)}
            </div>
        }
    };
    view! {
        <Dialog title on_close wide=true>
            <EditAndReview edits change on_close on_done>
                <div class="images" class:few=is_short>
                    {rows.get_value().into_iter().map(row).collect_view()}
                </div>
            </EditAndReview>
        </Dialog>
    }
}
