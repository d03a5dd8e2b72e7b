//! Adding a node: bootstrap tokens, and the command that uses one.

use std::time::Duration;

use leptos::{ev::SubmitEvent, prelude::*, server_fn::codec::Json};
use rollcall_model::{
    api::right::{Right, Verb},
    change::{Change, Propagation},
    view::join::{DEFAULT_HOURS, JoinInfo, Token, TokenState, split_token},
};

#[cfg(feature = "ssr")]
use crate::live::backend;
use crate::{
    address::use_cluster,
    i18n::{describe, t},
    live::request::{ServerResult, fetch},
    paths,
    shared::{
        review::{Edits, PlanDialog, Submission, refusal_list},
        rights::requiring_right,
    },
    ui::{
        button::{CopyButton, text_button},
        debounce::debounce,
        heading::PageHeading,
        notice::{Callout, EmptyState, Tone, badge, problem_state},
        table::{column, table, wide_column},
        time::{format_duration, now, time_left},
    },
};

const LIFETIME_HOURS: [u32; 3] = [1, DEFAULT_HOURS, 168];
const SIGNATURE_POLL: Duration = Duration::from_secs(2);

#[server(endpoint = "joining", input = Json)]
async fn read_join_info(cluster: String, token_id: String) -> ServerResult<JoinInfo> {
    Ok(backend::with_cluster(&cluster, async |caller, cluster| cluster.joining(&caller, &token_id).await)
        .await)
}

#[component]
pub fn JoinPage() -> impl IntoView {
    let cluster = use_cluster();
    let reload = Trigger::new();
    let shown_token_id = RwSignal::new(String::new());
    let breadcrumbs = vec![(t!("nodes"), paths::nodes(&cluster))];
    let answer = fetch(Duration::ZERO, move || {
        reload.track();
        Some(read_join_info(cluster.clone(), shown_token_id.get()))
    });
    let tokens = Memo::new(move |_| answer.get().and_then(|info| info.tokens));
    let is_unsigned =
        move || tokens.get_untracked().iter().flatten().any(|token| token.state == TokenState::Unsigned);
    debounce(
        SIGNATURE_POLL,
        move || answer.track(),
        move || {
            if is_unsigned() {
                reload.notify();
            }
        },
    );
    let problem = Memo::new(move |_| answer.read().as_ref().err().cloned());
    let join_problem = Memo::new(move |_| answer.get().ok()?.entrance.err());
    let command = Memo::new(move |_| answer.get().ok()?.command);
    let new_token =
        Signal::derive(move || answer.get().ok().filter(|info| info.entrance.is_ok()).map(|info| info.fresh));

    let revoking = RwSignal::new(None::<Token>);
    let on_close = Callback::new(move |()| {
        revoking.set(None);
        reload.notify();
    });
    let list = move || match tokens.get() {
        Err(problem) => problem_state(&problem).into_any(),
        Ok(all) if all.is_empty() => {
            view! { <EmptyState title=t!("no-tokens")>{t!("no-tokens-help")}</EmptyState> }.into_any()
        }
        Ok(all) => {
            let head = vec![
                column(t!("column-token")),
                column(t!("column-status")),
                column(t!("column-expires")),
                wide_column(t!("description")),
                column(t!("column-actions")),
            ];
            let can_join = join_problem.read().is_none();
            table(
                t!("tokens"),
                head,
                all.into_iter().map(|token| row(token, can_join, shown_token_id, revoking)).collect(),
            )
            .into_any()
        }
    };
    view! {
        <PageHeading title=t!("add-node") breadcrumbs />
        {move || problem.read().as_ref().map(problem_state)}
        <div class="flex max-w-5xl flex-col gap-4" hidden=move || problem.read().is_some()>
            {move || {
                join_problem
                    .get()
                    .map(|problem| {
                        view! { <Callout tone=Tone::Warn>{describe("problem", &problem)}</Callout> }
                    })
            }}
            <NewToken new_token on_created=Callback::new(move |id| shown_token_id.set(id)) />
            {move || command.get().map(command_card)}
            <section class="card">
                <div class="card-heading">
                    <h2>{t!("tokens")}</h2>
                </div>
                {list}
            </section>
        </div>
        {move || revoking.get().map(|token| view! { <RevokeDialog token on_close /> })}
    }
}

fn command_card(command: String) -> impl IntoView {
    view! {
        <section class="card" aria-label=t!("join-command")>
            <div class="card-heading">
                <h2 class="mr-auto">{t!("join-command")}</h2>
                <CopyButton label=t!("copy-command") text=command.clone() />
            </div>
            <pre class="px-4 py-3 font-mono text-xs whitespace-pre-wrap wrap-anywhere">{command}</pre>
            <p class="card-note">{t!("join-command-help")}</p>
        </section>
    }
}

/// `new_token` is the token that the server has generated. It is `None` if no node can join this cluster with a
/// token.
#[component]
fn NewToken(new_token: Signal<Option<String>>, on_created: Callback<String>) -> impl IntoView {
    let submission = Submission::new();
    let hours = RwSignal::new(DEFAULT_HOURS);
    let description = RwSignal::new(String::new());
    let edits = Edits::of(move || description.get());
    let sent = RwSignal::new(String::new());
    let now = now();
    Effect::new(move || {
        if submission.is_done() {
            description.set(String::new());
            on_created.run(split_token(&sent.read_untracked()).unwrap_or_default().0.into());
        }
    });
    let create = move |token: String| {
        sent.set(token.clone());
        let expires = now.get() + i64::from(hours.get()) * 3600;
        submission.perform(Change::CreateToken {
            token,
            expires,
            description: description.read().trim().into(),
        });
    };
    let is_already_stored = move || submission.is_done() && new_token.get() == Some(sent.get());
    let lifetime = |choice: u32| {
        let label = format_duration(i64::from(choice) * 3600);
        view! {
            <option value=choice selected=choice == DEFAULT_HOURS>
                {label}
            </option>
        }
    };
    let set_hours = move |chosen: String| hours.set(chosen.parse().unwrap_or(DEFAULT_HOURS));
    let cannot_create = move || new_token.read().is_none() || submission.is_busy() || is_already_stored();
    let create_button = view! {
        <button type="submit" class="button primary" disabled=cannot_create>
            {t!("create-token")}
        </button>
    };
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        if let Some(token) = new_token.get() {
            create(token);
        }
    };
    view! {
        <form class="card" aria-label=t!("new-token") data-unsaved=edits.guard(submission) on:submit=submit>
            <div class="card-heading">
                <h2>{t!("new-token")}</h2>
                <p class="text-muted">{t!("new-token-help")}</p>
            </div>
            <div class="flex flex-wrap items-center gap-3 px-4 py-3">
                <input
                    class="input min-w-48 flex-1"
                    aria-label=t!("description")
                    placeholder=t!("description-example")
                    maxlength="200"
                    bind:value=description
                />
                <label class="flex items-center gap-2 text-muted">
                    {t!("valid-for")}
                    <select class="input" on:change:target=move |event| set_hours(event.target().value())>
                        {LIFETIME_HOURS.map(lifetime)}
                    </select>
                </label>
                {requiring_right(Right::tokens(Verb::Create), create_button)}
            </div>
        </form>
        {move || refusal_list(&submission.failures(), None)}
    }
}

#[component]
fn RevokeDialog(token: Token, on_close: Callback<()>) -> impl IntoView {
    let submission = Submission::new();
    let change = Change::Delete { target: token.secret, propagation: Propagation::Background };
    submission.on_done(move || on_close.run(()));
    view! {
        <PlanDialog
            title=t!("revoke-title", id = token.id)
            submission
            change
            on_close
            label=Some(t!("revoke-token"))
        >
            <p class="text-muted">{t!("revoke-help")}</p>
        </PlanDialog>
    }
}

fn row(
    token: Token,
    can_join: bool,
    shown_token_id: RwSignal<String>,
    revoking: RwSignal<Option<Token>>,
) -> AnyView {
    let tone = match token.state {
        TokenState::Ready => Tone::Good,
        TokenState::Unsigned => Tone::Warn,
        TokenState::Expired | TokenState::Limited => Tone::Quiet,
    };
    let id = token.id.clone();
    let to_revoke = token.clone();
    let is_usable = can_join && matches!(token.state, TokenState::Ready | TokenState::Unsigned);
    view! {
        <tr>
            <th scope="row" class="font-mono">
                {token.id}
            </th>
            <td>{badge(tone, describe("token", &token.state))}</td>
            <td>{token.expires.map_or(t!("never").into_any(), |then| time_left(then).into_any())}</td>
            <td class="whitespace-normal wrap-anywhere">{token.description}</td>
            <td>
                <div class="flex justify-end gap-2">
                    {is_usable
                        .then(|| text_button(t!("show-command"), move || shown_token_id.set(id.clone())))}
                    {requiring_right(
                        Right::tokens(Verb::Delete),
                        text_button(t!("revoke"), move || revoking.set(Some(to_revoke.clone()))),
                    )}
                </div>
            </td>
        </tr>
    }
    .into_any()
}
