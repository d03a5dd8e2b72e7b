//! What an apply did to each object.

use leptos::prelude::*;
use rollcall_model::change::{Action, Applied, Outcome};

use super::findings::finding_list;
use crate::{
    i18n::{describe, t},
    paths,
    ui::notice::{Callout, Tone, badge},
};

pub fn results_table(cluster: &str, results: &[Applied]) -> impl IntoView + use<> {
    let wanted = results.iter().filter(|result| result.action != Action::Unchanged);
    let total = wanted.clone().count();
    let done = wanted.filter(|result| result.outcome == Outcome::Done).count();
    let (tone, summary) = if Applied::all_done(results) {
        (Tone::Good, t!("applied-all", total = total))
    } else {
        (Tone::Bad, t!("applied-some", done = done, total = total))
    };
    view! {
        <Callout tone>
            <strong>{summary}</strong>
        </Callout>
        <div class="card">
            <table class="data-table" aria-label=t!("results")>
                <thead>
                    <tr>
                        <th scope="col">{t!("column-object")}</th>
                        <th scope="col" class="w-full">
                            {t!("column-result")}
                        </th>
                    </tr>
                </thead>
                <tbody>{results.iter().map(|result| row(cluster, result)).collect_view()}</tbody>
            </table>
        </div>
    }
}

fn row(cluster: &str, result: &Applied) -> impl IntoView + use<> {
    let (tone, word, causes) = match &result.outcome {
        Outcome::Done if result.action == Action::Unchanged => {
            (Tone::Quiet, describe("done", &result.action), None)
        }
        Outcome::Done => (Tone::Good, describe("done", &result.action), None),
        Outcome::Failed(causes) => (Tone::Bad, t!("outcome-failed"), Some(causes)),
        Outcome::Unknown(causes) => (Tone::Warn, t!("outcome-unknown"), Some(causes)),
        Outcome::NotTried => (Tone::Quiet, t!("outcome-not-tried"), None),
    };
    let href = result.workload().map(|(kind, name)| paths::workload(cluster, kind, &name));
    view! {
        <tr>
            <th scope="row" class="font-mono">
                <a class:link=href.is_some() href=href.clone()>
                    {result.id.to_string()}
                </a>
            </th>
            <td class="whitespace-normal">
                {badge(tone, word)} {causes.map(|causes| finding_list("problem", causes, None))}
            </td>
        </tr>
    }
}
