//! The editor of a config's keys.

use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};
use rollcall_model::{
    api::{Bytes, ObjectId, Problem},
    change::config::{Contents, Entry, KeyEdit, MAX_BYTES, Text},
};

use super::cells::format_size;
#[cfg(feature = "ssr")]
use crate::live::backend;
use crate::{
    browser,
    i18n::{describe, t},
    live::request::{ServerResult, flatten_result},
    routes::use_cluster,
    ui::{
        button::{icon_button, text_button, upload_button},
        textbox::unique_id,
    },
};

#[server(endpoint = "contents", input = Json)]
pub async fn read_contents(
    cluster: String,
    id: ObjectId,
    revealed: Option<String>,
) -> ServerResult<Contents> {
    Ok(backend::with_cluster(&cluster, async |caller, cluster| {
        cluster.contents(&caller, &id, revealed.as_deref()).await
    })
    .await)
}

#[derive(Clone, Copy)]
pub struct Keys {
    rows: RwSignal<Vec<(String, ArcRwSignal<Row>)>>,
    removed: RwSignal<Vec<Entry>>,
}

#[derive(Clone)]
struct Row {
    /// As the cluster has it.
    entry: Option<Entry>,
    key: String,
    /// `None` until it is typed in or uploaded.
    changed: Option<Bytes>,
    is_masked: bool,
}

impl Row {
    fn value(&self) -> Option<&Bytes> {
        self.changed.as_ref().or_else(|| self.entry.as_ref()?.value.as_ref())
    }

    fn edit(&self) -> Option<KeyEdit> {
        let stored = self.entry.as_ref().and_then(|entry| entry.value.as_ref());
        let is_blank = self.entry.is_none() && self.key.is_empty() && self.changed == Some(Bytes::default());
        let value = self.changed.clone().filter(|value| Some(value) != stored && !is_blank)?;
        Some(KeyEdit {
            key: self.key.trim().into(),
            version: self.entry.as_ref().map(|entry| entry.version.clone()),
            value: Some(value),
        })
    }
}

impl Keys {
    pub fn new() -> Self {
        Self { rows: RwSignal::default(), removed: RwSignal::default() }
    }

    pub fn load(self, entries: &[Entry]) {
        let row = |entry: &Entry| Row {
            key: entry.key.clone(),
            changed: None,
            is_masked: entry.value.is_none(),
            entry: Some(entry.clone()),
        };
        self.rows.set(entries.iter().map(|entry| (unique_id(), ArcRwSignal::new(row(entry)))).collect());
        self.removed.set(Vec::new());
    }

    pub fn add(self) {
        let row = Row { entry: None, key: String::new(), changed: Some(Bytes::default()), is_masked: false };
        self.rows.write().push((unique_id(), ArcRwSignal::new(row)));
    }

    /// Values may be secret, so the browser keeps no draft of them.
    pub fn guard_edits(self) {
        Effect::new(move || {
            browser::ask_before_leaving(&t!("discard-question"), move || untrack(|| !self.edits().is_empty()))
        });
    }

    pub fn edits(self) -> Vec<KeyEdit> {
        let removal = |entry: Entry| KeyEdit { key: entry.key, version: Some(entry.version), value: None };
        let changes = self.rows.get().into_iter().filter_map(|(_, row)| row.read().edit());
        self.removed.get().into_iter().map(removal).chain(changes).collect()
    }

    /// `id` is that of a config which exists.
    pub fn editor(self, id: Option<ObjectId>, is_locked: Signal<bool>) -> impl IntoView {
        let item = move |(key, row): (String, ArcRwSignal<Row>)| {
            let row = RwSignal::from(row);
            let remove = move || {
                self.removed.write().extend(row.read().entry.clone());
                self.rows.write().retain(|(other, _)| *other != key);
            };
            untrack(|| key_card(id.clone(), row, is_locked, remove))
        };
        let removed =
            move || Vec::from_iter(self.removed.read().iter().map(|entry| entry.key.clone())).join(", ");
        view! {
            <For each=move || self.rows.get() key=|(key, _)| key.clone() children=item />
            <div class="flex items-center gap-3">
                <button type="button" class="button" disabled=is_locked on:click=move |_| self.add()>{t!("add-key")}</button>
                <p class="text-muted wrap-anywhere">{move || Some(removed()).filter(|keys| !keys.is_empty()).map(|keys| t!("keys-removed", keys = keys))}</p>
            </div>
        }
    }
}

fn key_card<R: Fn() + 'static>(
    id: Option<ObjectId>,
    row: RwSignal<Row>,
    is_locked: Signal<bool>,
    remove: R,
) -> impl IntoView + use<R> {
    let source = StoredValue::new((use_cluster(), id));
    let problem = RwSignal::new(None::<Problem>);
    let is_new = row.read().entry.is_none();
    let is_secret = row.read().is_masked;
    let key = Memo::new(move |_| row.read().key.clone());
    let text = Memo::new(move |_| row.read().value().and_then(Text::of));
    let reveal = move || {
        let (cluster, Some(id)) = source.get_value() else { return };
        if row.read().value().is_some() {
            return row.write().is_masked = false;
        }
        let own = key.get();
        spawn_local(async move {
            let read = flatten_result(read_contents(cluster, id, Some(own.clone())).await);
            let entry = read.and_then(|read| {
                read.entries.into_iter().find(|entry| entry.key == own).ok_or(Problem::NotFound)
            });
            problem.try_set(entry.as_ref().err().cloned());
            row.try_update(|row| entry.map(|entry| (row.entry, row.is_masked) = (Some(entry), false)));
        });
    };
    let upload = move |bytes: Vec<u8>| {
        let is_too_large = bytes.len() > MAX_BYTES;
        problem.try_set(is_too_large.then_some(Problem::ConfigTooLarge));
        row.try_update(|row| (!is_too_large).then(|| row.changed = Some(Bytes(bytes))));
    };
    let retype = move |lines: String| {
        let has_crlf = text.read().as_ref().is_some_and(|text| text.has_crlf);
        row.write().changed = Some(Text { lines, has_crlf }.bytes());
    };
    let is_masked = Memo::new(move |_| row.read().is_masked);
    let is_text = Memo::new(move |_| text.read().is_some());
    let lines = move || text.get().unwrap_or_default().lines;
    let length = move || {
        row.with(|row| {
            row.value().map(|value| value.0.len()).or(row.entry.as_ref().map(|entry| entry.size)).unwrap_or(0)
        })
    };
    let value = move || {
        match (is_masked.get(), is_text.get()) {
        (true, _) => view! { <p class="px-4 py-3 font-mono text-muted">"••••••"</p> }.into_any(),
        (_, false) => view! { <p class="px-4 py-3 text-muted">{t!("not-text")}</p> }.into_any(),
        (_, true) => view! {
            <textarea
                class="block w-full bg-transparent px-4 py-3 font-mono text-xs leading-5 whitespace-pre -outline-offset-2"
                aria-label=move || t!("value-of", key = key.get())
                placeholder=t!("value")
                spellcheck="false"
                readonly=is_locked
                rows=move || lines().split('\n').count().min(24)
                prop:value=lines
                on:input:target=move |event| retype(event.target().value())
            ></textarea>
        }
        .into_any(),
    }
    };
    let download = move || _ = row.read().value().map(|value| browser::download_bytes(&key.read(), &value.0));
    let mask = move || match is_masked.get() {
        true => text_button(t!("reveal"), reveal),
        false => text_button(t!("hide"), move || row.write().is_masked = true),
    };
    view! {
        <section class="card" role="group" aria-label=move || if is_new { t!("new-key") } else { key.get() }>
            <div class="card-heading">
                {match is_new {
                    true => view! { <input class="input w-72 font-mono" aria-label=t!("key") placeholder=t!("key") autocomplete="off" spellcheck="false" maxlength="253" on:input:target=move |event| row.write().key = event.target().value() /> }.into_any(),
                    false => view! { <h2 class="font-mono wrap-anywhere">{key.get()}</h2> }.into_any(),
                }}
                <span class="mr-auto text-xs text-muted">{move || format_size(length())} " " {move || (!is_new && row.read().edit().is_some()).then(|| t!("key-changed"))}</span>
                {is_secret.then_some(mask)}
                {move || (!is_masked.get() && !is_new).then(|| text_button(t!("download"), download))}
                {move || (!is_locked.get()).then(|| upload_button(MAX_BYTES, upload))}
                {icon_button("✕", t!("remove-key"), is_locked, remove)}
            </div>
            {value}
            {move || problem.get().map(|problem| view! { <p class="card-note text-bad" role="alert">{describe("problem", &problem)}</p> })}
        </section>
    }
}
