//! The code that a call of a class may run, within one jar or folder.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Api, Class, Member, MemberKind, Name, Nesting, Type, top_level};

const MOST_MEMBERS: usize = 3000;
const MOST_OVERRIDERS: usize = 64;

pub type Callees = Arc<[&'static Member]>;

impl Api {
    /// The other top-level classes whose code a call of this one may run, the nearest first.
    pub fn classes_reached(&self, subject: &Class) -> Vec<Name> {
        let family = self.index.family(subject.name);
        let family = family.filter_map(|name| self.class(name));
        let mut waiting: VecDeque<&Member> = family.flat_map(|class| &class.members).collect();
        let mut seen: FxHashSet<usize> = waiting.iter().map(|member| member.key()).collect();
        let mut owners = FxHashSet::default();
        let mut reached = vec![subject.name];
        while let Some(member) = waiting.pop_front() {
            let mut initialiser = None;
            if owners.insert(member.owner) {
                let top = top_level(self, member.owner);
                reached.extend(top.filter(|top| !reached.contains(top)));
                initialiser = Some([member.owner, "<clinit>".into()]);
            }
            let calls = member.calls.iter().chain(&initialiser);
            let in_entry = |[class, _]: &&[Name; 2]| {
                self.class(*class)
                    .is_some_and(|class| class.entry == subject.entry)
            };
            for call in calls.filter(in_entry) {
                if seen.len() < MOST_MEMBERS {
                    let callees = self.callees(*call);
                    waiting.extend(callees.iter().filter(|callee| seen.insert(callee.key())));
                }
            }
        }
        reached.split_off(1)
    }

    /// All methods of that name which such a call may run, with their lambdas.
    fn callees(&self, call @ [class, method]: [Name; 2]) -> Callees {
        if let Some(known) = self.callees.read().expect("no holder panics").get(&call) {
            return known.clone();
        }
        let mut classes = vec![class];
        let is_virtual = !method.starts_with('<');
        if is_virtual {
            let above = self.supertypes(Type::named(&class)).into_iter();
            classes = self.index.subtypes(class, MOST_OVERRIDERS);
            classes.extend(above.skip(1).filter_map(Type::class_name));
        }
        let lambda = format!("lambda${}$", if is_virtual { &method } else { "new" });
        let mut callees = Vec::new();
        for owner in classes.into_iter().filter_map(|name| self.class(name)) {
            // The JDK calls the methods of an anonymous class, and its code is not followed.
            let takes_all = !is_virtual && owner.nesting == Nesting::Hidden;
            let is_run = |member: &&Member| {
                member.kind != MemberKind::Field
                    && !member.is_abstract
                    && (takes_all || member.name == method || member.name.starts_with(&lambda))
            };
            if !self.is_dependency(owner.name, class) && !owner.is_jdk {
                callees.extend(owner.members.iter().filter(is_run));
            }
        }
        let mut known = self.callees.write().expect("no holder panics");
        known.entry(call).or_insert(callees.into()).clone()
    }
}
