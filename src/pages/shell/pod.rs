//! A shell in one of a pod's containers, or in a debug container that is added for it.

use leptos::prelude::*;
use rollcall_model::{
    api::{Name, Target, WorkloadKind, right::Right},
    change::{
        Change,
        debug::{Debugger, Profile},
    },
    view::pods::Detail,
};

use super::{
    debug_dialog::DebugDialog,
    screen::{ShellScreen, ShellState},
};
use crate::{
    address::{use_cluster, use_url},
    i18n::t,
    live::Live,
    paths,
    shared::rights::requiring_right,
    ui::field::Select,
};

#[component]
pub fn TerminalTab(name: StoredValue<Name>, detail: Live<Detail>) -> impl IntoView {
    let containers = Memo::new(move |_| detail.read(|detail| detail.containers.clone()).unwrap_or_default());
    let url = use_url();
    let cluster = StoredValue::new(use_cluster());
    let default = Signal::derive(move || containers.read().first().cloned().unwrap_or_default());
    let options =
        Signal::derive(move || Vec::from_iter(containers.get().into_iter().map(|name| (name.clone(), name))));
    let chosen = move || url.get("container").unwrap_or_else(|| default.get());
    let shell = ShellState::default();
    let open =
        move |_| shell.open(paths::terminal_socket(&cluster.read_value(), &name.read_value(), &chosen()));
    let debugged = RwSignal::new(None::<Target>);
    let start_debugging = move |_| {
        debugged.set(
            detail
                .read(|detail| detail.uid.clone())
                .map(|uid| Target { id: WorkloadKind::Pod.id(&name.read_value()), uid }),
        )
    };
    let debug_dialog = move |pod: Target| {
        // A debug container cannot target another.
        let container = untrack(|| {
            Some(chosen())
                .filter(|name| detail.read(|detail| detail.debug_containers.contains(name)) != Some(true))
                .unwrap_or_else(|| default.get())
        });
        let help = t!("debug-pod-help", container = &container);
        let change = Callback::new(move |debugger| Change::DebugPod {
            pod: pod.clone(),
            container: container.clone(),
            debugger,
        });
        let on_done = Callback::new(move |debugger: Debugger| {
            url.set(&[("container", &debugger.container_name())]);
            shell.open(paths::debugger_socket(
                &cluster.read_value(),
                &name.read_value(),
                &debugger.container_name(),
            ));
        });
        let profiles = &[Profile::General, Profile::Baseline, Profile::Restricted, Profile::Sysadmin];
        let on_close = Callback::new(move |()| debugged.set(None));
        view! {
            <DebugDialog
                title=t!("debug-pod")
                help
                apply_label=t!("debug-pod-apply")
                profiles
                change
                on_done
                on_close
            />
        }
    };
    let Name { namespace, name: pod } = name.get_value();
    let [create, get] = Right::all_for_shell(&namespace, &pod);
    let debug_right = Right::debug(&namespace, &pod);
    let buttons = move || {
        let open_button = view! {
            <button type="button" class="button primary" on:click=open>
                {t!("terminal-open")}
            </button>
        };
        let debug_button = view! {
            <button type="button" class="button" on:click=start_debugging>
                {t!("debug-pod")}
            </button>
        };
        requiring_right(
            create,
            requiring_right(get, (open_button, requiring_right(debug_right, debug_button))),
        )
    };
    view! {
        <ShellScreen shell help=t!("terminal-help")>
            <fieldset class="contents" disabled=move || shell.is_open()>
                <Select key="container" label=t!("container") options default />
                {buttons()}
            </fieldset>
        </ShellScreen>
        {move || debugged.get().map(debug_dialog)}
    }
}
