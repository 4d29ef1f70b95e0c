//! Recognises the failures that are the test's own fault, and those that are refusals.

use java::api::{Name, OBJECT, Primitive, Shape, Type};
use model::exec::{Outcome, Thrown};
use model::sequence::{Action, Arg, Catalog, Literal, Sequence, Statement};

use super::rulebook::Rulebook;

pub const NULL_POINTER: &str = "java.lang.NullPointerException";
pub const STACK_OVERFLOW: &str = "java.lang.StackOverflowError";
const ILLEGAL_ARGUMENT: &str = "java.lang.IllegalArgumentException";
pub const OUT_OF_BOUNDS: &str = "java.lang.IndexOutOfBoundsException";
pub const BAD_FORMAT: &str = "java.util.IllegalFormatException";

/// What the JVM raises by itself. Any other exception comes from a `throw`.
const IMPLICIT: &[&str] = &[
    NULL_POINTER,
    STACK_OVERFLOW,
    "java.lang.ArrayIndexOutOfBoundsException",
    "java.lang.ArithmeticException",
    "java.lang.ArrayStoreException",
    "java.lang.ClassCastException",
    "java.lang.NegativeArraySizeException",
];

/// JDK methods that exist to refuse: a class, and the start or the end of their names.
const GUARDS: &[(&str, &str)] = &[
    ("java.util.Objects", "requireNonNull"),
    ("java.util.Objects", "check"),
    ("java.lang.Math", "Exact"),
    ("java.lang.StrictMath", "Exact"),
    ("java.math.BigInteger", "Exact"),
    ("java.math.BigDecimal", "Exact"),
    ("java.lang.Enum", "valueOf"),
    ("java.util.Optional", "orElseThrow"),
    ("java.util.Iterator", "remove"),
];

const CONTAINERS: &[&str] = &[
    "java.lang.Iterable",
    "java.util.Map",
    "java.util.Map$Entry",
    "java.util.Iterator",
    "java.util.Enumeration",
    "java.util.Spliterator",
    "java.util.stream.BaseStream",
];

/// The usual names of the methods that give a stream or an iterator without end.
const ENDLESS: &[&str] = &["iterate", "generate", "cycle", "ints", "longs", "doubles"];

/// Whether the code threw to refuse the call. A failed `assert` and its like say that the code is
/// broken.
pub fn is_on_purpose(rules: &Rulebook, thrown: &Thrown) -> bool {
    let is_implicit = IMPLICIT.contains(&thrown.class.as_str());
    let entry = thrown.frames.iter().take_while(|frame| frame.is_jdk).last();
    let is_guard = entry.is_some_and(|frame| {
        let is_named = |part: &str| frame.method.starts_with(part) || frame.method.ends_with(part);
        GUARDS
            .iter()
            .any(|(class, part)| frame.class == *class && is_named(part))
    });
    // With only the JDK's frames, the call went to a JDK method, which is the subject or was
    // inherited.
    let is_own_code = entry.is_none() || thrown.frames.iter().all(|frame| frame.is_jdk);
    // The JVM's own NullPointerException explains itself in its message, and the JDK's explicit one
    // does not.
    let is_jdk_throw = entry.is_some() && thrown.class == NULL_POINTER && thrown.message.is_none();
    !rules.catalog.is_subclass(thrown.class, "java.lang.Error")
        && (thrown.deliberate || is_guard || (is_own_code && (!is_implicit || is_jdk_throw)))
}

/// Whether the test's own types, callbacks or tangles can explain a failure. Without `thrown`: a
/// hang or a wrong value.
pub fn is_own_fault(
    catalog: &Catalog,
    sequence: &Sequence,
    outcome: &Outcome,
    thrown: Option<&Thrown>,
) -> bool {
    let class = thrown.map_or("", |thrown| thrown.class.as_str());
    let message = thrown
        .and_then(|thrown| thrown.message.as_deref())
        .unwrap_or("");
    let mistypes = (matches!(
        class,
        "java.lang.ClassCastException" | "java.lang.ArrayStoreException"
    ) || message.contains("type mismatch")
        || message.contains("not an array"))
        && sequence[sequence.last_index()].op.name() != "equals"
        && (is_loosely_typed(catalog, sequence) || message.contains("Comparable"));
    let is_tangled =
        matches!(class, "" | STACK_OVERFLOW) && closes_cycle(catalog, sequence, outcome);
    let is_endless = thrown.is_none()
        && sequence[..sequence.last_index()].iter().any(|statement| {
            catalog.is_any(statement.op.output, CONTAINERS)
                && ENDLESS.contains(&statement.op.name())
        });
    let is_concurrent =
        class == "java.util.ConcurrentModificationException" && sequence.objects().count() > 1;
    let made = || {
        sequence
            .objects()
            .filter_map(|(var, _)| outcome.object(var))
            .map(|object| object.class)
    };
    let is_rethrown = made().any(|made| made == class);
    let outgrows_buffer = class.starts_with("java.nio.")
        && class.contains("Buffer")
        && made().any(|made| catalog.is_subclass(made, "java.nio.Buffer"));
    mistypes
        || is_tangled
        || is_endless
        || is_concurrent
        || is_rethrown
        || outgrows_buffer
        || class == "java.lang.reflect.InaccessibleObjectException"
        || has_unfaithful_stub(sequence, class)
        || has_unfaithful_mock(catalog, sequence, outcome, class)
        || changes_behind_a_view(catalog, sequence, outcome)
}

/// Whether a mock may have said what the real thing never would. One for a type with a contract of
/// its own keeps none of it.
fn has_unfaithful_mock(
    catalog: &Catalog,
    sequence: &Sequence,
    outcome: &Outcome,
    exception: &str,
) -> bool {
    let is_odd = |literal: &Literal| {
        literal.is_huge() || literal.as_number().is_some_and(|number| number < 0.0)
    };
    let is_unfaithful = |statement: &Statement| match statement.op.action {
        Action::Mock => {
            matches!(exception, "" | STACK_OVERFLOW)
                || !catalog.is_mocked(statement.op.output, Name::default())
        }
        Action::Answer(_) => statement.args[1]
            .literal()
            .is_some_and(|answer| *answer == Literal::Null || is_odd(answer)),
        _ => false,
    };
    outcome.has_unanswered_mock() || sequence.iter().any(is_unfaithful)
}

/// A stub keeps no contract but a plain function's, and even that it keeps by always saying the
/// same.
fn has_unfaithful_stub(sequence: &Sequence, exception: &str) -> bool {
    sequence.iter().any(|statement| match &statement.op.action {
        Action::Stub(stub) => {
            !stub.is_lambda()
                || matches!(exception, "" | STACK_OVERFLOW)
                || statement.op.output.is("java.util.Comparator")
                || (exception.ends_with("OutOfBoundsException")
                    && stub.methods[0].result.primitive() == Some(Primitive::Int))
        }
        _ => false,
    })
}

/// Whether some argument went where the compiler checks nothing: `Object`, a raw type or an
/// unbounded wildcard.
fn is_loosely_typed(catalog: &Catalog, sequence: &Sequence) -> bool {
    let is_loose = |ty: Type| {
        let is_raw = ty.arguments().is_empty()
            && catalog
                .api
                .class_of(ty)
                .is_some_and(|class| !class.type_parameters.is_empty());
        ty.is(OBJECT) || is_raw || matches!(ty.shape(), Shape::Super(_))
    };
    sequence.iter().any(|statement| {
        let infers_result = statement.op.member().is_some_and(|member| {
            member.type_parameters.iter().any(|own| {
                !member
                    .parameters
                    .iter()
                    .any(|ty| ty.any(&|part| *part.shape() == Shape::Variable(own.name)))
            })
        });
        infers_result || statement.op.parameters().iter().any(|ty| ty.any(&is_loose))
    })
}

/// Whether a call hands an object something that the object is already entangled with.
fn closes_cycle(catalog: &Catalog, sequence: &Sequence, outcome: &Outcome) -> bool {
    sequence.iter().enumerate().any(|(index, statement)| {
        let groups = sequence.groups(index);
        let can_hold = |var: &usize| {
            outcome.object(*var).is_some()
                && sequence[*var]
                    .op
                    .output
                    .component()
                    .is_none_or(Type::is_reference)
        };
        let vars: Vec<usize> = statement.vars().filter(can_hold).collect();
        let links = !statement.op.only_reads()
            || vars
                .iter()
                .any(|var| catalog.is_any(sequence[*var].op.output, CONTAINERS[3..].as_ref()));
        links
            && vars.iter().enumerate().any(|(position, var)| {
                vars[..position]
                    .iter()
                    .any(|other| groups[*other] == groups[*var])
            })
    })
}

/// Whether the test changes a container after it has lent it to, or taken a view of it for, the
/// failing object.
fn changes_behind_a_view(catalog: &Catalog, sequence: &Sequence, outcome: &Outcome) -> bool {
    let last = sequence.last_index();
    let is_container = |var: usize| {
        catalog.is_any(sequence[var].op.output, CONTAINERS)
            || sequence[var].op.output.component().is_some()
    };
    let groups = sequence.groups(sequence.len());
    sequence[last]
        .vars()
        .map(|var| outcome.identity(var))
        .any(|holder| {
            let mut sources: Vec<usize> = sequence[holder]
                .vars()
                .filter(|var| is_container(*var))
                .collect();
            let handed = sequence[holder..last]
                .iter()
                .filter(|statement| statement.receiver() == Some(holder));
            sources.extend(
                handed
                    .flat_map(|statement| statement.arguments())
                    .filter_map(Arg::var)
                    .filter(|var| is_container(*var)),
            );
            let changes = |index: usize| {
                let statement = &sequence[index];
                let target = statement
                    .receiver()
                    .or(statement.vars().next())
                    .map(|var| outcome.identity(var));
                let is_own_view =
                    target.is_some_and(|target| derives_from(sequence, target, holder));
                !statement.op.only_reads()
                    && !is_own_view
                    && target.is_some_and(|target| {
                        is_container(target) && groups[target] == groups[holder]
                    })
            };
            let is_shared_cursor = |source: &usize| {
                let users = sequence
                    .iter()
                    .flat_map(|statement| statement.arguments())
                    .filter(|arg| arg.var() == Some(*source));
                catalog.is_any(sequence[*source].op.output, &CONTAINERS[3..]) && users.count() > 1
            };
            !sources.is_empty()
                && ((holder + 1..last).any(changes) || sources.iter().any(is_shared_cursor))
        })
}

fn derives_from(sequence: &Sequence, var: usize, source: usize) -> bool {
    var == source
        || sequence[var]
            .receiver()
            .is_some_and(|receiver| derives_from(sequence, receiver, source))
}

/// Whether the exception is about a number or a string that the test itself passed.
pub fn names_passed_value(catalog: &Catalog, sequence: &Sequence, thrown: &Thrown) -> bool {
    let any_literal =
        |test: fn(&Literal) -> bool| sequence.literals().any(|(.., literal)| test(literal));
    let is_any = |classes: &[&'static str]| {
        classes
            .iter()
            .any(|class| catalog.is_subclass(thrown.class, class))
    };
    // Such messages often name no value, or only the character at fault.
    let is_unparsable = is_any(&[
        "java.lang.NumberFormatException",
        "java.time.DateTimeException",
    ]) && any_literal(|literal| {
        literal.as_text().is_some() || matches!(literal, Literal::Char(_)) || literal.is_huge()
    });
    let is_too_large = thrown.frames.first().is_some_and(|frame| frame.is_jdk)
        && is_any(&["java.lang.ArithmeticException"])
        && any_literal(Literal::is_huge);
    if is_unparsable || is_too_large || is_bad_template(catalog, sequence, thrown) {
        return true;
    }
    if !is_any(&[
        ILLEGAL_ARGUMENT,
        OUT_OF_BOUNDS,
        "java.lang.NegativeArraySizeException",
        "java.time.DateTimeException",
    ]) {
        return false;
    }
    let message = thrown.message.as_deref().unwrap_or("");
    let numbers: Vec<i64> = message
        .split(|letter: char| !letter.is_ascii_digit() && letter != '-')
        .filter_map(|word| word.parse().ok())
        .collect();
    let is_bounds = catalog.is_subclass(thrown.class, OUT_OF_BOUNDS);
    // Code that copies a range may have worked it out itself, so there the message has to name the
    // caller's.
    let copies = thrown
        .frames
        .first()
        .is_some_and(|frame| frame.method == "arraycopy");
    if is_bounds && ends_outside(sequence).any(|end| !copies || numbers.first() == Some(&end)) {
        return true;
    }
    // "Index 5 out of bounds for length 2" ends with a number that is not the caller's.
    let refused = &numbers[..if is_bounds && numbers.len() > 1 {
        numbers.len() - 1
    } else {
        numbers.len()
    }];
    let scalars = sequence
        .iter()
        .filter(|statement| !statement.op.is_array())
        .flat_map(|statement| &statement.args);
    scalars
        .filter_map(Arg::literal)
        .any(|literal| match literal {
            Literal::Text(units) => !is_bounds && quotes(message, &String::from_utf16_lossy(units)),
            _ => literal.as_integer().is_some_and(|value| {
                refused.contains(&value)
                    || (value <= 0
                        && !is_bounds
                        && numbers.iter().all(|limit| (0..=1).contains(limit)))
            }),
        })
}

/// Whether the JDK refuses a format string that the test passed, or its replacement for its own
/// regular expression.
pub fn is_bad_template(catalog: &Catalog, sequence: &Sequence, thrown: &Thrown) -> bool {
    let passes = |signs: &str| {
        let mut texts = sequence
            .literals()
            .filter_map(|(.., literal)| literal.as_text());
        texts.any(|text| signs.encode_utf16().any(|sign| text.contains(&sign)))
    };
    let takes_regex = sequence[sequence.last_index()]
        .op
        .member()
        .is_some_and(|member| {
            member.parameter_names.iter().any(|name| {
                ["regex", "pattern"]
                    .iter()
                    .any(|word| name.to_lowercase().contains(word))
            })
        });
    let is_replacing = thrown
        .frames
        .iter()
        .any(|frame| frame.is_jdk && frame.method == "appendReplacement");
    (catalog.is_subclass(thrown.class, BAD_FORMAT) && passes("%"))
        || (is_replacing && takes_regex && passes("$\\"))
}

/// Where each range ends that does not fit: an offset and perhaps a length after an array or a
/// string in the last call.
fn ends_outside(sequence: &Sequence) -> impl Iterator<Item = i64> {
    let arguments = sequence[sequence.last_index()].arguments();
    arguments.iter().enumerate().filter_map(|(position, arg)| {
        let length = match arg {
            Arg::Var(var) => sequence[*var]
                .op
                .is_array()
                .then(|| sequence[*var].args.len()),
            Arg::Literal(literal) => literal.as_text().map(<[u16]>::len),
        };
        let index = |arg: &Arg| {
            if let Arg::Literal(Literal::Int(value)) = arg {
                Some(i64::from(*value))
            } else {
                None
            }
        };
        let range: Vec<i64> = arguments[position + 1..]
            .iter()
            .map_while(index)
            .take(2)
            .collect();
        let end: i64 = range.iter().sum();
        (end > length? as i64 || range.iter().any(|value| *value < 0)).then_some(end)
    })
}

fn quotes(message: &str, text: &str) -> bool {
    if text.trim().is_empty() {
        return message.trim().is_empty()
            || ["empty", "\"\"", "''", "zero length"]
                .iter()
                .any(|word| message.to_lowercase().contains(word));
    }
    let is_edge = |letter: Option<char>| {
        letter.is_none_or(|letter| letter.is_whitespace() || "\"':".contains(letter))
    };
    let is_whole = |(at, _): (usize, &str)| {
        is_edge(message[..at].chars().next_back())
            && is_edge(message[at + text.len()..].chars().next())
    };
    message.match_indices(text).any(is_whole)
}
