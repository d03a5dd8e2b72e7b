//! What the timeline does with floods and races that a real control plane cannot be made to produce in a test.
#![cfg(test)]

use std::sync::Arc;

use rollcall_model::{
    api::{Kind, Name, Problem},
    cache::{
        Access, Connection, Index, Observation, Snapshot, Visibility,
        timeline::{TimelineBuffer, What, WriteId},
    },
    object::{Crash, Event, Meta, Node, Owner, Pod, Revision},
    view::{
        Topic, ViewQuery, queries,
        timeline::{Author, Query, Timeline},
    },
};
use serde_json::Value;

const STARTED: i64 = 1000;
const ALL_KINDS: [Kind; 9] = [
    Kind::Pods,
    Kind::DaemonSets,
    Kind::Deployments,
    Kind::StatefulSets,
    Kind::ControllerRevisions,
    Kind::Nodes,
    Kind::Events,
    Kind::ConfigMaps,
    Kind::Secrets,
];

fn new_index() -> Index {
    Index { timeline: TimelineBuffer::starting_at(STARTED).into(), ..Index::default() }
}

fn seen_at(now: i64) -> Observation<'static> {
    Observation { resource_version: "7", managed_fields: "", now, is_first_list: false }
}

fn set_label(index: &mut Index, value: i64, now: i64) {
    let meta = Meta { name: "worker".into(), uid: "uid".into(), ..Meta::default() };
    let node = Node { meta, labels: [("round".into(), value.to_string())].into(), ..Node::default() };
    index.note_node(&node, &seen_at(now));
    index.nodes.insert(node);
}

fn answer(index: &Index, forbidden: &[Kind], topic: &Topic) -> Value {
    let mut access = Access::default();
    for kind in ALL_KINDS {
        access.set(
            kind,
            None,
            if forbidden.contains(&kind) { Visibility::Forbidden } else { Visibility::Visible },
        );
    }
    topic.answer(&Snapshot {
        index,
        access: &access,
        connection: &Connection::default(),
        drains: &Default::default(),
        hitches: &Default::default(),
        now: STARTED,
    })
}

fn timeline(index: &Index, forbidden: &[Kind]) -> Timeline {
    let answer = answer(index, forbidden, &queries::timeline(Query::default()).into_topic());
    let decoded: Result<Timeline, Problem> = ViewQuery::decode(&answer).unwrap();
    decoded.unwrap()
}

#[test]
fn a_full_timeline_drops_its_oldest_changes_and_says_so() {
    let mut index = new_index();
    for round in 0..=20_100 {
        set_label(&mut index, round, STARTED + round);
    }
    let found = timeline(&index, &[]);
    assert_eq!(
        (found.page.total, found.changes_since, found.warnings_since),
        (20_000, STARTED + 100, STARTED)
    );
}

#[test]
fn a_flood_of_warnings_is_one_row_and_pushes_no_change_out() {
    let mut index = new_index();
    set_label(&mut index, 0, STARTED);
    for number in 0..30_000 {
        let meta = Meta { namespace: "n".into(), uid: number.to_string(), ..Meta::default() };
        let about = format!("Pod/agent-{number}");
        let event =
            Event { meta, about, warning: true, count: 1, last_seen: STARTED + number, ..Event::default() };
        index.note_event(&event, &seen_at(STARTED + number));
    }
    let rows = timeline(&index, &[]).page.rows;
    assert_eq!(Vec::from_iter(rows.iter().map(|row| row.count)), [5000, 1]);
    assert_eq!(rows[1].what, What::Joined);
}

#[test]
fn a_person_is_named_whether_the_answer_or_the_watch_event_comes_first() {
    for answer_is_first in [true, false] {
        let mut index = new_index();
        let answer = |index: &mut Index| {
            Arc::make_mut(&mut index.timeline).note_author(WriteId::of_version("uid", "7"), &"ada".into());
        };
        set_label(&mut index, 0, STARTED);
        if answer_is_first {
            answer(&mut index);
        }
        set_label(&mut index, 1, STARTED);
        if !answer_is_first {
            answer(&mut index);
        }
        let authors = Vec::from_iter(timeline(&index, &[]).page.rows.into_iter().map(|row| row.author));
        assert_eq!(authors, [Some(Author::Person("ada".into())), None]);
    }
}

#[test]
fn a_revision_that_is_listed_twice_is_one_entry_and_only_for_those_who_may_list_it() {
    let mut index = new_index();
    let revision = Revision {
        meta: Meta { namespace: "n".into(), created: STARTED - 1, ..Meta::default() },
        owner: Some(Owner { kind: "DaemonSet".into(), name: "agent".into() }),
        number: 2,
        ..Revision::default()
    };
    for now in [STARTED, STARTED + 60] {
        index.note_revision(&revision, &seen_at(now));
    }
    let totals = [&[][..], &[Kind::ControllerRevisions], &[Kind::DaemonSets]]
        .map(|forbidden| timeline(&index, forbidden).page.total);
    assert_eq!(totals, [1, 0, 0]);
}

#[test]
fn a_namespace_that_is_first_listed_late_has_the_revisions_from_since_the_start() {
    let revision = Revision {
        meta: Meta { namespace: "n".into(), created: STARTED + 3600, ..Meta::default() },
        owner: Some(Owner { kind: "DaemonSet".into(), name: "agent".into() }),
        number: 2,
        ..Revision::default()
    };
    let entries = [true, false].map(|is_first_list| {
        let mut index = new_index();
        index.note_revision(&revision, &Observation { is_first_list, ..seen_at(STARTED + 7200) });
        timeline(&index, &[]).page.total
    });
    assert_eq!(entries, [1, 0]);
}

#[test]
fn a_failing_pod_points_to_the_change_before_its_present_crashes_and_not_an_older_one() {
    let (mut index, days_later) = (new_index(), STARTED + 400_000);
    for (value, at) in [(0, STARTED), (1, STARTED + 10), (2, days_later - 10), (3, days_later + 100)] {
        set_label(&mut index, value, at);
    }
    let meta = Meta { namespace: "n".into(), name: "agent".into(), ..Meta::default() };
    for at in [STARTED + 20, days_later, days_later + 300, days_later + 600] {
        let last_crash = Some(Crash { at: Some(at), ..Crash::default() }.into());
        let pod = Pod { meta: meta.clone(), node: "worker".into(), failing: true, ..Pod::default() };
        index.pods.insert(Pod { last_crash, ready_since: at, ..pod });
    }
    let detail = answer(&index, &[], &Topic::Pod(Name::of(&meta)));
    assert_eq!(detail["Ok"]["changes_before"][0]["at"], days_later - 10);
}
