//! Builds the JDK's objects: values, arrays, collections, and streams in place of the program's
//! files.

use std::sync::Arc;

use java::api::{Member, Primitive, STRING, Type};
use model::sequence::{Arg, Literal};

use super::draft::{Built, Draft};
use super::{Object, State, Value};

/// The wire format counts a statement's inputs in one byte.
const MOST_ELEMENTS: usize = 250;
const MOST_SPELLED_BYTES: usize = 32;

const OF_STRING: &str = "(Ljava/lang/String;)";
const OF_COLLECTION: &str = "(Ljava/util/Collection;)";

/// A class, and its member that makes an object from the recorded text.
const FROM_TEXT: &[(&str, &str)] = &[
    ("java.math.BigDecimal", "<init>"),
    ("java.math.BigInteger", "<init>"),
    ("java.lang.StringBuilder", "<init>"),
    ("java.lang.StringBuffer", "<init>"),
    ("java.util.UUID", "fromString"),
    ("java.util.Locale", "forLanguageTag"),
    ("java.util.regex.Pattern", "compile"),
    ("java.net.URI", "create"),
    ("java.net.URL", "<init>"),
    ("java.nio.charset.Charset", "forName"),
    ("java.time.ZoneOffset", "of"),
    ("java.time.ZoneId", "of"),
];

impl Draft<'_> {
    fn jdk(&mut self, class: &str, name: &str, descriptor: &str, inputs: Vec<Arg>) -> Built<usize> {
        let member = self.jdk_member(class, name, descriptor)?;
        Ok(self.add(member, inputs, None))
    }

    fn jdk_member(&self, class: &str, name: &str, descriptor: &str) -> Built<&'static Member> {
        let member = self.operations.find(class, name, descriptor);
        member
            .filter(|member| self.operations.can_call(member, None))
            .ok_or_else(|| format!("no {class} could be made"))
    }

    fn is(&self, ty: Type, class: &'static str) -> bool {
        self.operations.catalog.is_any(ty, &[class])
    }

    fn fits(&self, class: &str, wanted: Type) -> bool {
        self.operations
            .catalog
            .is_assignable(Type::named(class), wanted.erased())
    }

    pub(super) fn of_jdk(&mut self, object: &Arc<Object>, wanted: Type) -> Built<usize> {
        let (ty, name) = (object.ty, object.ty.simple_name());
        let text_of = |value: &Value| match value {
            Value::Text(units) => Ok(units.clone()),
            Value::Redacted => Err(format!("what the {name} holds was left out as a secret")),
            _ => Err(format!("what the {name} holds is longer than --max-text")),
        };
        let is_file = self.is(ty, "java.io.File") || self.is(ty, "java.nio.file.Path");
        match &object.state {
            _ if is_file
                && !(wanted.is("java.io.InputStream")
                    && matches!(object.state, State::Bytes(_))) =>
            {
                Err("it takes a file, which a test cannot count on".into())
            }
            State::Text(text) => self.of_text(ty, Literal::Text(text_of(text)?[..].into()), wanted),
            State::Bytes(bytes) if ty.component().is_some() => self.bytes(&text_of(bytes)?),
            State::Bytes(bytes) => {
                let array = self.bytes(&text_of(bytes)?)?;
                let stream = self.jdk(
                    "java.io.ByteArrayInputStream",
                    "<init>",
                    "([B)",
                    vec![Arg::Var(array)],
                )?;
                self.buffered(
                    stream,
                    "java.io.BufferedInputStream",
                    "(Ljava/io/InputStream;)",
                    wanted,
                )
            }
            State::Elements(size, elements)
                if *size == elements.len() && *size <= MOST_ELEMENTS =>
            {
                self.of_elements(ty, elements, wanted)
            }
            State::Entries(size, entries) if *size == entries.len() => {
                self.map(object, entries, wanted)
            }
            State::Elements(..) | State::Entries(..) | State::Cut => Err(format!(
                "the {name} is larger than --max-values or deeper than --max-depth"
            )),
            _ if ty.to_string().contains("$$Lambda") => {
                Err("it takes a lambda of the program's".into())
            }
            _ if self.is(ty, "java.io.Reader") || self.is(ty, "java.io.InputStream") => {
                Err(format!("the recorder cannot see what the {name} holds"))
            }
            _ => Err(format!("the recorder cannot look into the class {ty}")),
        }
    }

    pub(super) fn characters(&mut self, text: Literal) -> Built<usize> {
        self.jdk(STRING, "toCharArray", "()", vec![Arg::Literal(text)])
    }

    fn of_text(&mut self, ty: Type, text: Literal, wanted: Type) -> Built<usize> {
        if ty.component().is_some() {
            return self.characters(text);
        }
        let spelled = String::from_utf16_lossy(text.as_text().unwrap_or_default());
        let text = vec![Arg::Literal(text)];
        if self.is(ty, "java.io.Reader") {
            let reader = self.jdk("java.io.StringReader", "<init>", OF_STRING, text)?;
            return self.buffered(
                reader,
                "java.io.BufferedReader",
                "(Ljava/io/Reader;)",
                wanted,
            );
        }
        if ty.is("java.io.StringWriter") {
            return self.jdk("java.io.StringWriter", "<init>", "()", Vec::new());
        }
        if ty.is("java.util.Date")
            && let Ok(millis) = spelled.parse()
        {
            return self.jdk(
                "java.util.Date",
                "<init>",
                "(J)",
                vec![Arg::Literal(Literal::Long(millis))],
            );
        }
        if self.is(ty, "java.nio.charset.Charset")
            && let Ok(standard) = self.constant(
                "java.nio.charset.StandardCharsets",
                &spelled.replace('-', "_"),
            )
        {
            return Ok(standard);
        }
        match FROM_TEXT.iter().find(|(class, _)| self.is(ty, class)) {
            Some((class, "<init>")) if spelled.is_empty() => {
                self.jdk(class, "<init>", "()", Vec::new())
            }
            Some((class, maker)) => self.jdk(class, maker, OF_STRING, text),
            None => self.jdk(&ty.to_string(), "parse", "(Ljava/lang/CharSequence;)", text),
        }
    }

    /// Wraps a source only where the parameter's type asks for that.
    fn buffered(
        &mut self,
        source: usize,
        wrapper: &str,
        descriptor: &str,
        wanted: Type,
    ) -> Built<usize> {
        if wanted.is(wrapper) {
            self.jdk(wrapper, "<init>", descriptor, vec![Arg::Var(source)])
        } else {
            Ok(source)
        }
    }

    /// As a text where that is readable or shorter.
    fn bytes(&mut self, units: &[u16]) -> Built<usize> {
        let bytes: Vec<u8> = units.iter().map(|unit| *unit as u8).collect();
        let is_readable = |text: &&str| {
            text.chars()
                .all(|letter| !letter.is_control() || letter.is_whitespace())
        };
        let (text, charset) = match std::str::from_utf8(&bytes).ok().filter(is_readable) {
            Some(text) if !text.is_empty() => (Literal::text(text), "UTF_8"),
            _ if bytes.len() > MOST_SPELLED_BYTES => (Literal::Text(units.into()), "ISO_8859_1"),
            _ => {
                let elements = bytes
                    .iter()
                    .map(|byte| Arg::Literal(Literal::Byte(*byte as i8)));
                return Ok(self.sequence.add(
                    &self.operations.registry.array(Primitive::Byte.into()),
                    elements,
                ));
            }
        };
        let charset = self.constant("java.nio.charset.StandardCharsets", charset)?;
        self.jdk(
            STRING,
            "getBytes",
            "(Ljava/nio/charset/Charset;)",
            vec![Arg::Literal(text), Arg::Var(charset)],
        )
    }

    /// What the program wrote to is replaced by something that the test can read back.
    pub(super) fn sink(&mut self, ty: Type, wanted: Type) -> Option<usize> {
        let is_text = self.is(ty, "java.lang.Appendable");
        if is_text && self.fits("java.io.StringWriter", wanted) {
            return self
                .jdk("java.io.StringWriter", "<init>", "()", Vec::new())
                .ok();
        }
        let wrappers = [
            "java.io.PrintStream",
            "java.io.PrintWriter",
            "java.io.BufferedWriter",
        ];
        let wrapper = wrappers.into_iter().find(|wrapper| wanted.is(wrapper));
        let (base, descriptor) = if self.is(ty, "java.io.OutputStream") {
            ("java.io.ByteArrayOutputStream", "(Ljava/io/OutputStream;)")
        } else if is_text {
            ("java.io.StringWriter", "(Ljava/io/Writer;)")
        } else {
            return None;
        };
        if wrapper.is_none() && !self.fits(base, wanted) {
            return None;
        }
        let sink = self.jdk(base, "<init>", "()", Vec::new()).ok()?;
        wrapper.map_or(Some(sink), |wrapper| {
            self.buffered(sink, wrapper, descriptor, wanted).ok()
        })
    }

    /// The type argument that `wanted` asks for, or else the class that all the values share.
    fn element_type<'v>(
        &self,
        wanted: Type,
        position: usize,
        values: impl Iterator<Item = &'v Value>,
    ) -> Type {
        let catalog = self.operations.catalog;
        let asked = wanted
            .arguments()
            .get(position)
            .map(|ty| match ty.parts().first() {
                Some(bound) if ty.is_wildcard() => bound,
                _ => ty,
            });
        let is_open =
            |ty: &Type| ty.has_variables() || wanted.arguments()[position] == Type::wildcard();
        if let Some(asked) = asked.filter(|ty| !is_open(ty) && catalog.can_name(**ty)) {
            return *asked;
        }
        let types: Vec<Type> = values.filter_map(Value::ty).collect();
        let is_shared = |ty: &Type| {
            catalog.can_name(*ty) && types.iter().all(|own| catalog.is_assignable(*own, *ty))
        };
        let is_exact = |ty: &Type| !catalog.is_any(*ty, &["java.util.Collection", "java.util.Map"]);
        types
            .first()
            .copied()
            .filter(is_shared)
            .filter(is_exact)
            .unwrap_or(Type::object())
    }

    fn array(&mut self, component: Type, elements: &[Value]) -> Built<usize> {
        let elements: Vec<Arg> = elements
            .iter()
            .map(|element| self.value(element, component))
            .collect::<Built<_>>()?;
        Ok(self
            .sequence
            .add(&self.operations.registry.array(component), elements))
    }

    /// The object's own class where a test can make one so, or else the usual one of its kind.
    fn constructor(&self, ty: Type, usual: &str, descriptor: &str) -> Built<&'static Member> {
        self.jdk_member(&ty.to_string(), "<init>", descriptor)
            .or_else(|_| self.jdk_member(usual, "<init>", descriptor))
    }

    fn of_elements(&mut self, ty: Type, elements: &[Value], wanted: Type) -> Built<usize> {
        if let Some(component) = ty.component() {
            return self.array(self.operations.catalog.declarable(component), elements);
        }
        let element = self.element_type(wanted, 0, elements.iter());
        let typed = |class: &str| Some(Type::class(class.into(), vec![element]));
        if ty.is("java.util.Optional") {
            let maker = self.jdk_member(
                "java.util.Optional",
                if elements.is_empty() { "empty" } else { "of" },
                "",
            )?;
            return self.invoke(
                maker,
                None,
                &elements.iter().collect::<Vec<_>>(),
                typed("java.util.Optional"),
            );
        }
        let usual = if self.is(ty, "java.util.Set") {
            "java.util.LinkedHashSet"
        } else {
            "java.util.ArrayList"
        };
        if elements.is_empty() {
            return Ok(self.add(
                self.constructor(ty, usual, "()")?,
                Vec::new(),
                typed("java.util.Collection"),
            ));
        }
        let array = self.array(element, elements)?;
        let list = self.jdk("java.util.Arrays", "asList", "", vec![Arg::Var(array)])?;
        if self.is(ty, "java.util.List") && !self.operations.catalog.can_name(ty) {
            return Ok(list);
        }
        Ok(self.add(
            self.constructor(ty, usual, OF_COLLECTION)?,
            vec![Arg::Var(list)],
            typed("java.util.Collection"),
        ))
    }

    fn map(
        &mut self,
        object: &Arc<Object>,
        entries: &[(Value, Value)],
        wanted: Type,
    ) -> Built<usize> {
        let keys = self.element_type(wanted, 0, entries.iter().map(|(key, _)| key));
        let values = self.element_type(wanted, 1, entries.iter().map(|(_, value)| value));
        let constructor = self.constructor(object.ty, "java.util.LinkedHashMap", "()")?;
        let map = self.add(
            constructor,
            Vec::new(),
            Some(Type::class("java.util.Map".into(), vec![keys, values])),
        );
        self.bind(object, map);
        let put = self.jdk_member("java.util.Map", "put", "")?;
        for (key, value) in entries {
            self.invoke(put, Some(map), &[key, value], None)?;
        }
        Ok(map)
    }

    /// Takes an element out of a collection that a call has returned.
    pub(super) fn element(&mut self, container: usize, key: &Value) -> Built<usize> {
        let ty = self.sequence[container].op.output;
        let whole = vec![Arg::Var(container)];
        if ty.is("java.util.Optional") {
            return self.jdk("java.util.Optional", "get", "", whole);
        }
        if ty.component().is_some() {
            let position = key
                .literal()
                .ok_or("the trace does not have the element's position")?;
            return Ok(self
                .operations
                .element(container, position, &mut self.sequence));
        }
        let (owner, holder) = if self.is(ty, "java.util.Map") {
            ("java.util.Map", container)
        } else if self.is(ty, "java.util.List") {
            ("java.util.List", container)
        } else if self.is(ty, "java.util.Collection") {
            (
                "java.util.List",
                self.jdk("java.util.ArrayList", "<init>", OF_COLLECTION, whole)?,
            )
        } else {
            return Err(format!("the {} has no elements", ty.simple_name()));
        };
        self.invoke(
            self.jdk_member(owner, "get", "")?,
            Some(holder),
            &[key],
            None,
        )
    }
}
