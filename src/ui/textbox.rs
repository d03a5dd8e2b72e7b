//! Text inputs whose value lives elsewhere, with or without a menu of suggestions.

use std::sync::atomic::{AtomicUsize, Ordering};

use leptos::{ev::KeyboardEvent, prelude::*};

use crate::browser;

/// Use this only for elements that are created in the browser, because the server would count differently.
pub fn unique_id() -> String {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    format!("id{}", NEXT.fetch_add(1, Ordering::Relaxed))
}

#[derive(Clone)]
pub struct TextBox {
    /// If an element has the id `<id>-notes`, screen readers get it as the input's description.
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
    /// What the user has typed. It is `None` while the menu is closed, and empty until the user types.
    pub filter: RwSignal<Option<String>>,
    pub items: Signal<Vec<String>>,
    pub footer: Signal<Option<String>>,
    /// Whether picking this item leads to a further choice.
    pub has_next_choice: fn(&str) -> bool,
}

impl TextBox {
    /// The text that the input shows. While it has the focus, that is what was typed, even if the value was
    /// normalized.
    fn displayed_text(&self) -> (Memo<String>, RwSignal<Option<String>>) {
        let typed = RwSignal::new(None);
        let value = self.value;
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
        let (shown, typed) = self.displayed_text();
        let menu = menu.filter(|_| !self.locked.get_untracked());
        let Self { id, label, placeholder, on_input, invalid, locked, .. } = self;
        let active = RwSignal::new(None::<usize>);
        let menu_id = StoredValue::new(format!("{id}-menu"));
        let show_menu = move |filter: Option<String>| {
            active.try_set(None);
            if let Some(menu) = menu {
                menu.filter.try_set(filter);
            }
        };
        let pick = move |item: String| {
            typed.set(None);
            on_input.run(item.clone());
            show_menu(menu.filter(|menu| (menu.has_next_choice)(&item)).map(|_| item));
        };
        let items = move || {
            menu.filter(|menu| menu.filter.read().is_some()).map(|menu| menu.items.get()).unwrap_or_default()
        };
        let option_id = move |index: usize| format!("{}-{index}", menu_id.read_value());
        let on_key = move |event: KeyboardEvent| {
            let items = items();
            let is_open = menu.is_some_and(|menu| menu.filter.read().is_some());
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
            if let Some(index) = active.get() {
                browser::scroll_to_id(&option_id(index));
            }
        };
        let popup_label = label.clone();
        let popup = move || {
            let items = items();
            let footer = menu.filter(|menu| menu.filter.read().is_some())?.footer.get();
            let option = |(index, item): (usize, String)| {
                let picked = item.clone();
                let is_active = move || (active.get() == Some(index)).to_string();
                view! {
                    <li
                        role="option"
                        id=option_id(index)
                        aria-selected=is_active
                        on:click=move |_| pick(picked.clone())
                    >
                        {item}
                    </li>
                }
            };
            if items.is_empty() && footer.is_none() {
                return None;
            }
            let options = (!items.is_empty()).then(|| {
                let options = items.into_iter().enumerate().map(option).collect_view();
                view! {
                    <ul role="listbox" id=menu_id.get_value() aria-label=popup_label.clone()>
                        {options}
                    </ul>
                }
            });
            let footer = footer.map(|text| view! { <p role="status">{text}</p> });
            // Preventing the default of a mouse press keeps the focus in the input.
            Some(view! {
                <div class="menu" on:mousedown=|event| event.prevent_default()>
                    {options}
                    {footer}
                </div>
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
                    aria-controls=menu.map(|_| menu_id.get_value())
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
