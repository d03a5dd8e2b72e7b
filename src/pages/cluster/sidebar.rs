//! Where the user is, who they are, and where they can go.

use leptos::{ev, prelude::*};
use leptos_router::hooks::use_location;
use rollcall_model::{
    api::{ConfigKind, WorkloadKind},
    view::{
        cluster::{Status, Viewer},
        queries,
    },
};

use crate::{
    address::use_cluster,
    browser,
    i18n::{Language, t},
    live::{self, Live},
    paths,
    shared::lazy::{LazyView, lazy_view},
    ui::{
        notice::{Tone, badge},
        text::breakable,
    },
};

#[component]
pub fn Sidebar(status: Live<Status>) -> impl IntoView {
    let cluster = use_cluster();
    let facts = move || {
        status.read(|status| {
            let nodes = status.nodes.map(|count| t!("node-count", count = count));
            status.connection.version.iter().cloned().chain(nodes).collect::<Vec<_>>().join(" · ")
        })
    };
    let simulated = move || {
        (status.read(|status| status.simulated) == Some(true)).then(|| {
            view! {
                <p class="lg:mt-2">{badge(Tone::Quiet, t!("simulated"))}</p>
                <p class="mt-1 hidden text-xs text-muted lg:block">{t!("simulated-help")}</p>
            }
        })
    };
    let path = use_location().pathname;
    let section = move |href: String, label: String| {
        let name = href.rsplit('/').next().map(String::from);
        let is_current = move || (paths::section_of(&path.read()) == name).then_some("true");
        view! {
            <a href=href aria-current=is_current>
                {label}
            </a>
        }
    };
    let workloads =
        |kind: WorkloadKind| section(paths::workloads(&cluster, kind), t!("workloads", kind = kind.name()));
    let configs =
        |kind: ConfigKind| section(paths::configs(&cluster, kind), t!("workloads", kind = kind.name()));
    let viewer = live::watch(|| Some(queries::viewer()));
    let read_only_badge = move || {
        let is_read_only = viewer.read(|viewer| viewer.is_read_only)?;
        is_read_only.then(|| view! { <p class="lg:mt-2">{badge(Tone::Warn, t!("read-only"))}</p> })
    };
    let switch_cluster_link = move || {
        let has_others = viewer.read(|viewer| viewer.clusters > 1)?;
        let href = paths::at(paths::CLUSTERS);
        has_others.then(|| {
            view! {
                <a class="link block text-xs lg:mt-2" href=href rel="external">
                    {t!("switch-cluster")}
                </a>
                <a class="link block text-xs" href=paths::at(paths::COMPARE) rel="external">
                    {t!("compare-clusters")}
                </a>
            }
        })
    };
    view! {
        <aside class="sidebar">
            <Brand />
            <section
                class="flex flex-wrap items-center gap-x-3 rounded-md max-sm:order-1 max-sm:w-full max-sm:px-2 border-line lg:block lg:border lg:bg-surface lg:p-2.5"
                aria-label=t!("cluster")
            >
                <p class="hidden text-xs text-muted lg:block">{t!("cluster")}</p>
                <p class="font-mono font-medium wrap-anywhere">{breakable(&cluster)}</p>
                <p class="text-xs text-muted">{facts}</p>
                {simulated}
                {read_only_badge}
                {switch_cluster_link}
            </section>
            <PaletteButton />
            <nav
                class="flex flex-wrap lg:gap-1 max-lg:order-last max-lg:w-full lg:flex-col"
                aria-label=t!("navigation")
            >
                {workloads(WorkloadKind::DaemonSet)}
                {section(paths::coverage(&cluster), t!("coverage"))}
                {section(paths::fleet(&cluster), t!("fleet"))}
                {section(paths::timeline(&cluster), t!("timeline"))}
                {section(paths::nodes(&cluster), t!("nodes"))}
                {section(paths::templates(&cluster, ""), t!("templates"))}
                <hr class="mx-2.5 my-1.5 border-line max-lg:hidden" />
                {[WorkloadKind::Deployment, WorkloadKind::StatefulSet, WorkloadKind::Pod].map(workloads)}
                {ConfigKind::ALL.map(configs)}
            </nav>
            <div class="flex gap-1 max-lg:flex-wrap max-lg:items-center lg:mt-auto lg:flex-col">
                {move || viewer.read(signed_in_user)} <Preferences />
            </div>
        </aside>
    }
}

#[component]
fn PaletteButton() -> impl IntoView {
    let is_open = RwSignal::new(false);
    Effect::new(move || {
        let listener = window_event_listener(ev::keydown, move |event| {
            // In a shell Ctrl-K cuts the line. An open dialog would hide its own buttons from the palette.
            let is_shortcut_taken =
                || matches!(document().query_selector("dialog[open], .xterm :focus"), Ok(Some(_)));
            if (event.ctrl_key() || event.meta_key()) && event.key() == "k" && !is_shortcut_taken() {
                event.prevent_default();
                is_open.set(true);
            }
        });
        on_cleanup(move || listener.remove());
    });
    let on_close = Callback::new(move |()| is_open.set(false));
    view! {
        <button
            type="button"
            class="button justify-between gap-3 font-normal text-muted max-lg:ml-auto"
            aria-keyshortcuts="Control+K Meta+K"
            on:click=move |_| is_open.set(true)
        >
            {t!("palette-open")}
            <kbd class="text-xs max-lg:hidden" aria-hidden="true">
                "Ctrl K"
            </kbd>
        </button>
        <Show when=move || is_open.get()>{lazy_view(LazyView::Palette(on_close))}</Show>
    }
}

#[component]
pub fn Brand() -> impl IntoView {
    view! {
        <p class="flex items-center gap-2 px-2 text-base font-semibold tracking-tight">
            <img src=paths::at(paths::ICON) alt="" width="20" height="20" />
            "Rollcall"
        </p>
    }
}

#[component]
pub fn Preferences() -> impl IntoView {
    let (other, other_name) = match Language::current() {
        Language::English => (Language::Chinese, "中文"),
        Language::Chinese => (Language::English, "English"),
    };
    let switch_language = move |_| browser::set_language(other.tag());
    view! {
        <div class="flex gap-1">
            <button type="button" class="button plain" on:click=|_| browser::toggle_theme()>
                {t!("switch-theme")}
            </button>
            <button type="button" class="button plain" lang=other.tag() on:click=switch_language>
                {other_name}
            </button>
        </div>
    }
}

fn signed_in_user(Viewer { name, can_sign_out, .. }: &Viewer) -> Option<impl IntoView + use<>> {
    let sign_out = can_sign_out.then(|| {
        let question = t!("sign-out-drafts");
        let on_submit = move |event: ev::SubmitEvent| {
            if !browser::forget_drafts(&question) {
                event.prevent_default();
            }
        };
        view! {
            <form method="post" action=paths::at(paths::SIGN_OUT) on:submit=on_submit>
                <button type="submit" class="button plain">
                    {t!("sign-out")}
                </button>
            </form>
        }
    });
    let name = name.clone()?;
    Some(view! {
        <p class="px-2 font-mono text-xs wrap-anywhere" title=t!("signed-in-as")>
            {breakable(&name)}
        </p>
        {sign_out}
    })
}
