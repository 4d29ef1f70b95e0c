//! Walks one class's comments, and turns what each sentence yields into rules.

use std::cell::RefCell;
use std::collections::HashSet;

use java::javadoc::{Comment, Member, Section, Sentence, Sources, Visibility};

use super::family::Family;
use super::relations::{Form, Place, Relations};
use super::scope::Scope;
use super::{Depth, Finding, conditions, order, promises};
use crate::nlp::Parser;
use crate::nlp::classifier::Classifier;
use crate::spec::signature::same_params;
use crate::spec::{Access, Claim, Condition, Origin, Other, Rule, Term};

pub struct ClassReader<'a> {
    pub sources: &'a Sources,
    pub parser: &'a Parser,
    pub family: &'a Family,
    pub relations: Relations<'a>,
    pub promises: &'a Classifier<{ promises::LABELS }>,
    pub depth: Depth,
    pub trace: Option<&'a RefCell<String>>,
}

impl ClassReader<'_> {
    /// The rules that the class's own comments and annotations state.
    pub fn rules(&self) -> Vec<Rule> {
        let mut rules = self.of_member(None);
        for member in &self.family.class().members {
            rules.extend(self.of_member(Some(member)));
        }
        drop_repetitions(&mut rules);
        rules
    }

    /// `None` stands for the class's own comment.
    fn of_member(&self, member: Option<&Member>) -> Vec<Rule> {
        let class = self.family.class();
        let doc = member.map_or(&class.doc, |member| &member.doc);
        let comment = doc.as_ref().map(Comment::read).unwrap_or_default();
        let scope = Scope {
            sources: self.sources,
            parser: self.parser,
            family: self.family,
            member,
            comment: &comment,
            trace: self.trace,
        };
        let mut rules = self.of_description(&scope);
        rules.extend(self.of_params(&scope));
        rules.extend(self.of_return(&scope));
        if self.depth == Depth::All {
            rules.extend(self.of_promises(&scope, &rules));
        }
        let Some(member) = member else {
            return rules;
        };
        rules.extend(self.of_throws(&scope, member));
        if self.depth == Depth::All {
            for (claim, text) in conditions::annotated(self.sources, class, member) {
                let sentence = Sentence {
                    text,
                    line: member.line,
                    spans: Vec::new(),
                };
                rules.push(self.rule(Some(member), claim, Origin::Annotation, &sentence));
            }
            drop_contradictions(&mut rules);
        }
        rules
    }

    fn of_description(&self, scope: &Scope) -> Vec<Rule> {
        let place = Place::description(scope.member, scope.comment);
        let mut rules = Vec::new();
        for (position, sentence) in place.section.sentences.iter().enumerate() {
            self.quote(scope, sentence);
            let mut findings = order::in_description(scope, sentence);
            self.relations
                .complete(scope, &place.sentence(position), &mut findings);
            if self.depth == Depth::All {
                let claims = conditions::in_description(scope, sentence);
                findings.extend(claims.into_iter().map(Finding::from));
                findings.extend(conditions::in_class_comment(scope, sentence));
            }
            rules.extend(self.of_findings(scope, sentence, place.origin, findings));
        }
        let steps = place.lists().filter(|list| list.form == Form::Steps);
        for passage in steps.chain(place.rows()) {
            let quoted = passage.quote();
            self.quote(scope, &quoted);
            let mut findings = Vec::new();
            self.relations.complete(scope, &passage, &mut findings);
            rules.extend(self.of_findings(scope, &quoted, place.origin, findings));
        }
        rules
    }

    fn of_params(&self, scope: &Scope) -> Vec<Rule> {
        let mut rules = Vec::new();
        for (index, tag) in scope.param_tags() {
            let place = Place::tag(
                scope.member,
                Origin::Param,
                &scope.params()[index].name,
                tag,
            );
            for (position, sentence) in tag.sentences.iter().enumerate() {
                self.quote(scope, sentence);
                let mut findings = order::in_param(scope, index, sentence);
                self.relations
                    .complete(scope, &place.sentence(position), &mut findings);
                if self.depth == Depth::All {
                    let claims = conditions::in_param(scope, index, sentence, position == 0);
                    findings.extend(claims.into_iter().map(Finding::from));
                }
                rules.extend(self.of_findings(scope, sentence, Origin::Param, findings));
            }
        }
        rules
    }

    fn of_return(&self, scope: &Scope) -> Vec<Rule> {
        let place = Place::tag(scope.member, Origin::Return, "", &scope.comment.result);
        let mut rules = Vec::new();
        for (position, sentence) in scope.comment.result.sentences.iter().enumerate() {
            self.quote(scope, sentence);
            let mut findings = Vec::new();
            self.relations
                .complete(scope, &place.sentence(position), &mut findings);
            if self.depth == Depth::All {
                let claims = conditions::in_return(scope, sentence, position == 0);
                findings.extend(claims.into_iter().map(Finding::from));
            }
            rules.extend(self.of_findings(scope, sentence, Origin::Return, findings));
        }
        rules
    }

    /// `known` are the rules that the other readers have found in the comment.
    fn of_promises(&self, scope: &Scope, known: &[Rule]) -> Vec<Rule> {
        let quote = |sentence: &Sentence| self.quote(scope, sentence);
        let mut rules = Vec::new();
        for stated in promises::in_comment(scope, self.promises, known, &quote) {
            quote(&stated.sentence);
            rules.extend(self.of_findings(scope, &stated.sentence, stated.origin, stated.findings));
        }
        rules
    }

    fn of_throws(&self, scope: &Scope, member: &Member) -> Vec<Rule> {
        let mut rules = Vec::new();
        for (name, tag) in &scope.comment.throws {
            if tag.inherits && tag.sentences.is_empty() {
                continue;
            }
            let quoted = whole(name, tag);
            self.quote(scope, &quoted);
            let mut findings = Vec::new();
            // The conditions are explained first.
            let throws = (self.depth == Depth::All).then(|| Claim::Throws {
                exception: self.exception(member, name),
                condition: conditions::in_throws(scope, tag),
            });
            let place = Place::tag(scope.member, Origin::Throws, name, tag);
            for (position, sentence) in tag.sentences.iter().enumerate().take(2) {
                let mut found = order::in_throws(scope, name, sentence);
                self.relations
                    .complete(scope, &place.sentence(position), &mut found);
                findings.extend(found);
            }
            findings.extend(throws.map(Finding::from));
            rules.extend(self.of_findings(scope, &quoted, Origin::Throws, findings));
        }
        rules
    }

    /// The qualified name, where it can be told. A type variable stands for its bound.
    fn exception(&self, member: &Member, written: &str) -> String {
        let erasure = self.sources.erasure(self.family.class(), member, written);
        erasure.unwrap_or_else(|| written.to_owned())
    }

    /// Opens the explanation of a sentence, if one is wanted.
    fn quote(&self, scope: &Scope, sentence: &Sentence) {
        let Some(trace) = self.trace else { return };
        let class = self.family.class();
        let place = match scope.member {
            Some(member) => format!("{}({})", member.name, member.param_types().join(", ")),
            None => class.simple_name().to_owned(),
        };
        let Sentence { line, text, .. } = sentence;
        let heading = format!("{}:{line}: {place}: {text}\n", class.unit.file);
        trace.borrow_mut().push_str(&heading);
    }

    fn of_findings(
        &self,
        scope: &Scope,
        sentence: &Sentence,
        origin: Origin,
        findings: Vec<Finding>,
    ) -> Vec<Rule> {
        let mut rules = Vec::new();
        for finding in findings {
            let rule = |member| Rule {
                advice: finding.is_advice,
                ..self.rule(member, finding.claim.clone(), origin, sentence)
            };
            match &finding.members {
                None => rules.push(rule(scope.member)),
                Some(named) => rules.extend(
                    named
                        .iter()
                        .flat_map(|other| self.declarations(other))
                        .map(rule),
                ),
            }
        }
        rules.retain(|rule| self.depth == Depth::All || matches!(rule.claim, Claim::Order(_)));
        for rule in &rules {
            scope.note(|| format!("=> {} {}", rule.member, rule.claim));
        }
        if rules.is_empty() {
            scope.note(|| "=> no rule".to_owned());
        }
        rules
    }

    /// The members that `other` means. `None` is the constructor of a class that declares none.
    fn declarations(&self, other: &Other) -> Vec<Option<&Member>> {
        let mut declared = self.family.callable(&other.name);
        if other.name == "<init>" && declared.is_empty() {
            return vec![None];
        }
        if let Some(params) = &other.params {
            declared.retain(|member| same_params(params, &member.param_types()));
        }
        declared.into_iter().map(Some).collect()
    }

    fn rule(
        &self,
        member: Option<&Member>,
        claim: Claim,
        origin: Origin,
        sentence: &Sentence,
    ) -> Rule {
        let class = self.family.class();
        Rule {
            class: class.name.clone(),
            member: member.map_or("<init>", |member| &member.name).to_owned(),
            params: member.map(Member::param_types).unwrap_or_default(),
            access: member.map_or(Access::Public, access),
            claim,
            sentence: sentence.text.clone(),
            origin,
            file: class.unit.file.clone(),
            line: sentence.line,
            inherited_from: None,
            advice: false,
        }
    }
}

pub fn access(member: &Member) -> Access {
    match member.visibility {
        Visibility::Public => Access::Public,
        Visibility::Protected => Access::Protected,
        Visibility::Package => Access::Package,
    }
}

/// A `@throws` tag as one sentence to quote.
fn whole(exception: &str, tag: &Section) -> Sentence {
    let texts = [exception]
        .into_iter()
        .chain(tag.sentences.iter().map(|sentence| &*sentence.text));
    Sentence {
        text: format!("@throws {}", texts.collect::<Vec<_>>().join(" ")),
        line: tag.line,
        spans: Vec::new(),
    }
}

/// The exception that a quoted `@throws` tag names, as it is written. A rule on call order has it
/// nowhere else.
pub fn exception_in(quoted: &str) -> &str {
    quoted.split(' ').nth(1).unwrap_or_default()
}

/// Several sentences may say the same. Each `@throws` tag counts, and each place that states an
/// order.
fn drop_repetitions(rules: &mut Vec<Rule>) {
    let mut seen = HashSet::new();
    rules.retain(|rule| {
        let place = match rule.claim {
            Claim::Order(_) => rule.origin as u32,
            Claim::Throws { .. } => rule.line,
            _ => 0,
        };
        let claim = format!("{:?}", rule.claim);
        seen.insert((rule.member.clone(), rule.params.clone(), claim, place))
    });
}

/// Where a member's documentation both allows and refuses a null, it is not held to allow it.
fn drop_contradictions(rules: &mut Vec<Rule>) {
    let claims: Vec<Claim> = rules.iter().map(|rule| rule.claim.clone()).collect();
    let is_refused = |index: usize| {
        claims.iter().any(|claim| match claim {
            Claim::Requires(condition) | Claim::Throws { condition, .. } => condition
                .atoms()
                .contains(&&Condition::IsNull(Term::Argument(index))),
            _ => false,
        })
    };
    rules.retain(|rule| !matches!(rule.claim, Claim::AllowsNull(index) if is_refused(index)));
}
