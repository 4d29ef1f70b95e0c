//! What the instructions of a method show: its constants, its calls, and whether it only reads.

use cafebabe::attributes::{AttributeData, CodeData};
use cafebabe::bytecode::Opcode;
use cafebabe::constant_pool::{LiteralConstant, Loadable, ObjectArrayType};

use super::signature::{self, binary_name};
use super::{Constant, Name, Site, Type, is_observer_name};

pub fn opcodes<'a>(code: Option<&'a CodeData<'a>>) -> impl Iterator<Item = &'a Opcode<'a>> {
    code.and_then(|code| code.bytecode.as_ref())
        .into_iter()
        .flat_map(|code| &code.opcodes)
        .map(|(_, opcode)| opcode)
}

/// An observer by name may fill a cache. Any other method has to show in its code that it is one.
pub fn only_reads(name: &str, code: Option<&CodeData>) -> bool {
    use Opcode::*;
    let harmless = |opcode: &Opcode| match opcode {
        Putfield(_) | Putstatic(_) | Iastore | Lastore | Fastore | Dastore | Aastore | Bastore
        | Castore | Sastore => false,
        Invokevirtual(call)
        | Invokeinterface(call, _)
        | Invokespecial(call)
        | Invokestatic(call) => {
            is_observer_name(&call.name_and_type.name)
                || call.name_and_type.name == "<init>"
                || (is_pure_class(&call.class_name) && call.name_and_type.name != "random")
        }
        _ => true,
    };
    is_observer_name(name) || (opcodes(code).next().is_some() && opcodes(code).all(harmless))
}

fn is_pure_class(internal_name: &str) -> bool {
    Type::named(&binary_name(internal_name)).is_plain()
        || ["java/lang/Math", "java/util/Objects"].contains(&internal_name)
}

pub fn sites(code: Option<&CodeData>) -> Vec<Site> {
    let site = |(opcode, next): (&Opcode, &Opcode)| {
        let call = match opcode {
            Opcode::Invokeinterface(call, _) => call,
            Opcode::Invokevirtual(call)
                if !call.class_name.starts_with("java/")
                    || call.class_name == "java/lang/Thread" =>
            {
                call
            }
            _ => return None,
        };
        let cast = match next {
            Opcode::Checkcast(ObjectArrayType::BinaryName(name)) => class_type(name),
            _ => None,
        };
        Some(Site {
            class: binary_name(&call.class_name),
            name: call.name_and_type.name.as_ref().into(),
            descriptor: call.name_and_type.descriptor.as_ref().into(),
            cast,
        })
    };
    opcodes(code)
        .zip(opcodes(code).skip(1))
        .filter_map(site)
        .collect()
}

pub fn caught(code: &CodeData) -> Vec<Type> {
    let mut types: Vec<Type> = code
        .exception_table
        .iter()
        .filter_map(|handler| class_type(handler.catch_type.as_ref()?))
        .collect();
    types.dedup();
    types
}

pub fn is_branch(opcode: &&Opcode) -> bool {
    use Opcode::*;
    matches!(
        opcode,
        Ifeq(_)
            | Ifne(_)
            | Iflt(_)
            | Ifge(_)
            | Ifgt(_)
            | Ifle(_)
            | IfIcmpeq(_)
            | IfIcmpne(_)
            | IfIcmplt(_)
            | IfIcmpge(_)
            | IfIcmpgt(_)
            | IfIcmple(_)
            | IfAcmpeq(_)
            | IfAcmpne(_)
            | Ifnull(_)
            | Ifnonnull(_)
            | Tableswitch(_)
            | Lookupswitch(_)
    )
}

/// The class and the name of the method that is called, unless it is in `java.*`.
pub fn own_call(opcode: &Opcode) -> Option<[Name; 2]> {
    use Opcode::*;
    let (Invokevirtual(call) | Invokeinterface(call, _) | Invokespecial(call) | Invokestatic(call)) =
        opcode
    else {
        return None;
    };
    if call.class_name.starts_with("java/") {
        return None;
    }
    Some([
        binary_name(&call.class_name),
        call.name_and_type.name.as_ref().into(),
    ])
}

pub fn written_field(opcode: &Opcode) -> Option<Name> {
    match opcode {
        Opcode::Putfield(field) | Opcode::Putstatic(field) => {
            Some(field.name_and_type.name.as_ref().into())
        }
        _ => None,
    }
}

pub fn read_field(opcode: &Opcode) -> Option<Name> {
    match opcode {
        Opcode::Getfield(field) => Some(field.name_and_type.name.as_ref().into()),
        _ => None,
    }
}

/// The lines of the `assert` statements at the start of the code that look at an argument.
pub fn precondition_lines(code: &CodeData, is_static: bool, is_constructor: bool) -> Vec<u16> {
    use Opcode::*;
    let Some(bytecode) = &code.bytecode else {
        return Vec::new();
    };
    let is_guard = |opcode: &Opcode| matches!(opcode, Getstatic(field) if field.name_and_type.name == "$assertionsDisabled");
    let loads_argument = |opcode: &Opcode| {
        matches!(opcode, Aload(slot) | Iload(slot) | Lload(slot) | Fload(slot) | Dload(slot)
            if is_static || *slot > 0)
    };
    let mut rest = &bytecode.opcodes[..];
    // A constructor calls another first, and then runs the initialisers of the fields.
    if is_constructor && let Some(first) = rest.iter().position(|(_, opcode)| is_guard(opcode)) {
        rest = &rest[first..];
    }
    let mut lines = Vec::new();
    while let [(start, guard), (at, Ifne(jump)), after @ ..] = rest
        && is_guard(guard)
    {
        let end = at.saturating_add_signed(*jump as isize);
        let statement;
        (statement, rest) = after.split_at(after.partition_point(|(offset, _)| *offset < end));
        if statement.iter().any(|(_, opcode)| loads_argument(opcode)) {
            lines.extend(lines_of(code, *start..end));
        }
    }
    lines
}

fn lines_of(code: &CodeData, offsets: std::ops::Range<usize>) -> Vec<u16> {
    let mut lines = Vec::new();
    for attribute in &code.attributes {
        if let AttributeData::LineNumberTable(table) = &attribute.data {
            let inside = table
                .iter()
                .filter(|entry| offsets.contains(&usize::from(entry.start_pc)));
            lines.extend(inside.map(|entry| entry.line_number));
        }
    }
    lines
}

/// The type with this internal name, unless it is an array.
fn class_type(name: &str) -> Option<Type> {
    if name.starts_with('[') {
        return None;
    }
    signature::field(&format!("L{name};"))
}

pub fn constants_of(opcode: &Opcode) -> Vec<Constant> {
    let integer = |value: i32| Constant::Integer(value.into());
    match opcode {
        Opcode::Bipush(value) => vec![integer((*value).into())],
        Opcode::Sipush(value) => vec![integer((*value).into())],
        Opcode::Ldc(constant) | Opcode::LdcW(constant) | Opcode::Ldc2W(constant) => {
            match constant {
                Loadable::LiteralConstant(constant) => literal(constant),
                Loadable::ClassInfo(name) => class_type(name).map(Constant::Type),
                _ => None,
            }
            .into_iter()
            .collect()
        }
        Opcode::Lookupswitch(table) => table
            .match_offsets
            .iter()
            .map(|(key, _)| integer(*key))
            .collect(),
        Opcode::Tableswitch(table) => {
            let cases = (table.low..=table.high)
                .zip(&table.jumps)
                .filter(|(_, jump)| **jump != table.default);
            cases.map(|(key, _)| integer(key)).collect()
        }
        Opcode::Instanceof(tested) => match tested {
            ObjectArrayType::BinaryName(name) => class_type(name),
            ObjectArrayType::ArrayType(descriptor) => signature::field(&descriptor.to_string()),
        }
        .map(Constant::Type)
        .into_iter()
        .collect(),
        _ => Vec::new(),
    }
}

pub fn literal(constant: &LiteralConstant) -> Option<Constant> {
    Some(match constant {
        LiteralConstant::Integer(value) => Constant::Integer((*value).into()),
        LiteralConstant::Long(value) => Constant::Integer(*value),
        LiteralConstant::Float(value) => Constant::Decimal((*value).into()),
        LiteralConstant::Double(value) => Constant::Decimal(*value),
        LiteralConstant::String(text) => Constant::Text(text.to_string()),
        LiteralConstant::StringBytes(_) => return None,
    })
}

pub fn is_accessor(code: Option<&CodeData>) -> bool {
    use Opcode::*;
    let is_return =
        |opcode: &Opcode| matches!(opcode, Ireturn | Lreturn | Freturn | Dreturn | Areturn);
    match opcodes(code).take(7).collect::<Vec<_>>()[..] {
        [Aload(0), Getfield(_), last] => is_return(last),
        [
            Aload(0),
            Aload(1) | Iload(1) | Lload(1) | Fload(1) | Dload(1),
            Putfield(_),
            Return,
        ] => true,
        [Aload(0), Invokespecial(called), Return] => called.name_and_type.name == "<init>",
        _ => false,
    }
}
