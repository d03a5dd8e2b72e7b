//! Which workloads a change to a config restarts, with an offer to restart the others.

use leptos::prelude::*;
use rollcall_model::change::{Plan, reload::Reload, rollout::Note};

use crate::{
    i18n::{code, t},
    shared::badges::reload_badge,
    ui::{
        notice::and_more,
        table::{column, table, wide_column},
        time::now,
    },
};

pub fn affected_workloads(plan: &Plan, note: RwSignal<Note>) -> Option<impl IntoView + use<>> {
    let now = now();
    let row = |Reload { workload, fate }: &Reload| {
        let name = workload.id.to_string();
        let target = StoredValue::new(workload.clone());
        let is_ticked = move || note.read().restarts.iter().any(|(other, _)| *other == *target.read_value());
        let set_ticked = move |is_on: bool| {
            let restarts = &mut note.write().restarts;
            restarts.retain(|(other, _)| *other != *target.read_value());
            if is_on {
                restarts.push((target.get_value(), now.get()));
            }
        };
        let offer = fate.leaves_stale().then(|| {
            view! {
                <label class="flex items-center gap-2 font-medium">
                    <input
                        type="checkbox"
                        aria-label=t!("restart-too-of", name = &name)
                        prop:checked=is_ticked
                        on:change:target=move |event| set_ticked(event.target().checked())
                    />
                    {t!("restart-too")}
                </label>
            }
        });
        view! {
            <tr>
                <td>{reload_badge(*fate)}</td>
                <th scope="row" class="font-mono">
                    {name}
                </th>
                <td class="min-w-48 whitespace-normal">{t!("reload-why", fate = code(fate))}</td>
                <td>{offer}</td>
            </tr>
        }
        .into_any()
    };
    let head = vec![
        column(t!("column-effect")),
        column(t!("column-workload")),
        wide_column(t!("column-why")),
        column(t!("column-actions")),
    ];
    (!plan.reloads.is_empty()).then(|| {
        view! {
            <section class="card">
                <div class="card-heading">
                    <h2>{t!("used-by")}</h2>
                </div>
                <div class="max-h-96 overflow-y-auto">
                    {table(t!("used-by"), head, plan.reloads.iter().map(row).collect())}
                </div>
                {and_more(plan.more_reloads).map(|rest| view! { <p class="card-note">{rest}</p> })}
            </section>
        }
    })
}
