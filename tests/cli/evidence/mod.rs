//! The verdicts that look at real classes: their fields, their code and their callers.

mod kin;
mod publication;

use crate::support::{Json, Project, Run, assert_has};

fn judge(project: &Project, flags: &[&str], sequences: &[impl AsRef<str>]) -> Run {
    let mut run = project.judge(flags, sequences);
    // The search runs one sequence of its own, which may find something else.
    let is_judged = |finding: &serde_json::Value| {
        let code = finding["code"].text();
        let member = finding["member"].text().replace("<init>", "");
        code.contains("Schedule")
            || sequences
                .iter()
                .any(|calls| calls.as_ref().contains(&format!("{member}(")))
    };
    run.report["findings"]
        .as_array_mut()
        .unwrap()
        .retain(is_judged);
    run
}

#[test]
fn a_call_without_varargs_may_fail_unless_its_comment_has_a_result_for_none() {
    let source = "public class Peaks {
      /** @return the first height, or null if none */
      public static Integer first(int... heights) { return heights[0]; }
      /** @return the last height */
      public static Integer last(int... heights) { return heights[heights.length - 1]; }
    }";
    let project = Project::new();
    let calls = ["p.Peaks.first()", "p.Peaks.last()"];
    let run = judge(project.class("Peaks", source), &["src"], &calls);
    run.finding("bug", "Peaks#first");
    assert_eq!(run.report["findings"].as_array().unwrap().len(), 1);
}

const KILN: &str = r#"public class Kiln {
  private int[] shelves;
  private int degrees, fired;
  public void load() { shelves = new int[2]; }
  public void heat() { degrees = 900; }
  private String owner;
  /** @param name the owner, or null if the kiln has none */
  public void assign(String name) { owner = name; }
  public String sign() { return owner.trim(); }
  @Override public int hashCode() { return shelves.length; }
  public void fire() { fired++; }
  /** Counts the shelves. */
  public int shelves() { return shelves.length; }
  public int hours() { return 9000 / degrees; }
  public int mean() { return 100 / fired; }
  public int glaze(int coats) { assert coats > 0; int wet = coats - 2; assert wet != 0; return wet; }
}"#;

#[test]
fn a_field_that_was_never_set_is_a_gap_in_the_docs_which_the_offered_sentence_closes() {
    let project = Project::new();
    let calls =
        ["shelves()", "hours()", "mean()", "hashCode()"].map(|call| format!("new p.Kiln().{call}"));

    let run = judge(project.class("Kiln", KILN), &["src"], &calls);

    assert_eq!(run.members("unclear"), ["Kiln#hours", "Kiln#shelves"]);
    assert_eq!(
        run.members("bug"),
        ["Kiln#hashCode", "Kiln#mean"],
        "a count of zero is a state like any other"
    );
    let found = run.finding("unclear", "Kiln#shelves");
    assert_eq!(found["cause"], "undocumented-order");
    assert_eq!(
        [&found["gap"]["member"], &found["gap"]["field"]],
        ["load", "shelves"]
    );
    assert_has(found["repaired"].text(), &["kiln.load();\n"]);

    let sentence = found["gap"]["sentence"].text();
    project.edit(
        "src/p/Kiln.java",
        "Counts the shelves.",
        &format!("Counts the shelves. {sentence}"),
    );
    assert_eq!(
        judge(&project, &["src"], &calls).members("false-alarm"),
        ["Kiln#shelves"]
    );
}

#[test]
fn a_field_whose_setter_may_be_given_null_need_not_be_set() {
    let project = Project::new();
    let run = judge(
        project.class("Kiln", KILN),
        &["src"],
        &["new p.Kiln().sign()"],
    );
    assert_has(
        run.finding("bug", "Kiln#sign")["sentence"].text(),
        &["or null if"],
    );
}

#[test]
fn an_assert_on_arguments_at_the_start_is_a_precondition_and_a_later_one_is_not() {
    let project = Project::new();
    project.class("Kiln", &KILN.replace("; int wet", ";\n int wet"));
    assert!(
        judge(&project, &["src"], &["new p.Kiln().glaze(0)"])
            .members("bug")
            .is_empty()
    );
    assert_eq!(
        judge(&project, &["src"], &["new p.Kiln().glaze(2)"]).members("bug"),
        ["Kiln#glaze"]
    );
}

#[test]
fn a_call_that_no_repair_can_make_is_still_named_and_parts_chosen_by_hand_are_doubted() {
    let project = Project::new();
    let door = r#"import java.util.*; public class Door {
      private int[] bolts;
      private final List<Door> others;
      public Door(List<Door> others) { this.others = others; }
      public static Door pair() { return new Door(List.of(new Door(List.of()))); }
      public void admit(String key) { if (key.hashCode() * 31L != 4711 * 31L) throw new IllegalArgumentException(); fit(); }
      private void fit() { bolts = new int[1]; }
      public int open() { return bolts.length; }
      public int next() { return others.stream().findFirst().orElse(null).hashCode(); } }"#;
    let calls = [
        "p.Door.pair().open()",
        "new p.Door(new java.util.ArrayList<p.Door>()).next()",
    ];
    let run = judge(project.class("Door", door), &["src"], &calls);

    let gap = run.finding("unclear", "Door#open");
    assert!(
        gap["gap"]["member"] == "admit" && gap["repaired"].is_null(),
        "{gap}"
    );
    assert_eq!(
        run.finding("unclear", "Door#next")["cause"],
        "implausible-object"
    );
}

const TALLY: &str = r#"import java.time.*; import java.util.*;
public class Tally {
  private static Map<String, String> names;
  private final List<String> fixed = Arrays.asList("x");
  private int[] cells = new int[2];
  private int count, sum, most, at = -1;
  public Tally() {}
  public Tally(int size) { assert size > 0; }
  public static void setUp() { names = new HashMap<>(); }
  public static int names() { return names.size(); }
  public void rewind() { at = 0; }
  public int current() { return cells[at]; }
  public void add(int value) { count++; sum += value; most = Math.max(most, value); }
  public int mean() { return sum / count; }
  public void addEach(ArrayList<String> more) { for (String one : more) fixed.add(one); }
  public void fill(List<String> into) { into.add("a"); }
  public int pairs(int[] values) { int all = 0; for (int i = 0; i < values.length; i += 2) all += values[i + 1]; return all; }
  public void put(int index) { if (index > 9000) throw new IllegalArgumentException(); cells[index] = 1; }
  public String stamp(LocalDate day) { return java.time.format.DateTimeFormatter.ofPattern("HH").format(day); }
  public Duration span(java.time.temporal.ChronoUnit unit) { return Duration.of(1, unit); }
  public int steps(int left) {
    assert left >= 0;
    return left == 0 ? 0 : 1 + steps(left - 2); }
}"#;

#[test]
fn an_excuse_does_not_cover_the_bug_that_looks_like_it() {
    let project = Project::new();
    let calls = [
        "current()",
        "mean()",
        r#"addEach(new java.util.ArrayList<>(java.util.List.of("a")))"#,
        r#"fill(java.util.Arrays.asList("a"))"#,
        "pairs(new int[] {1})",
        "put(2)",
        "stamp(java.time.LocalDate.EPOCH)",
        "span(java.time.temporal.ChronoUnit.ERAS)",
        "steps(1)",
    ]
    .map(|call| format!("new p.Tally().{call}"));
    let calls: Vec<&str> = calls
        .iter()
        .map(String::as_str)
        .chain(["p.Tally.names()", "new p.Tally(0)"])
        .collect();
    let run = judge(project.class("Tally", TALLY), &["src"], &calls);

    let bugs = ["addEach", "mean", "pairs", "put", "stamp", "steps"];
    assert_eq!(
        run.members("bug"),
        bugs.map(|member| format!("Tally#{member}"))
    );
    assert_eq!(run.members("unclear"), ["Tally#current", "Tally#names"]);
}

const TAPE: &str = r#"import java.io.*; import java.time.*; import java.util.*;
public class Tape {
  private int at;
  public boolean hasNext() { return at < 0; }
  public char nextSign() { return "".toCharArray()[at++]; }
  public char lastSign() { return "".toCharArray()[at]; }
  public static class Mark { private final int at; private Mark(int at) { this.at = at; } }
  public static Mark mark(List<String> words) { return new Mark(Math.max(0, words.size() - 1)); }
  public static String pick(List<String> words, Mark mark) { return mark.at == 0 ? "" : words.toArray(new String[0])[mark.at]; }
  public static long days(LocalDate from, LocalDate to) {
    long count = 0;
    for (long hour = from.toEpochDay() * 24; hour < to.toEpochDay() * 24; hour++) count++;
    return count / 24; }
  public static int sum(Mark... marks) { return marks[0].at + marks[1].at; }
  public static class Counter extends OutputStream {
    private final OutputStream out;
    public Counter(OutputStream out) { this.out = out; }
    @Override public void write(int sign) throws IOException { out.write(sign); }
    /** @throws IndexOutOfBoundsException if from is negative */
    @Override public void write(byte[] signs, int from, int count) throws IOException { out.write(signs, from, count); }
    @Override public void close() throws IOException { out.close(); }
  }
}"#;

#[test]
fn what_a_caller_is_known_to_owe_is_no_bug() {
    let project = Project::new();
    let calls = [
        "new p.Tape().nextSign()",
        "new p.Tape().lastSign()",
        r#"p.Tape.pick(java.util.List.of("a"), p.Tape.mark(java.util.List.of("b", "c")))"#,
        "p.Tape.sum(new p.Tape.Mark[] {})",
        "p.Tape.days(java.time.LocalDate.of(1, 1, 1), java.time.LocalDate.EPOCH)",
        "p.Tape.Counter c = new p.Tape.Counter(new java.io.PrintStream(new java.io.ByteArrayOutputStream())); \
         c.close(); c.write(new byte[] {1}, -1, 1)",
    ];
    let run = judge(project.class("Tape", TAPE), &["src"], &calls);
    assert_eq!(run.members("bug"), ["Tape#lastSign"]);
    assert_eq!(
        run.finding("unclear", "Tape#days")["cause"],
        "huge-argument"
    );
}

#[test]
fn a_bug_whose_exception_has_only_become_the_usual_answer_is_not_called_fixed() {
    let project = Project::new();
    let pile = r#"public class Pile {
      private final java.util.Deque<String> cards = new java.util.ArrayDeque<>();
      private String top() { return cards.removeFirst(); }
      public String draw() { return top(); } }"#;
    let run = judge(
        project.class("Pile", pile),
        &["src"],
        &["new p.Pile().draw()"],
    );
    assert_eq!(run.members("bug"), ["Pile#draw"]);

    project.edit(
        "src/p/Pile.java",
        "return top();",
        "return cards.removeFirst();",
    );
    let run = judge(&project, &["src"], &["new p.Pile().draw()"]);
    assert!(run.members("bug").is_empty() && run.class("Pile")["fixed"].is_null());
}

#[test]
fn a_field_that_only_a_factory_sets_is_a_gap_too() {
    let project = Project::new();
    project.class("Sink", "public class Sink { private StringBuilder out; protected StringBuilder out() { return out; } protected void use(StringBuilder to) { out = to; } }");
    let pen = r#"public class Pen extends Sink {
      public static Pen on(StringBuilder out) { Pen pen = new Pen(); pen.use(out); return pen; }
      public void dot() { out().append('.'); } }"#;
    let run = judge(project.class("Pen", pen), &["src"], &["new p.Pen().dot()"]);
    assert_eq!(
        run.finding("unclear", "Pen#dot")["gap"]["sentence"],
        "The {@code Pen} must have been made by {@link Pen#on}."
    );
}

#[test]
fn an_index_at_a_size_that_the_object_tells_is_the_callers_and_one_below_is_a_bug() {
    let project = Project::new();
    let table = r#"public class Table {
      private final int[] starts = new int[4];
      public int columns() { return 3; }
      public int width(int column) { return starts[column + 1] - starts[column]; }
      public int gap(int column) { return starts[column + 2] - starts[column]; }
      public int sum(byte[] bytes) { return bytes[0] + bytes[5]; }
      public long number(byte[] bytes) { return java.nio.ByteBuffer.wrap(bytes).getLong(); }
      public static int[] cells(int rows) { return new int[rows * 3]; } }"#;
    let calls = [
        "width(3)",
        "gap(2)",
        "sum(\"a\".getBytes())",
        "number(new byte[] {1})",
        "cells(-2)",
    ]
    .map(|call| format!("new p.Table().{call}"));
    let run = judge(project.class("Table", table), &["src"], &calls);
    assert_eq!(run.members("bug"), ["Table#gap"]);
}

#[test]
fn the_wrong_getter_and_a_change_to_a_read_only_copy_are_no_bugs() {
    let project = Project::new();
    let settings = r#"import java.util.*;
    public class Settings {
      private Map<String, Object> values = new HashMap<>(Map.of("port", 80));
      public static Settings unmodifiable() { Settings s = new Settings(); s.values = Collections.unmodifiableMap(s.values); return s; }
      public static Settings defaults() { return unmodifiable(); }
      public String getString(String key) { return (String) values.get(key); }
      public int describe(String key) { return ((String) values.get(key)).length(); }
      public void set(String key) { values.put(key, 1); }
      public void drop(String key) { values.remove(key); } }"#;
    let calls = [
        r#"new p.Settings().getString("port")"#,
        r#"new p.Settings().describe("port")"#,
        r#"p.Settings.unmodifiable().set("a")"#,
        r#"p.Settings.defaults().drop("a")"#,
    ];
    let run = judge(project.class("Settings", settings), &["src"], &calls);
    assert_eq!(run.members("bug"), ["Settings#describe", "Settings#drop"]);
}

#[test]
fn a_part_that_the_library_makes_for_itself_is_no_evidence_unless_its_comment_offers_it() {
    let token = |comment: &str| {
        format!(
            "public class Token {{ final int[] marks; {comment} public Token(int marks) {{ this.marks = new int[Math.max(0, Math.min(marks, 9) - 2)]; }} }}"
        )
    };
    let printer = r#"public class Printer {
      /** Prints a word. */ public int word() { return first(new Token(3)); }
      /** Prints a token. */ public int first(Token token) { return token.marks[0]; } }"#;
    let calls = ["new p.Printer().first(new p.Token(2))"];
    let project = Project::new();
    project.class("Printer", printer).class("Token", &token(""));

    let doubted = judge(&project, &["src"], &calls);
    assert_eq!(
        doubted.finding("unclear", "Printer#first")["cause"],
        "not-published"
    );
    project.class("Token", &token("/** Makes a token. */"));
    assert_eq!(
        judge(&project, &["src"], &calls).members("bug"),
        ["Printer#first"]
    );
}

#[test]
fn an_empty_span_that_was_taken_unchecked_is_a_bug_only_if_a_guard_or_a_comment_lets_it_in() {
    let meter = |name: &str, comment: &str, guard: &str| {
        format!(
            "public class {name} {{ private final long period; {comment}
              public {name}(java.time.Duration period) {{ {guard} this.period = period.toMillis(); }}
              public long rate() {{ return 1000 / period; }} }}"
        )
    };
    let guard = "if (period.isNegative()) throw new IllegalArgumentException();";
    let project = Project::new();
    project
        .class("Lax", &meter("Lax", "", ""))
        .class("Guarded", &meter("Guarded", "", guard))
        .class("Told", &meter("Told", "/** Zero turns it off. */", ""));
    let calls = ["Lax", "Guarded", "Told"]
        .map(|name| format!("new p.{name}(java.time.Duration.ofMillis(0L)).rate()"));
    let run = judge(&project, &["src"], &calls);

    assert_eq!(run.members("bug"), ["Guarded#rate", "Told#rate"]);
    assert_eq!(
        run.finding("unclear", "Lax#rate")["cause"],
        "unchecked-argument"
    );
}
