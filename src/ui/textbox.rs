//! Text inputs whose value lives elsewhere, with or without a menu of suggestions.

use std::sync::atomic::{AtomicUsize, Ordering};

use leptos::{ev::KeyboardEvent, prelude::*};

use crate::browser;

/// For elements that are made in the browser only: the server would count differently.
pub fn unique_id() -> String {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    format!("id{}", NEXT.fetch_add(1, Ordering::Relaxed))
}

#[derive(Clone)]
pub struct TextBox {
    /// The element `<id>-notes` describes it, if there is one.
    pub id: String,
    pub label: String,
    pub placeholder: Signal<Option<String>>,
    pub value: Signal<String>,
    pub on_input: Callback<String>,
    pub invalid: Signal<bool>,
    pub locked: Signal<bool>,
}

#[derive(Clone, Copy)]
pub struct Menu {
    /// `None` while it is closed, and empty until the user types.
    pub filter: RwSignal<Option<String>>,
    pub items: Signal<Vec<String>>,
    pub footer: Signal<Option<String>>,
    /// Whether picking this item leads to a further choice.
    pub leads_on: fn(&str) -> bool,
}

impl TextBox {
    /// What the element shows. While it has the focus that is what was typed, even if the value was tidied.
    fn buffer(&self) -> (Memo<String>, RwSignal<Option<String>>) {
        let (typed, value) = (RwSignal::new(None), self.value);
        (Memo::new(move |_| typed.get().unwrap_or_else(|| value.get())), typed)
    }

    /// A one-line input would drop line breaks, so any text that may hold one gets this.
    pub fn multiline(self) -> AnyView {
        let Self { id, label, placeholder, value, on_input, invalid, locked } = self;
        let shown = Memo::new(move |_| value.get());
        view! {
            <textarea
                class="input"
                id=id.clone()
                aria-label=label
                aria-describedby=format!("{id}-notes")
                aria-invalid=move || invalid.get().to_string()
                placeholder=placeholder
                readonly=locked
                spellcheck="false"
                rows=move || shown.read().split('\n').count().min(12)
                prop:value=shown
                on:input:target=move |event| on_input.run(event.target().value())
            ></textarea>
        }
        .into_any()
    }

    pub fn line(self, menu: Option<Menu>) -> AnyView {
        let ((shown, typed), menu) = (self.buffer(), menu.filter(|_| !self.locked.get_untracked()));
        let Self { id, label, placeholder, on_input, invalid, locked, .. } = self;
        let (active, list) = (RwSignal::new(None::<usize>), StoredValue::new(format!("{id}-menu")));
        let show_menu = move |filter: Option<String>| {
            active.try_set(None);
            menu.map(|menu| menu.filter.try_set(filter));
        };
        let pick = move |item: String| {
            typed.set(None);
            on_input.run(item.clone());
            show_menu(menu.filter(|menu| (menu.leads_on)(&item)).map(|_| item));
        };
        let items = move || {
            menu.filter(|menu| menu.filter.read().is_some()).map(|menu| menu.items.get()).unwrap_or_default()
        };
        let option_id = move |index: usize| format!("{}-{index}", list.read_value());
        let on_key = move |event: KeyboardEvent| {
            let (items, is_open) = (items(), menu.is_some_and(|menu| menu.filter.read().is_some()));
            let last = items.len().saturating_sub(1);
            match (event.key().as_str(), active.get().and_then(|index| items.get(index))) {
                ("ArrowDown", _) if !is_open => show_menu(Some(String::new())),
                ("ArrowDown", _) => {
                    active.update(|active| *active = Some(active.map_or(0, |index| last.min(index + 1))))
                }
                ("ArrowUp", _) => active
                    .update(|active| *active = Some(active.map_or(last, |index| index.saturating_sub(1)))),
                ("Enter", Some(item)) => pick(item.clone()),
                ("Escape", _) if is_open => show_menu(None),
                _ => return,
            }
            event.prevent_default();
            active.get().inspect(|&index| browser::scroll_to_id(&option_id(index)));
        };
        let popup_label = label.clone();
        let popup = move || {
            let (items, footer) = (items(), menu.filter(|menu| menu.filter.read().is_some())?.footer.get());
            let option = |(index, item): (usize, String)| {
                let picked = item.clone();
                let is_active = move || (active.get() == Some(index)).to_string();
                view! { <li role="option" id=option_id(index) aria-selected=is_active on:click=move |_| pick(picked.clone())>{item}</li> }
            };
            let options = (!items.is_empty()).then(|| {
                view! { <ul role="listbox" id=list.get_value() aria-label=popup_label.clone()>{items.into_iter().enumerate().map(option).collect_view()}</ul> }
            });
            // Without the default of a mouse press, the input keeps the focus.
            (options.is_some() || footer.is_some()).then(|| view! {
                <div class="menu" on:mousedown=|event| event.prevent_default()>{options} {footer.map(|text| view! { <p role="status">{text}</p> })}</div>
            })
        };
        view! {
            <div class="textbox">
                <input
                    class="input"
                    id=id.clone()
                    role=menu.map(|_| "combobox")
                    aria-label=label
                    aria-describedby=format!("{id}-notes")
                    aria-invalid=move || invalid.get().to_string()
                    aria-expanded=move || menu.map(|_| (!items().is_empty()).to_string())
                    aria-controls=menu.map(|_| list.get_value())
                    aria-activedescendant=move || active.get().map(option_id)
                    placeholder=placeholder
                    readonly=locked
                    autocomplete="off"
                    spellcheck="false"
                    prop:value=shown
                    on:input:target=move |event| {
                        let text = event.target().value();
                        typed.set(Some(text.clone()));
                        show_menu(Some(text.clone()));
                        on_input.run(text);
                    }
                    on:click=move |_| show_menu(Some(String::new()))
                    on:blur=move |_| {
                        typed.try_set(None);
                        show_menu(None);
                    }
                    on:keydown=on_key
                />
                {popup}
            </div>
        }
        .into_any()
    }
}
