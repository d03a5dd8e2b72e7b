//! A plan as a comment for a pull request, with the worst news first.
//!
//! GitHub refuses a comment of more than 65,536 characters, so each part has a budget.

use rollcall_model::{
    api::{Finding, Problem, Refusal, Warning},
    change::{Action, ObjectPlan, Plan, forecast::Effect, reload::ReloadOutcome},
};

use super::{
    files::Files,
    markup::{code_block, sentence, shortened},
    pods,
    text::diff_line,
};
use crate::i18n::{code, describe, t};
use crate::shared::pools::describe_share_change;

const GROUPS_PER_EFFECT: usize = 5;
const LIST_ITEMS: usize = 25;
const LIST_BYTES: usize = 6_000;
const DIFF_LINES_PER_OBJECT: usize = 150;
const DIFF_BYTES_PER_OBJECT: usize = 8_000;
const DIFF_BYTES: usize = 25_000;

/// A delete is the worst news, and an unchanged object is none.
const ACTIONS: [Action; 4] = [Action::Delete, Action::Update, Action::Create, Action::Unchanged];

pub fn of_plan(files: &Files, plan: &Plan, failed_on: &[&str]) -> String {
    let effects = plan.forecast.as_ref().map_or(&[][..], |forecast| &forecast.pods);
    let (harmful, ordinary): (Vec<_>, Vec<_>) = pods::grouped(effects, GROUPS_PER_EFFECT)
        .into_iter()
        .partition(|(effect, _)| *effect < Effect::Replace);
    let with = |action| plan.objects.iter().filter(move |object| object.action == action);
    let written: Vec<_> = with(Action::Update).chain(with(Action::Create)).collect();
    let (severe, warnings): (Vec<_>, Vec<_>) =
        plan.warnings.iter().partition(|warning| warning.what.is_severe());
    let warning_line = |warning: &Finding<Warning>| {
        let about = files.place_of(warning).into_iter().chain(warning.object.clone());
        let parts = Vec::from_iter(about.chain([files.warning_message(&warning.what)]));
        format!("{} ({})", parts.join(": "), code(&warning.what))
    };
    let (broken, reloads): (Vec<_>, Vec<_>) =
        plan.reloads.iter().partition(|reload| reload.fate == ReloadOutcome::Breaks);
    let [broken, reloads] = [broken, reloads].map(|reloads| reloads.into_iter().map(pods::reload_line));

    let mut comment = format!("### {}\n\n", t!("cli-plan-title"));
    if !failed_on.is_empty() {
        comment += &format!("**{}**\n\n", t!("cli-fails-on", words = failed_on.join(", ")));
    }
    comment += &summary(plan);
    comment += &list(&t!("cli-severe-warnings"), severe.into_iter().map(warning_line));
    comment += &list(&t!("cli-pods-at-risk"), harmful.into_iter().map(|(_, line)| line).chain(broken));
    comment += &list(&t!("cli-deleted-objects"), with(Action::Delete).map(object_line));
    comment += &list(&t!("cli-warnings"), warnings.into_iter().map(warning_line));
    comment += &list(&t!("cli-other-pods"), ordinary.into_iter().map(|(_, line)| line).chain(reloads));
    if plan.forecast.as_ref().is_some_and(|forecast| forecast.assumes_same_room) {
        comment += &format!("{}\n\n", t!("cli-same-room"));
    }
    let shares = plan.forecast.iter().flat_map(|forecast| &forecast.shares);
    comment += &list(&t!("cli-shares"), shares.map(describe_share_change));
    comment += &list(&t!("cli-changed-objects"), written.iter().copied().map(object_line));
    comment + &diffs(&written)
}

pub fn of_refusal(files: &Files, refusal: &Refusal) -> String {
    let line = |cause: &Finding<Problem>| match cause.what {
        // The text can be a Secret's value.
        Problem::BadScalar { .. } => {
            files.cause(&Finding { what: Problem::BadScalar { text: "…".into() }, ..cause.clone() })
        }
        _ => files.cause(cause),
    };
    format!("### {}\n\n{}", t!("cli-plan-title"), list(&t!("cli-refused"), refusal.iter().map(line)))
}

/// Counts the pods by effect, and the objects by action. It never says that no pod is affected, because the plan
/// may not have been able to tell.
fn summary(plan: &Plan) -> String {
    let total = |name: String, count: usize| t!("cli-total", name = name, count = count);
    let totals = plan.forecast.iter().flat_map(|forecast| &forecast.totals);
    let pods = Vec::from_iter(totals.map(|(effect, count)| total(describe("effect", effect), *count)));
    let objects = Vec::from_iter(ACTIONS.iter().filter_map(|action| {
        let count = plan.objects.iter().filter(|object| object.action == *action).count();
        (count > 0).then(|| total(describe("action", action), count))
    }));
    let paragraph = |title: String, totals: Vec<String>| {
        if totals.is_empty() { String::new() } else { format!("**{title}** {}\n\n", totals.join(" · ")) }
    };
    paragraph(t!("cli-pod-totals"), pods) + &paragraph(t!("cli-object-totals"), objects)
}

fn object_line(object: &ObjectPlan) -> String {
    let impact = object.impact.map(|impact| format!(": {}", describe("impact", &impact)));
    format!("{} {}{}", describe("action", &object.action), object.id, impact.unwrap_or_default())
}

fn list(title: &str, lines: impl Iterator<Item = String>) -> String {
    let items = within(LIST_ITEMS, LIST_BYTES, lines.map(|line| sentence(&line)));
    if items.is_empty() { String::new() } else { format!("#### {title}\n\n- {}\n\n", items.join("\n- ")) }
}

fn diffs(objects: &[&ObjectPlan]) -> String {
    let block = |object: &&ObjectPlan| {
        let lines = object.diff.iter().map(|line| shortened(&diff_line(line)));
        let lines = within(DIFF_LINES_PER_OBJECT, DIFF_BYTES_PER_OBJECT, lines);
        let title = sentence(&format!("{} {}", describe("action", &object.action), object.id));
        format!("{title}\n\n{}", code_block("diff", &lines))
    };
    match within(usize::MAX, DIFF_BYTES, objects.iter().map(block)).join("\n") {
        blocks if blocks.is_empty() => blocks,
        blocks => format!("<details>\n<summary>{}</summary>\n\n{blocks}\n\n</details>\n", t!("cli-diff")),
    }
}

/// Keeps the first items that fit, and adds one that counts the others.
fn within(max_items: usize, max_bytes: usize, mut items: impl Iterator<Item = String>) -> Vec<String> {
    let (mut kept, mut bytes) = (Vec::new(), 0);
    while let Some(item) = items.next() {
        bytes += item.len();
        if kept.len() == max_items || bytes > max_bytes {
            kept.push(format!("… {}", t!("and-more", count = 1 + items.count())));
            break;
        }
        kept.push(item);
    }
    kept
}
