//! Draws the end of the buffer. The cost of an update does not grow with the lines that came.

use std::sync::Arc;

use leptos::{html, prelude::*, tachys::view::keyed::keyed};
use rollcall_model::{
    api::{Name, WorkloadKind},
    view::logs::{Colour, Entry, Origin, Position, Query, Span, plain, spans},
};
use web_sys::js_sys::Date;

use super::LogStream;
use crate::{
    address::{use_cluster, use_url},
    browser,
    i18n::{code, t},
    paths,
    ui::button::text_button,
};

/// The rows that are drawn at first, and that each step back adds.
const ROWS_PER_STEP: usize = 120;
const TAG_COLOURS: [Colour; 4] = [Colour::Blue, Colour::Green, Colour::Magenta, Colour::Cyan];

struct Pause {
    entries: Vec<Arc<Entry>>,
    received: u64,
    rows: usize,
    by: PausedBy,
}

#[derive(Clone, Copy, PartialEq)]
enum PausedBy {
    Button,
    /// Such a pause ends when the user scrolls to the end again.
    Scrolling,
}

#[derive(Clone, Copy)]
pub struct LogViewer {
    log: LogStream,
    pause: RwSignal<Option<Pause>>,
    scroller: NodeRef<html::Div>,
}

impl LogViewer {
    pub fn new(log: LogStream, query: Memo<Option<Query>>) -> Self {
        let viewer = Self { log, pause: RwSignal::new(None), scroller: NodeRef::new() };
        Effect::watch(move || query.track(), move |_, _, _| viewer.resume(), false);
        viewer
    }

    pub fn lines(self, kind: WorkloadKind, name: StoredValue<Name>) -> impl IntoView {
        let url = use_url();
        let cluster = use_cluster();
        let visible = move || self.with_entries(|all, rows| all[all.len().saturating_sub(rows)..].to_vec());
        let hidden = Memo::new(move |_| self.with_entries(|all, rows| all.len().saturating_sub(rows)));
        let is_blank =
            Memo::new(move |_| self.with_entries(|all, _| all.is_empty()) && self.log.status.read().is_ok());
        let row = move |entry: Arc<Entry>| {
            let pod = Name { name: entry.origin.pod.clone(), ..name.get_value() };
            let tag =
                if kind == WorkloadKind::Pod { entry.origin.container.clone() } else { tag(&entry.origin) };
            row(&entry, tag, paths::workload(&cluster, WorkloadKind::Pod, &pod))
        };
        // `For` would keep a few bytes of every row that it has ever drawn.
        let rows = move || {
            let row = row.clone();
            keyed(visible(), |entry| entry.number, move |_, entry| (drop, row(entry)))
        };
        let earlier_button = text_button(t!("log-earlier"), move || self.show_earlier());
        view! {
            <div
                node_ref=self.scroller
                class="log readings"
                class:untimed=move || url.get("timestamps").is_some()
                class:unwrapped=move || url.get("wrap").is_some()
                role="log"
                aria-live="off"
                aria-label=t!("log-lines")
                tabindex="0"
                on:scroll:target=move |event| self.on_scroll(&event.target(), hidden.get() > 0)
            >
                <div>
                    <div class="px-4 pb-2 font-sans" hidden=move || hidden.get() == 0>
                        {earlier_button}
                    </div>
                    <div class="px-4 font-sans text-muted" hidden=move || !is_blank.get()>
                        {t!("log-blank")}
                    </div>
                    <div>{rows}</div>
                </div>
            </div>
        }
    }

    pub fn buttons(self, name: StoredValue<Name>) -> impl IntoView {
        let label = move || match &*self.pause.read() {
            Some(pause) => {
                t!("log-resume", count = self.log.buffer.read().received.saturating_sub(pause.received))
            }
            None => t!("pause"),
        };
        let is_paused = move || self.pause.read().is_some();
        let toggle = move |_| if is_paused() { self.resume() } else { self.pause_by(PausedBy::Button) };
        let download = move || {
            let line = |entry: &Arc<Entry>| {
                let cut = if entry.line.cut > 0 {
                    format!(" [{}]", t!("log-cut", bytes = entry.line.cut))
                } else {
                    String::new()
                };
                format!(
                    "{} {} {}{cut}\n",
                    timestamp(entry.line.position),
                    tag(&entry.origin),
                    plain(&entry.line.text)
                )
            };
            let text: String = self.with_entries(|all, _| all.iter().map(line).collect());
            browser::download(&format!("{}.log", name.read_value().name), &text);
        };
        view! {
            <button type="button" class="button tabular-nums" class:primary=is_paused on:click=toggle>
                {label}
            </button>
            {text_button(t!("download"), download)}
        }
    }

    /// Calls `read` with all entries, and the number of the last ones that are drawn.
    fn with_entries<T>(self, read: impl FnOnce(&[Arc<Entry>], usize) -> T) -> T {
        match &*self.pause.read() {
            Some(pause) => read(&pause.entries, pause.rows),
            None => read(&self.log.buffer.read().entries, ROWS_PER_STEP),
        }
    }

    fn pause_by(self, by: PausedBy) {
        if self.pause.read_untracked().is_none() {
            let buffer = self.log.buffer.read_untracked();
            self.pause.set(Some(Pause {
                entries: buffer.entries.clone(),
                received: buffer.received,
                rows: ROWS_PER_STEP,
                by,
            }));
        }
    }

    fn show_earlier(self) {
        self.pause_by(PausedBy::Scrolling);
        if let Some(pause) = &mut *self.pause.write() {
            pause.rows += ROWS_PER_STEP;
        }
    }

    fn resume(self) {
        self.pause.set(None);
        if let Some(scroller) = self.scroller.get_untracked() {
            scroller.set_scroll_top(0);
        }
    }

    /// The list is reversed, so the offset is zero at its end and negative above.
    fn on_scroll(self, scroller: &web_sys::Element, has_more: bool) {
        let from_end = -scroller.scroll_top();
        if from_end > 4 && has_more && scroller.scroll_height() - from_end < 2 * scroller.client_height() {
            self.show_earlier();
        } else if from_end > 4 {
            self.pause_by(PausedBy::Scrolling);
        } else if self.pause.read().as_ref().is_some_and(|pause| pause.by == PausedBy::Scrolling) {
            self.resume();
        }
    }
}

pub fn tag(Origin { node, pod, container, .. }: &Origin) -> String {
    format!("{node} {pod}/{container}").trim_start().into()
}

/// Formats a line's time as RFC 3339.
fn timestamp(position: Position) -> String {
    Date::new(&((position.time / 1_000_000) as f64).into()).to_iso_string().into()
}

fn row(Entry { origin, line, .. }: &Entry, tag: String, href: String) -> impl IntoView + use<> {
    let timestamp = timestamp(line.position);
    let colour = TAG_COLOURS[tag.bytes().map(usize::from).sum::<usize>() % TAG_COLOURS.len()];
    let styled = |Span { text, ink, bold }| match (ink, bold) {
        (Colour::Plain, false) => text.into_any(),
        _ => view! {
            <samp data-ink=code(&ink) class:font-bold=bold>
                {text}
            </samp>
        }
        .into_any(),
    };
    let cut =
        (line.cut > 0).then(|| view! { <small class="chip ml-2">{t!("log-cut", bytes = line.cut)}</small> });
    view! {
        <p>
            <time title=timestamp.clone()>{timestamp.get(11..).unwrap_or_default().to_owned()}</time>
            <a href=href data-ink=code(&colour) title=self::tag(origin) tabindex="-1">
                {tag}
            </a>
            <span>{spans(&line.text).into_iter().map(styled).collect_view()} {cut}</span>
        </p>
    }
}
