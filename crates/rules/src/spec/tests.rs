//! Reading files of rules. The samples are those that `specs` prints for the kettle.

use std::path::Path;

use super::json::Record;
use super::{Rule, read_rules};
use crate::translate::Reader;

fn fixture(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../tests/fixtures/specs")
        .join(name)
}

fn read(text: &str) -> Result<Vec<String>, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    read_rules(file.path())
        .map(|rules| briefs(&rules))
        .map_err(|error| error.to_string())
}

fn briefs(rules: &[Rule]) -> Vec<String> {
    rules
        .iter()
        .map(|rule| {
            format!(
                "{}#{}({}) {}",
                rule.class,
                rule.member,
                rule.params.join(","),
                rule.claim
            )
        })
        .collect()
}

#[test]
fn our_json_holds_all_of_a_rule() {
    let reader = Reader::open(&[fixture("Kettle.java")], &[]).unwrap();
    assert_eq!(
        read_rules(&fixture("kettle.json")).unwrap(),
        reader.rules_of("home.Kettle")
    );
}

#[test]
fn overloads_states_and_marks_survive_a_round_trip() {
    let text = r#"[{"operationSignature": "a.B.f(int)", "relation": "after", "other": ["g", "h"], "argument": 0,
        "overloads": {"g": [["int"], []]}, "condition": "args[0].isOpen()", "advice": true, "inheritedFrom": "a.A"}]"#;
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let rules = read_rules(file.path()).unwrap();
    assert_eq!(
        briefs(&rules),
        ["a.B#f(int) after g(int) or g() or h on args[0], while args[0].isOpen()"]
    );
    std::fs::write(
        &file,
        serde_json::to_string(&[Record::from(&rules[0])]).unwrap(),
    )
    .unwrap();
    assert_eq!(read_rules(file.path()).unwrap(), rules);
}

#[test]
fn reads_callmemaybes_five_keys() {
    let expected = [
        "lib.IteratorEnumeration#<init>() then setIterator(java.util.Iterator)",
        "lib.Job#setName(java.util.Map,int) before start() or run",
        "lib.Job#setName(java.util.Map,int) after open()",
    ];
    assert_eq!(
        briefs(&read_rules(&fixture("five-keys.json")).unwrap()),
        expected
    );
}

#[test]
fn reads_randoops_format_with_conditions_as_objects_or_strings() {
    let text = r#"[{"operation": {"classname": "shop.Cart", "name": "Cart", "parameterTypes": []}, "pre": [{"guard": "false"}]},
      {"operation": {"classname": "shop.Cart", "name": "Cart", "parameterTypes": []}},
      {"operation": {"classname": "shop.Cart", "name": "take", "parameterTypes": ["int", "[La.B$C;"]},
       "identifiers": {"parameters": ["n", "from"], "receiverName": "cart"},
       "pre": [{"guard": {"condition": "n > 0 && Math.abs(n) < 9"}}],
       "post": [{"guard": "n == 1", "property": "result == 1"}, {"guard": "true", "property": "result <= from.length"}],
       "throws": [{"guard": {"conditionText": "cart.isPaid()"}, "exception": "java.lang.IllegalStateException"}]}]"#;
    let claims = [
        "requires (n > 0 && Math.abs(n) < 9)",
        "promises result == 1 if args[0] == 1",
        "promises result <= length(args[1]) if args[0] != 1",
        "throws IllegalStateException if receiver.isPaid()",
    ];
    assert_eq!(
        read(text).unwrap(),
        claims.map(|claim| format!("shop.Cart#take(int,a.B.C[]) {claim}"))
    );
}

#[test]
fn a_condition_in_java_is_compiled_in_its_package_unless_that_is_the_jdks() {
    let package = |class: &str| {
        let text = format!(
            r#"[{{"operation": {{"classname": "{class}", "name": "f"}}, "pre": [{{"guard": "1 % 2 > 0"}}]}}]"#
        );
        let rules = super::randoop::parse(&text).unwrap();
        rules[0].claim.snippets().next().unwrap().package.clone()
    };
    assert_eq!(package("javalin.http.Context"), "javalin.http");
    assert_eq!(package("java.util.List"), "");
    assert_eq!(package("javax.naming.Name"), "");
}

/// The first case is <https://github.com/randoop/randoop/issues/934>.
#[test]
fn a_malformed_file_is_refused_with_its_position_and_the_nearest_key() {
    let operation = r#""operation": {"classname": "A", "name": "f", "parameterTypes": ["int"]}"#;
    for (text, complaint) in [
        (
            &*format!("[{{{operation},\n\"preSpecifications\": []}}]"),
            "at line 2 column 19; did you mean `pre`?",
        ),
        (
            r#"[{"operationSignature": "A.f()", "mustPreceed": "g()"}]"#,
            "did you mean `mustPrecede`?",
        ),
        (
            r#"[{"operationSignature": "A.f()", "relation": "requires", "condition": "1 +"}]"#,
            "condition `1 +`",
        ),
        (
            r#"[{"operationSignature": "A.f()", "format": 2}]"#,
            "has format 2",
        ),
        (
            r#"[{"operationSignature": "A.f()", "relation": "allows-null", "argument": 0}]"#,
            "there is no `args[0]`",
        ),
        ("[{\"operationSignature\": \"A.f()\"},\n]", "line 2"),
    ] {
        let message = read(text).unwrap_err();
        assert!(message.contains(complaint), "{message}");
    }
}

#[test]
fn a_stray_byte_spoils_a_rule_only_if_it_is_in_its_code() {
    let folder = tempfile::tempdir().unwrap();
    let read = |member: &[u8], comment: &[u8]| {
        let json = [
            br#"[{"operationSignature": "a.B."#,
            member,
            br#"()", "mustFollow": "open()", "comment": ""#,
            comment,
            b"\"}]",
        ];
        std::fs::write(folder.path().join("rules.json"), json.concat()).unwrap();
        super::read_rules(&folder.path().join("rules.json"))
    };
    assert_eq!(read(b"pour", b"caf\xe9").unwrap()[0].member, "pour");
    assert!(
        read(b"caf\xe9", b"pour")
            .unwrap_err()
            .to_string()
            .contains("rules.json:1: this line is not UTF-8")
    );
}
