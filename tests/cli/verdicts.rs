//! Verdicts on real comments and the real JVM's exceptions. The engine's unit tests go through the
//! table row by row.

use crate::support::{Json, Project, Run};

const SUBJECT: &str = r#"import java.util.*;
public class Desk {
  private final List<String> notes = new ArrayList<>();
  private int[] lamp;
  private String owner = "nobody";
  /** Switches the lamp on. */
  public void light() { lamp = new int[1]; }
  /** Dims the lamp. You must call {@link #light} before calling this method. */
  public int dim() { return lamp[0]; }
  /** Swaps the bulb. You must call {@link #light} before calling this method. */
  public int swap() { return lamp[1]; }
  /** @param parts must be positive */
  public int share(int parts) { return 12 / parts; }
  /** @throws IllegalArgumentException if {@code drawer} is negative */
  public int open(int drawer) { if (drawer < -1) throw new IllegalArgumentException(); return drawer; }
  /** @param name the new owner, may be null */
  public void rename(String name) { owner = name.trim(); }
  /** @return the owner, never null */
  public String owner() { return owner.isEmpty() ? null : owner; }
  public int length(String text) { return text.length(); }
  public int lengths(String[] texts) { return texts[0].length(); }
  public int ignores(String text) { return notes.get(0).length(); }
  public void refuse() { throw new IllegalStateException("no"); }
  public void reserve(int size) { new ArrayList<String>(size); }
  public String initial(String name) { return name.substring(0, 1); }
  public int sort(Object first, Object second) { return new TreeSet<>(List.of(first, second)).size(); }
  public int count(int step) { int n = 0; for (int at = 0; at != 10; at += step * step) n++; return n; }
  public long slow(int n) { long sum = 0; for (int i = 0; i < 100_000; i++) sum += n; return sum; }
  public void check(int n) { int left = n - 2; assert left != 0; }
}"#;

const TOKEN: &str = r#"public class Token implements Comparable<Token>, java.io.Serializable, Cloneable {
  @interface CheckRep {}
  private final int id;
  private transient int level = 1;
  private int spent;
  public Token(int id) { this.id = id; }
  public void spend() { spent--; }
  @CheckRep public boolean isSound() { return spent >= 0; }
  @Override public boolean equals(Object other) { return other instanceof Token && ((Token) other).id == id && ((Token) other).level == level; }
  @Override public int compareTo(Token other) { return id == other.id ? 0 : 1; }
  @Override public Token clone() { return new Token(id + 1); }
}"#;

fn judge(project: &Project, class: &str, make: &str, calls: &[&str]) -> Run {
    let sequences: Vec<String> = calls
        .iter()
        .map(|calls| format!("var it = {make}; {calls}"))
        .collect();
    project.judge(&["src", "--class", class], &sequences)
}

#[test]
fn only_what_a_maintainer_would_mend_is_a_bug() {
    let project = Project::new();
    let bugs = [
        "it.swap()",
        "it.open(-1)",
        "it.rename(null)",
        r#"it.rename(""); it.owner()"#,
        r#"it.initial("")"#,
        "it.count(0)",
        "it.check(2)",
        "it.ignores(null)",
    ];
    let misuse = ["it.dim()", "it.share(0)"];
    let neither = [
        "it.length(null)",
        "it.lengths(new String[] {null})",
        "it.refuse()",
        "it.reserve(-1)",
        r#"it.sort("a", 1)"#,
        "it.slow(1)",
        "it.open(-2)",
    ];
    let run = judge(
        project.class("Desk", SUBJECT),
        "p.Desk",
        "new p.Desk()",
        &[&bugs[..], &misuse, &neither].concat(),
    );

    let members = |names: &[&str]| {
        names
            .iter()
            .map(|name| format!("Desk#{name}"))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        run.members("bug"),
        members(&[
            "check", "count", "ignores", "initial", "open", "owner", "rename", "swap"
        ])
    );
    assert_eq!(run.members("false-alarm"), members(&["dim", "share"]));
    assert!(
        run.finding("bug", "Desk#swap")["code"]
            .text()
            .contains("light()"),
        "the bug is shown without the misuse"
    );
    assert!(
        !run.finding("bug", "Desk#ignores")["code"]
            .text()
            .contains("null")
    );
    assert_eq!(
        run.finding("bug", "Desk#initial")["place"]["source"],
        "public String initial(String name) { return name.substring(0, 1); }"
    );
    project.javac("src", "classes", &[]);
    assert_eq!(project.run_tests("errors", "classes", &[]), (8, 8));
}

#[test]
fn javas_own_contracts_are_checked() {
    let project = Project::new();
    let calls = [
        "it.equals(new p.Token(1))",
        "it.compareTo(new p.Token(2))",
        "it.spend()",
        "it.clone()",
    ];
    let run = judge(
        project.class("Token", TOKEN),
        "p.Token",
        "new p.Token(1)",
        &calls,
    );

    for (member, complaint) in [
        ("hashCode", "differs for equal objects"),
        ("compareTo", "does not change sign"),
        ("spend", "breaks the invariant isSound()"),
        ("clone", "not equal to the original"),
        ("equals", "made by serialisation"),
    ] {
        let reason = run.finding("bug", &format!("Token#{member}"))["reason"].text();
        assert!(reason.contains(complaint), "{reason}");
    }
    project.javac("src", "classes", &[]);
    assert_eq!(project.run_tests("errors", "classes", &[]), (5, 5));
}

const PRESS: &str = r#"import java.util.*;
public class Press implements Cloneable, java.io.Serializable {
  public String fill(String format) { return String.format(format, 1); }
  public String label(String name) { return String.format("%d", name); }
  public String swap(String text, String regex, String with) { return text.replaceAll(regex, with); }
  public String greet(String name) { return "Hello X".replaceAll("X", name); }
  public void raise(Error error) { throw error; }
  public void copy(java.nio.CharBuffer into) { into.put("a long headline"); }
  /** @throws IllegalArgumentException if {@code lines} is empty */
  public int first(List<String> lines) { return 0; }
  @Override public boolean equals(Object other) { return this == other; }
  @Override public int hashCode() { return 1; }
  @Override public Press clone() { return new Press(); }
}"#;

#[test]
fn what_the_test_brought_along_is_not_held_against_the_subject() {
    let project = Project::new();
    let calls = [
        r#"it.fill("%q")"#,
        r#"it.label("a")"#,
        r#"it.swap("a", "a", "$")"#,
        r#"it.greet("$")"#,
        "it.raise(new AssertionError())",
        "it.copy(java.nio.CharBuffer.allocate(1))",
        // A condition that cannot be evaluated decides nothing.
        "it.first(null)",
        "it.clone()",
    ];
    let run = judge(
        project.class("Press", PRESS),
        "p.Press",
        "new p.Press()",
        &calls,
    );

    assert_eq!(run.members("bug"), ["Press#greet", "Press#label"]);
}
