//! What people write.

use model::sequence::{Assertion, Policy, Scope};

use super::*;
use crate::emit::{Junit, Library, Printer, Style};

pub(super) fn with_catalog<T>(work: impl FnOnce(&Catalog) -> T) -> T {
    let api = java::testing::api(&[]);
    work(&Catalog::new(
        &api,
        Scope {
            package: "p".into(),
        },
        &Policy::default(),
    ))
}

/// Each test's statements and assertions as the tool prints them, on one line, or why it was
/// skipped.
fn read(members: &str) -> Vec<String> {
    let text = format!(
        "package p; import java.util.*; import static java.lang.Math.abs; import static org.junit.Assert.*;\nclass T {{ {members} }}"
    );
    let sources = TestSources::new(vec![Unit::parse("T.java".into(), text)]);
    let print = |catalog: &Catalog, reading: Reading| {
        let mut test = reading.test_case();
        test.assertions
            .retain(|assertion| !matches!(assertion, Assertion::Holds(expr) if !expr.is_known()));
        let style = Style {
            library: Library::Junit,
            junit: Junit::Four,
            has_assert_throws: true,
            release: 17,
        };
        Printer::new(catalog, style)
            .calls(&test)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    };
    with_catalog(|catalog| {
        let tests = sources.units()[0].tests();
        tests
            .map(|method| match read_test(catalog, &sources, method) {
                Ok(reading) => print(catalog, reading),
                Err(skip) => skip.to_string(),
            })
            .collect()
    })
}

#[test]
fn reads_fields_set_up_helpers_and_loops() {
    let class = r#"static final String[] WORDS = {"a" + 1, "\tb\u00e9"}; List<String> words; BitSet unused = new BitSet();
        @Before public void setUp() { this.words = new ArrayList<>(); }
        void add(String... all) { for (String word : all) words.add(word); }
        @Test public void t() { add(WORDS); for (int i = 0; i < 2; i++) assertEquals("at " + i, WORDS[i], words.get(i)); }"#;
    let expected = r#"ArrayList<String> words = new ArrayList<>(); words.add("a1"); words.add("\tb\u00e9"); assertEquals("a1", words.get(0)); assertEquals("\tb\u00e9", words.get(1));"#;
    assert_eq!(read(class), [expected]);
}

#[test]
fn chooses_overloads_as_javac_does() {
    let cases = [
        (
            "assertEquals(3, abs(-(1L << 2) + 1));",
            "assertEquals(3L, Math.abs(-3L));",
        ),
        (
            "List<Integer> l = new ArrayList<>(); l.remove((Integer) 1); l.remove(0x1);",
            "ArrayList<Integer> l = new ArrayList<>(); l.remove((Object) 1); l.remove(1);",
        ),
        (
            "new StringBuilder().append('a').append((short) 1);",
            "StringBuilder stringBuilder = new StringBuilder().append('a'); stringBuilder.append(1);",
        ),
        (
            "assertEquals(\"1\", String.format(\"%d\", 1));",
            "assertEquals(\"1\", String.format(\"%d\", new Object[] {1}));",
        ),
    ];
    for (statements, expected) in cases {
        assert_eq!(
            read(&format!("@Test public void t() {{ {statements} }}")),
            [expected]
        );
    }
}

#[test]
fn knows_the_ways_to_expect_an_exception() {
    let class = r#"Stack<String> stack = new Stack<>();
        @Test public void a() { Exception e = assertThrows(EmptyStackException.class, stack::pop); assertNull(e.getMessage()); }
        @Test public void b() { try { stack.pop(); fail("no"); } catch (EmptyStackException expected) { assertTrue(true); } }
        @Test(expected = EmptyStackException.class) public void c() { stack.pop(); }"#;
    assert_eq!(
        read(class),
        ["Stack<String> stack = new Stack<>(); assertThrows(EmptyStackException.class, () -> stack.pop());";
            3]
    );
}

#[test]
fn code_that_assertj_runs_throws_only_if_it_says_so() {
    let class = r#"@Test void a() { assertThatNoException().isThrownBy(() -> new BitSet(1)); }
        @Test void b() { assertThatCode(() -> new BitSet(1)).doesNotThrowAnyException(); }
        @Test void c() { assertThatCode(() -> new BitSet(1)).isInstanceOf(Error.class); }"#;
    assert_eq!(
        read(class),
        [
            "new BitSet(1);",
            "new BitSet(1);",
            "assertThrows(Error.class, () -> new BitSet(1));"
        ]
    );
}

#[test]
fn none_is_no_expected_exception() {
    let class = "@Test(expected = Test.None.class) public void a() { new BitSet(1); }
        @Test(expected = Test.None.class) // Passes if nothing is thrown.
        public void b() { new BitSet(1); }
        @Test public void c() { new BitSet(1); }";
    assert_eq!(read(class), ["new BitSet(1);"; 3]);
}

#[test]
fn says_where_and_why_it_gives_up() {
    let class = "@Test public void a() {\n Iterator<String> it = Collections.emptyIterator();\n while (it.hasNext()) it.next(); }
        @Test public void b() { new Stack<String>().shove(1); }";
    let expected = [
        "T.java:4: `(it.hasNext())` depends on a value at run time",
        "T.java:5: Stack has no method shove(int) that a test can call",
    ];
    assert_eq!(read(class), expected);
}

#[test]
fn keeps_what_makes_sense_of_loose_code() {
    let code = "@Test\nvoid t() {\n BitSet bits = new BitSet();\n bits.frob();\n bits.set(3);\n bits.clear(";
    let (readings, skips) = with_catalog(|catalog| read_loosely(catalog, code));
    assert_eq!(
        readings[0]
            .sequence
            .iter()
            .map(|statement| statement.op.name())
            .collect::<Vec<_>>(),
        ["<init>", "set"]
    );
    assert_eq!(skips.iter().map(|skip| skip.line).collect::<Vec<_>>(), [4]);
}

#[test]
fn a_stub_is_read_by_its_calls_whatever_its_helpers_do() {
    let class = r#"
        @Test public void t() {
            Iterator<String> words = stub(Iterator.class);
            stubReturns(words, "hasNext", true);
        }
        private static <T> T stub(Class<T> type) { return unknown(); }
        private static void stubReturns(Object stub, String method, Object answer) { unknown(); }"#;
    let tests = read(class);
    assert!(tests[0].contains("fake(Iterator.class)"), "{tests:?}");
    assert!(tests[0].contains(r#""hasNext", true)"#), "{tests:?}");
}
