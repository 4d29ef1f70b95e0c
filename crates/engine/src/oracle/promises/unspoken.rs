//! The promises that go without saying.

use java::api::{Member, Primitive, Type, is_observer_name, simple_name};
use model::sequence::{Arg, Expr, Statement};
use rules::lexicon::names::{decoder_of, is_named_unmodifiable, is_sure_observer};
use rules::spec::Operand;

use super::aspects::is_cursor;
use super::equivalence::round_trip;
use super::purity::unchanged;
use super::scenario::{Scenario, objects};
use crate::oracle::checks::{Call, Demand, Inspection, Law};
use crate::oracle::exceptions::{
    ILLEGAL_ARGUMENT, ILLEGAL_STATE, NO_SUCH_ELEMENT, NULL_POINTER, OUT_OF_BOUNDS, UNSUPPORTED,
};

/// They say that the call was wrong, and not that the object has failed.
const REFUSALS: &[&str] = &[
    ILLEGAL_ARGUMENT,
    OUT_OF_BOUNDS,
    NULL_POINTER,
    UNSUPPORTED,
    ILLEGAL_STATE,
    NO_SUCH_ELEMENT,
];

/// These apply to most calls, and so are checked only on a sample.
pub fn of_any_call(call: &Call) -> Option<Inspection> {
    if call.has_returned() {
        after_observer(call)
    } else {
        refusal(call)
    }
}

/// A call that is refused leaves its object as it was.
fn refusal(call: &Call) -> Option<Inspection> {
    let (statement, catalog) = (call.statement(), call.rules.catalog);
    let thrown = call.outcome.thrown(call.plain.last_index())?;
    let receiver = call.receiver()?;
    // A call that is given several things may get part of the way, and a parser has read what it refuses.
    let is_value =
        |var: &usize| call.plain[*var].op.output.is_plain() || call.is(*var, "java.lang.Enum");
    let takes_one = statement.vars().skip(1).all(|var| is_value(&var));
    let is_refusal = thrown.deliberate
        && REFUSALS
            .iter()
            .any(|class| catalog.is_subclass(thrown.class, class));
    let is_for_arguments = !statement.arguments().is_empty();
    // What a call for a number does on the side, such as to freeze or to count, is due either way.
    let asks = statement
        .op
        .output
        .primitive()
        .is_some_and(|it| it != Primitive::Boolean);
    if !is_refusal
        || asks
        || !takes_one
        || !is_for_arguments
        || statement.op.only_reads()
        || is_cursor(catalog, statement.op.inputs[0])
        || may_be_stale(call, receiver)
    {
        return None;
    }
    let mut scenario = Scenario::new(call, Law::RefusalChangesNothing);
    let before = scenario.snapshot(receiver);
    scenario.act();
    let agreement = scenario.as_before(before);
    scenario.demand(Demand::Despite(thrown.class, agreement))
}

/// A handle that a container has given out is worth nothing once its element has gone. Any later
/// change of the container may have done that, and so may a bare command to the handle.
fn may_be_stale(call: &Call, handle: usize) -> bool {
    let (plain, handle) = (call.plain, call.outcome.identity(handle));
    if !plain[handle].op.has_receiver() {
        return false;
    }
    let groups = plain.groups(plain.len());
    (handle + 1..plain.last_index()).any(|index| {
        let later = &plain[index];
        let is_on_handle = later
            .receiver()
            .is_some_and(|var| call.outcome.identity(var) == handle);
        let may_change = groups[index] == groups[handle] && !later.op.only_reads();
        may_change && (!is_on_handle || later.is_bare_command())
    })
}

fn observer(call: &Call, statement: &Statement) -> Option<&'static Member> {
    let member = statement.op.member()?;
    let is_observer = is_observer_name(&member.name) && is_sure_observer(&member.name);
    let is_own = statement
        .receiver()
        .and_then(|var| call.examined_class(var))
        .is_some();
    (is_observer && is_own && statement.op.output.is_plain() && statement.arguments().is_empty())
        .then_some(member)
}

/// The last call gives the same without an earlier call of an observer.
fn after_observer(call: &Call) -> Option<Inspection> {
    let (plain, last) = (call.plain, call.plain.last_index());
    // The text of an object may show whether it has done its lazy work.
    let op = &call.statement().op;
    let is_text_of_other = op.name() == "toString"
        && plain[..last]
            .last()
            .is_some_and(|it| it.op.name() != "toString");
    if !op.output.is_plain()
        || op.output.is_void()
        || is_text_of_other
        || objects(plain, call.statement()).is_empty()
    {
        return None;
    }
    let groups = plain.groups(plain.len());
    let is_unused = |index: &usize| !plain.iter().any(|it| it.args.contains(&Arg::Var(*index)));
    let mut earlier = (0..last)
        .rev()
        .filter(|index| groups[*index] == groups[last])
        .filter(is_unused);
    let (index, member) =
        earlier.find_map(|index| Some((index, observer(call, &plain[index])?)))?;
    // An iterator that has looked ahead has made its choice, whatever happens to its source then.
    let object = call.outcome.identity(plain[index].receiver()?);
    let is_on_it = |it: &Statement| {
        it.receiver()
            .is_some_and(|var| call.outcome.identity(var) == object)
    };
    if !plain[index..]
        .iter()
        .all(|it| is_on_it(it) || it.receiver().is_none())
    {
        return None;
    }
    let mut scenario = Scenario::new(call, Law::ObserverChangesNothing).blaming(member);
    let result = scenario.act();
    let (without, _) = plain.filtered(|other| other != index);
    scenario.sequence.concatenate(&without);
    let unobserved = Expr::var(scenario.sequence.last_index());
    let agreement = scenario.alike(unobserved, result);
    scenario.expect(vec![agreement])
}

/// No call changes a container whose class, or one of its supertypes, is named as unmodifiable.
pub fn unmodifiable(call: &Call) -> Option<Inspection> {
    let receiver = call.receiver().filter(|var| call.is_container(*var))?;
    // A view of a map that fills itself on demand grows when it is asked.
    if call.statement().op.only_reads() || is_observer_name(call.name()) {
        return None;
    }
    let class = Type::named(&call.examined_class(receiver)?);
    let supertypes = call.rules.catalog.api.supertypes(class);
    let mut names = supertypes.into_iter().filter_map(Type::class_name);
    if !names.any(|name| is_named_unmodifiable(simple_name(&name))) {
        return None;
    }
    unchanged(
        Scenario::new(call, Law::NamedUnmodifiable),
        Operand::Receiver,
    )
}

/// `decode` gives back what `encode` was given.
pub fn decoded(call: &Call) -> Option<Inspection> {
    let op = &call.statement().op;
    let (member, [given]) = (op.member()?, op.parameters()) else {
        return None;
    };
    let name = decoder_of(&member.name)?;
    if !call.rules.is_examined(member.owner) {
        return None;
    }
    let class = call.rules.catalog.api.class(member.owner)?;
    let is_inverse = |other: &Member| {
        other.name == *name
            && other.is_static == member.is_static
            && other.parameters == [member.result]
            && other.result == *given
    };
    // Many a format has no room for a line break, and none for half a character.
    let texts = call.plain.literals().filter_map(|(.., it)| it.as_text());
    let mut letters = char::decode_utf16(texts.flatten().copied());
    let has_control = letters.any(|letter| letter.map_or(true, |it| it < ' '));
    if !class.members.iter().any(is_inverse) || given.is(java::api::OBJECT) || has_control {
        return None;
    }
    let owner = if member.is_static {
        class.name.replace('$', ".")
    } else {
        "receiver".to_owned()
    };
    let code = format!("return {owner}.{name}(result);");
    round_trip(
        Scenario::new(call, Law::Decodes),
        &code,
        Operand::Argument(0),
    )
}
