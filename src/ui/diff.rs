//! A unified diff.

use leptos::prelude::*;
use rollcall_model::change::diff::Line;

use super::text::breakable;
use crate::i18n::t;

/// Each run of like lines is one element, so that even a very long diff is cheap to show.
pub fn diff(lines: &[Line]) -> impl IntoView + use<> {
    let runs = lines
        .chunk_by(|left, right| std::mem::discriminant(left) == std::mem::discriminant(right))
        .map(|run| {
            let text = breakable(&run.iter().map(|line| format!("{line}\n")).collect::<String>());
            match run.first() {
                Some(Line::Added(_)) => view! { <ins>{text}</ins> }.into_any(),
                Some(Line::Removed(_)) => view! { <del>{text}</del> }.into_any(),
                _ => view! { <span>{text}</span> }.into_any(),
            }
        });
    view! {
        <pre class="diff" tabindex="0" role="group" aria-label=t!("diff")>
            {runs.collect_view()}
        </pre>
    }
}
