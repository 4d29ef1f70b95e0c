//! Tiny subjects for the engine's unit tests: Java declarations, rules, and a script in the place
//! of the JVM.

mod executor;

use java::api::{Api, Class, Member, Name};
use junit::emit::{Junit, Library, Printer, Style};
use junit::reader::read_loosely;
use model::sequence::{Catalog, Policy, Scope, Sequence, TestCase};
use rules::spec::{Access, Claim, Condition, Order, Origin, Other, Relation, Rule};

use rules::translate::question::{Answer, Edit, Question};

pub use self::executor::{Call, FakeExecutor, Script, int, nothing, text, truth};
use crate::inputs::{Builder, Dictionary};
use crate::oracle::{Judge, RuleSource, Rulebook};
use crate::search::{Search, Strategy, Targets};

pub struct Subject {
    api: Api,
    /// The first of the declared classes.
    class: &'static Class,
    pub rules: Vec<Rule>,
    branches: usize,
    mutants: usize,
    script: Script,
}

/// What the engine needs to work on a subject.
pub struct Parts<'p, 'a> {
    pub rules: &'a Rulebook<'a>,
    pub builder: &'p mut Builder<'a>,
    pub executor: &'p mut FakeExecutor,
}

impl Subject {
    /// See [`java::testing::api`] for the declarations.
    pub fn new(declarations: &[&str], script: Script) -> Self {
        let api = java::testing::api(declarations);
        let name = declarations[0]
            .split_whitespace()
            .skip_while(|word| *word != "class")
            .nth(1)
            .unwrap();
        let class = api.class(format!("p.{name}").as_str().into()).unwrap();
        Self {
            api,
            class,
            rules: Vec::new(),
            branches: 0,
            mutants: 0,
            script,
        }
    }

    pub fn with_branches(self, branches: usize) -> Self {
        Self { branches, ..self }
    }

    pub fn with_mutants(self, mutants: usize) -> Self {
        Self { mutants, ..self }
    }

    /// Adds a rule on the first member of this name. Its sentence is that name.
    pub fn with_rule(mut self, member: &str, claim: Claim) -> Self {
        let declared = self
            .class
            .members
            .iter()
            .find(|declared| declared.name == member)
            .unwrap();
        self.rules.push(Rule {
            class: self.class.name.to_string(),
            member: member.into(),
            params: declared
                .parameters
                .iter()
                .map(|ty| ty.simple_name())
                .collect(),
            access: Access::Public,
            claim,
            sentence: member.into(),
            origin: Origin::Description,
            file: String::new(),
            line: 0,
            inherited_from: None,
            advice: false,
        });
        self
    }

    pub fn with_order(self, member: &str, relation: Relation, other: &str) -> Self {
        let order = Order {
            relation,
            other: vec![Other::named(other)],
            argument: None,
            state: None,
        };
        self.with_rule(member, Claim::Order(order))
    }

    /// Gives the last rule this sentence.
    pub fn worded(mut self, sentence: &str) -> Self {
        self.rules.last_mut().unwrap().sentence = sentence.into();
        self
    }

    pub fn with_parts<T>(&self, work: impl FnOnce(Parts) -> T) -> T {
        let policy = Policy::default();
        let catalog = Catalog::new(
            &self.api,
            Scope {
                package: "p".into(),
            },
            &policy,
        );
        let rules = Rulebook::new(&catalog, &self.rules, self.class.name);
        let mut builder = Builder::new(&catalog, self.class, Some(Dictionary::default()), 0);
        let mut executor = FakeExecutor::new(self.class.name, self.branches, self.script);
        executor.mutants = self.mutants;
        work(Parts {
            rules: &rules,
            builder: &mut builder,
            executor: &mut executor,
        })
    }

    /// Searches for so many batches, and then does the work.
    pub fn searched<T>(
        &self,
        strategy: Strategy,
        batches: usize,
        work: impl FnOnce(&mut Search) -> T,
    ) -> T {
        self.with_parts(
            |Parts {
                 rules,
                 builder,
                 executor,
             }| {
                let targets = Targets::new(builder, self.class, &[], &[]);

                let mut search = Search::new(
                    builder,
                    executor,
                    rules,
                    targets,
                    Judge::new(rules, None),
                    strategy,
                );
                for _ in 0..batches {
                    search.step(u64::MAX);
                }
                work(&mut search)
            },
        )
    }
}

impl RuleSource for Vec<Rule> {
    fn rules_of(&self, class: &str) -> Vec<Rule> {
        self.iter()
            .filter(|rule| rule.class == class && !rule.sentence.starts_with('?'))
            .cloned()
            .collect()
    }

    /// A rule whose sentence starts with `?` is known only to a question, with `?!` it waives, and
    /// with `??` the reader is unsure.
    fn ask(&self, question: Question) -> Answer {
        let (Edit::CallFirst(method) | Edit::Prepare { method, .. } | Edit::LeaveOut(method)) =
            question.edit;
        let is_about = |rule: &&Rule| {
            let is_ban =
                matches!(&rule.claim, Claim::Order(order) if order.relation == Relation::Before);
            rule.member == question.call
                && is_ban == matches!(question.edit, Edit::LeaveOut(_))
                && matches!(&rule.claim, Claim::Order(order) if order.other[0].name == method)
        };
        match self.iter().find(is_about) {
            Some(rule) if rule.sentence.starts_with("?!") => Answer::Waived(rule.clone()),
            Some(rule) if rule.sentence.starts_with("??") => Answer::Unsure(rule.clone()),
            Some(rule) if rule.sentence.starts_with('?') => Answer::Demanded(rule.clone()),
            _ => Answer::Silent,
        }
    }

    fn is_published(&self, _class: &Class, member: &Member) -> bool {
        !member.is_annotated("Internal")
    }

    fn is_part(&self, _member: &'static Member) -> bool {
        false
    }

    fn comment_of(&self, _member: &Member) -> String {
        String::new()
    }

    fn purpose_of(&self, _member: &Member) -> Option<String> {
        None
    }

    fn is_third_party(&self, _class: Name) -> bool {
        false
    }

    fn is_switched_off(&self, _rule: &Rule) -> bool {
        false
    }

    fn examples_of(&self, _class: &str) -> Vec<String> {
        Vec::new()
    }
}

/// A condition as the JSON of rules spells it.
pub fn condition(text: &str) -> Condition {
    rules::spec::expression::parse(text).unwrap()
}

/// Reads Java statements.
pub fn sequence(catalog: &Catalog, statements: &str) -> Sequence {
    let (mut readings, skips) = read_loosely(catalog, &format!("void test() {{ {statements} }}"));
    assert!(skips.is_empty(), "{skips:?}");
    let mut sequence = readings.remove(0).sequence;
    // The printer would take over the names of the variables.
    for statement in sequence.iter_mut() {
        statement.author = None;
    }
    sequence
}

/// The Java statements of a test, on one line.
pub fn code(catalog: &Catalog, test: &TestCase) -> String {
    let style = Style {
        library: Library::Junit,
        junit: Junit::Five,
        has_assert_throws: true,
        release: 17,
    };
    Printer::new(catalog, style)
        .calls(test)
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}
