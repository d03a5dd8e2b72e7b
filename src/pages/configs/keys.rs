//! The editor of a ConfigMap's or a Secret's keys.

use std::mem::discriminant;

use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};
use rollcall_model::{
    api::{ObjectId, Problem},
    change::config::{Contents, Entry, KeyEdit, MAX_BYTES},
    editor::config_keys::{KeyRow, ShownValue},
};

use super::cells::format_size;
#[cfg(feature = "ssr")]
use crate::live::backend;
use crate::{
    address::use_cluster,
    browser,
    i18n::{describe, t},
    live::request::{ServerResult, flatten_result},
    ui::{
        button::{icon_button, text_button, upload_button},
        text::breakable,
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
pub struct KeyEditor {
    rows: RwSignal<Vec<(String, ArcRwSignal<KeyRow>)>>,
    removals: RwSignal<Vec<KeyEdit>>,
}

impl KeyEditor {
    pub fn new() -> Self {
        Self { rows: RwSignal::default(), removals: RwSignal::default() }
    }

    pub fn load(self, entries: &[Entry]) {
        let row = |entry: &Entry| (unique_id(), ArcRwSignal::new(KeyRow::stored(entry.clone())));
        self.rows.set(entries.iter().map(row).collect());
        self.removals.set(Vec::new());
    }

    pub fn add(self) {
        self.rows.write().push((unique_id(), ArcRwSignal::new(KeyRow::blank())));
    }

    pub fn edits(self) -> Vec<KeyEdit> {
        let changes = self.rows.get().into_iter().filter_map(|(_, row)| row.read().edit());
        self.removals.get().into_iter().chain(changes).collect()
    }

    /// `id` is `None` for an object that does not exist yet.
    pub fn editor(self, id: Option<ObjectId>, is_locked: Signal<bool>) -> impl IntoView {
        let item = move |(key, row): (String, ArcRwSignal<KeyRow>)| {
            let row = RwSignal::from(row);
            let remove = move || {
                self.removals.write().extend(row.read().removal());
                self.rows.write().retain(|(other, _)| *other != key);
            };
            untrack(|| key_card(id.clone(), row, is_locked, remove))
        };
        let removed_text = move || {
            let keys = Vec::from_iter(self.removals.read().iter().map(|removal| removal.key.clone()));
            (!keys.is_empty()).then(|| t!("keys-removed", keys = keys.join(", ")))
        };
        view! {
            <For each=move || self.rows.get() key=|(key, _)| key.clone() children=item />
            <div class="flex items-center gap-3">
                <button type="button" class="button" disabled=is_locked on:click=move |_| self.add()>
                    {t!("add-key")}
                </button>
                <p class="text-muted wrap-anywhere">{removed_text}</p>
            </div>
        }
    }
}

fn key_card<R: Fn() + 'static>(
    id: Option<ObjectId>,
    row: RwSignal<KeyRow>,
    is_locked: Signal<bool>,
    remove: R,
) -> impl IntoView + use<R> {
    let source = StoredValue::new((use_cluster(), id));
    let problem = RwSignal::new(None::<Problem>);
    let is_new = row.read().is_new();
    let is_secret = row.read().is_masked();
    let key = Memo::new(move |_| row.read().key.clone());
    let is_masked = Memo::new(move |_| row.read().is_masked());
    let reveal = move || {
        let (cluster, Some(id)) = source.get_value() else { return };
        if row.read().value().is_some() {
            return row.write().unmask();
        }
        let reading = read_contents(cluster, id, Some(key.get()));
        spawn_local(async move {
            let contents = flatten_result(reading.await);
            if let Some(revealed) = row.try_update(|row| row.reveal_from(contents?)) {
                problem.try_set(revealed.err());
            }
        });
    };
    let upload = move |bytes: Vec<u8>| {
        if let Some(uploaded) = row.try_update(|row| row.upload(bytes)) {
            problem.try_set(uploaded.err());
        }
    };
    let download = move || {
        if let Some(value) = row.read().value() {
            browser::download_bytes(&key.read(), &value.0);
        }
    };
    let mask_button = move || {
        if is_masked.get() {
            text_button(t!("reveal"), reveal)
        } else {
            text_button(t!("hide"), move || row.write().mask())
        }
    };
    let can_replace = Memo::new(move |_| is_masked.get() && !is_locked.get() && row.read().edit().is_none());
    let card = unique_id();
    let value_box = StoredValue::new(format!("#{card} > .value"));
    let replace = move || {
        row.write().start_replacing();
        browser::focus_within(&value_box.read_value());
    };
    let can_download = Memo::new(move |_| !is_masked.get() && !is_new && row.read().value().is_some());
    let heading = if is_new {
        key_input(row).into_any()
    } else {
        view! { <h2 class="font-mono wrap-anywhere">{breakable(&key.get())}</h2> }.into_any()
    };
    let size = move || format_size(row.read().size());
    let changed_mark = move || (!is_new && row.read().edit().is_some()).then(|| t!("key-changed"));
    let error = |problem| {
        view! {
            <p class="card-note text-bad" role="alert">
                {describe("problem", &problem)}
            </p>
        }
    };
    view! {
        <section
            class="card"
            id=card
            on:input=move |_| problem.set(None)
            role="group"
            aria-label=move || if is_new { t!("new-key") } else { key.get() }
        >
            <div class="card-heading">
                {heading} <span class="mr-auto text-xs text-muted">{size} " " {changed_mark}</span>
                {is_secret.then_some(mask_button)}
                {move || can_replace.get().then(|| text_button(t!("replace-value"), replace))}
                {move || can_download.get().then(|| text_button(t!("download"), download))}
                {move || (!is_locked.get()).then(|| upload_button(MAX_BYTES, upload))}
                {icon_button("✕", t!("remove-key"), is_locked, remove)}
            </div>
            <div class="value">{value_editor(row, key, is_locked)}</div>
            {move || problem.get().map(error)}
        </section>
    }
}

fn key_input(row: RwSignal<KeyRow>) -> impl IntoView {
    view! {
        <input
            class="input w-72 font-mono"
            aria-label=t!("key")
            placeholder=t!("key")
            autocomplete="off"
            spellcheck="false"
            maxlength="253"
            on:input:target=move |event| row.write().key = event.target().value()
        />
    }
}

fn value_editor(row: RwSignal<KeyRow>, key: Memo<String>, is_locked: Signal<bool>) -> impl IntoView {
    let shown = Memo::new(move |_| row.read().shown_value());
    // The element depends only on the variant, so that typing does not draw the text box again.
    let variant = Memo::new(move |_| discriminant(&*shown.read()));
    let lines = move || match shown.get() {
        ShownValue::Text(text) => text.lines,
        ShownValue::Masked | ShownValue::Binary => String::new(),
    };
    move || {
        variant.get();
        match shown.get_untracked() {
            ShownValue::Masked => view! { <p class="px-4 py-3 font-mono text-muted">"••••••"</p> }.into_any(),
            ShownValue::Binary => view! { <p class="px-4 py-3 text-muted">{t!("not-text")}</p> }.into_any(),
            ShownValue::Text(_) => view! {
                <textarea
                    class="block w-full bg-transparent px-4 py-3 font-mono text-xs leading-5 whitespace-pre -outline-offset-2"
                    aria-label=move || t!("value-of", key = key.get())
                    placeholder=move || {
                        if row.read().value().is_some() { t!("value") } else { t!("replace-value-help") }
                    }
                    spellcheck="false"
                    readonly=is_locked
                    rows=move || lines().split('\n').count().min(24)
                    prop:value=lines
                    on:input:target=move |event| row.write().set_text(event.target().value())
                ></textarea>
            }
            .into_any(),
        }
    }
}
