//! Starting a drain, and following it.

use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};
use rollcall_model::{
    api::{
        Kind, Name, Target,
        right::{Right, Verb},
    },
    change::Change,
    controller::drain::{Loss, Options},
    object::drain::{self, Drain, State},
    view::queries,
};

use super::actions::first_name;
#[cfg(feature = "ssr")]
use crate::live::backend;
use crate::{
    address::use_cluster,
    i18n::{describe, t},
    live::{
        self,
        request::{ServerResult, flatten_result},
    },
    shared::{
        review::{PlanDialog, Submission},
        rights::requiring_right,
    },
    ui::{
        button::text_button,
        notice::{Tone, badge, problem_alert},
        table::{Selection, column, table, wide_column},
        time::{age, format_duration},
    },
};

const TIMEOUT_CHOICES: [u32; 5] = [60, 300, 900, 3600, 0];
const DEFAULT_TIMEOUT_SECONDS: u32 = 900;

#[server(endpoint = "cancel-drains", input = Json)]
pub(super) async fn cancel_drains(cluster: String, nodes: Vec<Target>) -> ServerResult<()> {
    Ok(backend::with_cluster(&cluster, async |caller, cluster| cluster.cancel_drains(&caller, &nodes).await)
        .await)
}

/// `on_delete` is for a drain that was started on the way to deleting the nodes.
#[component]
pub fn DrainDialog(
    nodes: Vec<Target>,
    on_close: Callback<()>,
    on_delete: Option<Callback<()>>,
) -> impl IntoView {
    let title = t!("drain-title", count = nodes.len(), name = first_name(&nodes));
    let label = Some(t!("drain-nodes", count = nodes.len()));
    let submission = Submission::new();
    let has_several = nodes.len() > 1;
    let in_turn = RwSignal::new(false);
    let nodes = StoredValue::new(nodes);
    let consent = Selection::<Loss>::new();
    let timeout = RwSignal::new(DEFAULT_TIMEOUT_SECONDS);
    let change = Signal::derive(move || Change::Drain {
        targets: nodes.get_value(),
        options: Options {
            consent: consent.items(),
            timeout_seconds: timeout.get(),
            cordons_in_turn: in_turn.get(),
        },
    });
    let losses = Memo::new(move |_| {
        submission.plan().and_then(|plan| plan.drain).map(|drain| drain.losses).unwrap_or_default()
    });
    let consent_checkbox = move |loss: Loss| {
        let text = describe("consent", &loss);
        view! {
            <label class="flex items-center gap-2 font-medium">
                {consent.checkbox(text.clone(), vec![loss])} {text}
            </label>
        }
    };
    let timeout_option = |seconds: u32| {
        let text = if seconds == 0 { t!("no-limit") } else { format_duration(seconds.into()) };
        view! {
            <option value=seconds selected=seconds == DEFAULT_TIMEOUT_SECONDS>
                {text}
            </option>
        }
    };
    let choose_timeout =
        move |seconds: String| timeout.set(seconds.parse().unwrap_or(DEFAULT_TIMEOUT_SECONDS));
    let done = move || {
        view! {
            <p class="text-muted">{t!("drain-goes-on")}</p>
            <DrainProgress nodes=nodes.get_value() on_delete />
        }
    };
    view! {
        <PlanDialog title submission change on_close label done>
            <div class="flex max-sm:flex-wrap items-center gap-4">
                <p class="mr-auto text-muted">{t!("drain-help")}</p>
                <label class="flex shrink-0 items-center gap-2 text-muted">
                    {t!("drain-timeout")}
                    <select
                        class="input"
                        on:change:target=move |event| choose_timeout(event.target().value())
                    >
                        {TIMEOUT_CHOICES.map(timeout_option)}
                    </select>
                </label>
            </div>
            <label class="flex items-baseline gap-2" hidden=!has_several>
                <input type="checkbox" bind:checked=in_turn />
                <span>
                    <span class="font-medium">{t!("drain-in-turn")}</span>
                    " "
                    <span class="block text-muted">{t!("drain-in-turn-help")}</span>
                </span>
            </label>
            {move || losses.get().into_iter().map(consent_checkbox).collect_view()}
        </PlanDialog>
    }
}

/// Follows the drains of these nodes. It shows nothing if there are none.
#[component]
pub fn DrainProgress(
    #[prop(into)] nodes: Signal<Vec<Target>>,
    #[prop(optional_no_strip)] on_delete: Option<Callback<()>>,
    /// This offers to start a drain again that has stopped before its end.
    #[prop(optional)]
    on_go_on: Option<Callback<()>>,
) -> impl IntoView {
    let cluster = StoredValue::new(use_cluster());
    let failure = RwSignal::new(None);
    let drains = live::watch(move || {
        Some(queries::drains(nodes.read().iter().map(|node| node.id.name.clone()).collect()))
    });
    let cancel = move |name: String| {
        move || {
            let targets = nodes.get_untracked().into_iter().filter(|node| node.id.name == name).collect();
            let cancelling = cancel_drains(cluster.get_value(), targets);
            spawn_local(async move { _ = failure.try_set(flatten_result(cancelling.await).err()) });
        }
    };
    let are_all_done = move || {
        drains.read(|all| !all.is_empty() && all.iter().all(|(_, drain)| drain.state == State::Done))
            == Some(true)
    };
    let cards = move || {
        drains.read(|all| {
            let card = |(node, drain): &(String, Drain)| card(node, drain, cancel(node.clone()), on_go_on);
            all.iter().map(card).collect_view()
        })
    };
    let delete_button = move || {
        let on_delete = on_delete?;
        are_all_done()
            .then(|| view! { <div>{text_button(t!("go-on-to-delete"), move || on_delete.run(()))}</div> })
    };
    view! {
        {cards}
        {move || failure.get().map(problem_alert)}
        {delete_button}
    }
}

fn card<C: Fn() + 'static>(
    node: &str,
    Drain { state, since, pods, is_elsewhere, room }: &Drain,
    cancel: C,
    on_go_on: Option<Callback<()>>,
) -> impl IntoView + use<C> {
    let left: Vec<_> = pods.iter().filter(|(_, step)| *step != drain::Progress::Gone).map(pod_row).collect();
    let counts = if *is_elsewhere {
        t!("drain-pods-left", count = left.len())
    } else {
        t!("drain-progress", gone = pods.len() - left.len(), total = pods.len())
    };
    let cause = if let State::Failed { cause } = state {
        cause.as_ref().map(|cause| describe("problem", cause))
    } else {
        None
    };
    let is_stopped = !state.is_active() && *state != State::Done;
    let note = match state {
        State::Interrupted if room.is_some() => Some(t!("room-interrupted")),
        State::Interrupted => Some(t!("drain-interrupted-help")),
        State::NotTried => Some(t!("drain-not-tried-help")),
        State::Failed { cause: Some(_) } => Some(t!("drain-not-begun")),
        _ if is_stopped => Some(t!("drain-stopped")),
        State::Queued | State::Running if *is_elsewhere => Some(t!("drain-elsewhere")),
        _ => None,
    };
    let title = if room.is_some() { t!("making-room") } else { t!("drain-of", node = node) };
    let head = vec![column(t!("column-pod")), wide_column(t!("column-status"))];
    let button = match on_go_on {
        _ if state.is_active() => Some(text_button(t!("cancel-drain"), cancel).into_any()),
        Some(go_on) if is_stopped && room.is_none() => {
            Some(text_button(t!("go-on-draining"), move || go_on.run(())).into_any())
        }
        _ => None,
    };
    let button = button.map(|button| requiring_right(Right::new(Verb::Update, Kind::Nodes, None), button));
    view! {
        <section class="card readings" aria-label=title.clone()>
            <div class="card-heading last:border-0">
                <h2>{title.clone()}</h2>
                <span role="status">{badge(tone(state), describe("drain", state))}</span>
                <span class="text-muted tabular-nums">{age(*since)}</span>
                <span class="ml-auto tabular-nums">
                    {(!matches!(state, State::Queued | State::NotTried) && cause.is_none()).then_some(counts)}
                </span>
                {button}
            </div>
            {(!left.is_empty()).then(|| table(t!("pods-left"), head, left))}
            {note.map(|note| view! { <p class="card-note">{cause} " " {note}</p> })}
        </section>
    }
}

pub(super) fn tone(state: &State) -> Tone {
    match state {
        State::Queued | State::Cancelled | State::NotTried => Tone::Quiet,
        State::Running => Tone::Busy,
        State::Done => Tone::Good,
        State::Interrupted => Tone::Warn,
        State::TimedOut | State::Failed { .. } => Tone::Bad,
    }
}

pub(super) fn pod_row((pod, step): &(Name, drain::Progress)) -> AnyView {
    let (tone, cause) = match step {
        drain::Progress::Held(cause) => (Tone::Warn, Some(cause)),
        drain::Progress::Failed(cause) => (Tone::Bad, Some(cause)),
        drain::Progress::Terminating => (Tone::Busy, None),
        _ => (Tone::Quiet, None),
    };
    let cause = cause.map(|cause| describe("problem", cause));
    view! {
        <tr>
            <th scope="row" class="font-mono">
                {pod.to_string()}
            </th>
            <td class="whitespace-normal wrap-anywhere">
                {badge(tone, describe("progress", step))} " " {cause}
            </td>
        </tr>
    }
    .into_any()
}
