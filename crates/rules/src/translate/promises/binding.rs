//! From a method that a comment only names, as in `{@link #pad(String, int)}`, to a call of it.

use java::javadoc::{Member, Param, is_primitive, simple_name};

use super::resolve::source_name;
use super::snippet::name_length;
use crate::spec::signature::{is_same_type, param_types, same_params};
use crate::translate::family::Family;
use crate::translate::scope::Scope;

/// A method or a constructor, with its class.
pub struct Partner {
    /// `None` for the documented class's own.
    foreign: Option<Family>,
    name: String,
    written: Option<Vec<String>>,
}

/// A value that can be passed on.
#[derive(Clone)]
pub struct Given {
    pub code: String,
    pub name: String,
    pub type_name: String,
}

impl Partner {
    /// `None` if the text is more than a name and parameter types.
    pub fn named(scope: &Scope, text: &str) -> Option<Partner> {
        let (path, written) = match text.split_once('(') {
            Some((path, list)) => (path.trim(), Some(param_types(list.strip_suffix(')')?))),
            None => (text, None),
        };
        let (owner, name) = path.rsplit_once(['#', '.']).unwrap_or(("", path));
        let is_type = |written: &String| {
            let element = written.trim_end_matches(['[', ']', '.']);
            let simple = simple_name(element);
            let is_constant = simple.len() > 3 && !simple.contains(char::is_lowercase);
            let is_class = simple.starts_with(char::is_uppercase) && !is_constant;
            name_length(simple) == simple.len() && (is_class || is_primitive(element))
        };
        if name.is_empty()
            || name_length(name) < name.len()
            || !written.iter().flatten().all(is_type)
        {
            return None;
        }
        let is_own = owner.is_empty() || owner == "this" || scope.family.is_named(owner);
        let foreign = if is_own {
            None
        } else {
            Some(scope.family_named(owner)?)
        };
        let class = foreign.as_ref().unwrap_or(scope.family).class();
        let is_constructor = name == class.simple_name() && written.is_some();
        let name = if is_constructor { "<init>" } else { name }.to_owned();
        Some(Partner {
            foreign,
            name,
            written,
        })
    }

    pub fn is_foreign(&self) -> bool {
        self.foreign.is_some()
    }

    pub fn family<'a>(&'a self, scope: &'a Scope) -> &'a Family {
        self.foreign.as_ref().unwrap_or(scope.family)
    }

    /// The overloads that may be meant, those most like the documented member first. That member
    /// itself is left out.
    pub fn overloads<'a>(&'a self, scope: &'a Scope) -> Vec<&'a Member> {
        let mut overloads = self.family(scope).callable(&self.name);
        let is_written = |it: &&Member| {
            let written = self.written.as_ref();
            written.is_some_and(|written| same_params(written, &it.param_types()))
        };
        // "Same as `value()`" may mean any overload.
        if overloads.iter().any(is_written)
            || self.written.as_ref().is_some_and(|it| !it.is_empty())
        {
            overloads.retain(is_written);
        }
        let own = scope.member.map(Member::param_types).unwrap_or_default();
        let is_same = |it: &Member| same_params(&own, &it.param_types());
        let is_own_name = !self.is_foreign() && scope.member.is_some_and(|it| it.name == self.name);
        overloads.retain(|it| !(is_own_name && is_same(it)));
        overloads.sort_by_key(|it| (!is_same(it), it.params.len().abs_diff(own.len())));
        overloads
    }
}

/// The arguments of a call of `member`.
pub fn arguments_of(member: &Member) -> Vec<Given> {
    let given = |(index, param): (usize, &Param)| Given {
        code: format!("args[{index}]"),
        name: param.name.clone(),
        type_name: param.of_type.name.clone(),
    };
    member.params.iter().enumerate().map(given).collect()
}

pub fn receiver_of(family: &Family) -> Given {
    Given {
        code: "receiver".to_owned(),
        name: String::new(),
        type_name: family.class().simple_name().to_owned(),
    }
}

/// Whether a value of one type may be passed for the other, as far as their names tell.
pub fn may_pass(given: &str, wanted: &str) -> bool {
    let is_open = |name: &str| name == "Object" || name.len() == 1;
    is_same_type(given, wanted)
        || is_open(wanted) && is_open(given)
        || matches!(
            (given, wanted),
            ("int", "long" | "double") | ("String", "CharSequence")
        )
}

/// Takes from `given` a value for each parameter that has one: by name, or else by type.
pub fn bind(params: &[Param], given: &mut Vec<Given>) -> Vec<Option<String>> {
    let tests: [fn(&Param, &Given) -> bool; 2] = [
        |param, it| {
            param.name == it.name
                && is_primitive(&it.type_name) == is_primitive(&param.of_type.name)
        },
        |param, it| may_pass(&it.type_name, &param.of_type.name),
    ];
    let mut bound = vec![None; params.len()];
    for fits in tests {
        for (param, bound) in params.iter().zip(&mut bound) {
            if bound.is_none()
                && let Some(found) = given.iter().position(|it| fits(param, it))
            {
                *bound = Some(given.remove(found).code);
            }
        }
    }
    bound
}

/// `object` is what an instance method is called on.
pub fn call(family: &Family, member: &Member, object: &str, arguments: &[String]) -> String {
    let (class, arguments) = (source_name(family.class()), arguments.join(", "));
    if member.is_constructor() {
        return format!("new {class}({arguments})");
    }
    let target = if member.is_static { &class } else { object };
    format!("{target}.{}({arguments})", member.name)
}
