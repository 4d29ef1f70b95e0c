//! What people write, and a property: whatever the tool prints reads back as the same sequence.

use std::collections::BTreeMap;

use super::*;
use crate::api::{Primitive, Type};
use crate::build::Builder;
use crate::emit::{Junit, Printer, Style};
use crate::generate::Targets;
use crate::jdk::Jdk;
use crate::project::{Layout, Module};
use crate::sequence::{Action, Arg, Expected, Literal, Policy, Scope};

fn jdk_module() -> Module {
    Module::open(String::new(), Layout::of_class_path(Vec::new()), Jdk::find(None).unwrap()).unwrap()
}

/// Each test's statements and assertions as the tool prints them, on one line, or why it was skipped.
fn read(members: &str) -> Vec<String> {
    let (module, policy) = (jdk_module(), Policy::default());
    let catalog = Catalog::new(&module.api, Scope { package: "p".into() }, &policy);
    let text = format!(
        "package p; import java.util.*; import static java.lang.Math.abs; import static org.junit.Assert.*;\nclass T {{ {members} }}"
    );
    let sources = TestSources::new(vec![Unit::parse("T.java".into(), text)]);
    let print = |reading: Reading| {
        let mut test = reading.test_case();
        test.assertions.retain(|assertion| !matches!(assertion, Assertion::Holds(expr) if !expr.is_known()));
        let style = Style { junit: Junit::Four, has_assert_throws: true, release: 17 };
        Printer::new(&catalog, style).calls(&test).split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let tests = sources.units()[0].tests();
    tests.map(|method| read_test(&catalog, &sources, method).map_or_else(|skip| skip.to_string(), print)).collect()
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
        ("assertEquals(3, abs(-(1L << 2) + 1));", "assertEquals(3L, Math.abs(-3L));"),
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
        assert_eq!(read(&format!("@Test public void t() {{ {statements} }}")), [expected]);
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
        ["Stack<String> stack = new Stack<>(); assertThrows(EmptyStackException.class, () -> stack.pop());"; 3]
    );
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
    let (module, policy) = (jdk_module(), Policy::default());
    let catalog = Catalog::new(&module.api, Scope { package: "p".into() }, &policy);
    let code = "@Test\nvoid t() {\n BitSet bits = new BitSet();\n bits.frob();\n bits.set(3);\n bits.clear(";
    let (readings, skips) = read_loosely(&catalog, code);
    assert_eq!(readings[0].sequence.iter().map(|statement| statement.op.name()).collect::<Vec<_>>(), ["<init>", "set"]);
    assert_eq!(skips.iter().map(|skip| skip.line).collect::<Vec<_>>(), [4]);
}

/// A statement with all that goes into it. Objects that are alike are told apart by what is done to them.
fn tree(sequence: &Sequence, index: usize) -> String {
    let statement = &sequence[index];
    let input = |arg: &Arg| arg.var().map_or_else(|| format!("{arg:?}"), |var| tree(sequence, var));
    let inputs = statement.args.iter().map(input).collect::<Vec<_>>().join(", ");
    match &statement.op.action {
        Action::Look => inputs,
        Action::Call { member, .. } | Action::WriteField(member) => {
            format!("{}{}({inputs})", member.name, member.parameters.len())
        }
        Action::Stub(stub) => {
            format!("{:?}({inputs})", stub.methods.iter().map(|method| method.answer).collect::<Vec<_>>())
        }
        other => format!("{other:?}({inputs})"),
    }
}

/// All statements, those that stand alone in their order, and the assertions. Only a value that is
/// printed in its place of use may move, which is why the order of the others is left out.
fn meaning(test: &TestCase) -> (BTreeMap<String, usize>, Vec<String>, Vec<String>) {
    let sequence = &test.sequence;
    let mut all = BTreeMap::new();
    for index in (0..sequence.len()).filter(|index| !matches!(sequence[*index].op.action, Action::Look)) {
        let overload = sequence[index]
            .op
            .member()
            .map(|member| member.erased_parameters.iter().map(Type::to_string).collect::<Vec<_>>());
        *all.entry(format!("{} {overload:?}", tree(sequence, index))).or_default() += 1;
    }
    let is_unused = |index: &usize| {
        sequence.iter().all(|user| matches!(user.op.action, Action::Look) || user.vars().all(|var| var != *index))
    };
    let effects =
        (0..sequence.len()).filter(|index| !matches!(sequence[*index].op.action, Action::Look)).filter(is_unused);
    let assertion = |assertion: &Assertion| match assertion {
        Assertion::Is(var, expected) => format!("{} is {expected:?}", tree(sequence, *var)),
        Assertion::Throws(var, exception) => format!("{} throws {exception}", tree(sequence, *var)),
        Assertion::Holds(expr) => format!("{expr:?}"),
    };
    (all, effects.map(|index| tree(sequence, index)).collect(), test.assertions.iter().map(assertion).collect())
}

fn any_assertion(builder: &mut Builder, sequence: &Sequence) -> Assertion {
    let (last, op) = (sequence.last_index(), &sequence[sequence.last_index()].op);
    let mut literal = |kind: Option<Primitive>| Expected::Literal(builder.literals(op).of_kind(kind));
    let expected = match op.output.component() {
        _ if op.output.is_plain() => literal(op.output.unboxed()),
        Some(component) if component.is_plain() => {
            Expected::Elements(vec![literal(component.unboxed()), literal(component.unboxed())])
        }
        Some(_) => Expected::Length(last),
        None if op.output.is_void() || last % 3 == 0 => {
            return Assertion::Throws(last, Type::named("java.lang.IllegalStateException"));
        }
        None if op.output.is("java.time.DayOfWeek") => Expected::EnumConstant(op.output, "MONDAY".into()),
        None if op.output.is(crate::api::OBJECT) => literal(Some(Primitive::ALL[last % 8])),
        None if last % 3 == 1 => Expected::NotNull,
        None => Expected::Literal(Literal::Null),
    };
    Assertion::Is(last, expected)
}

#[test]
fn whatever_is_printed_reads_back_as_the_same_sequence() {
    let (module, policy) = (jdk_module(), Policy::default());
    let subjects = [
        "java.util.TreeMap",
        "java.util.ArrayList",
        "java.util.Arrays",
        "java.util.Collections",
        "java.util.Optional",
        "java.util.AbstractList",
        "java.lang.StringBuilder",
        "java.math.BigDecimal",
        "java.time.LocalDate",
        "java.nio.ByteBuffer",
        "java.io.StreamTokenizer",
        "java.text.MessageFormat",
    ];
    let mut faults = Vec::new();
    for (seed, subject) in subjects.into_iter().enumerate() {
        let class = module.api.class(subject.into()).unwrap();
        let catalog = Catalog::new(&module.api, Scope { package: "p".into() }, &policy);
        let mut builder = Builder::new(&catalog, class, None, seed as u64);
        let targets = Targets::new(&mut builder, class, &[], &[]);
        for round in 0..250 {
            let mut sequence = Sequence::default();
            let calls: Vec<_> = (0..=round % 3).filter_map(|_| targets.pick(&mut builder.rng)).collect();
            if !calls.into_iter().all(|op| {
                op.member().is_some_and(|member| member.kind != crate::api::MemberKind::Field)
                    && builder.call(&mut sequence, op, None).is_some()
            }) {
                continue;
            }
            let test = TestCase { assertions: vec![any_assertion(&mut builder, &sequence)], ..TestCase::of(sequence) };
            let junit = if round % 2 == 0 { Junit::Five } else { Junit::Four };
            let mut printer = Printer::new(
                &catalog,
                Style { junit, has_assert_throws: round % 4 != 1, release: if round % 8 == 1 { 7 } else { 17 } },
            );
            let mut file = printer.file("T".into(), String::new());
            file.add(printer.test(&test), &["t".into()]);
            printer.finish([&mut file]);
            let sources = TestSources::new(vec![Unit::parse("T.java".into(), file.render().text)]);
            let method = sources.units()[0].tests().next().unwrap();
            let read = read_test(&catalog, &sources, method)
                .map(|reading| meaning(&reading.test_case()))
                .map_err(|skip| skip.reason);
            if read != Ok(meaning(&test)) {
                let (was, read) = (format!("{:#?}", Ok::<_, ()>(meaning(&test))), format!("{read:#?}"));
                let first = was.lines().zip(read.lines().chain(["", ""])).skip(1).find(|(was, read)| was != read);
                faults.push(format!("{}\n{first:#?}", file.tests[0].body()));
            }
        }
    }
    faults.sort_by_key(String::len);
    assert!(faults.is_empty(), "{} differ, such as:\n{}", faults.len(), faults[..faults.len().min(8)].join("\n\n"));
}
