//! Failures that are about a value or an object that the test itself has passed.

use java::api::{Name, OBJECT, Shape, Type, Visibility};
use model::exec::Thrown;
use model::sequence::{Action, Arg, Catalog, Literal, Sequence};
use rules::lexicon::names::PATTERN_PARAMETERS;

use super::{Excuse, is_refusal_of_state};
use crate::oracle::case::Case;
use crate::oracle::exceptions::{
    ARITHMETIC, BAD_DATE, BAD_FORMAT, CLASS_CAST, ILLEGAL_ARGUMENT, NEGATIVE_SIZE, NULL_POINTER,
    OUT_OF_BOUNDS, UNSUPPORTED, entry_into_jdk, is_from_jdk, numbers_in,
};

/// An argument of the wrong type went where the compiler checks nothing, or was not comparable.
pub struct WrongType;

impl Excuse for WrongType {
    fn covers(&self, case: &Case, thrown: &Thrown) -> bool {
        let message = thrown.text();
        let is_cast = matches!(
            thrown.class.as_str(),
            CLASS_CAST | "java.lang.ArrayStoreException"
        );
        let is_reflective = message.contains("type mismatch") || message.contains("not an array");
        if !(is_cast || is_reflective) || case.member.name == "equals" {
            return false;
        }
        is_loosely_typed(case.rules.catalog, case.sequence) || message.contains("Comparable")
    }
}

/// The code throws an exception that the test has made.
pub struct OwnException;

impl Excuse for OwnException {
    fn covers(&self, case: &Case, thrown: &Thrown) -> bool {
        classes_made(case).any(|class| class == thrown.class)
    }
}

/// A buffer that the test has made is too small, empty or read-only.
pub struct OutgrownBuffer;

impl Excuse for OutgrownBuffer {
    fn covers(&self, case: &Case, thrown: &Thrown) -> bool {
        let is_of_buffer = thrown.class.starts_with("java.nio.") && thrown.class.contains("Buffer");
        is_of_buffer
            && classes_made(case)
                .any(|class| case.rules.catalog.is_subclass(class, "java.nio.Buffer"))
    }
}

fn classes_made<'c>(case: &'c Case) -> impl Iterator<Item = Name> + 'c {
    case.sequence
        .objects()
        .filter_map(|(var, _)| Some(case.outcome.object(var)?.class))
}

/// The code reflects on one of the JDK's objects, which a module forbids.
pub struct ClosedModule;

impl Excuse for ClosedModule {
    fn covers(&self, _case: &Case, thrown: &Thrown) -> bool {
        thrown.class == "java.lang.reflect.InaccessibleObjectException"
    }
}

/// The JDK refuses the very index, size, range, text or format string that the caller passed.
pub struct RefusedByJdk;

impl Excuse for RefusedByJdk {
    fn covers(&self, case: &Case, thrown: &Thrown) -> bool {
        let is_deeper = is_from_jdk(thrown) || thrown.class == NEGATIVE_SIZE;
        is_deeper
            && case.broken.is_empty()
            && names_passed_value(case.rules.catalog, case.sequence, thrown)
    }
}

/// A call whose job is to change a container is given one that is read-only, or of a fixed size.
pub struct ReadOnlyArgument;

impl Excuse for ReadOnlyArgument {
    fn covers(&self, case: &Case, thrown: &Thrown) -> bool {
        let Some(entry) = entry_into_jdk(thrown) else {
            return false;
        };
        let mut passed = case.sequence.passed_vars();
        let has_refused = |var: usize| {
            let api = case.rules.catalog.api;
            let class = case
                .outcome
                .object(var)
                .and_then(|object| api.class(object.class));
            // The containers of the JDK that can be changed are public classes.
            class.is_some_and(|class| {
                class.visibility < Visibility::Public && api.is_subclass(class.name, &entry.class)
            })
        };
        thrown.class == UNSUPPORTED && !case.member.only_reads && passed.any(has_refused)
    }
}

/// One of the JDK's objects that the test has made says no: to a change, a null, or an index.
pub struct RefusedByOwnObject;

impl Excuse for RefusedByOwnObject {
    fn covers(&self, case: &Case, thrown: &Thrown) -> bool {
        let Some((class, entered)) = case.failing_argument() else {
            return false;
        };
        // The frame of a superclass is another object's, if this one's class overrides that method.
        let is_overridden = entered
            .zip(entry_into_jdk(thrown))
            .is_some_and(|(member, frame)| {
                member.name == frame.method
                    && member.owner == class
                    && frame.class != class
                    && thrown.class == UNSUPPORTED
            });
        if case.rules.is_examined(class) || is_overridden {
            return false;
        }
        let arguments = case.sequence[case.sequence.last_index()].arguments();
        let has_index = arguments
            .iter()
            .any(|arg| matches!(arg, Arg::Literal(Literal::Int(_))));
        let refuses_null = thrown.class == NULL_POINTER && case.sequence.has_null();
        let refuses_index = thrown.class == OUT_OF_BOUNDS && thrown.message.is_none() && has_index;
        is_refusal_of_state(case, thrown) || refuses_null || refuses_index
    }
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

/// Whether the exception is about a number, a string or a class that the test itself passed.
pub fn names_passed_value(catalog: &Catalog, sequence: &Sequence, thrown: &Thrown) -> bool {
    let is = |class| catalog.is_subclass(thrown.class, class);
    // Such messages often name no value, or only the character at fault.
    let is_unparsable = (is("java.lang.NumberFormatException") || is(BAD_DATE))
        && passes_what_may_not_parse(sequence);
    // The size that is refused may have been worked out from the caller's.
    let is_negative_size = is(NEGATIVE_SIZE) && passes_negative_size(sequence);
    if is_unparsable
        || is_negative_size
        || overflows_in_jdk(catalog, sequence, thrown)
        || is_bad_template(catalog, sequence, thrown)
    {
        return true;
    }
    let is_bounds = is(OUT_OF_BOUNDS);
    if !is_bounds
        && ![ILLEGAL_ARGUMENT, NEGATIVE_SIZE, BAD_DATE]
            .into_iter()
            .any(is)
    {
        return false;
    }
    (is_from_jdk(thrown) && names_passed_class(sequence, thrown))
        || (is_bounds && refuses_passed_range(sequence, thrown))
        || names_passed_literal(sequence, thrown, is_bounds)
}

fn passes_what_may_not_parse(sequence: &Sequence) -> bool {
    sequence.literals().any(|(.., literal)| {
        matches!(literal, Literal::Text(_) | Literal::Char(_)) || literal.is_huge()
    })
}

fn passes_negative_size(sequence: &Sequence) -> bool {
    let arguments = sequence[sequence.last_index()].arguments().iter();
    let mut sizes = arguments.filter_map(|arg| arg.literal()?.as_integer());
    sizes.any(|size| size < 0 && size > i64::from(i32::MIN) / 2)
}

fn names_passed_class(sequence: &Sequence, thrown: &Thrown) -> bool {
    let is_named = |name: Name| thrown.text().contains(name.as_str());
    sequence.iter().any(|statement| match statement.op.action {
        Action::ClassLiteral(ty) => ty.class_name().is_some_and(is_named),
        _ => false,
    })
}

/// Code that copies a range may have worked it out itself, so there the message has to name the
/// caller's.
fn refuses_passed_range(sequence: &Sequence, thrown: &Thrown) -> bool {
    let copies = thrown
        .frames
        .first()
        .is_some_and(|frame| frame.method == "arraycopy");
    let named = numbers_in(thrown).first().copied();
    ends_outside(sequence).any(|end| !copies || named == Some(end))
}

fn names_passed_literal(sequence: &Sequence, thrown: &Thrown, is_bounds: bool) -> bool {
    let mut refused = numbers_in(thrown);
    // "Index 5 out of bounds for length 2" ends with a number that is not the caller's.
    if is_bounds && refused.len() > 1 {
        refused.pop();
    }
    // "Must be at least 1" names only its limit.
    let wants_positive = !is_bounds && refused.iter().all(|limit| (0..=1).contains(limit));
    let is_refused = |value: i64| refused.contains(&value) || (value <= 0 && wants_positive);
    let mut scalars = sequence
        .literals()
        .filter(|(index, ..)| !sequence[*index].op.is_array());
    scalars.any(|(.., literal)| match literal {
        Literal::Text(units) => {
            !is_bounds && quotes(thrown.text(), &String::from_utf16_lossy(units))
        }
        _ => literal.as_integer().is_some_and(is_refused),
    })
}

pub fn overflows_in_jdk(catalog: &Catalog, sequence: &Sequence, thrown: &Thrown) -> bool {
    is_from_jdk(thrown)
        && catalog.is_subclass(thrown.class, ARITHMETIC)
        && sequence.has_huge_number()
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
                PATTERN_PARAMETERS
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
        let index = |arg: &Arg| match arg {
            Arg::Literal(Literal::Int(value)) => Some(i64::from(*value)),
            _ => None,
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
