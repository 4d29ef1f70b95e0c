//! Lambdas and anonymous subclasses, for interfaces and abstract classes.

use java::api::{Inherited, MemberKind, Name, Primitive, Type, Visibility};
use model::sequence::{Action, Answer, Catalog, Op, Stub, StubMethod};

/// A larger stub would swamp its test.
const MOST_METHODS: usize = 12;

/// The stubs for a type.
pub fn of(catalog: &Catalog, wanted: Type, subject: Name) -> Vec<Op> {
    let styles = [Style::Constant, Style::Echo, Style::Compare, Style::Throw];
    let mut found: Vec<(Op, Vec<Answer>)> = Vec::new();
    for (stub, inputs, ty) in styles
        .into_iter()
        .filter_map(|style| design(catalog, wanted, subject, style))
    {
        let answers: Vec<Answer> = stub.methods.iter().map(|method| method.answer).collect();
        if found.iter().all(|(_, known)| *known != answers) {
            found.push((catalog.define(Action::Stub(stub), inputs, ty), answers));
        }
    }
    found.into_iter().map(|(op, _)| op).collect()
}

/// How natural a choice a stub is.
pub fn appeal(op: &Op, has_others: bool) -> f32 {
    match &op.action {
        Action::Stub(stub) if stub.throws() => 0.8,
        Action::Stub(stub) if stub.is_lambda() => 2.0,
        _ if has_others => 0.05,
        _ => 1.0,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Constant,
    Echo,
    Compare,
    Throw,
}

fn design(
    catalog: &Catalog,
    wanted: Type,
    subject: Name,
    style: Style,
) -> Option<(Stub, Vec<Type>, Type)> {
    let api = catalog.api;
    let class = api
        .class_of(wanted)
        .filter(|class| class.is_abstract && !class.is_closed && !class.is_annotation)?;
    let ty = catalog
        .concrete(wanted)
        .filter(|ty| catalog.can_name(*ty))?;
    let mut inputs = Vec::new();
    let mut constructor = None;
    if !class.is_interface {
        let callable = class.members.iter().filter(|member| {
            let is_visible =
                catalog.scope.can_call(member) || member.visibility == Visibility::Protected;
            member.kind == MemberKind::Constructor
                && is_visible
                && member.type_parameters.is_empty()
        });
        let simplest = callable.min_by_key(|member| member.parameters.len())?;
        if matches!(class.nesting, java::api::Nesting::Inner(_)) {
            return None;
        }
        inputs.extend(
            simplest
                .parameters
                .iter()
                .map(|parameter| parameter.substitute(&api.bindings(ty))),
        );
        constructor = Some(simplest);
    }
    let mut methods = Vec::new();
    for found @ Inherited {
        member, overrides, ..
    } in catalog.members(ty).iter()
    {
        let is_objects = class.is_interface
            && overrides.iter().any(|base| {
                base.owner == java::api::OBJECT && base.visibility == Visibility::Public
            });
        if !member.is_abstract || is_objects {
            continue;
        }
        if !(member.type_parameters.is_empty()
            && (catalog.scope.can_call(member) || member.visibility == Visibility::Protected))
        {
            return None;
        }
        let method = StubMethod::for_member(api, found);
        let mut casts = catalog.casts_of(subject, ty, member).into_iter();
        let result = casts
            .find(|cast| style == Style::Constant && catalog.is_assignable(*cast, method.result));
        methods.push(StubMethod {
            answer: answer(
                catalog,
                &method.parameters,
                result.unwrap_or(method.result),
                style,
                &mut inputs,
            ),
            ..method
        });
    }
    let in_methods = methods
        .iter()
        .flat_map(|method| method.parameters.iter().chain([&method.result]));
    let is_writable =
        in_methods.chain(&inputs).all(|ty| catalog.can_name(*ty)) && methods.len() <= MOST_METHODS;
    let stub = Stub {
        constructor,
        methods,
    };
    let may_throw = stub.is_lambda() && catalog.has_fixtures();
    (is_writable && (style != Style::Throw || may_throw)).then_some((stub, inputs, ty))
}

fn answer(
    catalog: &Catalog,
    parameters: &[Type],
    result: Type,
    style: Style,
    inputs: &mut Vec<Type>,
) -> Answer {
    let mut input = |ty: Type| {
        inputs.push(ty);
        inputs.len() - 1
    };
    let first = parameters.first().copied();
    let subtracts = matches!(
        result.primitive(),
        Some(Primitive::Int | Primitive::Long | Primitive::Double)
    );
    match (style, first) {
        (Style::Throw, _) => Answer::Throws,
        _ if result.is_void() => Answer::Nothing,
        (Style::Compare, Some(first)) if subtracts && first == result => Answer::Compare {
            parameter: 0,
            input: input(first),
        },
        (Style::Compare, Some(first))
            if result.primitive() == Some(Primitive::Boolean) && is_compared_by_value(first) =>
        {
            Answer::Compare {
                parameter: 0,
                input: input(first),
            }
        }
        _ => match parameters
            .iter()
            .position(|parameter| catalog.is_assignable(*parameter, result))
        {
            Some(parameter) if style != Style::Constant => Answer::Parameter(parameter),
            _ => Answer::Input(input(result)),
        },
    }
}

/// Where `equals` on the boxed values and the test's `==` or `equals` agree.
fn is_compared_by_value(ty: Type) -> bool {
    ty.is(java::api::STRING)
        || matches!(
            ty.primitive(),
            Some(Primitive::Int | Primitive::Long | Primitive::Char)
        )
}
