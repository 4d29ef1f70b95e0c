//! Chooses the method to ask about, and gathers what the prompt says of it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

use engine::search::Search;
use java::api::{Api, Member, MemberKind, Name, Type, Visibility, local_name, simple_name};
use junit::emit::Printer;
use model::exec::{Goal, GoalKind, Mode};
use model::sequence::{Sequence, TestCase};
use rules::spec::Claim;

use crate::generate::module_search::ModuleSearch;
use crate::llm::{Message, OpenLine, Outline, Question};

/// A method is left alone after this many questions in a row that have opened none of its branches.
const MOST_VAIN_QUESTIONS: u32 = 2;
const MOST_EXAMPLES_TRIED: usize = 12;
const MOST_SIGNATURES_PER_TYPE: usize = 8;

/// A method, with the numbers of its goals.
pub struct Topic {
    pub label: String,
    member: &'static Member,
    entry: usize,
    branches: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
struct History {
    questions: u32,
    /// The questions since the number of open goals last fell, and that number.
    in_vain: u32,
    open: usize,
}

pub struct Questions<'a> {
    module_search: &'a ModuleSearch<'a>,
    outline: Option<Outline>,
    /// By the goal of entering the method.
    histories: BTreeMap<usize, History>,
}

impl Topic {
    fn open(&self, search: &Search) -> usize {
        self.branches
            .iter()
            .chain([&self.entry])
            .filter(|goal| search.archive.reaching(**goal).is_none())
            .count()
    }

    pub fn is_open(&self, search: &Search) -> bool {
        self.open(search) > 0
    }

    fn open_lines(&self, search: &Search) -> Vec<OpenLine> {
        let mut lines = BTreeMap::new();
        for (number, goal) in self
            .branches
            .iter()
            .filter_map(|number| Some((*number, search.archive.goal(*number)?)))
        {
            let line = lines.entry(goal.line).or_insert(OpenLine {
                line: goal.line,
                open: 0,
                total: 0,
            });
            line.total += 1;
            line.open += usize::from(search.archive.reaching(number).is_none());
        }
        let unentered = search
            .archive
            .reaching(self.entry)
            .is_none()
            .then_some(OpenLine {
                line: 0,
                open: 1,
                total: 1,
            });
        unentered
            .into_iter()
            .chain(lines.into_values().filter(|line| line.open > 0))
            .collect()
    }

    /// The sequences that get into the method, however they end, the deepest first.
    pub fn entrances(&self, search: &Search) -> Vec<Rc<Sequence>> {
        let goals = self.branches.iter().rev().chain([&self.entry]);
        goals
            .filter_map(|goal| search.archive.reaching(*goal))
            .cloned()
            .collect()
    }

    /// A sequence that gets into the method and returns, or else any that returns.
    fn example(&self, search: &mut Search) -> Option<TestCase> {
        let mut candidates = self.entrances(search);
        candidates.truncate(MOST_EXAMPLES_TRIED);
        candidates.extend(
            search
                .archive
                .candidates()
                .into_iter()
                .take(MOST_EXAMPLES_TRIED),
        );
        let works = candidates.into_iter().find(|sequence| {
            search.executor.run_one(sequence, Mode::BRIEF).returned() == sequence.len()
        })?;
        Some(TestCase::of(works.bearing_on(works.last_index())))
    }
}

impl<'a> Questions<'a> {
    pub fn new(module_search: &'a ModuleSearch<'a>) -> Self {
        Self {
            module_search,
            outline: None,
            histories: BTreeMap::new(),
        }
    }

    /// About the method with the most open branches, of those that have been asked about least in
    /// vain.
    pub fn next(&mut self, search: &mut Search) -> Option<(Topic, Vec<Message>)> {
        let rated = topics(search).into_iter().map(|topic| {
            let mut history = self
                .histories
                .get(&topic.entry)
                .copied()
                .unwrap_or_default();
            let open = topic.open(search);
            if open < history.open {
                history.in_vain = 0;
            }
            history.open = open;
            (topic, history)
        });
        let (topic, history) = rated
            .filter(|(_, history)| history.open > 0 && history.in_vain < MOST_VAIN_QUESTIONS)
            .min_by_key(|(_, history)| (history.in_vain, Reverse(history.open)))?;
        self.histories.insert(
            topic.entry,
            History {
                questions: history.questions + 1,
                in_vain: history.in_vain + 1,
                ..history
            },
        );
        let messages = self.about(&topic, history.questions, search);
        Some((topic, messages))
    }

    fn about(&mut self, topic: &Topic, earlier: u32, search: &mut Search) -> Vec<Message> {
        let (catalog, member) = (search.builder.catalog, topic.member);
        let read = || {
            Outline::of(
                &self
                    .module_search
                    .rules
                    .source_text(&search.builder.subject.name)
                    .unwrap_or_default(),
            )
        };
        let outline = &*self.outline.get_or_insert_with(read);
        let goal = search
            .archive
            .goal(*topic.branches.first().unwrap_or(&topic.entry));
        let source = goal
            .and_then(|goal| outline.at_line(goal.line))
            .or_else(|| outline.named(written_name(member), member.parameters.len()));
        let question = Question {
            class: member.owner.replace('$', "."),
            member: member
                .to_string()
                .replace("<init>", simple_name(&member.owner)),
            source,
            callers: source
                .map(|source| outline.way_to(source))
                .unwrap_or_default(),
            used: source
                .map(|source| outline.used_by(source))
                .unwrap_or_default(),
            shows_comments: self.module_search.settings.reads_javadoc,
            rules: rules_of(search, member),
            open: topic.open_lines(search),
            signatures: signatures(search, member),
            example: topic
                .example(search)
                .map(|test| Printer::new(catalog, self.module_search.style).calls(&test)),
            earlier,
            wants_values: earlier % 2 == 1
                && topic
                    .entrances(search)
                    .iter()
                    .any(|one| one.literals().any(|(.., value)| value.as_text().is_some())),
        };
        question.messages()
    }
}

/// The subject's methods that a test is to call, or that the search has got into. The way to any
/// other leads through an open branch of these, or through a member that the user has left out.
fn topics(search: &Search) -> Vec<Topic> {
    let api = search.builder.catalog.api;
    let mut branches = BTreeMap::<(&str, &str), Vec<usize>>::new();
    let goals = || {
        search
            .archive
            .own_goals()
            .filter_map(|number| Some((number, search.archive.goal(number)?)))
    };
    for (number, goal) in goals().filter(|(_, goal)| goal.kind == GoalKind::Branch) {
        branches
            .entry((goal.class.as_str(), goal.method.as_str()))
            .or_default()
            .push(number);
    }
    let topic = |(entry, goal): (usize, &Goal)| {
        let member = member_of(api, goal)?;
        let is_target = search
            .targets
            .all
            .iter()
            .any(|target| target.member.key() == member.key());
        let branches = branches
            .remove(&(goal.class.as_str(), goal.method.as_str()))
            .unwrap_or_default();
        (is_target || search.archive.reaching(entry).is_some()).then(|| Topic {
            label: label(api, goal),
            member,
            entry,
            branches,
        })
    };
    goals()
        .filter(|(_, goal)| goal.kind == GoalKind::Method)
        .filter_map(topic)
        .collect()
}

/// The sentences of its rules, each once.
fn rules_of(search: &Search, member: &'static Member) -> Vec<String> {
    let mut rules: Vec<String> = Vec::new();
    for bound in search.rules.of_call(member.owner, member).iter() {
        let rule = match &bound.rule.claim {
            Claim::Throws { exception, .. }
                if !bound.rule.sentence.contains(simple_name(exception)) =>
            {
                format!("throws {}: {}", simple_name(exception), bound.rule.sentence)
            }
            _ => bound.rule.sentence.clone(),
        };
        if !rules.contains(&rule) {
            rules.push(rule);
        }
    }
    rules
}

fn member_of(api: &Api, goal: &Goal) -> Option<&'static Member> {
    let is_it = |member: &&Member| {
        goal.method.strip_prefix(member.name.as_str()) == Some(member.descriptor.as_str())
    };
    api.class(goal.class)?.members.iter().find(is_it)
}

/// `Cart#add(Item)`, as elsewhere in the report.
pub fn label(api: &Api, goal: &Goal) -> String {
    let member = member_of(api, goal).map_or(goal.method.to_string(), Member::to_string);
    format!("{}#{member}", local_name(&goal.class))
}

fn written_name(member: &'static Member) -> &'static str {
    if member.kind == MemberKind::Constructor {
        simple_name(member.owner.as_str())
    } else {
        member.name.as_str()
    }
}

/// How to make and to change the arguments and the receiver. The model knows the JDK by itself.
fn signatures(search: &Search, method: &'static Member) -> Vec<String> {
    let catalog = search.builder.catalog;
    let mut signatures = Vec::new();
    for class in input_classes(catalog.api, method)
        .into_iter()
        .filter_map(|class| catalog.api.class(class))
    {
        let own = local_name(&class.name).replace('$', ".");
        let gives_own = |member: &Member| {
            member
                .erased_result
                .class_name()
                .is_some_and(|name| name.starts_with(&*class.name))
        };
        let written = |member: &'static Member| match member.kind {
            MemberKind::Constructor if class.is_abstract => None,
            MemberKind::Constructor => Some((
                0,
                member.to_string().replace("<init>", &format!("new {own}")),
            )),
            _ if member.is_static => {
                gives_own(member).then(|| (0, format!("static {own}.{member}")))
            }
            MemberKind::Method if !member.only_reads => Some((1, format!("{own}.{member}"))),
            _ => None,
        };
        let is_offered = |member: &&'static Member| {
            catalog.scope.can_call(member)
                && member.key() != method.key()
                && !catalog.policy.omits(catalog.api, member, None)
        };
        let offered = class.members.iter().filter(is_offered);
        let mut ranked: Vec<_> = offered
            .filter_map(|member| Some((member.visibility < Visibility::Public, written(member)?)))
            .collect();
        ranked.sort_by_key(|(is_hidden, (rank, _))| (*is_hidden, *rank));
        signatures.extend(
            ranked
                .into_iter()
                .take(MOST_SIGNATURES_PER_TYPE)
                .map(|(_, (_, signature))| signature),
        );
    }
    signatures
}

/// The classes of its arguments and of its receiver, with their builders, outside the JDK.
fn input_classes(api: &Api, method: &Member) -> Vec<Name> {
    let receiver = method.has_receiver().then(|| Type::named(&method.owner));
    let inputs = method.erased_parameters.iter().copied().chain(receiver);
    let mut classes: Vec<Name> = Vec::new();
    for class in inputs.filter_map(|ty| ty.component().unwrap_or(ty).class_name()) {
        let builder = Name::from(format!("{class}$Builder").as_str());
        for class in [class, builder]
            .into_iter()
            .filter(|class| !api.is_jdk(*class))
        {
            if !classes.contains(&class) {
                classes.push(class);
            }
        }
    }
    classes
}
