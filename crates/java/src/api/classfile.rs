//! Turns the bytes of a class file into a [`Class`].

use cafebabe::attributes::{
    AnnotationElement, AnnotationElementValue, AttributeData, AttributeInfo, CodeData,
};
use cafebabe::{ClassFile, FieldInfo, MethodInfo, ParseOptions};

use super::bytecode::{
    caught, constants_of, is_accessor, is_branch, literal, only_reads, opcodes, own_call,
    precondition_lines, read_field, sites, written_field,
};
use super::signature::binary_name;
use super::{
    Annotation, Class, Constant, Member, MemberKind, Name, Nesting, Primitive, Type, Visibility,
    signature, switches,
};

const PUBLIC: u16 = 0x1;
const PRIVATE: u16 = 0x2;
const PROTECTED: u16 = 0x4;
const STATIC: u16 = 0x8;
const FINAL: u16 = 0x10;
const VARARGS: u16 = 0x80;
const INTERFACE: u16 = 0x200;
const ABSTRACT: u16 = 0x400;
const SYNTHETIC: u16 = 0x1000;
const ANNOTATION: u16 = 0x2000;
const ENUM: u16 = 0x4000;

/// The class file version of Java 1.0, less one.
const VERSION_BEFORE_JAVA: u16 = 44;

macro_rules! attribute {
    ($attributes:expr, $variant:ident) => {
        $attributes
            .iter()
            .find_map(|attribute| match &attribute.data {
                AttributeData::$variant(data) => Some(data),
                _ => None,
            })
    };
}

/// Without `with_code`, which is much quicker, members have no constants.
pub fn parse(bytes: &[u8], is_jdk: bool, with_code: bool) -> Result<Class, String> {
    let read = |with_code| {
        cafebabe::parse_class_with_options(bytes, ParseOptions::default().parse_bytecode(with_code))
            .map_err(|error| error.to_string())
    };
    let mut file = read(false)?;
    if with_code {
        let is_cut = |method: &&MethodInfo| {
            attribute!(method.attributes, Code).is_some_and(|code| !switches::fit(code.code))
        };
        if let Some(method) = file.methods.iter().find(is_cut) {
            return Err(format!(
                "the code of {} ends inside an instruction",
                method.name
            ));
        }
        file = read(true)?;
    }
    let name = binary_name(&file.this_class);
    let (flags, nesting) = nesting_of(&file);
    let (type_parameters, supertypes) = attribute!(file.attributes, Signature)
        .and_then(|text| signature::class(text))
        .unwrap_or_else(|| {
            let supertypes = file.super_class.iter().chain(&file.interfaces);
            (
                Vec::new(),
                supertypes
                    .map(|supertype| Type::named(&binary_name(supertype)))
                    .collect(),
            )
        });
    let methods = file
        .methods
        .iter()
        .filter_map(|method| method_of(name, method));
    Ok(Class {
        name,
        visibility: visibility(flags),
        nesting,
        is_interface: flags & INTERFACE != 0,
        is_annotation: flags & ANNOTATION != 0,
        is_abstract: flags & ABSTRACT != 0,
        is_closed: flags & (FINAL | ENUM) != 0
            || attribute!(file.attributes, PermittedSubclasses).is_some(),
        is_enum: flags & ENUM != 0,
        is_jdk,
        is_foreign: attribute!(file.attributes, SourceFile)
            .is_some_and(|name| !name.ends_with(".java")),
        entry: None,
        is_deprecated: is_deprecated(&file.attributes),
        annotations: annotations(&file.attributes),
        code_size: file
            .methods
            .iter()
            .filter_map(|method| attribute!(method.attributes, Code))
            .map(|c| c.code.len())
            .sum(),
        release: file.major_version.saturating_sub(VERSION_BEFORE_JAVA),
        type_parameters,
        supertypes,
        members: methods
            .chain(file.fields.iter().filter_map(|field| field_of(name, field)))
            .collect(),
    })
}

/// A nested class's true flags are in the `InnerClasses` attribute.
fn nesting_of(file: &ClassFile) -> (u16, Nesting) {
    let mut entries = attribute!(file.attributes, InnerClasses)
        .into_iter()
        .flatten();
    let entry = entries.find(|entry| *entry.inner_class_info == *file.this_class);
    let flags = entry.map_or(file.access_flags.bits(), |entry| entry.access_flags.bits());
    let nesting = match entry {
        _ if flags & SYNTHETIC != 0 => Nesting::Hidden,
        None => Nesting::TopLevel,
        Some(entry) => match (&entry.outer_class_info, &entry.inner_name) {
            (Some(outer), Some(_)) if flags & (STATIC | INTERFACE) != 0 => {
                Nesting::Static(binary_name(outer))
            }
            (Some(outer), Some(_)) => Nesting::Inner(binary_name(outer)),
            // A local or an anonymous class.
            _ => Nesting::Hidden,
        },
    };
    (flags, nesting)
}

fn visibility(flags: u16) -> Visibility {
    match flags & (PUBLIC | PRIVATE | PROTECTED) {
        PUBLIC => Visibility::Public,
        PROTECTED => Visibility::Protected,
        0 => Visibility::Package,
        _ => Visibility::Private,
    }
}

fn is_deprecated(attributes: &[AttributeInfo]) -> bool {
    attributes
        .iter()
        .any(|attribute| matches!(attribute.data, AttributeData::Deprecated))
}

fn annotations(attributes: &[AttributeInfo]) -> Vec<Annotation> {
    let visible = attribute!(attributes, RuntimeVisibleAnnotations).into_iter();
    visible
        .chain(attribute!(attributes, RuntimeInvisibleAnnotations))
        .flatten()
        .filter_map(annotation)
        .collect()
}

fn annotation(found: &cafebabe::attributes::Annotation) -> Option<Annotation> {
    let constant = |value: &AnnotationElementValue| {
        Some(match value {
            AnnotationElementValue::IntConstant(value) => Constant::Integer((*value).into()),
            AnnotationElementValue::LongConstant(value) => Constant::Integer(*value),
            AnnotationElementValue::BooleanConstant(value) => Constant::Integer((*value).into()),
            AnnotationElementValue::StringConstant(text) => Constant::Text(text.to_string()),
            AnnotationElementValue::EnumConstant { const_name, .. } => {
                Constant::Text(const_name.to_string())
            }
            _ => return None,
        })
    };
    let entries = |element: &AnnotationElement| {
        let values = match &element.value {
            AnnotationElementValue::ArrayValue(values) => &values[..],
            only => std::slice::from_ref(only),
        };
        values
            .iter()
            .filter_map(constant)
            .map(|value| (element.name.as_ref().into(), value))
            .collect::<Vec<_>>()
    };
    let class = signature::field(&found.type_descriptor.to_string())?.class_name()?;
    Some(Annotation {
        class,
        values: found.elements.iter().flat_map(entries).collect(),
    })
}

/// What fields and methods have in common.
fn member(
    owner: Name,
    name: &str,
    descriptor: &str,
    flags: u16,
    attributes: &[AttributeInfo],
) -> Member {
    Member {
        descriptor: descriptor.into(),
        visibility: visibility(flags),
        is_static: flags & STATIC != 0,
        is_abstract: flags & ABSTRACT != 0,
        is_final: flags & FINAL != 0,
        has_default: attribute!(attributes, AnnotationDefault).is_some(),
        is_deprecated: is_deprecated(attributes),
        is_synthetic: flags & SYNTHETIC != 0 || name == "<clinit>",
        annotations: annotations(attributes),
        ..Member::blank(owner, name.into())
    }
}

fn field_of(owner: Name, field: &FieldInfo) -> Option<Member> {
    let descriptor = field.descriptor.to_string();
    let erased_result = signature::field(&descriptor)?;
    Some(Member {
        kind: MemberKind::Field,
        only_reads: true,
        result: attribute!(field.attributes, Signature)
            .and_then(|text| signature::field(text))
            .unwrap_or(erased_result),
        erased_result,
        constants: attribute!(field.attributes, ConstantValue)
            .and_then(literal)
            .into_iter()
            .collect(),
        ..member(
            owner,
            &field.name,
            &descriptor,
            field.access_flags.bits(),
            &field.attributes,
        )
    })
}

fn method_of(owner: Name, method: &MethodInfo) -> Option<Member> {
    let descriptor = method.descriptor.to_string();
    let flags = method.access_flags.bits();
    let erased = signature::method(&descriptor)?;
    let generic = attribute!(method.attributes, Signature)
        .and_then(|text| signature::method(text))
        .filter(|generic| generic.parameters.len() <= erased.parameters.len());
    let generic = generic.as_ref().unwrap_or(&erased);
    // A signature leaves out the parameters that the compiler puts first.
    let implicit = &erased.parameters[..erased.parameters.len() - generic.parameters.len()];
    let declared_throws = attribute!(method.attributes, Exceptions)
        .into_iter()
        .flatten();
    let code = attribute!(method.attributes, Code);
    let is_constructor = method.name == "<init>";
    Some(Member {
        kind: if is_constructor {
            MemberKind::Constructor
        } else {
            MemberKind::Method
        },
        is_varargs: flags & VARARGS != 0,
        parameter_annotations: parameter_annotations(method, erased.parameters.len()),
        is_accessor: is_accessor(code),
        only_reads: !erased.result.is_void() && only_reads(&method.name, code),
        type_parameters: generic.type_parameters.clone(),
        parameters: [implicit, &generic.parameters].concat(),
        parameter_names: parameter_names(method, code, &erased.parameters).unwrap_or_default(),
        result: generic.result,
        erased_result: erased.result,
        throws: if generic.throws.is_empty() {
            declared_throws
                .map(|name| Type::named(&binary_name(name)))
                .collect()
        } else {
            generic.throws.clone()
        },
        constants: opcodes(code).flat_map(constants_of).collect(),
        sites: sites(code),
        catches: code.map(caught).unwrap_or_default(),
        branches: opcodes(code).filter(is_branch).count(),
        has_throw: opcodes(code).any(|opcode| matches!(opcode, cafebabe::bytecode::Opcode::Athrow)),
        calls: opcodes(code).filter_map(own_call).collect(),
        reads: opcodes(code).filter_map(read_field).collect(),
        writes: opcodes(code).filter_map(written_field).collect(),
        precondition_lines: code
            .map(|code| precondition_lines(code, flags & STATIC != 0, is_constructor))
            .unwrap_or_default(),
        erased_parameters: erased.parameters.clone(),
        ..member(owner, &method.name, &descriptor, flags, &method.attributes)
    })
}

/// The attribute may leave out the parameters that the compiler puts first.
fn parameter_annotations(method: &MethodInfo, count: usize) -> Vec<Vec<Annotation>> {
    let Some(lists) = attribute!(method.attributes, RuntimeVisibleParameterAnnotations) else {
        return Vec::new();
    };
    let written = lists
        .iter()
        .map(|list| list.annotations.iter().filter_map(annotation).collect());
    std::iter::repeat_n(Vec::new(), count.saturating_sub(lists.len()))
        .chain(written)
        .collect()
}

fn parameter_names(
    method: &MethodInfo,
    code: Option<&CodeData>,
    types: &[Type],
) -> Option<Vec<Name>> {
    if let Some(entries) =
        attribute!(method.attributes, MethodParameters).filter(|all| all.len() == types.len())
    {
        return entries
            .iter()
            .map(|entry| entry.name.as_deref().map(Name::from))
            .collect();
    }
    let locals = attribute!(code?.attributes, LocalVariableTable)?;
    let mut slot = u16::from(method.access_flags.bits() & STATIC == 0);
    let name_of = |ty: &Type| {
        let local = locals
            .iter()
            .find(|local| local.index == slot && local.start_pc == 0);
        slot += 1 + u16::from(matches!(
            ty.primitive(),
            Some(Primitive::Long | Primitive::Double)
        ));
        local.map(|local| Name::from(local.name.as_ref()))
    };
    types.iter().map(name_of).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn mutated_class_files_give_a_class_or_a_reason() {
        let image = &crate::testing::JDK;
        let names = [
            "java.util.Optional",
            "java.time.Month",
            "java.util.Map$Entry",
            "java.lang.Deprecated",
        ];
        let samples = names.map(|name| image.read(name).unwrap());
        let words = ["\0", "\u{1}", "\u{7f}", "\0\0", "[", "<", "L", "T"];
        base::fuzz::mutate(
            &samples.each_ref().map(Vec::as_slice),
            &words,
            2000,
            |bytes| {
                super::parse(bytes, false, true)
                    .inspect_err(|reason| assert!(!reason.is_empty()))
                    .is_ok()
            },
        );
    }
}
