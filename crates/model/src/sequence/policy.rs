//! What the user does not want in any sequence, and how exceptions are to count.

use fancy_regex::Regex;
use java::api::{Api, Member, MemberKind, Name, Type, Visibility};

use super::Sequence;

/// The share of arguments that are null, unless the user says otherwise.
const USUAL_NULL_PERCENT: u8 = 5;

#[derive(Clone)]
pub struct Policy {
    /// Found anywhere in a binary name.
    pub omitted_classes: Vec<Regex>,
    /// Found anywhere in `a.B.m(int,java.lang.String)`, `a.B(int)` or `a.B.field`, as Randoop has
    /// it.
    pub omitted_calls: Vec<Regex>,
    pub omitted_fields: Vec<Regex>,
    pub is_public_only: bool,
    pub null_percent: u8,
    pub forbids_null: bool,
    pub most_statements: usize,
    pub longest_text: usize,
    pub treatments: Treatments,
}

/// What an exception that no rule explains is to count as.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Treatment {
    Error,
    Expected,
    Invalid,
}

/// `None` leaves a kind of exception to the usual verdicts.
#[derive(Clone, Default)]
pub struct Treatments {
    pub checked: Option<Treatment>,
    pub unchecked: Option<Treatment>,
    pub null_pointer_on_null: Option<Treatment>,
    pub null_pointer_otherwise: Option<Treatment>,
    pub stack_overflow: Option<Treatment>,
    pub concurrent_modification: Option<Treatment>,
}

impl Treatments {
    pub fn of(&self, api: &Api, exception: Name, sequence: &Sequence) -> Option<Treatment> {
        let is = |class| api.is_subclass(exception, class);
        match exception.as_str() {
            "java.lang.NullPointerException" if sequence.has_null() => self.null_pointer_on_null,
            "java.lang.NullPointerException" => self.null_pointer_otherwise,
            "java.lang.StackOverflowError" => self.stack_overflow,
            "java.util.ConcurrentModificationException" => self.concurrent_modification,
            _ if self.checked.or(self.unchecked).is_none() || is("java.lang.AssertionError") => {
                None
            }
            _ if is("java.lang.RuntimeException") || is("java.lang.Error") => self.unchecked,
            _ => self.checked,
        }
    }
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            omitted_classes: Vec::new(),
            omitted_calls: Vec::new(),
            omitted_fields: Vec::new(),
            is_public_only: false,
            null_percent: USUAL_NULL_PERCENT,
            forbids_null: false,
            most_statements: usize::MAX,
            longest_text: usize::MAX,
            treatments: Treatments::default(),
        }
    }
}

fn finds(patterns: &[Regex], text: &str) -> bool {
    patterns
        .iter()
        .any(|pattern| pattern.is_match(text).unwrap_or(false))
}

/// `*` stands for any part of a name, and `**` for subpackages too. A nested class may be written
/// with a dot.
fn name_pattern(written: &str) -> String {
    let part = |part: &str| {
        part.split('*')
            .map(fancy_regex::escape)
            .collect::<Vec<_>>()
            .join("[^.(]*")
    };
    written
        .trim()
        .replace('$', ".")
        .split("**")
        .map(part)
        .collect::<Vec<_>>()
        .join("[^(]*")
        .replace("\\.", "[.$]")
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("all else is escaped")
}

impl Policy {
    /// Takes `a.B`, `a.*` or `a.**`. The classes nested in one go with it.
    pub fn omit_class(&mut self, written: &str) {
        self.omitted_classes
            .push(regex(&format!("^{}(\\$|$)", name_pattern(written))));
    }

    /// Takes `a.B#m`, `a.B#<init>`, `a.B#m(int, String)` or `a.**#save*`.
    pub fn omit_member(&mut self, written: &str) -> Result<(), String> {
        let (class, member) = written
            .split_once('#')
            .ok_or("it lacks a '#'; write it as com.acme.Cart#save")?;
        let (name, parameters) = member
            .split_once('(')
            .map_or((member, None), |(name, rest)| (name, Some(rest)));
        let parameters = parameters.map_or(String::new(), |list| {
            let types = rules::spec::signature::param_types(list.trim_end().trim_end_matches(')'));
            let types = types
                .iter()
                .map(|ty| format!("([^,]*[.$])?{}", name_pattern(&ty.replace("...", "[]"))));
            types.collect::<Vec<_>>().join(",") + "\\)"
        });
        let is_constructor = name == "<init>" || name == java::api::simple_name(class);
        let name = if is_constructor {
            String::new()
        } else {
            format!("\\.{}", name_pattern(name))
        };
        self.omitted_calls.push(regex(&format!(
            "^{}{name}\\({parameters}",
            name_pattern(class)
        )));
        self.omitted_fields
            .push(regex(&format!("^{}{name}$", name_pattern(class))));
        Ok(())
    }

    pub fn omits_class(&self, class: &str) -> bool {
        finds(&self.omitted_classes, class)
    }

    /// A method is omitted under the name of any class that has it: the receiver's, or one above
    /// that.
    pub fn omits(&self, api: &Api, member: &Member, receiver: Option<Type>) -> bool {
        let seen_as = receiver.and_then(Type::class_name).unwrap_or(member.owner);
        if (self.is_public_only && member.visibility < Visibility::Public)
            || self.omits_class(&seen_as)
        {
            return true;
        }
        let patterns = if member.kind == MemberKind::Field {
            &self.omitted_fields
        } else {
            &self.omitted_calls
        };
        if patterns.is_empty() {
            return false;
        }
        let is_found = |class, member| finds(patterns, &signature(class, member));
        let above = receiver.into_iter().flat_map(|ty| api.hierarchy(ty));
        let mut declared = above.flat_map(|class| &class.members);
        is_found(seen_as, member)
            || declared.any(|other| may_override(member, other) && is_found(other.owner, other))
    }

    pub fn admits(&self, sequence: &Sequence) -> bool {
        let is_short = |(.., literal): (_, _, &super::Literal)| {
            literal
                .as_text()
                .is_none_or(|text| text.len() <= self.longest_text)
        };
        sequence.len() <= self.most_statements
            && !(self.forbids_null && sequence.has_null())
            && (self.longest_text == usize::MAX || sequence.literals().all(is_short))
    }
}

/// A parameter of `base` that has a type variable may stand for any type.
fn may_override(member: &Member, base: &Member) -> bool {
    let shape = |it: &Member| (it.name, it.kind, it.parameters.len());
    let inherited = base.parameters.iter().zip(&base.erased_parameters);
    let mut pairs = inherited.zip(&member.erased_parameters);
    shape(member) == shape(base)
        && pairs.all(|((generic, erased), own)| erased == own || generic.has_variables())
}

/// As Randoop spells a member.
pub fn signature(class: Name, member: &Member) -> String {
    let parameters = member
        .erased_parameters
        .iter()
        .map(Type::to_string)
        .collect::<Vec<_>>()
        .join(",");
    match member.kind {
        MemberKind::Constructor => format!("{class}({parameters})"),
        MemberKind::Method => format!("{class}.{}({parameters})", member.name),
        MemberKind::Field => format!("{class}.{}", member.name),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_written_member_fits_the_signatures_that_it_means() {
        let fits = |written: &str, signature: &str| {
            let mut policy = Policy::default();
            policy.omit_member(written).unwrap();
            finds(&policy.omitted_calls, signature)
        };
        assert!(fits("a.B#save", "a.B.save(int)") && !fits("a.B#save", "a.B.saveAll()"));
        assert!(fits("a.**#save*", "a.b.C$D.saveAll()") && !fits("a.*#save", "a.b.C.save()"));
        assert!(fits("a.B.C#<init>", "a.B$C(int)") && !fits("a.B#B", "a.B.save()"));
        assert!(
            fits("a.B#m(String, int...)", "a.B.m(java.lang.String,int[])")
                && !fits("a.B#m()", "a.B.m(int)")
        );
    }
}
