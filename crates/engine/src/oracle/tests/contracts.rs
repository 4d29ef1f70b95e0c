//! Each contract on a subject that keeps it, and on one that breaks just that law.

use model::exec::Ending;

use super::{findings, standing};
use crate::testing::{Call, Script, Subject, int, nothing, text, truth};

/// The subject keeps all laws under `sound`. The sequence then has to show exactly this reason
/// under `faulty`.
#[track_caller]
fn check(declaration: &str, sound: Script, faulty: Script, statements: &str, reason: &str) {
    let standing = standing(&Subject::new(&[declaration], sound), statements);
    assert!(["returned", "intended"].contains(&standing), "{standing}");
    let found = findings(&Subject::new(&[declaration], faulty), &[statements]);
    let reasons: Vec<&str> = found.iter().map(|found| found.reason.as_str()).collect();
    assert_eq!(reasons, [reason]);
}

const TOKEN: &str =
    "class Token implements Comparable<Token> { Token(int); boolean equals(Object); int hashCode();
    int compareTo(Token); Token clone(); void spend(); @CheckRep boolean isSound(); }";

fn token(call: &mut Call) -> Ending {
    match call.name() {
        "<init>" => call.set("id", call.int(0)),
        "equals" => truth(call.field_of(1, "id") == Some(call.get("id"))),
        "hashCode" => int(call.get("id")),
        "compareTo" => int(gap(call).signum()),
        "clone" | "serialCopy" => call.makes_copy("id", call.get("id")),
        "isSound" => truth(call.get("spent") == 0),
        _ => nothing(),
    }
}

fn gap(call: &Call) -> i64 {
    call.get("id") - call.field_of(1, "id").unwrap_or(0)
}

/// A token whose one method ends in another way.
fn token_but(call: &mut Call, method: &str, ending: Ending) -> Ending {
    if call.name() == method {
        ending
    } else {
        token(call)
    }
}

#[test]
fn equals_is_reflexive_and_false_for_null() {
    let never: Script = |call| token_but(call, "equals", truth(false));
    check(
        TOKEN,
        token,
        never,
        "new Token(1);",
        "equals() is false for the object itself: a.equals(a) is false, where a = new Token(1)",
    );
    let always: Script = |call| token_but(call, "equals", truth(true));
    check(
        TOKEN,
        token,
        always,
        "new Token(1);",
        "equals() is true for null: equals(null) is true",
    );
}

#[test]
fn equal_objects_have_one_hash_code() {
    let by_parity: Script = |call| {
        token_but(
            call,
            "equals",
            truth(!call.is_null(1) && gap(call) % 2 == 0),
        )
    };
    check(
        TOKEN,
        token,
        by_parity,
        "new Token(1).equals(new Token(3));",
        "hashCode() differs for equal objects: \
         a.equals(b) is true, a.hashCode() is 1, b.hashCode() is 3 and b.equals(a) is true, \
         where a = new Token(1) and b = new Token(3)",
    );
}

#[test]
fn equals_is_symmetric() {
    let at_least: Script =
        |call| token_but(call, "equals", truth(!call.is_null(1) && gap(call) >= 0));
    check(
        TOKEN,
        token,
        at_least,
        "new Token(2).equals(new Token(1));",
        "equals() is not symmetric: \
         a.equals(b) is true and b.equals(a) is false, \
         where a = new Token(2) and b = new Token(1)",
    );
}

#[test]
fn equals_is_transitive() {
    let nearly: Script = |call| match call.name() {
        "hashCode" => int(0),
        _ => token_but(
            call,
            "equals",
            truth(!call.is_null(1) && gap(call).abs() <= 1),
        ),
    };
    let statements =
        "Token a = new Token(1); Token b = new Token(2); b.equals(new Token(3)); a.equals(b);";
    check(
        TOKEN,
        token,
        nearly,
        statements,
        "equals() is not transitive: \
         a.equals(b) is true, b.equals(c) is true and a.equals(c) is false, \
         where a = new Token(1), b = new Token(2) and c = new Token(3)",
    );
}

#[test]
fn a_clone_is_equal() {
    let renumbers: Script = |call| {
        if call.name() == "clone" {
            call.makes_copy("id", 99)
        } else {
            token(call)
        }
    };
    check(
        TOKEN,
        token,
        renumbers,
        "new Token(1).clone();",
        "clone() gives a copy that is not equal to the original: \
         a.equals(b) is false, where b = a.clone()",
    );
}

#[test]
fn a_copy_need_not_be_equal_where_equals_means_identity() {
    let subject = Subject::new(&[TOKEN], |call| match call.name() {
        "equals" => truth(call.is_same(0, 1)),
        _ => token(call),
    });
    assert_eq!(standing(&subject, "new Token(1).clone();"), "returned");
}

#[test]
fn a_copy_made_by_serialisation_is_equal() {
    let declaration = TOKEN.replace("implements", "implements java.io.Serializable");
    let forgets: Script = |call| {
        if call.name() == "serialCopy" {
            call.makes_copy("id", 99)
        } else {
            token(call)
        }
    };
    check(
        &declaration,
        token,
        forgets,
        "new Token(1);",
        "equals() is false for a copy made by serialisation: \
         a.equals(b) is false, where a = new Token(1)",
    );
}

#[test]
fn an_invariant_holds_after_each_change() {
    let overspends: Script = |call| {
        if call.name() == "spend" {
            call.add("spent", 1)
        } else {
            token(call)
        }
    };
    check(
        TOKEN,
        token,
        overspends,
        "new Token(1).spend();",
        "spend() breaks the invariant isSound(): isSound() is false",
    );
}

#[test]
fn an_order_is_zero_for_the_object_itself_and_changes_sign() {
    let statements = "new Token(1).compareTo(new Token(2));";
    let never_zero: Script =
        |call| token_but(call, "compareTo", int(if gap(call) < 0 { -1 } else { 1 }));
    check(
        TOKEN,
        token,
        never_zero,
        statements,
        "compareTo() is not zero for the object itself: \
         a.compareTo(a) is 1, where a = new Token(1)",
    );
    let never_less: Script = |call| token_but(call, "compareTo", int(gap(call).abs()));
    check(
        TOKEN,
        token,
        never_less,
        statements,
        "compareTo() does not change sign when the two objects swap: \
         a.compareTo(b) is 1 and b.compareTo(a) is 1, \
         where a = new Token(1) and b = new Token(2)",
    );
}

#[test]
fn an_order_is_transitive_and_holds_equal_objects_alike() {
    let declaration =
        "class Token implements Comparable<Token> { Token(int); int compareTo(Token); }";
    let statements = "Token a = new Token(1); Token b = new Token(2); b.compareTo(new Token(3)); a.compareTo(b);";
    let circle: Script = |call| {
        token_but(
            call,
            "compareTo",
            int([0, 1, -1][gap(call).rem_euclid(3) as usize]),
        )
    };
    check(
        declaration,
        token,
        circle,
        statements,
        "compareTo() is not transitive: \
         a.compareTo(b) is -1, b.compareTo(c) is -1 and a.compareTo(c) is 1, \
         where a = new Token(1), b = new Token(2) and c = new Token(3)",
    );
    let fuzzy: Script = |call| token_but(call, "compareTo", int(gap(call) / 2));
    check(
        declaration,
        token,
        fuzzy,
        statements,
        "compareTo() orders two objects differently that it holds equal: \
         a.compareTo(b) is 0, b.compareTo(c) is 0 and a.compareTo(c) is -1, \
         where a = new Token(1), b = new Token(2) and c = new Token(3)",
    );
}

#[test]
fn an_order_is_zero_exactly_for_equal_objects() {
    let statements = "new Token(1).compareTo(new Token(3));";
    let flat: Script = |call| token_but(call, "compareTo", int(0));
    check(
        TOKEN,
        token,
        flat,
        statements,
        "compareTo() is zero for objects that are not equal: \
         a.compareTo(b) is 0 and a.equals(b) is false, \
         where a = new Token(1) and b = new Token(3); many classes depart from the JDK in this way",
    );
    let by_parity: Script = |call| {
        token_but(
            call,
            "equals",
            truth(!call.is_null(1) && gap(call) % 2 == 0),
        )
    };
    check(
        TOKEN,
        token,
        by_parity,
        statements,
        "compareTo() is not zero for equal objects: \
         a.compareTo(b) is -1 and a.equals(b) is true, \
         where a = new Token(1) and b = new Token(3)",
    );
}

#[test]
fn a_refused_call_changes_nothing_unless_its_handle_may_be_stale() {
    let declarations = [
        "class Heap { Heap(); Node insert(); void evict(); }",
        "class Node { void lower(int); void mark(int); void unlink(); int getKey(); }",
    ];
    let subject = Subject::new(&declarations, |call| match call.name() {
        "insert" => call.makes("p.Node"),
        "getKey" => int(call.get("key")),
        "lower" => {
            call.add("key", 1);
            call.refuses("IllegalArgumentException")
        }
        _ => nothing(),
    });
    let count = |between: &str| {
        let statements = format!("Heap h = new Heap(); Node n = h.insert(); {between} n.lower(1);");
        findings(&subject, &[&statements]).len()
    };
    assert_eq!(
        ["", "n.mark(1);", "h.evict();", "n.unlink();"].map(count),
        [1, 1, 0, 0]
    );
}

const CURSOR: &str =
    "class Cursor implements java.util.Iterator<String> { Cursor(); void remove(); }";

/// It has one element.
fn cursor(call: &mut Call) -> Ending {
    match call.name() {
        "hasNext" => truth(call.get("at") == 0),
        "next" if call.get("at") > 0 => call.refuses("java.util.NoSuchElementException"),
        "next" => {
            call.add("at", 1);
            text("a")
        }
        _ => nothing(),
    }
}

#[test]
fn an_iterator_steps_exactly_when_it_says_that_it_can() {
    let twice = "Cursor c = new Cursor(); c.next(); c.next();";
    let boasts: Script = |call| {
        if call.name() == "hasNext" {
            truth(true)
        } else {
            cursor(call)
        }
    };
    check(
        CURSOR,
        cursor,
        boasts,
        twice,
        "next() fails though hasNext() was true: it throws NoSuchElementException",
    );
    let goes_on: Script = |call| {
        if call.name() == "next" {
            call.add("at", 1)
        } else {
            cursor(call)
        }
    };
    check(
        CURSOR,
        cursor,
        goes_on,
        twice,
        "next() does not throw NoSuchElementException though hasNext() was false",
    );
}

#[test]
fn an_iterator_removes_what_it_has_just_given() {
    let forgets: Script = |call| {
        if call.name() == "remove" {
            call.refuses("IllegalStateException")
        } else {
            cursor(call)
        }
    };
    let reason =
        "remove() finds no element to remove right after next(): it throws IllegalStateException";
    check(
        CURSOR,
        cursor,
        forgets,
        "Cursor c = new Cursor(); c.next(); c.remove();",
        reason,
    );
}

const BAG: &str = "class Bag implements java.util.Collection<String> { Bag(); }";
const TABLE: &str = "class Table implements java.util.Map<String,String> { Table(); }";

/// A collection or a map that holds one element at most.
fn container(call: &mut Call) -> Ending {
    let size = call.get("size");
    match call.name() {
        "size" => int(size),
        "isEmpty" => truth(size == 0),
        "contains" | "containsKey" => truth(size > 0),
        "toArray" => call.makes_array(size as usize),
        "entrySet" => call.makes_copy("size", size),
        "addAll" => truth(false),
        "add" | "put" => {
            call.set("size", 1);
            truth(true)
        }
        "clear" | "remove" => {
            call.set("size", 0);
            truth(size > 0)
        }
        _ => nothing(),
    }
}

fn container_but(call: &mut Call, method: &str, ending: Ending) -> Ending {
    if call.name() == method {
        ending
    } else {
        container(call)
    }
}

#[test]
fn a_change_of_a_collection_takes_effect() {
    let drops: Script = |call| container_but(call, "add", truth(true));
    check(
        BAG,
        container,
        drops,
        r#"new Bag().add("a");"#,
        "add() returns true, but the element is not there: \
         add(\"a\") is true and contains(\"a\") is false",
    );
    let keeps: Script = |call| container_but(call, "clear", nothing());
    check(
        BAG,
        container,
        keeps,
        r#"Bag b = new Bag(); b.add("a"); b.clear();"#,
        "clear() leaves elements behind: isEmpty() is false",
    );
}

#[test]
fn a_change_of_a_map_takes_effect() {
    let drops: Script = |call| container_but(call, "put", nothing());
    check(
        TABLE,
        container,
        drops,
        r#"new Table().put("a", "b");"#,
        "put() returns, but the key is not there: containsKey(\"a\") is false",
    );
    let keeps: Script = |call| container_but(call, "remove", nothing());
    let statements = r#"Table t = new Table(); t.put("a", "b"); t.remove("a");"#;
    check(
        TABLE,
        container,
        keeps,
        statements,
        "remove() returns, but the key is still there: containsKey(\"a\") is true",
    );
}

#[test]
fn a_collection_says_whether_it_has_changed() {
    let boasts: Script = |call| container_but(call, "remove", truth(true));
    let reason = "remove() does not return whether the collection has changed: \
         size() was 0, remove(\"a\") is true and size() is 0";
    check(BAG, container, boasts, r#"new Bag().remove("a");"#, reason);
    let eager: Script = |call| container_but(call, "addAll", truth(true));
    let reason = "addAll() reports a change though it was given no element: \
         a.isEmpty() was true and b.addAll(a) is true, where a = new Bag() and b = new Bag()";
    check(
        BAG,
        container,
        eager,
        "new Bag().addAll(new Bag());",
        reason,
    );
}

#[test]
fn the_size_agrees_with_emptiness_and_with_the_elements() {
    let statements = r#"new Bag().add("a");"#;
    let always_empty: Script = |call| container_but(call, "isEmpty", truth(true));
    check(
        BAG,
        container,
        always_empty,
        statements,
        "add() leaves isEmpty() and size() at odds: size() is 1 and isEmpty() is true",
    );
    let shows_none: Script = |call| container_but(call, "toArray", call.makes_array(0));
    check(
        BAG,
        container,
        shows_none,
        statements,
        "add() leaves size() and toArray() at odds: size() is 1 and toArray() is of length 0",
    );
    check(
        TABLE,
        container,
        shows_none,
        r#"new Table().put("a", "b");"#,
        "put() leaves size() and the entries at odds: \
         size() is 1 and entrySet().toArray() is of length 0",
    );
}
