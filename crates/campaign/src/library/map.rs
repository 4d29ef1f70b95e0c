//! The order in which a library's classes are searched, and each one's claim to the time.
//!
//! Published classes go first, and of those the ones that call least. So a facade knows which
//! branches behind it are still open, and internals are called only for what is left.

use engine::oracle::RuleSource;
use java::api::{Api, Class, MemberKind, Name, Visibility};
use project::build::Subject;
use rustc_hash::FxHashMap;

use crate::schedule::Claim;

// The shares of a class's size that count for those that call it, and for an internal class itself.
const SHARE_OF_PUBLISHED: f64 = 0.3;
const SHARE_OF_INTERNAL: f64 = 0.8;
const OWN_SHARE_OF_INTERNAL: f64 = 0.3;
/// A class of ten times the size gets less than ten times the time.
const GROWTH: f64 = 0.8;
/// Probes cost time, so a subject takes on classes of only so many times its work.
const MOST_ADOPTED_PER_WORK: f64 = 12.0;
/// So many searches can run side by side in a repeatable run, or a quarter of all.
const LEAST_LAG: usize = 8;

struct Node {
    subject: Subject,
    is_published: bool,
    /// Its methods and branches.
    size: f64,
    /// The classes whose code it may run, the nearest first.
    reached: Vec<Name>,
    /// It reads bytes, and so goes after the classes that write them.
    reads: bool,
}

pub struct Map {
    nodes: Vec<Node>,
    places: FxHashMap<Name, usize>,
    /// By place: the last published class that reaches it, if it is internal.
    last_caller: Vec<Option<usize>>,
    work: Vec<f64>,
}

impl Map {
    pub fn of(api: &Api, subjects: &[Subject], rules: &dyn RuleSource) -> Self {
        let node = |subject: &Subject| {
            let class = subject.class;
            let family = api
                .index
                .family(class.name)
                .filter_map(|name| api.class(name));
            let members = family.flat_map(|class| &class.members);
            let methods = members.filter(|one| one.kind != MemberKind::Field && !one.is_accessor);
            Node {
                subject: subject.clone(),
                is_published: subject.is_named || is_published(class, rules),
                size: methods.map(|one| 1 + 2 * one.branches).sum::<usize>() as f64,
                reached: api.classes_reached(class),
                reads: reads_bytes(api, class),
            }
        };
        Self::in_order(subjects.iter().map(node).collect())
    }

    fn in_order(mut nodes: Vec<Node>) -> Self {
        let name = |node: &Node| node.subject.class.name;
        let facts: FxHashMap<Name, (f64, bool)> = nodes
            .iter()
            .map(|node| (name(node), (node.size, node.reads)))
            .collect();
        for node in &mut nodes {
            node.reached.retain(|class| facts.contains_key(class));
        }
        nodes.sort_by_cached_key(|node| {
            let all = || {
                node.reached
                    .iter()
                    .chain([&node.subject.class.name])
                    .map(|class| facts[class])
            };
            let extent = all().map(|(size, _)| size).sum::<f64>() as u64;
            (
                !node.is_published,
                all().any(|(_, reads)| reads),
                extent,
                name(node),
            )
        });
        let places: FxHashMap<Name, usize> = nodes.iter().map(name).zip(0..).collect();
        let callers = published_callers(&nodes, &places);
        let mut work = vec![0.0; nodes.len()];
        let mut last_caller = vec![None; nodes.len()];
        for (place, (node, callers)) in nodes.iter().zip(&callers).enumerate() {
            let Some(&last) = callers.last() else {
                work[place] += node.size;
                continue;
            };
            let (own, shared) = if node.is_published {
                (1.0, SHARE_OF_PUBLISHED)
            } else {
                last_caller[place] = Some(last);
                (OWN_SHARE_OF_INTERNAL, SHARE_OF_INTERNAL)
            };
            work[place] += own * node.size;
            // Half goes to the widest facade, which gets to most of it.
            let portion = shared * node.size / (2 * callers.len()) as f64;
            for caller in callers {
                work[*caller] += portion;
                work[last] += portion;
            }
        }
        Self {
            nodes,
            places,
            last_caller,
            work,
        }
    }

    pub fn queue(&self) -> Vec<Claim> {
        let claim = |(node, work): (&Node, &f64)| Claim {
            subject: node.subject.clone(),
            weight: (work + 2.0).powf(GROWTH),
        };
        self.nodes.iter().zip(&self.work).map(claim).collect()
    }

    pub fn place_of(&self, subject: Name) -> usize {
        self.places[&subject]
    }

    /// Whether it is not published, and a published class may run its code.
    pub fn is_internal(&self, place: usize) -> bool {
        self.last_caller[place].is_some()
    }

    pub fn reaches(&self, place: usize, other: usize) -> bool {
        self.nodes[place]
            .reached
            .contains(&self.nodes[other].subject.class.name)
    }

    /// How many searches have to be finished before this one, in a repeatable run.
    pub fn predecessors(&self, place: usize) -> usize {
        let lag = LEAST_LAG.max(self.nodes.len() / 4);
        let callers = self.last_caller[place].map_or(0, |last| last + 1);
        place.saturating_sub(lag).max(callers)
    }

    /// The nearest of the classes that it reaches and that are open, as far as it has time for them.
    pub fn within_budget(&self, place: usize, is_open: impl Fn(usize) -> bool) -> Vec<Name> {
        let mut left = MOST_ADOPTED_PER_WORK * self.work[place];
        let mut chosen = self.nodes[place].reached.clone();
        chosen.retain(|class| {
            let other = self.places[class];
            let is_taken = self.nodes[other].size <= left && is_open(other);
            if is_taken {
                left -= self.nodes[other].size;
            }
            is_taken
        });
        chosen
    }
}

/// By place: the published classes that reach it, in order. For a published class, only the later
/// ones count.
fn published_callers(nodes: &[Node], places: &FxHashMap<Name, usize>) -> Vec<Vec<usize>> {
    let mut callers = vec![Vec::new(); nodes.len()];
    for (place, node) in nodes.iter().enumerate() {
        if !node.is_published {
            continue;
        }
        for other in node.reached.iter().map(|class| places[class]) {
            if other < place || !nodes[other].is_published {
                callers[other].push(place);
            }
        }
    }
    callers
}

fn is_published(class: &Class, rules: &dyn RuleSource) -> bool {
    let mut members = class.members.iter();
    let public = members.find(|member| member.visibility == Visibility::Public);
    class.visibility == Visibility::Public
        && public.is_none_or(|first| {
            rules.is_published(class, first)
                || members.any(|other| rules.is_published(class, other))
        })
}

fn reads_bytes(api: &Api, class: &Class) -> bool {
    let mut parameters = class.members.iter().flat_map(|one| &one.erased_parameters);
    parameters.any(|ty| {
        ty.class_name()
            .is_some_and(|name| api.is_subclass(name, "java.io.InputStream"))
    })
}

#[cfg(test)]
mod tests {
    use model::sequence::Scope;

    use super::*;

    fn node(name: &str, is_published: bool, size: f64, reached: &[&str]) -> Node {
        Node {
            subject: Subject {
                class: Box::leak(Box::new(Class::unread(name.into()))),
                scope: Scope { package: "".into() },
                members: Vec::new(),
                aims: Vec::new(),
                is_named: false,
            },
            is_published,
            size,
            reached: reached.iter().map(|class| (*class).into()).collect(),
            reads: false,
        }
    }

    fn parser() -> Map {
        Map::in_order(vec![
            node("Lexer", false, 100.0, &["Token"]),
            node("Parser", true, 4.0, &["Lexer", "Token"]),
            node("Script", false, 200.0, &[]),
            node("Token", true, 10.0, &[]),
        ])
    }

    #[test]
    fn a_facade_comes_after_the_leaves_and_before_its_internals_and_gets_their_time() {
        let queue = parser().queue();
        let names: Vec<&str> = queue
            .iter()
            .map(|claim| claim.subject.class.name.as_str())
            .collect();
        assert_eq!(names, ["Token", "Parser", "Lexer", "Script"]);
        assert!(queue[1].weight > 2.0 * queue[2].weight);
    }

    #[test]
    fn only_a_class_that_a_published_one_reaches_is_internal_and_waits_for_it() {
        let map = parser();
        let of = |name: &str| map.place_of(name.into());
        assert!(map.is_internal(of("Lexer")) && !map.is_internal(of("Script")));
        assert_eq!(
            [of("Lexer"), of("Script")].map(|place| map.predecessors(place)),
            [2, 0]
        );
    }

    #[test]
    fn a_subject_takes_on_only_open_classes_and_only_as_many_as_it_has_time_for() {
        let map = parser();
        assert_eq!(map.within_budget(1, |_| true), ["Lexer", "Token"]);
        assert_eq!(map.within_budget(1, |other| other == 0), ["Token"]);
        let tiny = Map::in_order(vec![
            node("A", false, 1.0, &["B"]),
            node("B", true, 50.0, &[]),
        ]);
        assert!(tiny.within_budget(1, |_| true).is_empty());
    }
}
