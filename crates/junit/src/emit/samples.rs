//! A small class that has one annotation wherever that may stand. The harness's `SampleClass` makes
//! the same.

use java::api::{Class, Constant, Member, MemberKind, Primitive, STRING, simple_name};
use model::sequence::SAMPLE_SUFFIX;

use super::calls::Speller;

impl Speller<'_, '_> {
    /// Offers the class as a helper, and returns its name.
    pub fn sample_class(&mut self, annotation: &Class) -> String {
        let name = format!("{}{SAMPLE_SUFFIX}", simple_name(&annotation.name));
        let text = self.imports.class(STRING);
        let mut mark = |place: &str, has_texts: bool, margin: &str| {
            self.annotation(annotation, place, has_texts)
                .map_or(String::new(), |written| format!("{margin}{written}\n"))
        };
        let source = [
            mark("TYPE", true, ""),
            format!("public static class {name} {{\n"),
            mark("FIELD", true, "    "),
            format!("    public {text} name = \"b\";\n"),
            mark("FIELD", false, "    "),
            format!("    public int count;\n    public {text} note;\n\n"),
            mark("METHOD", true, "    "),
            format!("    public {text} getName() {{\n        return name;\n    }}\n}}"),
        ];
        self.imports.helpers.insert(name.clone(), source.concat());
        name
    }

    fn annotation(&mut self, annotation: &Class, place: &str, has_texts: bool) -> Option<String> {
        let target = annotation
            .annotations
            .iter()
            .find(|own| own.class == "java.lang.annotation.Target");
        let is_place =
            |(_, value): &(_, Constant)| matches!(value, Constant::Text(own) if own == place);
        if target.is_some_and(|target| !target.values.iter().any(is_place)) {
            return None;
        }
        let is_given = |element: &&Member| {
            element.is_abstract
                && (!element.has_default || (has_texts && element.result.is(STRING)))
        };
        let elements: Vec<&Member> = annotation.members.iter().filter(is_given).collect();
        let mut values = Vec::new();
        for element in &elements {
            let value = self.element_value(element);
            let stands_alone = elements.len() == 1 && element.name == "value";
            values.push(if stands_alone {
                value
            } else {
                format!("{} = {value}", element.name)
            });
        }
        let name = self.imports.class(&annotation.name);
        Some(if values.is_empty() {
            format!("@{name}")
        } else {
            format!("@{name}({})", values.join(", "))
        })
    }

    fn element_value(&mut self, element: &Member) -> String {
        let ty = element.erased_result;
        let members = self
            .catalog
            .api
            .class_of(ty)
            .filter(|class| class.is_enum)
            .map(|class| &class.members);
        let constant = members
            .into_iter()
            .flatten()
            .find(|member| member.kind == MemberKind::Field && member.result == ty);
        match (constant, ty.primitive()) {
            (Some(constant), _) => format!("{}.{}", self.imports.ty(ty), constant.name),
            (_, Some(Primitive::Boolean)) => "true".into(),
            (_, Some(_)) => "1".into(),
            _ if ty.component().is_some() => "{}".into(),
            _ => "\"a\"".into(),
        }
    }
}
