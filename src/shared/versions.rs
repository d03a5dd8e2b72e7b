//! The versions that a DaemonSet's pods run, in a table's cell.

use leptos::prelude::*;
use rollcall_model::{editor::suggest::split_tag, view::versions::Version};

use crate::{i18n::t, ui::notice::and_more};

const SHOWN_VERSIONS: usize = 3;
const SHOWN_DIGEST: usize = "sha256:".len() + 12;

pub fn versions(all: &[Version]) -> AnyView {
    let line = |Version { images, pods, ready }: &Version| {
        let tags = Vec::from_iter(images.iter().map(|image| tag_of(image))).join(" + ");
        let unready = (ready < pods).then(|| t!("version-unready", count = pods - ready));
        view! {
            <p title=images.join("\n")>
                <span class="font-mono font-medium">{tags}</span>
                " · "
                <span class="text-muted">{t!("pod-count", count = *pods)}</span>
                " "
                <span class="text-warn">{unready}</span>
            </p>
        }
    };
    let lines = all.iter().take(SHOWN_VERSIONS).map(line).collect_view();
    (lines, and_more(all.len().saturating_sub(SHOWN_VERSIONS))).into_any()
}

/// The digest stands in for a missing tag, and the kubelet takes `latest` if there is neither.
fn tag_of(image: &str) -> String {
    let digest = || image.split_once('@').map(|(_, digest)| digest.chars().take(SHOWN_DIGEST).collect());
    split_tag(image).1.map(Into::into).or_else(digest).unwrap_or_else(|| "latest".into())
}
