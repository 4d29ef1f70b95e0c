//! Walks one class's comments, and turns what each sentence yields into rules.

use std::cell::RefCell;
use std::collections::HashSet;
use std::fmt::Write;

use java::javadoc::{Comment, Member, Section, Sentence, Sources, Visibility};

use super::scope::{Family, Scope};
use super::{Depth, Finding, conditions, order};
use crate::nlp::Parser;
use crate::spec::signature::same_params;
use crate::spec::{Access, Claim, Condition, Origin, Other, Rule, Term};

pub struct ClassReader<'a> {
    pub sources: &'a Sources,
    pub parser: &'a Parser,
    pub family: &'a Family,
    pub depth: Depth,
    pub trace: Option<&'a RefCell<String>>,
}

impl ClassReader<'_> {
    /// The rules that the class's own comments and annotations state.
    pub fn rules(&self) -> Vec<Rule> {
        let class = self.family.class();
        let mut rules = Vec::new();
        for member in [None].into_iter().chain(class.members.iter().map(Some)) {
            let doc = member.map_or(&class.doc, |member| &member.doc);
            let comment = doc.as_ref().map(Comment::read).unwrap_or_default();
            let ClassReader {
                sources,
                parser,
                family,
                trace,
                ..
            } = *self;
            let scope = Scope {
                sources,
                parser,
                family,
                member,
                comment: &comment,
                trace,
            };
            let mut own = self.of_comment(&scope);
            if let (Some(member), Depth::All) = (member, self.depth) {
                for (claim, text) in conditions::annotated(sources, class, member) {
                    own.push(self.rule(
                        Some(member),
                        claim,
                        Origin::Annotation,
                        &Sentence {
                            text,
                            line: member.line,
                            spans: Vec::new(),
                        },
                    ));
                }
                drop_contradictions(&mut own);
            }
            rules.extend(own);
        }
        // Several sentences may say the same. Each `@throws` tag counts, and each place that states
        // an order.
        let mut seen = HashSet::new();
        rules.retain(|rule| {
            let place = match rule.claim {
                Claim::Order(_) => rule.origin as u32,
                Claim::Throws { .. } => rule.line,
                _ => 0,
            };
            seen.insert((
                rule.member.clone(),
                rule.params.clone(),
                format!("{:?}", rule.claim),
                place,
            ))
        });
        rules
    }

    fn of_comment(&self, scope: &Scope) -> Vec<Rule> {
        let (comment, is_all) = (scope.comment, self.depth == Depth::All);
        let mut rules = Vec::new();
        let mut read = |sentence: &Sentence, origin, translate: &dyn Fn() -> Vec<Finding>| {
            rules.extend(self.of_sentence(scope, sentence, origin, translate))
        };
        let claims = |translate: &dyn Fn() -> Vec<Claim>| {
            if is_all { translate() } else { Vec::new() }
                .into_iter()
                .map(Finding::from)
        };
        for sentence in &comment.description.sentences {
            let origin = if scope.member.is_some() {
                Origin::Description
            } else {
                Origin::Class
            };
            read(sentence, origin, &|| {
                order::in_description(scope, sentence)
                    .into_iter()
                    .chain(claims(&|| conditions::in_description(scope, sentence)))
                    .chain(
                        is_all
                            .then(|| conditions::in_class_comment(scope, sentence))
                            .flatten(),
                    )
                    .collect()
            });
        }
        for (name, tag) in &comment.params {
            let Some(index) = scope.params().iter().position(|param| param.name == *name) else {
                continue;
            };
            for (position, sentence) in tag.sentences.iter().enumerate() {
                read(sentence, Origin::Param, &|| {
                    order::in_param(scope, index, sentence)
                        .into_iter()
                        .chain(claims(&|| {
                            conditions::in_param(scope, index, sentence, position == 0)
                        }))
                        .collect()
                });
            }
        }
        for (position, sentence) in comment
            .result
            .sentences
            .iter()
            .enumerate()
            .filter(|_| is_all)
        {
            read(sentence, Origin::Return, &|| {
                claims(&|| conditions::in_return(scope, sentence, position == 0)).collect()
            });
        }
        for (name, tag) in comment.throws.iter().filter(|(_, tag)| {
            scope.member.is_some() && !(tag.inherits && tag.sentences.is_empty())
        }) {
            let refusals = || {
                tag.sentences
                    .iter()
                    .take(2)
                    .flat_map(|sentence| order::in_throws(scope, name, sentence))
            };
            let throws = || {
                vec![Claim::Throws {
                    exception: self.exception(scope, name),
                    condition: conditions::in_throws(scope, tag),
                }]
            };
            read(&whole(name, tag), Origin::Throws, &|| {
                refusals().chain(claims(&throws)).collect()
            });
        }
        rules
    }

    /// The qualified name, where it can be told. A type variable stands for its bound.
    fn exception(&self, scope: &Scope, written: &str) -> String {
        scope
            .member
            .and_then(|member| self.sources.erasure(self.family.class(), member, written))
            .unwrap_or_else(|| written.to_owned())
    }

    fn of_sentence(
        &self,
        scope: &Scope,
        sentence: &Sentence,
        origin: Origin,
        translate: &dyn Fn() -> Vec<Finding>,
    ) -> Vec<Rule> {
        if let Some(trace) = self.trace {
            let class = self.family.class();
            let place = scope
                .member
                .map_or(class.simple_name().to_owned(), |member| {
                    format!("{}({})", member.name, member.param_types().join(", "))
                });
            writeln!(
                trace.borrow_mut(),
                "{}:{}: {place}: {}",
                class.unit.file,
                sentence.line,
                sentence.text
            )
            .expect("a string takes any text");
        }
        let mut rules = Vec::new();
        for finding in translate() {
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
        rules
            .iter()
            .for_each(|rule| scope.note(|| format!("=> {} {}", rule.member, rule.claim)));
        if rules.is_empty() {
            scope.note(|| "=> no rule".to_owned());
        }
        rules
    }

    /// The members that `other` means. `None` is the constructor of a class that declares none.
    fn declarations(&self, other: &Other) -> Vec<Option<&Member>> {
        if other.name == "<init>" {
            let constructors = self
                .family
                .class()
                .members
                .iter()
                .filter(|member| member.is_constructor());
            let declared: Vec<_> = constructors.map(Some).collect();
            return if declared.is_empty() {
                vec![None]
            } else {
                declared
            };
        }
        let is_meant = |member: &&Member| {
            other
                .params
                .as_ref()
                .is_none_or(|params| same_params(params, &member.param_types()))
        };
        self.family
            .overloads(&other.name)
            .into_iter()
            .filter(is_meant)
            .map(Some)
            .collect()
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
