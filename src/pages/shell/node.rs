//! A shell on a node, in a pod that lasts as long as the shell.

use leptos::prelude::*;
use rollcall_model::{
    api::{
        Kind, Name, Target,
        right::{Right, Verb},
    },
    change::{
        Change,
        debug::{Debugger, NODE_SHELL_CONTAINER, Profile},
    },
};

use super::{
    debug_dialog::DebugDialog,
    screen::{ShellScreen, ShellState},
};
use crate::{
    address::{use_cluster, use_url},
    i18n::t,
    live::use_default_namespace,
    paths,
    shared::rights::requiring_right,
    ui::field::TextFilter,
};

#[component]
pub fn NodeShellTab(node: Memo<Option<Target>>) -> impl IntoView {
    let url = use_url();
    let cluster = StoredValue::new(use_cluster());
    let default_namespace = StoredValue::new(use_default_namespace());
    let namespace = Memo::new(move |_| {
        let typed = Some(url.text("in").trim().to_owned()).filter(|typed| !typed.is_empty());
        typed.unwrap_or_else(|| default_namespace.get_value())
    });
    let shell = ShellState::default();
    let debugged = RwSignal::new(None::<Target>);
    let debug_dialog = move |node: Target| {
        let (node, namespace) = (StoredValue::new(node), StoredValue::new(namespace.get_untracked()));
        let help = t!("debug-node-help", namespace = namespace.get_value());
        let change = Callback::new(move |debugger| Change::DebugNode {
            node: node.get_value(),
            namespace: namespace.get_value(),
            debugger,
        });
        let on_done = Callback::new(move |debugger: Debugger| {
            let pod = Name {
                namespace: namespace.get_value(),
                name: debugger.pod_name(&node.read_value().id.name),
            };
            shell.open(paths::debugger_socket(&cluster.read_value(), &pod, NODE_SHELL_CONTAINER));
        });
        let on_close = Callback::new(move |()| debugged.set(None));
        let profiles = &[Profile::General, Profile::Sysadmin];
        view! {
            <DebugDialog
                title=t!("debug-node")
                help
                apply_label=t!("debug-node-apply")
                profiles
                change
                on_done
                on_close
            />
        }
    };
    // Without the right to open the shell or to delete the pod, the pod would only be left behind.
    let open_button = move || {
        let namespace = namespace.get();
        let on_pods = |verb| Right::new(verb, Kind::Pods, Some(&namespace));
        let for_shell = Right::all_for_shell(&namespace, "").map(|right| Right { name: None, ..right });
        let button = view! {
            <button type="button" class="button primary" on:click=move |_| debugged.set(node.get())>
                {t!("debug-node")}
            </button>
        };
        let rights = [Verb::Create, Verb::Get, Verb::Delete].map(on_pods).into_iter().chain(for_shell);
        rights.fold(button.into_any(), |inner, right| requiring_right(right, inner))
    };
    view! {
        <ShellScreen shell help=t!("debug-node-intro")>
            <fieldset class="contents" disabled=move || shell.is_open()>
                <span class="text-muted" aria-hidden="true">
                    {t!("debug-namespace")}
                </span>
                <TextFilter
                    key="in"
                    label=t!("debug-namespace")
                    placeholder=default_namespace.get_value()
                    mono=true
                />
                {open_button}
            </fieldset>
        </ShellScreen>
        {move || debugged.get().map(debug_dialog)}
    }
}
