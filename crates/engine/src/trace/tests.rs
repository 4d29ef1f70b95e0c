//! Traces as they come: saved again by an editor, cut short, damaged, or far too deep.

use std::collections::BTreeSet;

use base::text::Decoded;
use model::sequence::{Catalog, Policy, Scope};

use super::*;

const HEADER: &str = r#"{"jvm":"a","format":1,"javaHome":"/opt/jdk"}"#;
const CALLS: &str = r#"{"jvm":"a","classPath":["/srv/app.jar"]}
{"jvm":"a","@id":9,"text":"café"}
{"jvm":"a","call":"java.util.TreeMap#<init>()V","thread":1,"depth":0,"start":1,"end":2,"arguments":[],"result":{"@type":"java.util.TreeMap","@id":4,"size":0,"entries":[]}}
{"jvm":"a","call":"java.util.TreeMap#put(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;","thread":1,"depth":0,"start":3,"end":6,"receiver":{"@type":"java.util.TreeMap","@id":4,"size":0,"entries":[]},"arguments":[{"@ref":9},{"@type":"java.math.BigDecimal","@id":7,"text":"2.50"}],"result":null,"changed":{"0":{"@type":"java.util.TreeMap","@id":4,"size":1,"entries":[[{"units":[55296]},{"@ref":7}]]}}}
{"jvm":"a","call":"java.util.Arrays#asList([Ljava/lang/Object;)Ljava/util/List;","thread":1,"depth":1,"start":4,"end":5,"new":true,"arguments":[{"@type":"java.lang.Object[]","@id":5,"size":3,"elements":[{"@type":"java.time.Month","name":"MAY"},{"@type":"double","value":"1.5"},{"@type":"byte[]","@id":8,"bytes":"ab"}]}],"result":{"@type":"java.util.ArrayList","@id":6,"size":2,"elements":[{"@type":"java.lang.Class","name":"int[]"},{"@ref":8}]}}
{"jvm":"a","call":"java.util.Objects#requireNonNull(Ljava/lang/Object;)Ljava/lang/Object;","thread":2,"depth":0,"start":7,"end":8,"arguments":[{"@type":"java.util.AbstractMap$SimpleEntry","@id":2,"fields":{"key":{"@redacted":true},"value":{"@type":"java.util.Locale","@id":3,"constant":"java.util.Locale#ROOT"}}}],"result":{"@type":"java.util.AbstractMap$SimpleEntry","@id":2,"fields":{"key":true,"value":{"@type":"java.util.Optional","@id":1,"size":1,"elements":[7]}}}}"#;

fn read_bytes(bytes: &[u8]) -> Result<Trace, String> {
    read(Decoded::new(bytes, None))
}

/// For each call, what comes of rebuilding and checking it in each way.
fn rebuild_all(trace: &Trace, catalog: &Catalog) -> Vec<Result<Checked, String>> {
    let history = History::new(trace, catalog.api);
    let restorer = Restorer::new(Operations::new(catalog, catalog), &history);
    let attempts =
        (0..trace.calls.len().min(8)).flat_map(|call| Reach::ALL.map(|reach| (call, reach)));
    let rebuilt = attempts.map(|(call, reach)| restorer.rebuild(call, reach, &BTreeSet::new()));
    rebuilt
        .map(|rebuilt| Ok(Checked::new(&rebuilt?, &trace.calls, &restorer.operations)))
        .collect()
}

fn call_with(argument: &str) -> String {
    let call = r#""call":"java.util.Objects#hashCode(Ljava/lang/Object;)I","thread":1,"depth":0,"start":1,"end":2"#;
    format!(r#"{{"jvm":"a",{call},"arguments":[{argument}]}}"#)
}

#[test]
fn marks_line_ends_and_blank_lines_do_not_matter() {
    let text = format!(
        "\u{feff}\r\n{HEADER}\r\n\r\n{}\r\n ",
        CALLS.replace('\n', "\r\n")
    );
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for trace in [text.as_bytes(), &wide].map(|bytes| read_bytes(bytes).unwrap()) {
        assert_eq!((trace.calls.len(), trace.problems.len()), (4, 0));
        assert_eq!(
            trace.calls[1].arguments[0],
            Value::Text("café".encode_utf16().collect())
        );
    }
}

#[test]
fn a_line_that_is_past_a_limit_costs_only_itself() {
    let lines = [
        HEADER.to_owned(),
        call_with("7"),
        call_with(&r#"{"@type":"A","@id":1,"text":"#.repeat(100_000)),
        call_with(&format!(r#"{{"@type":"int{}","@id":1}}"#, "[]".repeat(100_000))),
        r#"{"jvm":"a","@id":2,"text":{"@type":"A","@id":3,"size":2,"elements":[{"@ref":1},{"@ref":1}]}}"#.to_owned(),
        call_with(&format!("\"{}\"", "a".repeat(16 << 20))),
    ];
    let trace = read_bytes(lines.join("\n").as_bytes()).unwrap();
    assert_eq!(trace.calls.len(), 1);
    let expected = [
        "3 lines cut short or damaged, and left out; the first is line 3",
        "1 line longer than the limit of 16 MiB, and left out; the first is line 6",
    ];
    assert_eq!(trace.problems, expected);
}

#[test]
fn a_long_chain_of_references_is_refused_by_name() {
    let link = |id: usize| {
        format!(
            r#"{{"@type":"java.lang.Object[]","@id":{id},"size":1,"elements":[{{"@ref":{}}}]}}"#,
            id + 1
        )
    };
    let links = (1..5000).map(link).collect::<Vec<_>>().join(",");
    let entry = format!(
        r#"{{"@type":"java.util.AbstractMap$SimpleEntry","@id":0,"fields":{{"key":{{"@ref":1}},"value":null,"all":{{"@type":"A","@id":9999,"size":0,"elements":[{links}]}}}}}}"#
    );
    let trace = read_bytes(format!("{HEADER}\n{}", call_with(&entry)).as_bytes()).unwrap();
    let (api, policy) = (java::testing::api(&[]), Policy::default());
    let outcomes = rebuild_all(
        &trace,
        &Catalog::new(
            &api,
            Scope {
                package: "p".into(),
            },
            &policy,
        ),
    );
    assert_eq!(
        outcomes[0].as_ref().err().unwrap(),
        "its inputs are nested more than 60 deep"
    );
}

#[test]
fn mutated_traces_give_sound_sequences_or_a_reason() {
    let words = r#"0 1 4 7 -1 255 4294967296 18446744073709551615 null true "" [] {} {"@ref":4} {"@ref":5} , : " \ é [] $ # (
        int char long void boolean Object String List Set Optional Date TreeMap size text bytes elements entries fields
        threw receiver result cut "@cut":true, "threw":"java.lang.Error", "receiver":7, "changed":{"9":1},"#;
    let (api, policy) = (java::testing::api(&[]), Policy::default());
    let catalog = Catalog::new(
        &api,
        Scope {
            package: "p".into(),
        },
        &policy,
    );
    let sample = format!("{HEADER}\n{CALLS}");
    base::fuzz::mutate(
        &[sample.as_bytes()],
        &words.split_whitespace().collect::<Vec<_>>(),
        500,
        |bytes| {
            let Ok(trace) = read_bytes(bytes) else {
                return false;
            };
            for Checked { sequence, act, .. } in rebuild_all(&trace, &catalog).into_iter().flatten()
            {
                assert!(act < sequence.len());
                assert!(
                    sequence
                        .iter()
                        .enumerate()
                        .all(|(index, statement)| statement.vars().all(|var| var < index))
                );
            }
            trace.problems.is_empty()
        },
    );
}
