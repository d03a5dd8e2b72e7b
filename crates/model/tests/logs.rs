//! How log lines are shown and kept.
#![cfg(test)]

use rollcall_model::view::logs::{Batch, Buffer, Colour, Line, Origin, Position, plain, shown, spans};

fn colours(line: &str) -> Vec<(String, Colour)> {
    spans(line).into_iter().map(|span| (span.text, span.ink)).collect()
}

#[test]
fn every_way_to_name_a_colour_is_read_and_other_sequences_are_dropped() {
    for code in ["31", "91", "38;5;1", "38;5;196", "38;2;250;20;20", "48;5;2;31", "0;1;31"] {
        assert_eq!(
            colours(&format!("\x1b[{code}m危\x1b[m b")),
            [("危".into(), Colour::Red), (" b".into(), Colour::Plain)],
            "{code}"
        );
    }
    assert_eq!(plain("\x1b[2J\x1b]8;;http://x\x07a\0\tb\x1b[38;5"), "a\tb");
    assert_eq!(colours(&"\x1b[31ma\x1b[32mb".repeat(60)), [("ab".repeat(60), Colour::Plain)]);
}

#[test]
fn what_only_looks_like_json_stays_as_it_is() {
    for line in ["{}", "{not json", r#"{"a":1} trailing"#, "[1]", ""] {
        assert_eq!(colours(line), [(line.into(), Colour::Plain)]);
    }
}

#[test]
fn a_late_batch_is_merged_by_time_and_long_lines_are_bounded_by_their_bytes() {
    let batch = |pod: &str, times: &[i64], text: &str| {
        let lines = times.iter().map(|&time| Line {
            position: Position { time, repeat: 0 },
            text: text.into(),
            cut: 0,
        });
        Batch {
            lines: vec![(Origin { pod: pod.into(), ..Origin::default() }, lines.collect())],
            ..Batch::default()
        }
    };
    let mut buffer = Buffer::default();
    buffer.add_batch(batch("a", &[1, 4], "a"));
    buffer.add_batch(batch("b", &[2, 3, 5], "b"));
    assert_eq!(buffer.entries.iter().map(|entry| entry.line.text.as_str()).collect::<String>(), "abbab");
    buffer.add_batch(batch("b", &Vec::from_iter(10..1010), &"x".repeat(16 << 10)));
    assert_eq!((buffer.entries.len(), buffer.dropped), (512, 493));
}

#[test]
fn a_number_is_never_shown_rounded() {
    for line in [r#"{"id":12345678901234567890123}"#, r#"{"a":{"b":[0.10000000000000000001]}}"#] {
        assert_eq!(shown(line), line);
    }
    assert_eq!(
        shown(r#"{"id":18446744073709551615,"ts":1700000000.250}"#),
        "id=18446744073709551615 ts=1700000000.25 "
    );
}
