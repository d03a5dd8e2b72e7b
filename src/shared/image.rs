//! A container's image, wherever one is shown.

use leptos::prelude::*;
use rollcall_model::editor::suggest::split_tag;

use crate::ui::text::breakable;

/// Where room is short, the style sheet shortens the registry, the path and the digest. The name and the tag stay whole.
pub fn image(reference: &str) -> AnyView {
    let (repository, tag) = split_tag(reference);
    let (path, name) = repository.split_at(repository.rfind('/').unwrap_or(0));
    let part = |class: &'static str, text: &str| view! { <span class=class>{breakable(text)}</span> };
    let tag = tag.map(|tag| view! { <span class="image-tag">{format!(":{tag}")}</span> });
    let digest = reference.find('@').map(|start| part("image-digest", reference.split_at(start).1));
    view! {
        <span class="image" title=reference.to_owned()>
            {part("image-path", path)}
            {breakable(name)}
            {tag}
            {digest}
        </span>
    }
    .into_any()
}

/// Shows each image on a line of its own.
pub fn images(references: &[String]) -> AnyView {
    references.iter().map(|reference| view! { <p>{image(reference)}</p> }).collect_view().into_any()
}
