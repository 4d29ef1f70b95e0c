//! Two members of which one undoes the other. The rule stands on the one that is called first.

use java::javadoc::Member;

use super::binding::{self, Given, Partner, may_pass};
use super::guard::Guard;
use super::labels::Label;
use super::mentions;
use super::passage::Passage;
use crate::lexicon::names::reads_back;
use crate::spec::signature::is_same_type;
use crate::spec::{Code, Condition, Operand, Promise};
use crate::translate::Finding;
use crate::translate::family::{Family, has_receiver, naming};
use crate::translate::scope::Scope;

pub fn read(scope: &Scope, passage: &Passage, label: Label, guard: &Guard) -> Option<Finding> {
    let own = scope.member?;
    let named = mentions::of(scope, passage.sentence);
    let spellings = named.iter().flat_map(|mention| &mention.spellings);
    let bare = |text: &str| Partner::named(scope, text.split('(').next()?);
    let mut partners =
        spellings.filter_map(|text| Partner::named(scope, text).or_else(|| bare(text)));
    let partner = partners.find(|partner| !partner.overloads(scope).is_empty())?;
    partner.overloads(scope).into_iter().find_map(|other| {
        // Each of two methods is called the inverse of the other, but only reading undoes writing.
        let is_first =
            label == Label::UndoneBy || reads_back(&other.name) && !reads_back(&own.name);
        if is_first {
            let promise = trip(scope.family, own, partner.family(scope), other)?;
            return Some(guard.keeps(promise));
        }
        // The guard speaks of the documented member's arguments.
        if partner.is_foreign() || guard.condition != Condition::Always {
            return None;
        }
        Some(Finding {
            members: Some(vec![naming(other)]),
            ..guard.keeps(trip(scope.family, other, scope.family, own)?)
        })
    })
}

fn result_type<'a>(family: &'a Family, member: &'a Member) -> &'a str {
    if member.is_constructor() {
        family.class().simple_name()
    } else {
        &member.result.name
    }
}

fn trip(family: &Family, first: &Member, of_second: &Family, second: &Member) -> Option<Promise> {
    let (made, restored) = (result_type(family, first), result_type(of_second, second));
    let mut given = binding::arguments_of(first);
    let is_receiver = has_receiver(first) && (family.is_named(restored) || restored == "void");
    let original = if is_receiver {
        Operand::Receiver
    } else {
        let fits =
            |it: &Given| may_pass(restored, &it.type_name) || may_pass(&it.type_name, restored);
        let index = given.iter().position(fits)?;
        given.remove(index);
        Operand::Argument(index)
    };
    let is_on_result = has_receiver(second) && of_second.is_named(made);
    let is_on_receiver = has_receiver(second) && !is_on_result;
    if is_on_receiver
        && !(has_receiver(first) && is_same_type(&family.class().name, &of_second.class().name))
    {
        return None;
    }
    let mut params = second.params.clone();
    let mut place_of_result = None;
    if made != "void" && !is_on_result {
        let place = params
            .iter()
            .position(|it| may_pass(made, &it.of_type.name))?;
        params.remove(place);
        place_of_result = Some(place);
    }
    let bound = binding::bind(&params, &mut given);
    let mut arguments: Vec<String> = bound.into_iter().collect::<Option<_>>()?;
    if let Some(place) = place_of_result {
        arguments.insert(place, "result".to_owned());
    }
    // An argument that the second call is not told may have made all the difference.
    if !given.is_empty() {
        return None;
    }
    let object = if is_on_result { "result" } else { "receiver" };
    let mut code = binding::call(of_second, second, object, &arguments);
    if restored == "void" {
        code = format!("{code}; return {object};");
    }
    let code = Code::parse(&code).ok()?;
    Some(Promise::RoundTrip { code, original })
}
