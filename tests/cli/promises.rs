//! Silent bugs: what comments promise, and what goes without saying.

use std::collections::BTreeSet;

use crate::support::{Json, Project, assert_has, corpus_table, succeed};

#[test]
fn the_planted_bugs_are_found_and_no_trap_is_sprung() {
    let project = Project::from_corpus("promises");
    project.javac("src", "classes", &["-g"]);
    let run = project.generate(&[
        "--classpath",
        "classes",
        "--source",
        "src",
        "--sequences",
        "6000",
    ]);
    let bugs = run.findings("bug");
    let found: BTreeSet<&str> = bugs.iter().filter_map(|it| it["member"].as_str()).collect();
    let table = corpus_table("promises/expected.tsv");
    let planted: BTreeSet<&str> = table
        .iter()
        .filter(|row| row[2] == "bug")
        .flat_map(|row| row[1].split(','))
        .collect();
    let stray: Vec<_> = found.difference(&planted).collect();
    assert!(stray.is_empty(), "{stray:?}");
    assert!(found.len() >= 21, "{found:?}");

    let clip = run.finding("bug", "Labels#clip");
    assert_eq!(clip["sentence"], r#"Labels.clip("rice", 4) = "rice""#);
    assert_has(clip["reason"].text(), &[r#"it is "ric~", not "rice""#]);
    assert_eq!(
        project.run_tests("errors", "classes", &[]),
        (bugs.len(), bugs.len())
    );
    project.assert_suite_passes("classes", &[]);
}

const SHELF: &str = r#"import java.util.*;
public class Shelf {
  private final List<String> titles = new ArrayList<>();
  public void add(String title) { titles.add(Objects.requireNonNull(title)); }
  public int size() { return titles.size(); }
  /** Returns a copy of the titles. */
  public List<String> titles() { return new ArrayList<>(titles); }
  /** Sorts the titles. This method is idempotent. */
  public void sort() { Collections.sort(titles); }
  /** Equivalent to {@code size() == 0}. */
  public boolean isBare() { return titles.isEmpty(); }
}"#;

#[test]
fn a_promise_that_holds_gets_a_test_which_fails_once_it_is_broken() {
    let project = Project::new();
    project
        .class("Shelf", SHELF)
        .javac("src", "classes", &["-g"]);
    let run = project.generate(&["--classpath", "classes", "--source", "src"]);
    assert_has(
        &run.tests_of("Shelf"),
        &[
            "// Javadoc: \"Returns a copy of the titles.\"",
            "void titlesMakesAnIndependentCopy()",
            "void sortIsIdempotent()",
            "void isBareIsEquivalentToSize()",
        ],
    );
    let promises = run.class("Shelf")["promises"].items();
    assert_eq!(promises.len(), 3);
    assert!(
        promises
            .iter()
            .all(|it| it["kept"].as_u64() > Some(0) && it["broken"] == 0)
    );
    project.assert_suite_passes("classes", &[]);

    // No test of today's values sees this change.
    project.class(
        "Shelf",
        &SHELF.replace("return new ArrayList<>(titles)", "return titles"),
    );
    project.javac("src", "classes", &["-g"]);
    assert_eq!(project.run_tests("regression", "classes", &[]).1, 1);
}

#[test]
fn a_comment_that_is_nearly_always_wrong_is_no_bug_and_costs_no_test() {
    let source = "public class Sums {
      /** Equivalent to {@code Math.subtractExact(a, b)}. */
      public static long add(long a, long b) { return a + b + 1; }
    }";
    let project = Project::new();
    let run = project.class("Sums", source).generate(&["src"]);
    let finding = run.finding("unclear", "Sums#add");
    assert_eq!(finding["cause"], "misread");
    assert_has(
        finding["reason"].text(),
        &[", not ", "the comment is wrong"],
    );
    assert!(!run.has_bug && run.tests_of("Sums").contains("Sums.add("));
}

#[test]
fn some_promises_go_without_saying() {
    let source = r#"public class Till {
      private int total, count, queued = 2;
      public void ring(int cents) {
        total++;
        if (cents < 0) throw new IllegalArgumentException();
      }
      public int getTotal() { return total; }
      public boolean hasQueue() { return queued-- > 1; }
      public void stock(int more) { if (more > 0) count += more; }
      public int count() { return count; }
      public static String encode(String text) { return text.replace(' ', '+'); }
      public static String decode(String text) { return text.replace('+', ' '); }
    }"#;
    let calls = [
        "it.ring(-1)",
        "it.hasQueue(); it.hasQueue()",
        "it.stock(Integer.MAX_VALUE); it.stock(2); it.count()",
        "Till.encode(\"+\")",
    ];
    let calls = calls.map(|calls| format!("var it = new Till(); {calls}"));
    let run = Project::new().class("Till", source).judge(&["src"], &calls);
    for (member, reason) in [
        ("ring", "though it refuses the call: getTotal() is 1, not 0"),
        ("hasQueue", "changes what a later call returns"),
        ("count", "overflows"),
        ("encode", "does not come back"),
    ] {
        assert_has(
            run.finding("bug", &format!("Till#{member}"))["reason"].text(),
            &[reason],
        );
    }
}

#[test]
fn an_object_that_only_an_iterator_hands_out_is_reached_through_it() {
    let row = "public class Row {
      private final String[] cells;
      Row(String[] cells) { this.cells = cells; }
      public String getFirst() { return cells[0]; }
      /** Returns a copy of the cells. */
      public String[] cells() { return cells; }
    }";
    let sheet = r#"import java.util.*;
    public class Sheet {
      public Iterator<Row> rows() { return List.of(new Row(new String[] {"a"})).iterator(); }
    }"#;
    let project = Project::new();
    project.class("Row", row).class("Sheet", sheet);
    let run = project.generate(&["src", "--class", "p.Row"]);
    let code = run.finding("bug", "Row#cells")["code"].text();
    assert_has(code, &[".rows()", ".next()"]);
}

#[test]
fn an_encoder_is_fed_what_it_writes() {
    let source = r#"public class Tabs {
      private static String mark() { return "" + (char) Integer.parseInt("9603"); }
      public static String encode(String text) { return text.replace("a", mark()); }
      public static String decode(String text) { return text.replace(mark(), "a"); }
    }"#;
    let run = Project::new().class("Tabs", source).generate(&["src"]);
    let reason = run.finding("bug", "Tabs#encode")["reason"].text();
    assert_has(reason, &["does not come back"]);
}

#[test]
fn a_class_with_a_setter_is_not_taken_to_be_immutable() {
    let source = "/** Instances are immutable. */
    public class Dial {
      private int level;
      public void turn(int by) { level += by; }
      public int getLevel() { return level; }
    }";
    let project = Project::new();
    let run = project.class("Dial", source).generate(&["src"]);
    assert_has(
        &succeed(&mut project.command(["specs", "--all", "src"])),
        &[r#""relation": "immutable""#],
    );
    assert!(!run.has_bug && run.tests_of("Dial").contains(".turn("));
}

#[test]
fn a_container_that_is_named_as_unmodifiable_is_not_changed() {
    let source = r#"import java.util.*;
    public class UnmodifiableQueue extends AbstractCollection<String> {
      private final Deque<String> items = new ArrayDeque<>(List.of("a"));
      public Iterator<String> iterator() { return List.copyOf(items).iterator(); }
      public int size() { return items.size(); }
      public String poll() { return items.poll(); }
    }"#;
    let run = Project::new()
        .class("UnmodifiableQueue", source)
        .generate(&["src"]);
    let reason = &run.finding("bug", "UnmodifiableQueue#poll")["reason"];
    assert_has(reason.text(), &["calls it unmodifiable"]);
}

#[test]
fn a_new_collection_contains_its_own_element() {
    let source = r#"import java.util.*;
    public class Tags extends AbstractCollection<String> {
      private Tags() {}
      public static Collection<String> usual() { return new Tags(); }
      public Iterator<String> iterator() { return List.of("a").iterator(); }
      public int size() { return 1; }
      public boolean contains(Object tag) { return false; }
    }"#;
    let run = Project::new().class("Tags", source).generate(&["src"]);
    let reason = &run.finding("bug", "Tags#usual")["reason"];
    assert_has(reason.text(), &["does not contain its own element"]);
}

#[test]
fn a_promise_is_not_held_to_calls_that_nothing_could_satisfy() {
    let source = r#"public class Dial {
      /** @return an int between 0 (inclusive) and bound (exclusive) */
      public static int pick(int bound) { return 0; }
      /** @return the level, between 0.0 and 0.1 */
      public static float level() { return 0.1f; }
      /** @return the fraction, between -1 and 1 */
      public static double fraction(double turns) { return turns - (int) turns; }
      public Knob add() { return new Knob(); }
      public static class Knob {
        private boolean isGone;
        private int key;
        private Knob() {}
        public void delete() { isGone = true; }
        public void turn(int key) { this.key = key; if (isGone) throw new IllegalArgumentException(); }
        public int getKey() { return key; }
      }
    }"#;
    let run = Project::new().class("Dial", source).generate(&[
        "src",
        "--judge=Dial.pick(0);",
        "--judge=Dial.fraction(1e20);",
        "--judge=var knob = new Dial().add(); knob.delete(); knob.turn(2);",
    ]);
    assert!(!run.has_bug, "{}", run.messages);
    assert_eq!(
        run.finding("unclear", "Dial#fraction")["cause"],
        "huge-argument"
    );
}
