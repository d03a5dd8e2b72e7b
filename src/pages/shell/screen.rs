//! The terminal that is joined to a shell, and how that shell has ended.

use leptos::{html, prelude::*};
use rollcall_model::{api::Problem, view::terminal::ExitStatus};

use crate::{
    browser,
    i18n::{describe, t},
    ui::notice::{Callout, EmptyState, Tone},
};

/// A shell opens only on a click, so that following a link can never start a process.
#[derive(Clone, Copy, Default)]
pub struct ShellState {
    address: RwSignal<Option<String>>,
    exit_status: RwSignal<Option<ExitStatus>>,
}

impl ShellState {
    pub fn open(self, address: String) {
        self.address.set(Some(address));
        self.exit_status.set(None);
    }

    pub fn close(self) {
        self.address.set(None);
        self.exit_status.set(None);
    }

    pub fn is_open(self) -> bool {
        self.address.read().is_some() && self.exit_status.read().is_none()
    }
}

/// The children are the controls that open the shell. `help` is shown until then.
#[component]
pub fn ShellScreen(shell: ShellState, help: String, children: Children) -> impl IntoView {
    let ShellState { address, exit_status } = shell;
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
    Effect::new(move || {
        browser::ask_before_leaving(&t!("terminal-leave"), move || untrack(|| shell.is_open()))
    });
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
    let empty_state = move || {
        let help = address.read().is_none().then(|| help.clone())?;
        Some(view! { <EmptyState title=t!("terminal-closed")>{help}</EmptyState> })
    };
    view! {
        <section class="card" aria-label=t!("terminal")>
            <div class="card-heading">
                {children()} <div class="ml-auto flex items-center gap-3" hidden=move || !shell.is_open()>
                    <p class="text-muted">{t!("terminal-keys")}</p>
                    <button type="button" class="button" on:click=move |_| shell.close()>
                        {t!("terminal-close")}
                    </button>
                </div>
            </div>
            {outcome}
            {empty_state}
            <div node_ref=screen class="shell" hidden=is_blank data-waiting=t!("terminal-waiting")></div>
        </section>
    }
}
