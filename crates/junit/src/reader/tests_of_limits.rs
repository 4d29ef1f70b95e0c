//! Tests that are long, deep or damaged are read in full, or skipped with the limit's name.

use model::sequence::Literal;

use super::reading::LONGEST_HISTORY;
use super::tests::with_catalog;
use super::*;

fn sources_of(members: &str) -> TestSources {
    let text = format!(
        "package p; import java.util.*; import static org.junit.Assert.*; class T {{ {members} }}"
    );
    TestSources::new(vec![Unit::parse("T.java".into(), text)])
}

fn read(catalog: &Catalog, statements: &str) -> Result<Reading, String> {
    let sources = sources_of(&format!("@Test public void t() {{ {statements} }}"));
    let method = sources.units()[0].tests().next().unwrap();
    read_whole_test(catalog, &sources, method).map_err(|skip| skip.reason)
}

fn nested(before: &str, middle: &str, after: &str) -> String {
    format!("{}{middle}{}", before.repeat(5000), after.repeat(5000))
}

#[test]
fn long_chains_are_read_in_full() {
    with_catalog(|catalog| {
        let first_literal = |code: String| {
            read(catalog, &code)
                .unwrap()
                .sequence
                .literals()
                .next()
                .unwrap()
                .2
                .clone()
        };
        let joined = format!("new StringBuilder(\"\"{});", " + \"a line\"".repeat(30_000));
        assert_eq!(
            first_literal(joined),
            Literal::text(&"a line".repeat(30_000))
        );
        assert_eq!(
            first_literal(format!("new BitSet(0{});", " + 1".repeat(10_000))),
            Literal::Int(10_000)
        );
        let branches = format!(
            "{} new BitSet(7);",
            "if (1 > 2) new BitSet(1); else ".repeat(3000)
        );
        assert_eq!(first_literal(branches), Literal::Int(7));

        let chain = read(
            catalog,
            &format!("new StringBuilder(){};", ".append('a')".repeat(3000)),
        )
        .unwrap();
        assert_eq!(
            (chain.sequence.len(), chain.sequence[3000].receiver()),
            (3001, Some(2999))
        );
        assert_eq!(chain.slices(|_| true).len(), LONGEST_HISTORY + 1);
    });
}

#[test]
fn what_is_past_a_limit_is_skipped_by_name() {
    let rounds = |start: &str, body: &str| format!("{start} for (int i = 0; i < 60; i++) {body}");
    let cases = [
        (
            rounds("String s = \"a\";", "s += s;"),
            "a string of more than 1000000 characters",
        ),
        (
            rounds("String s = \"a\";", "s = s.concat(s);"),
            "a string of more than 1000000 characters",
        ),
        (
            "String s = \"\"; while (true) s += 'a';".into(),
            "more than 32000000 characters",
        ),
        ("while (true) {}".into(), "more than 100000 steps"),
        (
            rounds("var e = Map.entry(1, 1);", "e = Map.entry(e, e);"),
            "more than 256 parts",
        ),
        (
            rounds("Object[] a = {};", "a = new Object[] {a, a};") + "assertEquals(a, null);",
            "100000 steps",
        ),
        (
            rounds("int n = new BitSet().size();", "n += n;") + "new BitSet(n);",
            "depends on a value at run time",
        ),
        (
            "var f = () -> 1; while (true) f = () -> f;".into(),
            "more than 1000 lambdas",
        ),
        ("int a;".repeat(3000), "more than 2000 variables"),
        (
            format!("new StringBuilder(){};", ".reverse()".repeat(5000)),
            "more than 4000 calls",
        ),
        (
            format!("int[] a = {{ {} }};", "1,".repeat(200_000)),
            "more than 255 elements",
        ),
        (
            "var a = new int[200][200][200];".into(),
            "more than 4000 calls",
        ),
        (nested("{", "", "}"), "nested more than 100 deep"),
        (
            nested("try {", "", "} finally {}"),
            "nested more than 100 deep",
        ),
        (
            format!("int a = {};", nested("(", "1", ")")),
            "nested more than 100 deep",
        ),
        (
            format!("int a = {};", nested("Math.abs(", "1", ")")),
            "nested more than 100 deep",
        ),
        (
            format!("assertEquals({}, 1);", nested("- ", "1", "")),
            "nested more than 100 deep",
        ),
        (
            format!("var a = {};", nested("", "Locale.ROOT", ".b")),
            "nested more than 100 deep",
        ),
        (
            format!("new Stack<{}>();", nested("List<", "String", ">")),
            "more than 256 parts",
        ),
        (
            format!("var a = new {}{{}};", nested("", "int", "[]")),
            "more than 256 parts",
        ),
    ];
    with_catalog(|catalog| {
        for (code, limit) in cases {
            let reason = read(catalog, &code).err().unwrap_or_default();
            assert!(reason.contains(limit), "{code:.80}: {reason}");
        }
    });
}

#[test]
fn a_whole_reading_has_every_round_of_a_loop() {
    let sources = sources_of(
        "@Test void t() { BitSet b = new BitSet(); for (int i = 0; i < 100; i++) b.set(i); }",
    );
    let method = sources.units()[0].tests().next().unwrap();
    with_catalog(|catalog| {
        assert_eq!(
            read_whole_test(catalog, &sources, method)
                .unwrap()
                .sequence
                .len(),
            101
        );
        assert_eq!(
            read_test(catalog, &sources, method).unwrap().sequence.len(),
            65
        );
    });
}

#[test]
fn classes_that_are_nested_too_deeply_cost_no_other_test() {
    let sources = sources_of(&(nested("class In {", "", "}") + "@Test void t() {}"));
    assert_eq!(
        sources.units()[0]
            .tests()
            .map(|test| test.name())
            .collect::<Vec<_>>(),
        ["t"]
    );
}

#[test]
fn a_stray_byte_costs_only_the_test_whose_code_has_it() {
    let text = "class T { @Test void a() { /* \u{fffd} */ new String(\"a\"); } @Test void b() { new String(\"\u{fffd}\"); } }";
    let mut unit = Unit::parse("T.java".into(), text.into());
    unit.has_stray_bytes = true;
    let sources = TestSources::new(vec![unit]);
    let skips: Vec<_> = with_catalog(|catalog| {
        sources.units()[0]
            .tests()
            .map(|test| read_test(catalog, &sources, test).err())
            .collect()
    });
    assert!(skips[0].is_none());
    assert!(skips[1].as_ref().unwrap().reason.contains("--encoding"));
}

#[test]
fn mutated_tests_give_sound_sequences_or_a_reason() {
    let samples = [
        r#"static final String[] WORDS = {"a" + 1, "\tb\u00e9"}; List<String> words; static { new BitSet(); }
        @Before public void setUp() { this.words = new ArrayList<>(); }
        void add(String... all) { for (String word : all) words.add(word); }
        @Test public void t() { add(WORDS); for (int i = 0; i < 2; i++) assertEquals("at " + i, WORDS[i], words.get(i)); }"#,
        r#"Stack<String> stack = new Stack<>();
        @Test void a() { Exception e = assertThrows(EmptyStackException.class, stack::pop); assertNull(e.getMessage()); }
        @Test void b() { try (var in = new Scanner("x")) { stack.pop(); fail("no"); } catch (Exception e) {} finally {} }
        @Test(expected = Error.class, timeout = 1) void c() { assert stack.size() + 1 > 0 ? true : !stack.empty(); }"#,
        r#"@Test void t() { int[][] a = new int[2][3]; a[1][0] = (byte) 0x1F >>> 2L; long n = -0b1L % 07; char c = '\377';
        assertArrayEquals(new double[] {1e3, .5f}, new double[2], 0.1); assertEquals(3, a[0].length); n++; a.clone();
        if (n == 0) fail(); else do { n /= 2; } while (n > 0); assertEquals(String.format("a%n"), """
          b\s""".concat("c")); assertEquals(401, "a".repeat(401).length()); }"#,
        r#"@ParameterizedTest @ValueSource(ints = {1, 2}) void t(int n) { Map<String, List<? extends Number>> m = new TreeMap<>(
        (x, y) -> 0); m.put("k", Arrays.<Integer>asList(n, 2)); assertThat(m.get("k").toString().trim()).isEqualTo("[]");
        Comparator<Integer> c = new Comparator<Integer>() { public int compare(Integer a, Integer b) { return a - 1; } };
        List<String> l = mock(List.class); when(l.get(anyInt())).thenReturn("a"); verify(l, times(2)).clear();
        assertAll(() -> assertSame(m, m), () -> { assertInstanceOf(Map.class, (Object) m); }); }"#,
    ];
    let words = "( ) { } [ ] ; , . < > + - ! ? : = :: -> \" ' \\ @ /* // é null this super new return break int var void \
        0 -1 0x 9999999999 Long.MIN_VALUE 1e999 '' \"\" words stack a n m T t() add(WORDS) String.class int[] Object ... \
        if(true) while(true) for(;;) try catch assert class new T() new int[0] (int) (String) fail() \\u000";
    let samples = samples.map(str::as_bytes);
    with_catalog(|catalog| {
        base::fuzz::mutate(
            &samples,
            &words.split(' ').collect::<Vec<_>>(),
            300,
            |input| {
                let code = String::from_utf8_lossy(input);
                let sources = sources_of(&code);
                let mut readings: Vec<Reading> = sources.units()[0]
                    .tests()
                    .filter_map(|test| read_test(catalog, &sources, test).ok())
                    .collect();
                let is_understood = !readings.is_empty();
                readings.extend(read_loosely(catalog, &format!("import java.util.*;\n{code}")).0);
                for reading in &readings {
                    for (index, statement) in reading.sequence.iter().enumerate() {
                        assert!(statement.vars().all(|var| var < index));
                    }
                    let mut asserted = reading
                        .checks
                        .iter()
                        .flat_map(|check| check.assertion.vars());
                    assert!(asserted.all(|var| var < reading.sequence.len()));
                    assert!(
                        reading
                            .slices(|_| true)
                            .iter()
                            .all(|slice| !slice.is_empty())
                    );
                }
                is_understood
            },
        );
    });
}
