//! The last lines of the pod that failed a guarded rollout, which the rollback has deleted.

use std::time::Duration;

use leptos::{prelude::*, server_fn::codec::Json};
use rollcall_model::{
    api::{Name, Problem},
    object::guard::Phase,
    view::case::FailedLog,
};

#[cfg(feature = "ssr")]
use crate::live::backend;
use crate::{
    address::use_cluster,
    i18n::{describe, t},
    live::request::{ServerResult, fetch},
};

#[server(endpoint = "failed-log", input = Json)]
async fn read_failed_log(cluster: String, daemon_set: Name) -> ServerResult<Option<FailedLog>> {
    Ok(backend::with_cluster(&cluster, async |caller, cluster| {
        cluster.failed_log(&caller, &daemon_set).await
    })
    .await)
}

/// `failed` holds the pod's name and the rollback's phase. The log is asked for again when either changes.
#[component]
pub fn FailedLogCard(name: StoredValue<Name>, failed: Memo<Option<(String, Phase)>>) -> impl IntoView {
    let cluster = use_cluster();
    let log = fetch(Duration::ZERO, move || {
        failed.get().map(|_| read_failed_log(cluster.clone(), name.get_value()))
    });
    move || {
        let (pod, phase) = failed.get()?;
        let body = match log.get() {
            // A reversed column opens scrolled to its end.
            Ok(Some(log)) if log.pod == pod => view! {
                <pre class="excerpt flex flex-col-reverse" tabindex="0" role="group" aria-label=log.container>
                    {log.text}
                </pre>
            }
            .into_any(),
            Ok(None) if phase == Phase::RolledBack => t!("failed-log-missing").into_any(),
            Ok(_) | Err(Problem::Loading) => return None,
            Err(problem) => describe("problem", &problem).into_any(),
        };
        let title = t!("failed-log", pod = pod);
        Some(view! {
            <section class="card" aria-label=title.clone()>
                <div class="card-heading">
                    <h2>{title.clone()}</h2>
                </div>
                <div class="px-4 py-3">{body}</div>
            </section>
        })
    }
}
