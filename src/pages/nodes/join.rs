//! Adding a node: bootstrap tokens, and the command that uses one.

use std::time::Duration;

use leptos::{prelude::*, server_fn::codec::Json};
use rollcall_model::{
    change::{Change, Propagation},
    join::{DEFAULT_HOURS, Joining, Token, TokenState, halves},
    right::{Right, Verb},
};

#[cfg(feature = "ssr")]
use crate::live::backend;
use crate::{
    i18n::{describe, t},
    live::request::{Answer, fetch},
    paths,
    routes::use_cluster,
    shared::{
        review::{PlanDialog, Submission, refusal_list},
        rights::needing,
    },
    ui::{
        button::{CopyButton, action},
        debounce::after_pause,
        heading::PageHeading,
        notice::{Callout, EmptyState, Tone, badge, problem_state},
        table::{column, table, wide_column},
        time::{now, span, time_left},
    },
};

const HOURS: [u32; 3] = [1, DEFAULT_HOURS, 168];
const SIGNATURE_POLL: Duration = Duration::from_secs(2);

#[server(endpoint = "joining", input = Json)]
async fn read_joining(cluster: String, token_id: String) -> Answer<Joining> {
    Ok(backend::with_cluster(&cluster, async |caller, cluster| cluster.joining(&caller, &token_id).await)
        .await)
}

#[component]
pub fn JoinPage() -> impl IntoView {
    let (cluster, again, shown) = (use_cluster(), Trigger::new(), RwSignal::new(String::new()));
    let trail = vec![(t!("nodes"), paths::nodes(&cluster))];
    let answer = fetch(Duration::ZERO, move || {
        again.track();
        Some(read_joining(cluster.clone(), shown.get()))
    });
    let tokens = Memo::new(move |_| answer.get().and_then(|joining| joining.tokens));
    let is_unsigned =
        move || tokens.get_untracked().iter().flatten().any(|token| token.state == TokenState::Unsigned);
    after_pause(SIGNATURE_POLL, move || answer.track(), move || _ = is_unsigned().then(|| again.notify()));
    let problem = Memo::new(move |_| answer.read().as_ref().err().cloned());
    let obstacle = Memo::new(move |_| answer.get().ok()?.entrance.err());
    let command = Memo::new(move |_| answer.get().ok()?.command);
    let fresh = Signal::derive(move || {
        answer.get().ok().filter(|joining| joining.entrance.is_ok()).map(|joining| joining.fresh)
    });

    let revoking = RwSignal::new(None::<Token>);
    let on_close = Callback::new(move |()| {
        revoking.set(None);
        again.notify();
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
            let can_join = obstacle.read().is_none();
            table(
                t!("tokens"),
                head,
                all.into_iter().map(|token| row(token, can_join, shown, revoking)).collect(),
            )
            .into_any()
        }
    };
    view! {
        <PageHeading title=t!("add-node") trail />
        {move || problem.read().as_ref().map(problem_state)}
        <div class="flex max-w-5xl flex-col gap-4" hidden=move || problem.read().is_some()>
            {move || obstacle.get().map(|problem| view! { <Callout tone=Tone::Warn>{describe("problem", &problem)}</Callout> })}
            <NewToken fresh on_created=Callback::new(move |id| shown.set(id)) />
            {move || command.get().map(|command| view! {
                <section class="card" aria-label=t!("join-command")>
                    <div class="card-heading"><h2 class="mr-auto">{t!("join-command")}</h2><CopyButton label=t!("copy-command") text=command.clone() /></div>
                    <pre class="px-4 py-3 font-mono text-xs whitespace-pre-wrap wrap-anywhere">{command}</pre>
                    <p class="card-note">{t!("join-command-help")}</p>
                </section>
            })}
            <section class="card"><div class="card-heading"><h2>{t!("tokens")}</h2></div>{list}</section>
        </div>
        {move || revoking.get().map(|token| view! { <RevokeDialog token on_close /> })}
    }
}

/// `fresh` is the token to store, where the cluster can take a node.
#[component]
fn NewToken(fresh: Signal<Option<String>>, on_created: Callback<String>) -> impl IntoView {
    let (submission, hours, description) =
        (Submission::new(), RwSignal::new(DEFAULT_HOURS), RwSignal::new(String::new()));
    let (sent, now) = (RwSignal::new(String::new()), now());
    Effect::new(move || {
        if submission.is_done() {
            description.set(String::new());
            on_created.run(halves(&sent.read_untracked()).unwrap_or_default().0.into());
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
    let is_spent = move || submission.is_done() && fresh.get() == Some(sent.get());
    let lifetime = |own: u32| view! { <option value=own selected=own == DEFAULT_HOURS>{span(i64::from(own) * 3600)}</option> };
    view! {
        <form
            class="card"
            aria-label=t!("new-token")
            on:submit=move |event| {
                event.prevent_default();
                _ = fresh.get().map(create);
            }
        >
            <div class="card-heading"><h2>{t!("new-token")}</h2><p class="text-muted">{t!("new-token-help")}</p></div>
            <div class="flex flex-wrap items-center gap-3 px-4 py-3">
                <input class="input min-w-48 flex-1" aria-label=t!("description") placeholder=t!("description-example") maxlength="200" bind:value=description />
                <label class="flex items-center gap-2 text-muted">
                    {t!("valid-for")}
                    <select class="input" on:change:target=move |event| hours.set(event.target().value().parse().unwrap_or(DEFAULT_HOURS))>{HOURS.map(lifetime)}</select>
                </label>
                {needing(Right::tokens(Verb::Create), view! {
                    <button type="submit" class="button primary" disabled=move || fresh.read().is_none() || submission.is_busy() || is_spent()>{t!("create-token")}</button>
                })}
            </div>
        </form>
        {move || refusal_list(&submission.failures(), None)}
    }
}

#[component]
fn RevokeDialog(token: Token, on_close: Callback<()>) -> impl IntoView {
    let (submission, change) =
        (Submission::new(), Change::Delete { target: token.secret, propagation: Propagation::Background });
    Effect::new(move |_| submission.is_done().then(|| on_close.run(())));
    view! {
        <PlanDialog title=t!("revoke-title", id = token.id) submission change on_close label=Some(t!("revoke-token"))>
            <p class="text-muted">{t!("revoke-help")}</p>
        </PlanDialog>
    }
}

fn row(token: Token, can_join: bool, shown: RwSignal<String>, revoking: RwSignal<Option<Token>>) -> AnyView {
    let tone = match token.state {
        TokenState::Ready => Tone::Good,
        TokenState::Unsigned => Tone::Warn,
        TokenState::Expired | TokenState::Limited => Tone::Quiet,
    };
    let (id, own) = (token.id.clone(), token.clone());
    let is_usable = can_join && matches!(token.state, TokenState::Ready | TokenState::Unsigned);
    view! {
        <tr>
            <th scope="row" class="font-mono">{token.id}</th>
            <td>{badge(tone, describe("token", &token.state))}</td>
            <td>{token.expires.map_or(t!("never").into_any(), |then| time_left(then).into_any())}</td>
            <td class="whitespace-normal wrap-anywhere">{token.description}</td>
            <td>
                <div class="flex justify-end gap-2">
                    {is_usable.then(|| action(t!("show-command"), move || shown.set(id.clone())))}
                    {needing(Right::tokens(Verb::Delete), action(t!("revoke"), move || revoking.set(Some(own.clone()))))}
                </div>
            </td>
        </tr>
    }
    .into_any()
}
