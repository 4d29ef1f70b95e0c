//! Makes up and varies annotated classes, for code that reflects.

use java::api::{Class, Constant, Member, MemberKind, OBJECT, Primitive, STRING, Type};
use model::sequence::{Element, Literal, Mark, Op, Place, Property, Sample, Sequence, Start};

use super::{Builder, Use};

/// Each costs the worker a class, so after these the old ones are used again.
const MOST_SAMPLES: usize = 2500;
const MOST_IMPLEMENTATIONS: usize = 24;
const NAMES: [&str; 4] = ["first", "second", "third", "fourth"];
/// As an option, a key and a path are written.
const PREFIXES: [&str; 6] = ["-", "-", "--", "", "", "/"];
const VALUES: [&str; 5] = ["1", "true", "a", "a,b", "a=b"];

impl Builder<'_> {
    /// Now and then, a class of the test's own with annotations that the subject reads, or an
    /// object of that.
    pub(super) fn sample(
        &mut self,
        sequence: &mut Sequence,
        wanted: Type,
        at: Use,
    ) -> Option<usize> {
        let member = at.op.member();
        let is_for_library =
            member.map_or(at.op.is_array(), |one| !self.catalog.api.is_jdk(one.owner));
        if !is_for_library || self.read_annotations().is_empty() || !self.percent(60) {
            return None;
        }
        let is_spent = self.samples.len() >= MOST_SAMPLES || self.percent(70);
        let sample = match self.rng.choice(&self.samples) {
            Some(old) if is_spent => old.sample()?.clone(),
            _ => self.new_sample()?,
        };
        let op = self.sample_op(sample, wanted.is(OBJECT))?;
        self.catalog
            .is_assignable(op.output, wanted)
            .then(|| sequence.add(&op, []))
    }

    /// Often, a name that an annotated class of the sequence has, or a value that may go with one.
    pub(super) fn name_in_sample(&mut self, sequence: &Sequence) -> Option<Literal> {
        let samples = sequence
            .iter()
            .filter_map(|statement| statement.op.sample());
        let names: Vec<&Literal> = samples.flat_map(Sample::texts).collect();
        let name = self.rng.choice(names)?;
        match self.rng.u8(..100) {
            0..45 => Some(name.clone()),
            45..65 => self.rng.choice(VALUES).map(Literal::text),
            _ => None,
        }
    }

    /// Takes the operation of a sample, and changes one part of that.
    pub fn varied_sample(&mut self, op: &Op) -> Option<Op> {
        if self.samples.len() >= 2 * MOST_SAMPLES {
            return None;
        }
        let mut sample = op.sample()?.clone();
        let at = self.rng.choice(0..sample.properties.len());
        match (self.rng.u8(..10), at) {
            (0 | 1, _) => self.add_property(&mut sample)?,
            (2, _) => sample.marks = self.mark_for("TYPE").into_iter().collect(),
            (3 | 4, Some(at)) => {
                let property = &mut sample.properties[at];
                (property.ty, property.start) = self.field_type()?;
            }
            _ => {
                let mark = self.rng.choice(sample.marks_mut())?;
                let declared = self.catalog.api.class(mark.annotation)?;
                let element = self.rng.choice(elements_of(declared))?;
                mark.elements.retain(|(name, _)| *name != element.name);
                mark.elements
                    .push((element.name, self.element(element.result)?));
            }
        }
        self.sample_op(sample, op.output.is(OBJECT))
    }

    fn sample_op(&mut self, sample: Sample, is_object: bool) -> Option<Op> {
        sample.all_marks().next()?;
        let op = self.catalog.sample(sample, is_object)?;
        if self.samples.last().is_none_or(|newest| newest.id < op.id) {
            self.samples.push(op.clone());
        }
        Some(op)
    }

    fn new_sample(&mut self) -> Option<Sample> {
        let mut sample = Sample::default();
        for _ in 0..1 + self.rng.u8(..5) / 2 {
            self.add_property(&mut sample)?;
        }
        if sample.all_marks().next().is_none() || self.percent(25) {
            sample.marks.extend(self.mark_for("TYPE"));
        }
        Some(sample)
    }

    fn add_property(&mut self, sample: &mut Sample) -> Option<()> {
        let is_free = |name: &&str| sample.properties.iter().all(|one| one.name != *name);
        let name = NAMES.into_iter().find(is_free)?;
        let (ty, start) = self.field_type()?;
        let on_field = self.mark_for("FIELD").map(|mark| (Place::Field, mark));
        let place = self.rng.choice([Place::Getter, Place::Setter])?;
        let on_method = self.mark_for("METHOD").map(|mark| (place, mark));
        let mark = match self.rng.u8(..10) {
            0 => None,
            1 | 2 => on_method.or(on_field),
            _ => on_field.or(on_method),
        };
        sample.properties.push(Property {
            name: name.into(),
            ty,
            start,
            mark,
        });
        Some(())
    }

    fn field_type(&mut self) -> Option<(Type, Start)> {
        let text = Type::named(STRING);
        let is_filled = self.percent(40);
        let container = |interface: &str, class: &str, arguments| {
            (
                Type::class(interface.into(), arguments),
                Start::New(class.into()),
            )
        };
        let number = Primitive::Int.boxed();
        let (ty, start) = match self.rng.u8(..20) {
            0..5 => (text, Start::Literal(Literal::text("a"))),
            5..7 => (Primitive::Int.into(), Start::Literal(Literal::Int(1))),
            7..9 => (Primitive::Boolean.into(), Start::Default),
            9 => (self.rng.choice(Primitive::ALL)?.into(), Start::Default),
            10 => (self.rng.choice(Primitive::ALL)?.boxed(), Start::Default),
            11 | 12 => container("java.util.List", "java.util.ArrayList", vec![text]),
            13 => container("java.util.List", "java.util.ArrayList", vec![number]),
            14 => container("java.util.Set", "java.util.HashSet", vec![text]),
            15 => container("java.util.Map", "java.util.HashMap", vec![text, text]),
            16 => (text.array(), Start::Default),
            17 => (Type::named("java.time.DayOfWeek"), Start::Default),
            _ => {
                let mentioned = *self.rng.choice(&self.constants.as_ref()?.types)?;
                let class = self.catalog.api.class_of(mentioned);
                let is_plain =
                    |class: &Class| class.type_parameters.is_empty() && !class.is_annotation;
                (
                    if class.is_some_and(is_plain) {
                        mentioned
                    } else {
                        text
                    },
                    Start::Default,
                )
            }
        };
        let start = if is_filled { start } else { Start::Default };
        self.catalog.can_name(ty).then_some((ty, start))
    }

    /// Takes the name of an `ElementType`. An annotation with more elements has more to try.
    fn mark_for(&mut self, target: &str) -> Option<Mark> {
        let mut fitting = self.read_annotations().to_vec();
        fitting.retain(|annotation| may_stand_on(annotation, target));
        let two = [*self.rng.choice(&fitting)?, *self.rng.choice(&fitting)?];
        let annotation = two.into_iter().max_by_key(|one| one.members.len())?;
        let declared = elements_of(annotation);
        let is_text = |one: &&&Member| one.result.component().unwrap_or(one.result).is(STRING);
        // The first string is most often the name.
        let name = declared.iter().find(is_text).map(|one| one.name);
        let mut elements = Vec::new();
        for element in &declared {
            let is_given = !element.has_default
                || (Some(element.name) == name && self.percent(80))
                || self.rng.usize(..=declared.len()) == 0;
            if is_given && let Some(value) = self.element(element.result) {
                elements.push((element.name, value));
            }
        }
        Some(Mark {
            annotation: annotation.name,
            elements,
        })
    }

    fn element(&mut self, ty: Type) -> Option<Element> {
        if let Some(component) = ty.component() {
            let items = (0..1 + self.rng.u8(..5) / 4).map(|_| self.element(component));
            return items.collect::<Option<_>>().map(Element::List);
        }
        let literal = match ty.primitive() {
            Some(Primitive::Boolean) => Literal::Boolean(self.percent(85)),
            Some(Primitive::Char) => Literal::Char(b'a'.into()),
            // Java has no literals of these types.
            Some(Primitive::Byte | Primitive::Short) => return None,
            Some(number) => Literal::integer(number, self.rng.i64(0..4)),
            None if ty.is(STRING) => self.element_text()?,
            None if ty.is("java.lang.Class") => return self.implementation(ty).map(Element::Class),
            None => {
                let class = self
                    .catalog
                    .api
                    .class_of(ty)
                    .filter(|class| class.is_enum)?;
                let is_constant = |one: &&Member| one.kind == MemberKind::Field && one.result == ty;
                let constants: Vec<&Member> = class.members.iter().filter(is_constant).collect();
                let constant = self.rng.choice(constants)?;
                if !self.catalog.can_name(ty) {
                    return None;
                }
                return Some(Element::Constant(ty, constant.name));
            }
        };
        Some(Element::Literal(literal))
    }

    fn element_text(&mut self) -> Option<Literal> {
        if self.percent(15) {
            let known: Vec<String> = self.constants.as_ref()?.texts().collect();
            return Some(Literal::text(&self.rng.choice(known)?));
        }
        let (prefix, letter) = (self.rng.choice(PREFIXES)?, self.rng.char('a'..='d'));
        let length = if prefix == "--" { 3 } else { 1 };
        Some(Literal::text(&format!(
            "{prefix}{}",
            letter.to_string().repeat(length)
        )))
    }

    /// A class that fits an element of type `Class<? extends X>`.
    fn implementation(&mut self, wanted: Type) -> Option<Type> {
        let catalog = self.catalog;
        let bound = wanted.arguments().first().map(|one| one.upper_bound());
        let bound = bound
            .and_then(Type::class_name)
            .filter(|name| *name != OBJECT);
        let names = match bound {
            Some(bound) => catalog.api.index.subtypes(bound, MOST_IMPLEMENTATIONS),
            None => vec![STRING.into()],
        };
        let fits = |ty: &Type| {
            // A class literal of a generic class is raw, and fits less than the class does.
            catalog
                .api
                .class_of(*ty)
                .is_some_and(|class| class.type_parameters.is_empty())
                && catalog.can_name(*ty)
                && catalog.is_assignable(catalog.class_literal(*ty).output, wanted)
        };
        let all = names.iter().map(|name| Type::named(name)).filter(fits);
        self.rng.choice(all.collect::<Vec<_>>())
    }
}

fn elements_of(annotation: &'static Class) -> Vec<&'static Member> {
    let members = annotation.members.iter();
    members
        .filter(|one| one.is_abstract && !one.is_deprecated)
        .collect()
}

fn may_stand_on(annotation: &Class, target: &str) -> bool {
    let mut own = annotation.annotations.iter();
    let is_it =
        |(_, value): &(_, Constant)| matches!(value, Constant::Text(name) if name == target);
    own.find(|own| own.class == "java.lang.annotation.Target")
        .is_none_or(|targets| targets.values.iter().any(is_it))
}
