//! Starting a drain, and following it.

use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};
use rollcall_model::{
    access::Kind,
    change::{Change, Target},
    drain::{self, Drain, Loss, Options, State},
    right::{Right, Verb},
    view::{Name, Topic},
};

use super::actions::first_name;
#[cfg(feature = "ssr")]
use crate::live::backend;
use crate::{
    i18n::{describe, t},
    live::{
        self,
        request::{Answer, flatten},
    },
    routes::use_cluster,
    shared::{
        review::{PlanDialog, Submission},
        rights::needing,
    },
    ui::{
        button::action,
        notice::{Callout, Tone, badge},
        table::{Selection, column, table, wide_column},
        time::{age, span},
    },
};

const TIMEOUTS: [u32; 5] = [60, 300, 900, 3600, 0];
const USUAL_TIMEOUT: u32 = 900;

#[server(endpoint = "cancel-drains", input = Json)]
async fn cancel_drains(cluster: String, nodes: Vec<Target>) -> Answer<()> {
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
    let (title, label) = (
        t!("drain-title", count = nodes.len(), name = first_name(&nodes)),
        Some(t!("drain-nodes", count = nodes.len())),
    );
    let (submission, nodes) = (Submission::new(), StoredValue::new(nodes));
    let (consent, timeout) = (Selection::<Loss>::new(), RwSignal::new(USUAL_TIMEOUT));
    let change = Signal::derive(move || Change::Drain {
        targets: nodes.get_value(),
        options: Options { consent: consent.items(), timeout_seconds: timeout.get() },
    });
    let losses = Memo::new(move |_| {
        submission.plan().and_then(|plan| plan.drain).map(|drain| drain.losses).unwrap_or_default()
    });
    let question = move |loss: Loss| {
        let text = describe("consent", &loss);
        view! { <label class="flex items-center gap-2 font-medium">{consent.checkbox(text.clone(), vec![loss])} {text}</label> }
    };
    let limit = |seconds: u32| {
        let text = if seconds == 0 { t!("no-limit") } else { span(seconds.into()) };
        view! { <option value=seconds selected=seconds == USUAL_TIMEOUT>{text}</option> }
    };
    let done = move || {
        view! {
            <p class="text-muted">{t!("drain-goes-on")}</p>
            <Progress nodes=nodes.get_value() on_delete />
        }
    };
    view! {
        <PlanDialog title submission change on_close label done>
            <div class="flex items-center gap-4">
                <p class="mr-auto text-muted">{t!("drain-help")}</p>
                <label class="flex shrink-0 items-center gap-2 text-muted">
                    {t!("drain-timeout")}
                    <select class="input" on:change:target=move |event| timeout.set(event.target().value().parse().unwrap_or(USUAL_TIMEOUT))>{TIMEOUTS.map(limit)}</select>
                </label>
            </div>
            {move || losses.get().into_iter().map(question).collect_view()}
        </PlanDialog>
    }
}

/// The drains of these nodes, live. It shows nothing where there are none.
#[component]
pub fn Progress(
    #[prop(into)] nodes: Signal<Vec<Target>>,
    #[prop(optional_no_strip)] on_delete: Option<Callback<()>>,
) -> impl IntoView {
    let (cluster, failure) = (StoredValue::new(use_cluster()), RwSignal::new(None));
    let drains = live::watch::<Vec<(String, Drain)>>(move || {
        Some(Topic::Drains(nodes.read().iter().map(|node| node.id.name.clone()).collect()))
    });
    let cancel = move |name: String| {
        move || {
            let own = nodes.get_untracked().into_iter().filter(|node| node.id.name == name).collect();
            let cancelling = cancel_drains(cluster.get_value(), own);
            spawn_local(async move { _ = failure.try_set(flatten(cancelling.await).err()) });
        }
    };
    let all = move |test: fn(&State) -> bool| {
        drains.read(|all| !all.is_empty() && all.iter().all(|(_, drain)| test(&drain.state))) == Some(true)
    };
    // A drain lives in the console's memory, and leaves no word when that goes.
    let has_vanished = Memo::new(move |before: Option<&(bool, bool)>| {
        let was_active = before.is_some_and(|(is_active, has_vanished)| *is_active || *has_vanished);
        let now = drains
            .read(|all| (all.iter().any(|(_, drain)| drain.state.is_active()), was_active && all.is_empty()));
        now.or(before.copied()).unwrap_or_default()
    });
    view! {
        {move || has_vanished.get().1.then(|| view! { <Callout tone=Tone::Warn>{t!("drain-vanished")}</Callout> })}
        {move || drains.read(|all| all.iter().map(|(node, drain)| card(node, drain, cancel(node.clone()))).collect_view())}
        {move || failure.get().map(|problem| view! { <p class="text-bad" role="alert">{describe("problem", &problem)}</p> })}
        {move || on_delete.filter(|_| all(|state| *state == State::Done)).map(|delete| view! { <div>{action(t!("go-on-to-delete"), move || delete.run(()))}</div> })}
    }
}

fn card<C: Fn() + 'static>(
    node: &str,
    Drain { state, since, pods }: &Drain,
    cancel: C,
) -> impl IntoView + use<C> {
    let tone = match state {
        State::Queued | State::Cancelled => Tone::Quiet,
        State::Running => Tone::Busy,
        State::Done => Tone::Good,
        State::TimedOut | State::Failed { .. } => Tone::Bad,
    };
    let left: Vec<_> = pods.iter().filter(|(_, step)| *step != drain::Progress::Gone).map(row).collect();
    let counts = t!("drain-progress", gone = pods.len() - left.len(), total = pods.len());
    let cause = if let State::Failed { cause } = state {
        cause.as_ref().map(|cause| describe("problem", cause))
    } else {
        None
    };
    let is_stopped = !state.is_active() && *state != State::Done;
    let (title, head) =
        (t!("drain-of", node = node), vec![column(t!("column-pod")), wide_column(t!("column-status"))]);
    view! {
        <section class="card readings" aria-label=title.clone()>
            <div class="card-heading last:border-0">
                <h2>{title.clone()}</h2>
                <span role="status">{badge(tone, describe("drain", state))}</span>
                <span class="text-muted tabular-nums">{age(*since)}</span>
                <span class="ml-auto tabular-nums">{(*state != State::Queued && cause.is_none()).then_some(counts)}</span>
                {state.is_active().then(|| needing(Right::new(Verb::Update, Kind::Nodes, None), action(t!("cancel-drain"), cancel)))}
            </div>
            {(!left.is_empty()).then(|| table(t!("pods-left"), head, left))}
            {is_stopped.then(|| view! { <p class="card-note">{cause} " " {t!("drain-stopped")}</p> })}
        </section>
    }
}

fn row((pod, step): &(Name, drain::Progress)) -> AnyView {
    let (tone, cause) = match step {
        drain::Progress::Held(cause) => (Tone::Warn, Some(cause)),
        drain::Progress::Failed(cause) => (Tone::Bad, Some(cause)),
        drain::Progress::Terminating => (Tone::Busy, None),
        _ => (Tone::Quiet, None),
    };
    view! {
        <tr>
            <th scope="row" class="font-mono">{pod.to_string()}</th>
            <td class="whitespace-normal wrap-anywhere">{badge(tone, describe("progress", step))} " " {cause.map(|cause| describe("problem", cause))}</td>
        </tr>
    }
    .into_any()
}
