//! Who calls whom within one jar or folder.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Api, Class, Member, Name};

/// By the name of the method that is called: the class that the call names, and the caller.
pub type Calls = FxHashMap<Name, Vec<(Name, &'static Member)>>;

impl Api {
    /// The methods of the same entry of the class path whose code may call this one, or an overload.
    pub fn callers_of(&self, callee: &Member) -> Vec<&'static Member> {
        let Some(class) = self.class(callee.owner) else {
            return Vec::new();
        };
        let may_be_it = |named: Name| {
            named == callee.owner
                || (callee.name != "<init>"
                    && (self.is_subclass(named, &callee.owner)
                        || self.is_subclass(callee.owner, &named)))
        };
        let calls = self.calls_beside(class);
        let of_name = calls.get(&callee.name).into_iter().flatten();
        of_name
            .filter(|(named, _)| may_be_it(*named))
            .map(|(_, caller)| *caller)
            .collect()
    }

    fn calls_beside(&self, class: &Class) -> Arc<Calls> {
        let mut known = self.calls.lock().expect("no holder panics");
        let read = || {
            let mut calls = Calls::default();
            let names = self.files.names_beside(class.name).into_iter();
            for other in names.filter_map(|name| self.class(name)) {
                for member in &other.members {
                    for [named, method] in &member.calls {
                        let caller = enclosing(other, member);
                        calls.entry(*method).or_default().push((*named, caller));
                    }
                }
            }
            Arc::new(calls)
        };
        known.entry(class.entry).or_insert_with(read).clone()
    }
}

/// The method in which a lambda is written, or else the member itself.
fn enclosing(class: &'static Class, member: &'static Member) -> &'static Member {
    let name = member.name.strip_prefix("lambda$");
    let name = name.and_then(|rest| rest.split('$').next());
    let mut members = class.members.iter();
    members
        .find(|outer| Some(outer.name.as_str()) == name)
        .unwrap_or(member)
}
