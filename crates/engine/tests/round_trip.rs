//! A property: whatever the engine builds and the tool prints reads back as the same sequence.

use std::collections::BTreeMap;

use callmemaybe_engine::inputs::Builder;
use callmemaybe_engine::search::Targets;
use java::api::{Primitive, Type};
use junit::emit::{Junit, Library, Printer, Style};
use junit::reader::{TestSources, Unit, read_test};
use model::sequence::{
    Action, Arg, Assertion, Catalog, Expected, Literal, Policy, Scope, Sequence, TestCase,
};

/// A statement with all that goes into it. Objects that are alike are told apart by what is done to
/// them.
fn tree(sequence: &Sequence, index: usize) -> String {
    let statement = &sequence[index];
    let input = |arg: &Arg| {
        arg.var()
            .map_or_else(|| format!("{arg:?}"), |var| tree(sequence, var))
    };
    let inputs = statement
        .args
        .iter()
        .map(input)
        .collect::<Vec<_>>()
        .join(", ");
    match &statement.op.action {
        Action::Look => inputs,
        Action::Call { member, .. } | Action::WriteField(member) => {
            format!("{}{}({inputs})", member.name, member.parameters.len())
        }
        Action::Stub(stub) => {
            format!(
                "{:?}({inputs})",
                stub.methods
                    .iter()
                    .map(|method| method.answer)
                    .collect::<Vec<_>>()
            )
        }
        other => format!("{other:?}({inputs})"),
    }
}

/// All statements, those that stand alone in their order, and the assertions. Only a value that is
/// printed in its place of use may move, which is why the order of the others is left out.
fn meaning(test: &TestCase) -> (BTreeMap<String, usize>, Vec<String>, Vec<String>) {
    let sequence = &test.sequence;
    let mut all = BTreeMap::new();
    for index in
        (0..sequence.len()).filter(|index| !matches!(sequence[*index].op.action, Action::Look))
    {
        let overload = sequence[index].op.member().map(|member| {
            member
                .erased_parameters
                .iter()
                .map(Type::to_string)
                .collect::<Vec<_>>()
        });
        let count = all
            .entry(format!("{} {overload:?}", tree(sequence, index)))
            .or_default();
        // A constant is spelled wherever it is used.
        let is_constant = (sequence[index].op.member()).is_some_and(|it| {
            it.kind == java::api::MemberKind::Field && it.is_static && it.is_final
        });
        *count = if is_constant { 1 } else { *count + 1 };
    }
    let is_unused = |index: &usize| {
        sequence.iter().all(|user| {
            matches!(user.op.action, Action::Look) || user.vars().all(|var| var != *index)
        })
    };
    let effects = (0..sequence.len())
        .filter(|index| !matches!(sequence[*index].op.action, Action::Look))
        .filter(is_unused);
    let assertion = |assertion: &Assertion| match assertion {
        Assertion::Is(var, expected) => format!("{} is {expected:?}", tree(sequence, *var)),
        Assertion::Throws(var, exception) => format!("{} throws {exception}", tree(sequence, *var)),
        Assertion::Says(var, message) => format!("{} says {message}", tree(sequence, *var)),
        Assertion::Holds(expr) => format!("{expr:?}"),
    };
    (
        all,
        effects.map(|index| tree(sequence, index)).collect(),
        test.assertions.iter().map(assertion).collect(),
    )
}

fn any_assertion(builder: &mut Builder, sequence: &Sequence) -> Assertion {
    let (last, op) = (sequence.last_index(), &sequence[sequence.last_index()].op);
    let mut literal =
        |kind: Option<Primitive>| Expected::Literal(builder.literals(op).of_kind(kind));
    let expected = match op.output.component() {
        _ if op.output.is_plain() => literal(op.output.unboxed()),
        Some(component) if component.is_plain() => Expected::Elements(vec![
            literal(component.unboxed()),
            literal(component.unboxed()),
        ]),
        Some(_) => Expected::Length(last),
        None if op.output.is_void() || last % 3 == 0 => {
            return Assertion::Throws(last, Type::named("java.lang.IllegalStateException"));
        }
        None if op.output.is("java.time.DayOfWeek") => {
            Expected::EnumConstant(op.output, "MONDAY".into())
        }
        None if op.output.is(java::api::OBJECT) => literal(Some(Primitive::ALL[last % 8])),
        None if last % 3 == 1 => Expected::NotNull,
        None => Expected::Literal(Literal::Null),
    };
    Assertion::Is(last, expected)
}

#[test]
fn whatever_is_printed_reads_back_as_the_same_sequence() {
    let (api, policy) = (java::testing::api(&[]), Policy::default());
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
        let class = api.class(subject.into()).unwrap();
        let catalog = Catalog::new(
            &api,
            Scope {
                package: "p".into(),
            },
            &policy,
        );
        let mut builder = Builder::new(&catalog, class, None, seed as u64);
        let targets = Targets::new(&mut builder, class, &[], &[]);
        for round in 0..250 {
            let mut sequence = Sequence::default();
            let calls: Vec<_> = (0..=round % 3)
                .filter_map(|_| targets.pick(&mut builder.rng))
                .collect();
            if !calls.into_iter().all(|op| {
                op.member()
                    .is_some_and(|member| member.kind != java::api::MemberKind::Field)
                    && builder.call(&mut sequence, op, None).is_some()
            }) {
                continue;
            }
            let test = TestCase {
                assertions: vec![any_assertion(&mut builder, &sequence)],
                ..TestCase::of(sequence)
            };
            let junit = if round % 2 == 0 {
                Junit::Five
            } else {
                Junit::Four
            };
            let mut printer = Printer::new(
                &catalog,
                Style {
                    junit,
                    library: Library::ALL[round / 8 % 4],
                    has_assert_throws: round % 4 != 1,
                    release: if round % 8 == 1 { 7 } else { 17 },
                },
            );
            let mut file = printer.file("T".into(), "Generated by callmemaybe.".into());
            file.add(printer.test(&test), &["t".into()]);
            printer.finish([&mut file]);
            let sources = TestSources::new(vec![Unit::parse("T.java".into(), file.render().text)]);
            let method = sources.units()[0].tests().next().unwrap();
            let read = read_test(&catalog, &sources, method)
                .map(|reading| meaning(&reading.test_case()))
                .map_err(|skip| skip.reason);
            if read != Ok(meaning(&test)) {
                let (was, read) = (
                    format!("{:#?}", Ok::<_, ()>(meaning(&test))),
                    format!("{read:#?}"),
                );
                let first = was
                    .lines()
                    .zip(read.lines().chain(["", ""]))
                    .skip(1)
                    .find(|(was, read)| was != read);
                faults.push(format!("{}\n{first:#?}", file.tests[0].body()));
            }
        }
    }
    faults.sort_by_key(String::len);
    assert!(
        faults.is_empty(),
        "{} differ, such as:\n{}",
        faults.len(),
        faults[..faults.len().min(8)].join("\n\n")
    );
}

#[test]
fn an_annotated_class_reads_back_as_the_same() {
    use model::sequence::{Element, Mark, Place, Property, Sample, Start};

    let (api, policy) = (java::testing::api(&[]), Policy::default());
    let catalog = Catalog::new(
        &api,
        Scope {
            package: "p".into(),
        },
        &policy,
    );
    let mark = |annotation: &str, name: &str, element| Mark {
        annotation: annotation.into(),
        elements: vec![(name.into(), element)],
    };
    let text = |text| Element::Literal(Literal::text(text));
    let policy_type = Type::named("java.lang.annotation.RetentionPolicy");
    let list = Type::class(
        "java.util.List".into(),
        vec![Type::named("java.lang.String")],
    );
    let sample = Sample {
        marks: vec![mark(
            "java.lang.annotation.Retention",
            "value",
            Element::Constant(policy_type, "CLASS".into()),
        )],
        properties: vec![
            Property {
                name: "first".into(),
                ty: list,
                start: Start::New("java.util.ArrayList".into()),
                mark: Some((
                    Place::Field,
                    mark(
                        "java.lang.SuppressWarnings",
                        "value",
                        Element::List(vec![text("-a"), text("b")]),
                    ),
                )),
            },
            Property {
                name: "second".into(),
                ty: java::api::Primitive::Int.into(),
                start: Start::Literal(Literal::Int(1)),
                mark: Some((
                    Place::Setter,
                    mark("java.lang.Deprecated", "since", text("2")),
                )),
            },
        ],
    };
    let mut sequence = Sequence::default();
    let object = sequence.add(&catalog.sample(sample.clone(), true).unwrap(), []);
    let show = catalog
        .member_of("java.lang.String", "valueOf", "(Ljava/lang/Object;)")
        .unwrap();
    sequence.add(&show, [Arg::Var(object)]);
    let style = Style {
        library: Library::Junit,
        junit: Junit::Five,
        has_assert_throws: true,
        release: 17,
    };
    let mut printer = Printer::new(&catalog, style);
    let mut file = printer.file("T".into(), "Generated by callmemaybe.".into());
    file.add(printer.test(&TestCase::of(sequence)), &["t".into()]);
    printer.finish([&mut file]);
    let source = file.render().text;
    let sources = TestSources::new(vec![Unit::parse("T.java".into(), source.clone())]);
    let method = sources.units()[0].tests().next().unwrap();
    let read = read_test(&catalog, &sources, method)
        .map_err(|skip| skip.reason)
        .unwrap();
    assert_eq!(read.sequence[0].op.sample(), Some(&sample), "{source}");
}
