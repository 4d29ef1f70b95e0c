//! Installed tests have the shape of hand-written ones, and `update` keeps it.

use crate::support::{Project, assert_has, maven_jar, maven_jars, succeed};

const TILL: &str = "src/main/java/p/Till.java";
const TESTS: &str = "src/test/java/p/TillRegressionTest.java";
const SOURCE: &str = r#"package p;
public class Till {
    private int balance = 10;
    public Till() {}
    public int getBalance() { return balance; }
    public boolean withdraw(int amount) {
        if (amount <= 0) throw new IllegalArgumentException("no amount");
        if (amount == 13) throw new IllegalArgumentException("bad luck");
        if (amount > balance) return false;
        balance -= amount;
        return true;
    }
    /** @return the name of the coin */
    public static String coin(int cents) {
        switch (cents) {
            case 1: return "penny";
            case 5: return "nickel, five";
            case 10: return "dime";
            default: return "none";
        }
    }
    public java.math.BigDecimal getFee() { return new java.math.BigDecimal("0.25"); }
    public void printBalance() { System.out.println("left: " + balance); }
}"#;

struct Till {
    project: Project,
    classpath: String,
}

impl Till {
    fn installed(jars: &[&str]) -> Self {
        let till = Self {
            project: Project::new(),
            classpath: maven_jars(jars),
        };
        till.project.write(TILL, SOURCE);
        till.run(&["gen", "--install"]);
        till
    }

    /// Returns the installed tests.
    fn run(&self, words: &[&str]) -> String {
        let flags = [".", "--sequences=2000", "--classpath", &self.classpath];
        succeed(self.project.command(words).args(flags));
        self.project.read(TESTS)
    }
}

#[test]
fn a_class_shares_its_set_up_and_has_a_table_and_update_reads_both() {
    let till = Till::installed(&[
        "org.junit.jupiter:junit-jupiter-api:5.14.2",
        "org.junit.jupiter:junit-jupiter-params:5.14.2",
        "org.junit.platform:junit-platform-commons:1.14.2",
        "org.opentest4j:opentest4j:1.3.0",
        "org.apiguardian:apiguardian-api:1.1.2",
    ]);
    assert_has(
        &till.project.read(TESTS),
        &[
            "private final Till till = new Till();",
            "void withdrawReturnsFalseWhenAmountExceedsBalance() {",
            "\"5, 'nickel, five'\"",
            "void coinReturnsNameOfCoin(int cents, String expected) {",
            r#"assertEquals(new BigDecimal("0.25"), till.getFee());"#,
            r#"assertEquals(String.format("left: 10%n"), output.toString());"#,
        ],
    );

    till.project
        .edit(TILL, "\"dime\"", "\"tenner\"")
        .edit(TILL, "0.25", "0.5");
    let tests = till.run(&["update", "--accept"]);
    assert_has(
        &tests,
        &["tenner", r#"new BigDecimal("0.5"), till.getFee()"#],
    );
    assert!(
        !tests.contains("dime") && !tests.contains("        Till till ="),
        "{tests}"
    );

    till.project.edit(TILL, "Till() {}", "Till(int drawer) {}");
    let tests = till.run(&["update", "--accept"]);
    assert_eq!(
        tests.matches("private final Till till = new Till(").count(),
        1,
        "{tests}"
    );
    assert_has(&tests, &["withdrawReturnsFalseWhenAmountExceedsBalance"]);
    assert!(!tests.contains("new Till()"), "{tests}");
    assert_eq!(till.run(&["update"]), tests);
}

#[test]
fn a_catch_checks_the_message_and_update_follows_it() {
    let till = Till::installed(&["junit:junit:4.12", "org.hamcrest:hamcrest-core:1.3"]);
    let check = |message: &str| format!("assertEquals(\"{message}\", expected.getMessage());");
    assert_has(&till.project.read(TESTS), &[&check("no amount")]);
    till.project.edit(TILL, "no amount", "nothing asked for");
    assert_has(
        &till.run(&["update", "--accept"]),
        &[&check("nothing asked for")],
    );
}

#[test]
fn a_test_that_could_hardly_fail_is_left_out_and_an_anonymous_class_is_shared() {
    let till = Till {
        project: Project::new(),
        classpath: maven_jar("junit:junit:4.13.2"),
    };
    let source = r#"package p;
public class Till {
    public abstract static class Bell { public abstract void ring(); public abstract void stop(); }
    private int balance = 10;
    public int getBalance() { return balance; }
    public Runnable task() { return () -> {}; }
    private static String clerk;
    public static void signOff() { clerk = null; }
    public void glance(String[] notes) {}
    public int add(Bell bell, int cents) { bell.ring(); return balance += cents; }
    public int take(Bell bell, int cents) { bell.ring(); return balance -= cents; }
    public int triple(Bell bell) { bell.stop(); return balance *= 3; }
}"#;
    till.project.write(TILL, source);
    let tests = till.run(&["gen", "--install"]);
    assert!(
        !tests.contains("task(") && !tests.contains("glance("),
        "{tests}"
    );
    assert_eq!(tests.matches("new Till.Bell()").count(), 1, "{tests}");
    assert_has(&tests, &["void signOffDoesNotThrow"]);

    till.project.edit(TILL, "*= 3", "*= 4");
    let tests = till.run(&["update", "--accept"]);
    assert_has(&tests, &["assertEquals(40, till.triple(bell));"]);
    assert_eq!(tests.matches("new Till.Bell()").count(), 1, "{tests}");
}
