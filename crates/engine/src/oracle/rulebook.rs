//! Binds rules, which name members as the source spells them, to resolved members.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use java::api::{Class, Member, MemberKind, Name, Type};
use model::cache::{Cache, cached};
use model::exec::Outcome;
use model::sequence::{Catalog, Sequence, Statement};
use rules::spec::{Claim, Rule};
use rules::translate::question::{Answer, Question};

use super::promises::{self, Ledger};

/// Where rules come from: Javadoc, rule files and the user's settings.
pub trait RuleSource: Sync {
    fn rules_of(&self, class: &str) -> Vec<Rule>;

    /// Whether a sentence asks for an edit that makes a failure vanish.
    fn ask(&self, question: Question) -> Answer;

    /// Whether a library offers this public member of the class to its users.
    fn is_published(&self, class: &Class, member: &Member) -> bool;

    /// Whether it is a constructor that seems to be public only for the library's own sake.
    fn is_part(&self, member: &'static Member) -> bool;

    /// The member's comment and that of its class, with their markup.
    fn comment_of(&self, member: &Member) -> String;

    /// The sentence of the member's comment that says what it returns, or else its first.
    fn purpose_of(&self, member: &Member) -> Option<String>;

    /// Whether the class is from a jar, and not compiled by the project's build.
    fn is_third_party(&self, class: Name) -> bool;

    /// Whether the user has switched off a rule that comes from elsewhere.
    fn is_switched_off(&self, rule: &Rule) -> bool;

    /// The strings that a class's comments give as examples.
    fn examples_of(&self, class: &str) -> Vec<String>;
}

#[derive(Clone)]
pub struct Bound {
    pub rule: Rc<Rule>,
    /// The rule is no advice, and no override has replaced the comment that states it.
    pub is_promise: bool,
}

pub struct Rulebook<'a> {
    pub catalog: &'a Catalog<'a>,
    source: &'a dyn RuleSource,
    subject: Name,
    by_class: Cache<Name, Rc<[Rc<Rule>]>>,
    by_call: Cache<(Name, usize), Rc<[Bound]>>,
    parts: Cache<usize, bool>,
    /// The user's own rules whose conditions have had no value for some call.
    pub(super) undecided: RefCell<Vec<Rc<Rule>>>,
    pub(super) promises: promises::Cache,
    ledger: RefCell<Ledger>,
}

impl<'a> Rulebook<'a> {
    pub fn new(catalog: &'a Catalog<'a>, source: &'a dyn RuleSource, subject: Name) -> Self {
        Self {
            catalog,
            source,
            subject,
            by_class: RefCell::default(),
            by_call: RefCell::default(),
            parts: RefCell::default(),
            undecided: RefCell::default(),
            promises: promises::Cache::default(),
            ledger: RefCell::default(),
        }
    }

    /// How the promises have fared so far.
    pub fn ledger(&self) -> RefMut<'_, Ledger> {
        self.ledger.borrow_mut()
    }

    pub(super) fn is_in_force(&self, rule: &Rule) -> bool {
        !self.source.is_switched_off(rule)
    }

    pub(super) fn ask(&self, question: Question) -> Answer {
        match self.source.ask(question) {
            Answer::Waived(rule) | Answer::Unsure(rule) if !self.is_in_force(&rule) => {
                Answer::Silent
            }
            answer => answer,
        }
    }

    pub(super) fn is_published(&self, class: &Class, member: &Member) -> bool {
        self.source.is_published(class, member)
    }

    pub(super) fn is_part(&self, member: &'static Member) -> bool {
        let read = || self.is_examined(member.owner) && self.source.is_part(member);
        cached(&self.parts, member.key(), read)
    }

    pub(super) fn comment_of(&self, member: &Member) -> String {
        self.source.comment_of(member)
    }

    pub(crate) fn purpose_of(&self, member: &Member) -> Option<String> {
        self.source.purpose_of(member)
    }

    /// Whether the class is from another jar than the subject's.
    pub(super) fn is_third_party(&self, class: Name) -> bool {
        self.catalog.api.is_dependency(class, self.subject) && self.source.is_third_party(class)
    }

    /// The methods of a mock of this type that the subject calls.
    pub fn called_on(&self, mock: Type) -> Rc<[&'static Member]> {
        self.catalog.called_by(self.subject, mock)
    }

    pub fn take_undecided(&self) -> Vec<Rc<Rule>> {
        self.undecided.take()
    }

    /// Whether the class is under scrutiny. The JDK is trusted, unless it is the subject.
    pub fn is_examined(&self, class: Name) -> bool {
        java::api::is_within(&class, &self.subject)
            || !(class.starts_with('[') || class.contains("$$") || self.catalog.api.is_jdk(class))
    }

    /// Whether the type is a class under scrutiny. An array of them is not.
    pub(super) fn is_examined_type(&self, ty: Type) -> bool {
        ty.class_name().is_some_and(|class| self.is_examined(class))
    }

    /// The member that the statement calls, if its class is under scrutiny.
    pub(super) fn examined_member(&self, statement: &Statement) -> Option<&'static Member> {
        statement
            .op
            .member()
            .filter(|member| self.is_examined(member.owner))
    }

    /// None for a class that cannot be read.
    pub(super) fn declared_by(&self, class: Name) -> impl Iterator<Item = &'static Member> + use<> {
        let class = self.catalog.api.class(class);
        class.into_iter().flat_map(|class| &class.members)
    }

    /// Whether the subject declares or inherits the member.
    pub fn is_of_subject(&self, member: &Member) -> bool {
        self.catalog
            .is_subclass(self.subject, member.owner.as_str())
    }

    pub fn of_class(&self, class: Name) -> Rc<[Rc<Rule>]> {
        cached(&self.by_class, class, || {
            let rules = self.source.rules_of(&class);
            rules.into_iter().map(Rc::new).collect()
        })
    }

    /// The receiver's class as it was at run time, or else the member's own.
    pub fn class_at(&self, sequence: &Sequence, outcome: &Outcome, index: usize) -> Option<Name> {
        let statement = &sequence[index];
        let seen = statement
            .receiver()
            .and_then(|receiver| outcome.object(receiver))
            .map(|object| object.class);
        let declared = statement.op.receiver_type().and_then(Type::class_name);
        let known = seen.filter(|class| self.catalog.api.class(*class).is_some());
        known.or(declared).or(Some(statement.op.member()?.owner))
    }

    pub fn of_statement(
        &self,
        sequence: &Sequence,
        outcome: &Outcome,
        index: usize,
    ) -> Rc<[Bound]> {
        match sequence[index]
            .op
            .member()
            .zip(self.class_at(sequence, outcome, index))
        {
            Some((member, class)) => self.of_call(class, member),
            None => Rc::default(),
        }
    }

    pub fn of_call(&self, class: Name, member: &'static Member) -> Rc<[Bound]> {
        cached(&self.by_call, (class, member.key()), || {
            if member.kind == MemberKind::Field || !self.is_examined(class) {
                return Rc::default();
            }
            self.bind(class, member).into()
        })
    }

    /// The declarations of a method in a class's hierarchy, the one that runs first.
    pub fn declarations(&self, class: Name, member: &'static Member) -> Vec<&'static Member> {
        let members = match self.catalog.api.class(class) {
            Some(class) if member.has_receiver() => self.catalog.members(class.own_type()),
            _ => return vec![member],
        };
        let chains = members
            .iter()
            .filter(|found| found.member.name == member.name);
        let mut chains = chains.map(|found| [&[found.member][..], &found.overrides].concat());
        chains
            .find(|chain| chain.iter().any(|declared| declared.key() == member.key()))
            .unwrap_or_else(|| vec![member])
    }

    /// Climbs the hierarchy until a class that declares the member has rules for it. Those include
    /// what its comment inherits. The classes below it can add rules in their class comments, and
    /// those above it can still explain an exception.
    fn bind(&self, class: Name, member: &'static Member) -> Vec<Bound> {
        let declarations = self.declarations(class, member);
        let hierarchy = if member.has_receiver() {
            self.catalog.api.supertypes(Type::named(&class))
        } else {
            vec![Type::named(&member.owner)]
        };
        let mut bound = Vec::new();
        let (mut is_replaced, mut is_complete) = (false, false);
        for owner in hierarchy.into_iter().filter_map(Type::class_name) {
            let declared = declarations.iter().find(|declared| declared.owner == owner);
            if owner == java::api::OBJECT
                || ((declared.is_none() || is_complete) && !self.is_examined(owner))
            {
                continue;
            }
            let before = bound.len();
            let rules = self.of_class(owner);
            let own = rules
                .iter()
                .filter(|rule| is_about(rule, declared.unwrap_or(&declarations[0])));
            let own = own.filter(|rule| !is_complete || matches!(rule.claim, Claim::Throws { .. }));
            bound.extend(own.map(|rule| Bound {
                is_promise: !rule.advice && !is_replaced,
                rule: rule.clone(),
            }));
            is_complete |= declared.is_some() && bound.len() > before;
            is_replaced |= declared.is_some();
        }
        bound
    }
}

/// The promise among a call's rules that this argument may be null.
pub fn allowing_null(rules: &[Bound], argument: usize) -> Option<Rc<Rule>> {
    let allows =
        |bound: &&Bound| bound.is_promise && bound.rule.claim == Claim::AllowsNull(argument);
    rules.iter().find(allows).map(|bound| bound.rule.clone())
}

pub fn is_about(rule: &Rule, member: &Member) -> bool {
    rule.member == *member.name && takes(member, &rule.params)
}

/// Whether these are the member's parameter types, as source or as qualified erasures.
pub fn takes(member: &Member, written: &[String]) -> bool {
    let is_inner_constructor = member.kind == MemberKind::Constructor
        && member.parameters.len() == written.len() + 1
        && member.parameters[0].class_name().is_some_and(|outer| {
            member
                .owner
                .rsplit_once('$')
                .is_some_and(|(name, _)| name == outer)
        });
    let skipped = usize::from(is_inner_constructor);
    let declared = member
        .parameters
        .iter()
        .zip(&member.erased_parameters)
        .skip(skipped);
    member.parameters.len() - skipped == written.len()
        && declared.zip(written).all(|((generic, erased), written)| {
            let written = written.replace("...", "[]");
            let simple = written.rsplit(['.', '$']).next().unwrap_or(&written);
            simple == generic.simple_name() || simple == erased.simple_name()
        })
}
