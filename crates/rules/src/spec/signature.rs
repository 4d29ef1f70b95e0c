//! Members and calls as people and other tools spell them.

use java::javadoc::simple_name;

use super::Other;

#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    pub class: String,
    /// The simple name, or `<init>`.
    pub member: String,
    /// `None` where no parentheses were written.
    pub params: Option<Vec<String>>,
}

impl Signature {
    /// Reads `a.B.m(int)` and `a.B#m(int)`, and for a constructor `a.B(int)`, `a.B#B(int)` and
    /// `a.B#<init>(int)`.
    pub fn parse(text: &str, is_constructor: bool) -> Result<Signature, String> {
        let (name, params) = name_and_params(text)?;
        let (class, member) = match name.rsplit_once(['#', '.']) {
            Some((class, member)) if member == "<init>" || member == simple_name(class) => {
                (class, "<init>")
            }
            _ if is_constructor => (name, "<init>"),
            Some((class, member)) if !class.is_empty() && !member.is_empty() => (class, member),
            _ => {
                return Err(format!(
                    "`{text}` names no member; write it as `com.acme.Lamp#dim(int)`"
                ));
            }
        };
        Ok(Signature {
            class: class.to_owned(),
            member: member.to_owned(),
            params,
        })
    }
}

impl Other {
    /// Reads `start`, `!isOpen`, `receiverObjectID.start()` or `a.B.set(java.util.List<? extends
    /// E>)`.
    pub fn parse(text: &str) -> Result<Other, String> {
        let (qualified, params) = name_and_params(text)?;
        let name = qualified.rsplit(['.', '#', '!']).next().unwrap_or_default();
        let is_identifier = !name.is_empty()
            && name
                .chars()
                .all(|c| c.is_alphanumeric() || c == '_' || c == '$');
        if !(is_identifier || name == "*" || name == "<init>") {
            return Err(format!(
                "`{text}` names no method; write it as `start` or `start(int)`"
            ));
        }
        // CallMeMaybe writes arguments where it does not know the types.
        let params = params.filter(|params| {
            !params
                .iter()
                .any(|param| param == "..." || param.starts_with("args["))
        });
        Ok(Other {
            name: name.to_owned(),
            params,
            negated: qualified.starts_with('!'),
        })
    }
}

fn name_and_params(text: &str) -> Result<(&str, Option<Vec<String>>), String> {
    let Some((name, rest)) = text.split_once('(') else {
        return Ok((text.trim(), None));
    };
    let list = rest
        .trim_end()
        .strip_suffix(')')
        .ok_or_else(|| format!("`{text}` lacks its closing parenthesis"))?;
    Ok((name.trim(), Some(param_types(list))))
}

/// The types in a parameter list, without their type arguments and without parameter names.
pub fn param_types(list: &str) -> Vec<String> {
    let mut depth = 0;
    let mut erased = String::new();
    for character in list.chars() {
        depth += i32::from(character == '<');
        if depth == 0 {
            erased.push(character);
        }
        depth -= i32::from(character == '>');
    }
    let erased = erased.replace(" [", "[").replace(" ...", "...");
    erased
        .split(',')
        .filter_map(|param| param.split_whitespace().next())
        .map(str::to_owned)
        .collect()
}

/// Whether two parameter lists agree, whatever their packages and however they spell varargs.
pub fn same_params(first: &[String], second: &[String]) -> bool {
    first.len() == second.len() && first.iter().zip(second).all(|(a, b)| is_same_type(a, b))
}

pub(crate) fn is_same_type(first: &str, second: &str) -> bool {
    plain_type(first) == plain_type(second)
}

/// `String[]` for `java.lang.String...`.
pub(crate) fn plain_type(name: &str) -> String {
    simple_name(name).replace("...", "[]")
}

/// Takes a type as it is written, where varargs are an array too.
pub(crate) fn is_array(name: &str) -> bool {
    name.ends_with([']', '.'])
}
