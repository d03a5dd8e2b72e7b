//! Small inputs. Most are bound to a key of the URL.

use leptos::{html, prelude::*};

use crate::address::use_url;

#[component]
pub fn TextFilter(
    key: &'static str,
    label: String,
    placeholder: String,
    #[prop(optional)] mono: bool,
) -> impl IntoView {
    let url = use_url();
    let input = NodeRef::<html::Input>::new();
    Effect::new(move || {
        let value = url.text(key);
        // While the user types, the URL follows the input, not the other way round.
        match input.get() {
            Some(input) if input.value() == value => {}
            Some(input) if document().active_element().as_ref() == Some(&input) => {
                url.set(&[(key, &input.value())])
            }
            Some(input) => input.set_value(&value),
            None => {}
        }
    });
    view! {
        <input
            node_ref=input
            type="search"
            class=if mono { "input w-56 font-mono" } else { "input w-56" }
            aria-label=label
            placeholder=placeholder
            maxlength="500"
            autocomplete="off"
            spellcheck="false"
            value=untrack(|| url.text(key))
            on:input:target=move |event| url.set(&[(key, &event.target().value())])
        />
    }
}

/// `options` are pairs of value and text. A value that the URL names and they lack is added to them.
#[component]
pub fn Select(
    key: &'static str,
    label: String,
    #[prop(into)] options: Signal<Vec<(String, String)>>,
    #[prop(optional, into)] default: Signal<String>,
) -> impl IntoView {
    let url = use_url();
    let chosen = Memo::new(move |_| url.get(key).unwrap_or_else(|| default.get()));
    let choices = move || {
        let mut options = options.get();
        let chosen = chosen.get();
        if options.iter().all(|(value, _)| *value != chosen) {
            options.push((chosen.clone(), chosen));
        }
        options
    };
    view! {
        <label class="flex min-w-0 items-center gap-2 whitespace-nowrap text-muted">
            {label.clone()}
            <select
                class="input max-w-64 min-w-0"
                aria-label=label.clone()
                on:change:target=move |event| url.set(&[(key, &event.target().value())])
            >
                <For each=choices key=Clone::clone let((value, text))>
                    {
                        let selected = Memo::new({
                            let value = value.clone();
                            move |_| chosen.get() == value
                        });
                        view! {
                            <option value=value selected=selected prop:selected=selected>
                                {text}
                            </option>
                        }
                    }
                </For>
            </select>
        </label>
    }
}

/// A checkbox whose key is in the URL only while it differs from its default.
#[component]
pub fn Toggle(key: &'static str, label: String, #[prop(optional)] is_on_by_default: bool) -> impl IntoView {
    let url = use_url();
    let is_on = move || url.get(key).is_some() != is_on_by_default;
    let change = move |is_on: bool| {
        url.set(&[(key, &if is_on == is_on_by_default { String::new() } else { is_on.to_string() })])
    };
    view! {
        <label class="flex items-center gap-1.5">
            <input
                type="checkbox"
                checked=is_on
                prop:checked=is_on
                on:change:target=move |event| change(event.target().checked())
            />
            {label}
        </label>
    }
}

/// A radio button that sets `chosen` to `value`.
pub fn radio<T>(group: &'static str, chosen: RwSignal<T>, value: T, label: String, help: String) -> AnyView
where
    T: Copy + PartialEq + Send + Sync + 'static,
{
    view! {
        <label class="flex items-baseline gap-2">
            <input
                type="radio"
                name=group
                checked=chosen.get_untracked() == value
                on:change=move |_| chosen.set(value)
            />
            <span>
                <span class="font-medium">{label}</span>
                " "
                <span class="block text-muted">{help}</span>
            </span>
        </label>
    }
    .into_any()
}
