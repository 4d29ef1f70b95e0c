//! Comments that an override takes from its supertypes.

use super::{brief, folder, rules};

const CURSOR: &str = "package lib; public interface Cursor<T> { void next();
    /** Only valid after {@link #next}.\n@param value not null\n@throws IllegalArgumentException if {@code value} is null */
    void set(T value); }";

fn inherited(comment: &str) -> Vec<String> {
    let class = format!(
        "package app; import lib.*; class Names extends Base {{ {comment} public void set(String name) {{}} void set(int n) {{}} }}"
    );
    let base = "package app; abstract class Base implements lib.Cursor<String> {}";
    let sources = folder(&[
        ("app/Names.java", &class),
        ("app/Base.java", base),
        ("dep/lib/Cursor.java", CURSOR),
    ]);
    let found = rules(sources.path(), &["app", "--all", "--source", "dep"]);
    assert!(
        found
            .iter()
            .all(|rule| rule["class"] == "app.Names" && rule["params"][0] == "String")
    );
    found
        .iter()
        .filter(|rule| rule["inheritedFrom"] == "lib.Cursor")
        .map(brief)
        .collect()
}

#[test]
fn an_override_without_a_comment_inherits_everything() {
    let everything = [
        "set after next",
        "set requires args[0] != null",
        "set throws args[0] == null",
    ];
    assert_eq!(inherited(""), everything);
    assert_eq!(inherited("/** {@inheritDoc} */"), everything);
}

#[test]
fn an_override_inherits_only_the_parts_that_it_leaves_open() {
    assert_eq!(
        inherited("/** Sets it. */"),
        ["set requires args[0] != null"]
    );
    let comment =
        "/** Sets it.\n@param name anything\n@throws IllegalArgumentException {@inheritDoc} */";
    assert_eq!(inherited(comment), ["set throws args[0] == null"]);
}

#[test]
fn a_class_that_extends_itself_ends() {
    let source = "class A extends B { /** Call {@link #b} first. */ void a() {} } class B extends A { void b() {} }";
    assert_eq!(
        super::briefs(folder(&[("A.java", source)]).path(), &["."]),
        ["a after b"]
    );
}
