//! Finds the real members behind the words of a condition: `getNorm()` for "the norm",
//! `containsEdge(e)` for "contains the edge".

use java::javadoc::{Comment, Member, is_primitive, simple_name};

use crate::lexicon::{code, grammar, values};
use crate::spec::expression::{self, Names};
use crate::spec::{Comparison, Condition, Term};
use crate::translate::english::{self, mentions, split_name, stems_of_name};
use crate::translate::family::{Family, Method};
use crate::translate::scope::{Scope, Sort};
use crate::translate::words::Word;

/// Whether a condition may call the method: its name or its comment says that it changes nothing.
pub fn only_asks(member: &Member) -> bool {
    if member.is_static || member.result.name == "void" {
        return false;
    }
    if english::starts_with_verb(&member.name, code::OBSERVER_VERBS) {
        // `getAndIncrement`.
        return !split_name(&member.name).iter().any(|word| word == "and");
    }
    is_primitive(&member.result.name) && reports(member)
}

/// "Returns the norm", "Tests whether it is full", but not "Returns the next byte".
fn reports(member: &Member) -> bool {
    let Some(doc) = &member.doc else { return false };
    let comment = Comment::read(doc);
    comment
        .description
        .sentences
        .first()
        .is_some_and(|summary| {
            english::starts_with_verb(&summary.text, code::REPORTING_VERBS)
                && !mentions(&summary.text, code::SIGNS_OF_CHANGE)
        })
}

/// The value of `LIMIT` or `Page.LIMIT`, if it is set to a literal.
pub fn constant(scope: &Scope, written: &str) -> Option<Term> {
    let (owner, name) = written.rsplit_once('.').unwrap_or(("", written));
    if name.len() < 2 || name.contains(char::is_lowercase) {
        return None;
    }
    let named;
    let classes = if owner.is_empty() {
        &scope.family.classes[..]
    } else {
        named = [scope.sources.resolve(scope.family.class(), owner)?];
        &named
    };
    let mut constants = classes.iter().flat_map(|class| &class.constants);
    let (_, value) = constants.find(|(known, _)| known == name)?;
    expression::literal(value)
}

fn in_family<T>(scope: &Scope, of: &Term, look: impl FnOnce(&Family) -> Option<T>) -> Option<T> {
    match of {
        Term::Receiver if scope.has_receiver() => look(scope.family),
        Term::Receiver => None,
        _ => look(&scope.family_of(of)?),
    }
}

/// How many elements or characters a value has.
pub fn size(scope: &Scope, of: &Term) -> Option<Term> {
    if matches!(scope.sort(of), Sort::Text | Sort::Container) {
        return Some(Term::Length(Box::new(of.clone())));
    }
    let mut observers = code::SIZE_OBSERVERS
        .iter()
        .filter(|name| scope.allows_call(of, name, 0))
        .map(|name| Term::observer(of.clone(), name, Vec::new()));
    observers.find(|size| {
        scope
            .type_name(size)
            .is_some_and(|name| name == "int" || name == "long")
    })
}

/// The property of `owner` that a noun phrase names. `said` are its stems, without "of".
pub fn property(scope: &Scope, owner: &Term, said: &[String]) -> Option<Term> {
    let is_counted = |stem: &String| {
        values::COUNTED
            .iter()
            .any(|noun| english::stem(noun) == *stem)
    };
    let is_size = match said {
        [noun] if *noun == english::stem("dimension") => is_flat_array(scope, owner),
        [noun] => values::LENGTHS.has(noun),
        [number, things] => number == "number" && is_counted(things),
        _ => false,
    };
    if matches!(scope.sort(owner), Sort::Text | Sort::Container) {
        return if is_size { size(scope, owner) } else { None };
    }
    let getter = |is_meant: &dyn Fn(&Method, &Member) -> bool| {
        in_family(scope, owner, |family| {
            let is_getter = |method: &&Method| {
                let mut overloads = family.overloads(&method.name).into_iter();
                overloads.any(|member| {
                    member.params.is_empty() && is_meant(method, member) && only_asks(member)
                })
            };
            let mut getters = family.methods().filter(is_getter);
            let getter = getters.next()?;
            // Of `length()` and `getLength()` either will do, but not of two that are only
            // described alike.
            let is_clear = tells(getter, said) || getters.next().is_none();
            is_clear.then(|| Term::observer(owner.clone(), &getter.name, Vec::new()))
        })
    };
    getter(&|method, _| tells(method, said))
        .or_else(|| getter(&|_, member| is_described_as(member, said)))
        .or_else(|| if is_size { size(scope, owner) } else { None })
}

/// Whether the comment of a method opens with "Returns the size" or "Gets the size of this vector",
/// for a property "size".
fn is_described_as(member: &Member, said: &[String]) -> bool {
    let Some(doc) = &member.doc else { return false };
    if !is_primitive(&member.result.name) {
        return false;
    }
    let summary = doc.text().split(['.', '@']).next().unwrap_or_default();
    let mut stems = stems_of_name(summary);
    stems.retain(|stem| {
        !grammar::ARTICLES.has(stem) && !grammar::PART_PREPOSITIONS.has(stem) && stem != "this"
    });
    // What is left after the property is at most the noun for its owner.
    english::starts_with_verb(summary, code::REPORTING_VERBS)
        && stems
            .get(1..)
            .and_then(|rest| rest.strip_prefix(said))
            .is_some_and(|owner| {
                owner.is_empty()
                    || owner.len() == 1 && mentions(summary, grammar::PART_PREPOSITIONS)
            })
}

fn is_flat_array(scope: &Scope, term: &Term) -> bool {
    scope
        .type_of(term)
        .is_some_and(|name| name.matches("[]").count() + usize::from(name.ends_with("...")) == 1)
}

/// Whether a method is named for the property: `getRowCount` and `numRows` for "number of rows".
fn tells(method: &Method, said: &[String]) -> bool {
    let stems = method.stems.iter().filter(|stem| *stem != "of");
    let name: Vec<&String> = stems.skip_while(|stem| *stem == "get").collect();
    if name.iter().copied().eq(said) {
        return true;
    }
    let [number, things @ ..] = said else {
        return false;
    };
    let counted = name.iter().filter(|stem| !code::COUNTING_STEMS.has(stem));
    number == "number" && name.len() == said.len() && counted.copied().eq(things)
}

/// That a value is in a state which one of its observers tells: `isOpen()` for "open".
pub fn state(scope: &Scope, of: &Term, state: &str) -> Option<Condition> {
    if *of != Term::Receiver && values::RELATIVE_STATES.has(state) {
        return None;
    }
    in_family(scope, of, |family| {
        Some(Condition::observed(of.clone(), family.observer_of(state)?))
    })
}

pub fn emptiness(scope: &Scope, of: &Term) -> Option<Condition> {
    let has_no_size = || {
        let size = size(scope, of).filter(|size| counts_contents(scope, size))?;
        Some(Condition::Compare(
            size,
            Comparison::Equal,
            Term::Integer(0),
        ))
    };
    // The comment of `isEmpty` cannot be checked by `isEmpty`.
    let is_own_comment =
        *of == Term::Receiver && scope.member.is_some_and(|member| member.name == "isEmpty");
    if is_own_comment || matches!(scope.sort(of), Sort::Text | Sort::Container) {
        return has_no_size();
    }
    if scope
        .type_of(of)
        .is_some_and(|name| name.ends_with("Iterator"))
    {
        return state(scope, of, "next").map(Condition::negated);
    }
    state(scope, of, "empty").or_else(has_no_size)
}

/// Whether a size is the number of elements. That of a `BitSet` is its capacity.
fn counts_contents(scope: &Scope, size: &Term) -> bool {
    let Term::Observer { target, name, .. } = size else {
        return true;
    };
    let counts = |family: &Family| {
        let mut docs = family.members_named(name).flat_map(|member| &member.doc);
        Some(docs.any(|doc| {
            let words = split_name(doc.text().split('.').next().unwrap_or_default());
            // "The number of key-value mappings".
            let counted = words.iter().skip_while(|word| *word != "number");
            counted.take(5).any(|word| values::HELD.has(word))
        }))
    };
    in_family(scope, target, counts) == Some(true)
}

/// Whether a noun is one by which the class calls itself, and names none of its properties.
pub fn is_own_noun(scope: &Scope, noun: &Word) -> bool {
    let is_in_name = stems_of_name(scope.family.class().simple_name()).contains(&noun.stem);
    (is_in_name || noun.is(values::RECEIVER_NOUNS))
        && property(scope, &Term::Receiver, &noun.stems()).is_none()
}

/// Whether a noun names another class of the project, as "this envelope" does in a class that only
/// has one.
pub fn is_other_class(scope: &Scope, noun: &Word) -> bool {
    let mut letters = noun.text.chars();
    let Some(first) = letters.next() else {
        return false;
    };
    let name: String = first.to_uppercase().chain(letters).collect();
    let is_in_own_name = split_name(scope.family.class().simple_name()).contains(&noun.text);
    let class = scope.sources.resolve(scope.family.class(), &name);
    class.is_some_and(|class| !class.name.starts_with("java."))
        && !is_in_own_name
        && !scope.family.is_named(&name)
}

/// That `container` holds `element`, which the sentence calls `noun`.
pub fn membership(
    scope: &Scope,
    container: &Term,
    element: &Term,
    noun: &str,
) -> Option<Condition> {
    let Term::Argument(index) = element else {
        return None;
    };
    let param = &scope.params()[*index];
    let mut kinds = Vec::from_iter(stems_of_name(noun).pop());
    kinds.extend(stems_of_name(&param.name).pop());
    kinds.extend(stems_of_name(simple_name(&param.of_type.name)).pop());
    let mut names: Vec<Vec<String>> = kinds
        .into_iter()
        .map(|kind| vec!["contain".to_owned(), kind])
        .collect();
    names.push(vec!["contain".to_owned()]);
    relation(scope, container, &names, element)
}

/// The test of `subject` on `object` whose name has one of these lists of stems, the first if
/// several fit.
pub fn relation(
    scope: &Scope,
    subject: &Term,
    names: &[Vec<String>],
    object: &Term,
) -> Option<Condition> {
    if subject == object {
        return None;
    }
    let is_test = |member: &&Member| {
        matches!(&member.params[..], [param] if accepts(scope, &param.of_type.name, object))
            && member.result.name == "boolean"
            && !member.is_static
            && (only_asks(member) || !english::acts(&member.name))
    };
    in_family(scope, subject, |family| {
        let mut named = names.iter().flat_map(|stems| {
            family
                .methods()
                .filter(move |method| method.stems == *stems)
        });
        let method = named.find(|method| family.overloads(&method.name).iter().any(is_test))?;
        let call = Term::observer(subject.clone(), &method.name, vec![object.clone()]);
        Some(Condition::Holds(call))
    })
}

/// Whether a parameter of this type is meant for the value. `contains(Object)` compiles for an
/// index or a predicate too, but is meant for an element.
fn accepts(scope: &Scope, wanted: &str, value: &Term) -> bool {
    let Some(given) = scope.type_of(value) else {
        return *value == Term::Receiver && scope.family.is_named(wanted);
    };
    if simple_name(given) == simple_name(wanted) {
        return true;
    }
    if wanted == "Object" {
        return is_type_variable(scope, given);
    }
    scope
        .family_of(value)
        .is_some_and(|family| family.is_named(wanted))
}

fn is_type_variable(scope: &Scope, name: &str) -> bool {
    let of_member = scope
        .member
        .iter()
        .flat_map(|member| &member.type_variables);
    let mut variables = of_member.chain(&scope.family.class().type_variables);
    variables.any(|variable| variable.name == name)
}

/// That a value is an instance of a class, if that is narrower than its declared type. "If the text
/// is not a `URL`" is no such test.
pub fn instance_of(scope: &Scope, value: &Term, written: &str) -> Option<Condition> {
    let declared = scope.type_of(value)?;
    let is_narrower = declared == "Object"
        || is_type_variable(scope, declared)
        || scope.family_named(written)?.is_named(declared);
    if !is_narrower || simple_name(declared) == written {
        return None;
    }
    Some(Condition::InstanceOf(value.clone(), scope.class(written)?))
}
