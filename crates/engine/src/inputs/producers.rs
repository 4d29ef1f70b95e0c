//! Finds the ways to get a value of a type, by a search in a graph of types and their producers.
//!
//! A type needs any one of its producers, and a producer needs all of its input types. The graph
//! grows only as far as it takes to show that a type can be built.

use std::collections::VecDeque;
use std::rc::Rc;

use java::api::{Class, Member, MemberKind, Name, OBJECT, Type, Visibility, is_within, package_of};
use model::sequence::{Catalog, Fixture, Op};
use petgraph::Direction::Incoming;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use super::{elements, stubs};

const JDK_PRODUCERS: &str = include_str!("jdk_producers.txt");

const MOST_SUBTYPES: usize = 150;
const MOST_PRODUCERS: usize = 40;
const MOST_PER_SUBTYPE: usize = 4;
const MOST_EXPANSIONS: usize = 60;
const UNBUILDABLE: u32 = u32::MAX;

/// So many classes implement these that no implementation is a natural choice.
const MARKERS: &[&str] = &[
    OBJECT,
    "java.io.Serializable",
    "java.lang.Comparable",
    "java.lang.Cloneable",
];

#[derive(Clone)]
pub struct Producer {
    pub op: Op,
    /// The observers that lead from its result to the value.
    pub steps: Vec<Op>,
    /// How natural a choice it is, before any experience with it.
    pub appeal: f32,
}

impl Producer {
    fn of(op: Op, appeal: f32) -> Self {
        let steps = Vec::new();
        Self { op, steps, appeal }
    }
}

/// A line of `jdk_producers.txt`.
struct Listed {
    member: &'static Member,
    made: Name,
    /// It serves for that class alone, and not for the supertypes.
    is_exact: bool,
}

impl Listed {
    /// `None` if the JDK in use lacks the member.
    fn read(catalog: &Catalog, line: &str) -> Option<Self> {
        let mut words = line.trim_start_matches('=').split(' ');
        let class = catalog.api.class(words.next()?.into())?;
        let (name, descriptor) = (words.next()?, words.next().unwrap_or(""));
        let member = class.members.iter().find(|member| {
            member.name == name
                && member.descriptor.starts_with(descriptor)
                && catalog.scope.can_call(member)
        })?;
        let made = if member.kind == MemberKind::Constructor {
            class.name
        } else {
            member.erased_result.class_name()?
        };
        Some(Self {
            member,
            made,
            is_exact: line.starts_with('='),
        })
    }
}

struct Node {
    /// How many calls deep the shallowest way to build it is, as far as the graph knows.
    depth: u32,
    /// For a type, once it has been expanded.
    producers: Option<Rc<[Producer]>>,
    ty: Option<Type>,
}

pub struct Producers<'a> {
    catalog: &'a Catalog<'a>,
    subject: &'static Class,
    jdk: Vec<Listed>,
    /// The user's own.
    pub factories: Vec<&'static Member>,
    by_factory: FxHashMap<Type, Rc<[Op]>>,
    /// Edges lead from what needs to what is needed.
    graph: DiGraph<Node, ()>,
    types: FxHashMap<Type, NodeIndex>,
    searched: FxHashMap<Type, bool>,
}

impl<'a> Producers<'a> {
    pub fn new(catalog: &'a Catalog<'a>, subject: &'static Class) -> Self {
        let jdk = JDK_PRODUCERS
            .lines()
            .filter(|line| !line.starts_with('#'))
            .filter_map(|line| Listed::read(catalog, line))
            .collect();
        Self {
            catalog,
            subject,
            jdk,
            factories: Vec::new(),
            by_factory: FxHashMap::default(),
            graph: DiGraph::new(),
            types: FxHashMap::default(),
            searched: FxHashMap::default(),
        }
    }

    pub fn of(&mut self, wanted: Type) -> Rc<[Producer]> {
        let node = self.node(wanted);
        self.expand(node, wanted)
    }

    /// The calls of the user's factories that give a `wanted`, if there are any.
    pub fn factories_of(&mut self, wanted: Type) -> Option<Rc<[Op]>> {
        if self.factories.is_empty() {
            return None;
        }
        let calls = || {
            self.factories
                .iter()
                .filter_map(|member| self.catalog.declared(member, Some(wanted), 0))
                .collect()
        };
        Some(self.by_factory.entry(wanted).or_insert_with(calls).clone())
            .filter(|calls| !calls.is_empty())
    }

    pub fn can_build(&mut self, wanted: Type) -> bool {
        if let Some(known) = self.searched.get(&wanted) {
            return *known;
        }
        let start = self.node(wanted);
        let mut queue = VecDeque::from([start]);
        let mut visited = vec![start];
        for _ in 0..MOST_EXPANSIONS {
            if self.graph[start].depth != UNBUILDABLE {
                break;
            }
            let Some(node) = queue.pop_front() else {
                break;
            };
            self.expand(node, self.graph[node].ty.expect("only types are queued"));
            for input in self
                .graph
                .neighbors(node)
                .flat_map(|producer| self.graph.neighbors(producer))
            {
                if self.graph[input].depth == UNBUILDABLE && !visited.contains(&input) {
                    visited.push(input);
                    queue.push_back(input);
                }
            }
        }
        *self
            .searched
            .entry(wanted)
            .or_insert(self.graph[start].depth != UNBUILDABLE)
    }

    /// Whether the producer's inputs are all shallower than its type, so that building them ends.
    pub fn leads_down(&self, producer: &Op, wanted: Type) -> bool {
        let depth = |ty: &Type| {
            self.types
                .get(ty)
                .map_or(UNBUILDABLE, |node| self.graph[*node].depth)
        };
        producer
            .inputs
            .iter()
            .all(|input| depth(input) < depth(&wanted))
    }

    fn node(&mut self, ty: Type) -> NodeIndex {
        *self.types.entry(ty).or_insert_with(|| {
            // An array can be empty, and a class literal needs nothing.
            let is_direct = ty.is_plain() || ty.component().is_some() || ty.is("java.lang.Class");
            let has_literal = is_direct || !super::literals::kinds_for(self.catalog, ty).is_empty();
            self.graph.add_node(Node {
                depth: if has_literal { 0 } else { UNBUILDABLE },
                producers: None,
                ty: Some(ty),
            })
        })
    }

    fn expand(&mut self, node: NodeIndex, ty: Type) -> Rc<[Producer]> {
        if let Some(known) = &self.graph[node].producers {
            return known.clone();
        }
        let factories = self.factories_of(ty).unwrap_or_default();
        let factories = factories.iter().map(|op| Producer::of(op.clone(), 1.0));
        let producers: Rc<[Producer]> = self.candidates(ty).into_iter().chain(factories).collect();
        self.graph[node].producers = Some(producers.clone());
        let mut pending = Vec::new();
        for producer in producers.iter() {
            let call = self.graph.add_node(Node {
                depth: UNBUILDABLE,
                producers: None,
                ty: None,
            });
            self.graph.add_edge(node, call, ());
            for input in &producer.op.inputs {
                let input = self.node(*input);
                self.graph.add_edge(call, input, ());
            }
            pending.push(call);
        }
        while let Some(changed) = pending.pop() {
            let needed = self
                .graph
                .neighbors(changed)
                .map(|needed| self.graph[needed].depth);
            let depth = match self.graph[changed].ty {
                Some(_) => needed.min().unwrap_or(UNBUILDABLE),
                None => needed.max().unwrap_or(0).saturating_add(1),
            };
            if depth < self.graph[changed].depth {
                self.graph[changed].depth = depth;
                pending.extend(self.graph.neighbors_directed(changed, Incoming));
            }
        }
        producers
    }

    fn candidates(&self, wanted: Type) -> Vec<Producer> {
        let Some(class) = self.catalog.api.class_of(wanted) else {
            return Vec::new();
        };
        if self.catalog.is_mocked(wanted, self.subject.name) {
            return self.mock(wanted, 1.0).into_iter().collect();
        }
        let mut found = self.listed(class, wanted);
        let executor = [Fixture::DirectExecutor, Fixture::DirectExecutorService]
            .map(|direct| self.catalog.fixture(direct))
            .into_iter()
            .find(|op| op.output == wanted && self.catalog.has_fixtures());
        found.extend(executor.map(|op| Producer::of(op, 16.0)));
        if MARKERS.contains(&class.name.as_str()) {
            return found;
        }
        let is_listed = !found.is_empty();
        found.extend(self.of_subtypes(class.name, wanted, is_listed));
        let is_open = |it: &Producer| {
            it.op
                .member()
                .is_some_and(|it| self.is_open_way(it, class.name))
        };
        if !class.is_jdk && !found.iter().any(is_open) {
            found.extend(elements::producers(self.catalog, class.name, wanted));
        }
        if !is_listed {
            let has_others = !found.is_empty();
            found.extend(
                stubs::of(self.catalog, wanted, self.subject.name)
                    .into_iter()
                    .map(|op| Producer::of(op.clone(), stubs::appeal(&op, has_others))),
            );
        }
        // Whatever else there is may need what cannot be built.
        if !class.is_interface && self.catalog.may_be_mocked(wanted, self.subject.name) {
            found.extend(self.mock(wanted, 0.05));
        }
        found
    }

    fn mock(&self, wanted: Type, appeal: f32) -> Option<Producer> {
        let ty = self
            .catalog
            .concrete(wanted)
            .filter(|ty| self.catalog.can_name(*ty))?;
        Some(Producer::of(self.catalog.mock(ty), appeal))
    }

    fn call_of(&self, member: &'static Member, wanted: Type, appeal: f32) -> Option<Producer> {
        let op = self.catalog.declared(member, Some(wanted), 0)?;
        let is_discouraged = member.is_deprecated || member.visibility < Visibility::Public;
        let penalty = if is_discouraged { 0.3 } else { 1.0 };
        let appeal = appeal * penalty / burden(&op);
        Some(Producer::of(op, appeal))
    }

    /// What the list has for a class of the JDK's.
    fn listed(&self, class: &Class, wanted: Type) -> Vec<Producer> {
        if !class.is_jdk || class.name == self.subject.name {
            return Vec::new();
        }
        let fitting = self.jdk.iter().filter(|listed| {
            listed.made == class.name
                || (!listed.is_exact && self.catalog.api.is_subclass(listed.made, &class.name))
        });
        let mut found: Vec<Producer> = fitting
            .filter_map(|listed| self.call_of(listed.member, wanted, 4.0))
            .take(MOST_PRODUCERS / 4)
            .collect();
        // The first lines of the list are the plainest.
        for (rank, producer) in found.iter_mut().enumerate() {
            producer.appeal /= 1.0 + rank as f32 / 4.0;
        }
        found
    }

    /// The members that make the class or a subtype. Beside listed producers, only a few near ones.
    fn of_subtypes(&self, class: Name, wanted: Type, is_listed: bool) -> Vec<Producer> {
        let mut found = Vec::new();
        for subtype in self.catalog.api.index.subtypes(class, MOST_SUBTYPES) {
            let is_exact = subtype == class;
            if is_listed && (is_exact || !self.is_near(subtype)) {
                continue;
            }
            let nearness = if is_exact || is_within(&subtype, &self.subject.name) {
                2.0
            } else {
                self.nearness(subtype)
            };
            let appeal = nearness * if is_listed { 0.1 } else { 1.0 };
            let own = self
                .members_making(subtype)
                .filter_map(|(member, weight)| self.call_of(member, wanted, appeal * weight));
            let most = if is_exact {
                MOST_PRODUCERS
            } else {
                MOST_PER_SUBTYPE
            };
            found.extend(most_appealing(own.collect(), most));
        }
        let most = if is_listed {
            MOST_PER_SUBTYPE
        } else {
            MOST_PRODUCERS
        };
        most_appealing(found, most)
    }

    /// Whether any caller can get a first object of the class from this member.
    fn is_open_way(&self, member: &Member, class: Name) -> bool {
        let owner = self.catalog.api.class(member.owner);
        owner.is_some_and(|it| it.visibility.min(member.visibility) == Visibility::Public)
            && (member.owner != class || !member.has_receiver())
    }

    fn is_near(&self, class: Name) -> bool {
        self.nearness(class) > 0.25
    }

    fn nearness(&self, class: Name) -> f32 {
        let shared = package_of(&class)
            .split('.')
            .zip(self.subject.package().split('.'))
            .take_while(|(a, b)| a == b)
            .count();
        match shared {
            _ if package_of(&class) == self.subject.package() => 1.0,
            0 | 1 => 0.25,
            _ => 0.6,
        }
    }

    /// The constructors of a class, and the members anywhere whose result is of exactly that class.
    fn members_making(&self, made: Name) -> impl Iterator<Item = (&'static Member, f32)> {
        let api = self.catalog.api;
        let mut providers: Vec<Name> = api.index.providers(made).to_vec();
        providers
            .retain(|provider| *provider != made && (!api.is_jdk(made) || self.is_near(*provider)));
        providers.retain(|provider| {
            !self
                .catalog
                .is_mocked(Type::named(provider), self.subject.name)
        });
        providers
            .sort_by_key(|provider| !is_within(provider, &made) && !is_within(&made, provider));
        providers.truncate(MOST_PRODUCERS / 2);
        let classes = std::iter::once(made)
            .chain(providers)
            .filter_map(|name| api.class(name));
        classes
            .flat_map(|class| &class.members)
            .filter_map(move |member| {
                let is_kin = is_within(&member.owner, &made) || is_within(&made, &member.owner);
                let weight = match member.kind {
                    MemberKind::Constructor if member.owner == made => 1.0,
                    _ if member.erased_result.class_name() != Some(made) => return None,
                    _ if member.is_static => 0.8,
                    // Such a method needs an instance already; the search tries those as it extends
                    // sequences.
                    _ if member.owner == made => 0.1,
                    _ => 0.5,
                };
                Some((member, if is_kin { weight } else { weight / 2.0 }))
            })
    }
}

/// What a producer's appeal is divided by, for the inputs that it needs.
pub fn burden(op: &Op) -> f32 {
    1.0 + 0.3 * op.inputs.len() as f32
}

fn most_appealing(mut producers: Vec<Producer>, most: usize) -> Vec<Producer> {
    producers.sort_by(|left, right| right.appeal.total_cmp(&left.appeal));
    producers.truncate(most);
    producers
}
