//! Keeps tests with real data readable: a long text becomes a constant, and a big object a helper
//! method.

use std::collections::BTreeSet;

use java::api::{Member, STRING, Type};
use model::sequence::{Action, Arg, Assertion, Op, Sequence, Statement, TestCase};
use rules::spec::SNIPPET_HOLDER;

use super::file::Line;
use super::imports::Imports;
use super::{Printer, TestMethod, literal};

const LONGEST_INLINE_RECORDED_TEXT: usize = 100;
const TEXT_PER_LINE: usize = 90;
const FEWEST_HELPER_LINES: usize = 5;

/// Adds a member under `stem` and a number, unless there is one like it. `source` takes the name.
pub fn declare(
    imports: &mut Imports,
    stem: &str,
    separator: &str,
    source: impl Fn(&str) -> String,
) -> String {
    let mut names = std::iter::once(stem.to_owned())
        .chain((2..).map(|number| format!("{stem}{separator}{number}")));
    let name = names.find(|name| {
        imports
            .helpers
            .get(name)
            .is_none_or(|known| *known == source(name))
    });
    let name = name.expect("there are more numbers than helpers");
    imports.helpers.insert(name.clone(), source(&name));
    name
}

/// Breaks a long line after a space, where it has one.
fn folded(mut line: &[u16]) -> Vec<&[u16]> {
    let mut pieces = Vec::new();
    while line.len() > TEXT_PER_LINE {
        let space = line[..TEXT_PER_LINE]
            .iter()
            .rposition(|unit| *unit == u16::from(b' '));
        let (piece, rest) = line.split_at(
            space
                .filter(|at| *at > TEXT_PER_LINE / 2)
                .map_or(TEXT_PER_LINE, |at| at + 1),
        );
        pieces.push(piece);
        line = rest;
    }
    pieces.push(line);
    pieces
}

/// The name of a constant that holds the text, line by line.
pub fn constant(imports: &mut Imports, text: &[u16]) -> String {
    let lines = text
        .split_inclusive(|unit| *unit == u16::from(b'\n'))
        .flat_map(folded);
    let lines: Vec<String> = lines.map(literal::string).collect();
    let lines_per_sum = if text.len() <= literal::LONGEST_STRING {
        lines.len().max(1)
    } else {
        literal::LONGEST_STRING / TEXT_PER_LINE
    };
    let sums: Vec<String> = lines
        .chunks(lines_per_sum)
        .map(|part| part.join("\n        + "))
        .collect();
    let string = imports.class(STRING);
    let value = match &sums[..] {
        [sum] => format!("\n        {sum}"),
        _ => format!(
            " {string}.join(\"\",\n        {})",
            sums.join(",\n        ")
        ),
    };
    let stem = match text
        .iter()
        .find(|unit| **unit > 32)
        .and_then(|unit| u8::try_from(*unit).ok())
    {
        Some(b'<') => "MARKUP_TEXT",
        Some(b'{' | b'[') => "JSON_TEXT",
        _ => "TEXT",
    };
    declare(imports, stem, "_", |name| {
        format!("private static final {string} {name} ={value};")
    })
}

impl Printer<'_> {
    /// As [`Self::test`], for a test with recorded data.
    pub fn test_with_helpers(&mut self, test: &TestCase) -> TestMethod {
        self.imports.longest_inline_text = LONGEST_INLINE_RECORDED_TEXT;
        let mut test = test.clone();
        let mut last = test.act;
        while last > 0 {
            last -= 1;
            if let Some((group, var)) = closed_group(&test, last)
                && let Some(helper) = self.helper(&test.sequence, &group, var)
            {
                test = replaced(test, &group, var, &helper);
                last = last + 1 - group.len();
            }
        }
        self.test(&test)
    }

    /// Declares a method that runs the statements and returns the variable, if they take enough
    /// lines.
    fn helper(&mut self, sequence: &Sequence, group: &BTreeSet<usize>, var: usize) -> Option<Op> {
        let ty = sequence[var].op.output;
        let (mut body, places) = sequence.filtered(|index| group.contains(&index));
        // Printed as a call, the last statement keeps the object from being left out or unnamed.
        body.add(
            &self.own_method("return", vec![ty], Type::void(), false),
            [Arg::Var(places[var]?)],
        );
        let mut printed = self.test(&TestCase::of(body));
        printed.lines.retain(|line| !line.text.is_empty());
        let last = printed.lines.pop()?.text;
        if printed.lines.len() < FEWEST_HELPER_LINES {
            return None;
        }
        let result = last.strip_prefix("return(")?.strip_suffix(");")?;
        let declaration = format!("{} {result} = ", self.imports.ty(ty));
        let made_last = printed
            .lines
            .pop_if(|line| line.text.starts_with(&declaration));
        let value = made_last.map_or(format!("{result};"), |line| {
            line.text[declaration.len()..].to_owned()
        });
        printed.lines.push(Line::code(format!("return {value}")));
        let spelled = self.imports.ty(ty);
        let lines = printed.body().replace('\n', "\n    ");
        let throws = printed.throws_clause();
        let stem = format!("new{}", ty.simple_name().replace("[]", "Array"));
        let source =
            |name: &str| format!("private static {spelled} {name}(){throws} {{\n    {lines}\n}}");
        let name = declare(&mut self.imports, &stem, "", source);
        Some(self.own_method(&name, Vec::new(), ty, printed.throws.is_some()))
    }

    /// A static method of the test class, which is called by its bare name.
    pub(super) fn own_method(
        &self,
        name: &str,
        parameters: Vec<Type>,
        result: Type,
        throws: bool,
    ) -> Op {
        let member = Box::leak(Box::new(Member {
            is_static: true,
            parameters: parameters.clone(),
            erased_parameters: parameters.iter().map(|ty| ty.erased()).collect(),
            result,
            erased_result: result.erased(),
            throws: Vec::from_iter(throws.then(|| Type::named("java.lang.Exception"))),
            ..Member::blank(SNIPPET_HOLDER.into(), name.into())
        }));
        self.catalog.define(
            Action::Call {
                member,
                type_arguments: Vec::new(),
            },
            parameters,
            result,
        )
    }
}

/// The statements up to `last` that share objects with it, if the rest of the test needs just one
/// of them.
fn closed_group(test: &TestCase, last: usize) -> Option<(BTreeSet<usize>, usize)> {
    let groups = test.sequence.groups(last + 1);
    let group: BTreeSet<usize> = (0..=last)
        .filter(|index| groups[*index] == groups[last])
        .collect();
    let asserted: Vec<usize> = test.assertions.iter().flat_map(Assertion::vars).collect();
    let used = test.sequence[last + 1..]
        .iter()
        .flat_map(Statement::vars)
        .chain(asserted.iter().copied());
    let needed: BTreeSet<usize> = used.filter(|var| group.contains(var)).collect();
    if needed.len() != 1 || group.len() < FEWEST_HELPER_LINES {
        return None;
    }
    let var = *needed.first()?;
    let ty = test.sequence[var].op.output;
    (ty.is_reference() && !ty.is_plain()).then_some((group, var))
}

fn replaced(mut test: TestCase, group: &BTreeSet<usize>, var: usize, helper: &Op) -> TestCase {
    test.sequence[var] = Statement {
        op: helper.clone(),
        args: Default::default(),
        may_throw: false,
        author: None,
    };
    let (sequence, places) = test
        .sequence
        .filtered(|index| index == var || !group.contains(&index));
    let place = |var: usize| places[var].expect("nothing else needs the group");
    for assertion in &mut test.assertions {
        assertion.visit_vars(&mut |var| *var = place(*var));
    }
    TestCase {
        sequence,
        act: place(test.act),
        ..test
    }
}
