//! A shell in one of a pod's containers.

use leptos::{html, prelude::*};
use rollcall_model::{
    api::{Name, Problem, right::Right},
    view::terminal::ExitStatus,
};

use crate::{
    address::{use_cluster, use_url},
    browser,
    i18n::{describe, t},
    paths,
    shared::rights::denial_reason,
    ui::{
        field::Select,
        notice::{Callout, EmptyState, Tone},
    },
};

/// The shell opens only on a click, so that following a link can never start a process.
#[component]
pub fn TerminalTab(name: StoredValue<Name>, containers: Memo<Vec<String>>) -> impl IntoView {
    let url = use_url();
    let cluster = use_cluster();
    let default = Signal::derive(move || containers.read().first().cloned().unwrap_or_default());
    let options =
        Signal::derive(move || Vec::from_iter(containers.get().into_iter().map(|name| (name.clone(), name))));
    let address = RwSignal::new(None::<String>);
    let exit_status = RwSignal::new(None::<ExitStatus>);
    let is_open = move || address.read().is_some() && exit_status.read().is_none();
    let toggle = move |_| {
        let container = url.get("container").unwrap_or_else(|| default.get());
        address.set((!is_open()).then(|| paths::terminal_socket(&cluster, &name.read_value(), &container)));
        exit_status.set(None);
    };
    let denials =
        Right::all_for_shell(&name.read_value().namespace, &name.read_value().name).map(denial_reason);
    let denial = Signal::derive(move || denials.iter().find_map(Signal::get));
    let screen = NodeRef::<html::Div>::new();
    Effect::new(move || {
        let (Some(screen), Some(address)) = (screen.get(), address.get()) else { return };
        let on_end = move |text: String| {
            _ = exit_status.try_set(Some(serde_json::from_str(&text).unwrap_or(Err(Problem::ShellLost))))
        };
        let terminal =
            StoredValue::new_local(browser::mount_terminal(&screen, &address, browser::callback(on_end)));
        on_cleanup(move || _ = terminal.try_with_value(browser::Terminal::destroy));
    });
    Effect::new(move || browser::ask_before_leaving(&t!("terminal-leave"), move || untrack(is_open)));
    let outcome = move || {
        let (tone, text) = match exit_status.get()? {
            Ok(code) => (Tone::Quiet, t!("terminal-ended", code = code)),
            Err(problem) => (Tone::Warn, describe("problem", &problem)),
        };
        Some(view! {
            <div class="p-3">
                <Callout tone>{text}</Callout>
            </div>
        })
    };
    // The screen of a shell that was lost still shows what it had written.
    let is_blank = move || {
        address.read().is_none()
            || exit_status.get().and_then(Result::err).is_some_and(|problem| problem != Problem::ShellLost)
    };
    let is_disabled = move || !is_open() && denial.read().is_some();
    view! {
        <section class="card" aria-label=t!("terminal")>
            <div class="card-heading">
                <fieldset disabled=is_open>
                    <Select key="container" label=t!("container") options default />
                </fieldset>
                <button
                    type="button"
                    class="button"
                    class:primary=move || !is_open()
                    disabled=is_disabled
                    title=denial
                    on:click=toggle
                >
                    {move || if is_open() { t!("terminal-close") } else { t!("terminal-open") }}
                </button>
                <p class="ml-auto text-muted" hidden=move || !is_open()>
                    {t!("terminal-keys")}
                </p>
            </div>
            {outcome}
            <Show when=move || address.read().is_none()>
                <EmptyState title=t!("terminal-closed")>{t!("terminal-help")}</EmptyState>
            </Show>
            <div node_ref=screen class="shell" hidden=is_blank></div>
        </section>
    }
}
