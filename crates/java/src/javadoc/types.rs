//! Resolves the type names in a source file, as far as its imports and the sources at hand allow.

use std::sync::Arc;

use super::{Class, Member, Sources, simple_name};
use crate::api::{OBJECT, Primitive, qualified_name};

/// A hierarchy with more supertypes than this is cut off.
const MAX_SUPERTYPES: usize = 200;

/// The classes of `java.lang` that comments and signatures name most, for when no JDK's sources are
/// at hand.
const JAVA_LANG: &str = "Object String CharSequence Class Number Integer Long Short Byte Double \
    Float Boolean Character Void Enum Iterable Comparable Runnable Thread Appendable StringBuilder \
    StringBuffer ClassLoader AutoCloseable Throwable Error Exception RuntimeException \
    NullPointerException IllegalArgumentException IllegalStateException IndexOutOfBoundsException \
    ArrayIndexOutOfBoundsException StringIndexOutOfBoundsException UnsupportedOperationException \
    ArithmeticException ClassCastException NumberFormatException SecurityException \
    NegativeArraySizeException ArrayStoreException InterruptedException CloneNotSupportedException \
    ClassNotFoundException AssertionError OutOfMemoryError";

pub fn is_primitive(name: &str) -> bool {
    name == "void" || Primitive::named(name).is_some()
}

impl Sources {
    /// The binary name that `written` has inside `class`, if that can be told.
    pub fn qualify(&self, class: &Class, written: &str) -> Option<String> {
        let (first, nested) = written.split_at(written.find('.').unwrap_or(written.len()));
        if first.starts_with(char::is_lowercase) && !nested.is_empty() {
            return Some(binary_name(written));
        }
        Some(self.qualify_simple(class, first)? + &nested.replace('.', "$"))
    }

    /// Searches in Java's order: enclosing classes, imports, the package, imports on demand.
    fn qualify_simple(&self, class: &Class, simple: &str) -> Option<String> {
        let exists = |name: &String| self.class_seen_from(class, name).is_some();
        let unit = &class.unit;
        let outer = class
            .name
            .rmatch_indices('$')
            .map(|(at, _)| &class.name[..at]);
        for enclosing in [class.name.as_str()].into_iter().chain(outer) {
            let nested = format!("{enclosing}${simple}");
            if exists(&nested) {
                return Some(nested);
            }
        }
        if let Some(import) = unit.imports.iter().find(|name| simple_name(name) == simple) {
            return Some(binary_name(import));
        }
        let neighbour = qualified_name(&unit.package, simple);
        if exists(&neighbour) {
            return Some(neighbour);
        }
        if JAVA_LANG.split(' ').any(|name| name == simple) {
            return Some(format!("java.lang.{simple}"));
        }
        unit.imports
            .iter()
            .filter_map(|import| import.strip_suffix('*'))
            .chain(["java.lang."])
            .map(|package| binary_name(&format!("{package}{simple}")))
            .find(exists)
    }

    /// The class that `written` means inside `class`, if its source is at hand.
    pub fn resolve(&self, class: &Class, written: &str) -> Option<Arc<Class>> {
        self.class_seen_from(class, &self.qualify(class, written)?)
    }

    /// The supertypes whose source is at hand, in the order in which Javadoc searches them for a
    /// comment.
    pub fn supertypes(&self, class: &Class) -> Vec<Arc<Class>> {
        let direct = |class: &Class| -> Vec<_> {
            class
                .supertypes
                .iter()
                .rev()
                .filter_map(|written| self.resolve(class, written))
                .collect()
        };
        let mut found: Vec<Arc<Class>> = Vec::new();
        let mut pending = direct(class);
        while found.len() < MAX_SUPERTYPES
            && let Some(next) = pending.pop()
        {
            if next.name != class.name && found.iter().all(|seen| seen.name != next.name) {
                pending.extend(direct(&next));
                found.push(next);
            }
        }
        found
    }

    /// The binary name of a type in the signature of `member` after erasure, with `[]` for each
    /// dimension.
    pub fn erasure(&self, class: &Class, member: &Member, written: &str) -> Option<String> {
        let written = written.replace("...", "[]");
        let (mut element, brackets) = written.split_at(written.find('[').unwrap_or(written.len()));
        let outer = class
            .name
            .rsplit_once('$')
            .and_then(|(outer, _)| self.class_seen_from(class, outer));
        let variables = member.type_variables.iter().chain(&class.type_variables);
        let variables: Vec<_> = variables
            .chain(outer.iter().flat_map(|outer| &outer.type_variables))
            .collect();
        // A bound may be another variable, so follow as many bounds as there are variables.
        for _ in 0..variables.len() {
            if let Some(variable) = variables.iter().find(|variable| variable.name == element) {
                element = variable.bound.as_deref().unwrap_or(OBJECT);
            }
        }
        let inherited = || {
            self.supertypes(class)
                .iter()
                .find_map(|of| self.resolve(of, element))
                .map(|c| c.name.clone())
        };
        let name = if is_primitive(element) {
            element.to_owned()
        } else {
            self.qualify(class, element).or_else(inherited)?
        };
        Some(name + brackets)
    }
}

/// `java.util.Map$Entry` for `java.util.Map.Entry`, by the convention that only classes have
/// capitals.
fn binary_name(qualified: &str) -> String {
    let parts: Vec<&str> = qualified.split('.').collect();
    let outer = parts
        .iter()
        .position(|part| part.starts_with(char::is_uppercase))
        .unwrap_or(parts.len() - 1);
    let mut name = parts[..=outer].join(".");
    for nested in &parts[outer + 1..] {
        name.extend(["$", nested]);
    }
    name
}
