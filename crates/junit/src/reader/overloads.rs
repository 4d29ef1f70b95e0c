//! Chooses among overloads as javac does (JLS 15.12.2), and infers type arguments well enough to
//! print them.

use java::api::{Bindings, Inherited, Member, Name, OBJECT, Shape, Type, simple_name};

use super::interpreter::{Interpreter, Value};
use super::syntax::parameters_of;

/// The erased parameters of one overload. `None` is a type that takes any object.
pub struct Shapes {
    pub parameters: Vec<Option<Type>>,
    pub is_varargs: bool,
}

impl Shapes {
    fn erased(member: &Member, is_varargs: bool) -> Self {
        Self {
            parameters: member.erased_parameters.iter().copied().map(Some).collect(),
            is_varargs,
        }
    }
}

/// Whether a lambda has to implement the method. It has those of `Object` already.
pub fn is_left_to_lambda(found: &Inherited) -> bool {
    found.member.is_abstract && found.overrides.iter().all(|base| base.owner != OBJECT)
}

impl<'s> Interpreter<'_, 's> {
    /// The overload that takes the arguments one by one, by its erased types.
    pub fn choose_unspread(
        &self,
        overloads: &[&'static Member],
        arguments: &[Value<'s>],
    ) -> Option<&'static Member> {
        let shapes: Vec<Shapes> = overloads
            .iter()
            .map(|member| Shapes::erased(member, false))
            .collect();
        let (chosen, _) = self.choose(&shapes, arguments)?;
        Some(overloads[chosen])
    }

    /// The position of the overload that javac would take, and whether it spreads its last
    /// arguments.
    pub fn resolve(
        &self,
        overloads: &[&'static Member],
        receiver: Option<Type>,
        arguments: &[Value<'s>],
    ) -> Option<(usize, bool)> {
        let as_seen = |member: &&'static Member| {
            let bindings = self.receiver_bindings(member, receiver);
            let erased = |(generic, erased): (&Type, &Type)| {
                let ty = generic.substitute(&bindings);
                let is_open = ty.is_wildcard() || ty.has_variables();
                Some(if is_open {
                    erased.erased()
                } else {
                    ty.erased()
                })
            };
            Shapes {
                parameters: member
                    .parameters
                    .iter()
                    .zip(&member.erased_parameters)
                    .map(erased)
                    .collect(),
                is_varargs: member.is_varargs,
            }
        };
        let as_erased = |member: &&'static Member| Shapes::erased(member, member.is_varargs);
        let chosen = self.choose(
            &overloads.iter().map(as_seen).collect::<Vec<_>>(),
            arguments,
        );
        // A type argument that was inferred too narrowly must not hide the method.
        chosen.or_else(|| {
            self.choose(
                &overloads.iter().map(as_erased).collect::<Vec<_>>(),
                arguments,
            )
        })
    }

    /// The position of the overload, and whether the last arguments are the elements of an array.
    pub fn choose(&self, overloads: &[Shapes], arguments: &[Value<'s>]) -> Option<(usize, bool)> {
        [(false, false), (true, false), (true, true)]
            .into_iter()
            .find_map(|(boxes, spreads)| {
                let wanted = |overload: &Shapes, count: usize| -> Option<Vec<Type>> {
                    let mut types: Vec<Type> = overload
                        .parameters
                        .iter()
                        .map(|ty| ty.unwrap_or(Type::object()))
                        .collect();
                    if spreads {
                        let element = types.pop()?;
                        if !overload.is_varargs || types.len() > count {
                            return None;
                        }
                        types.resize(count, element.component().unwrap_or(element));
                    }
                    (types.len() == count).then_some(types)
                };
                let takes = |overload: &Shapes| {
                    wanted(overload, arguments.len()).is_some_and(|types| {
                        types
                            .iter()
                            .zip(arguments)
                            .all(|(ty, value)| self.fits(value, *ty, boxes))
                    })
                };
                let applicable: Vec<usize> = (0..overloads.len())
                    .filter(|index| takes(&overloads[*index]))
                    .collect();
                // One more than there are, so that `f(int...)` and `f(long...)` differ even with
                // none.
                let compared = |index: usize| {
                    wanted(&overloads[index], arguments.len() + usize::from(spreads))
                        .unwrap_or_default()
                };
                let beats = |own: usize, other: usize| {
                    compared(own)
                        .iter()
                        .zip(compared(other))
                        .all(|(own, other)| self.converts(*own, other, false))
                };
                let best = applicable
                    .iter()
                    .find(|own| applicable.iter().all(|other| beats(**own, *other)));
                Some((*best.or(applicable.first())?, spreads))
            })
    }

    fn fits(&self, value: &Value<'s>, wanted: Type, boxes: bool) -> bool {
        match (value, value.ty()) {
            (Value::Function(node, _), _) => {
                let count = parameters_of(*node).map(|all| all.len());
                let members = self.catalog.members(wanted);
                let mut open = members.iter().filter(|found| is_left_to_lambda(found));
                open.next().is_some_and(|only| {
                    count.is_none_or(|count| count == only.member.parameters.len())
                }) && open.next().is_none()
            }
            (_, Some(given)) => self.converts(given, wanted, boxes),
            (Value::Literal(..), None) => wanted.is_reference(),
            _ => true,
        }
    }

    /// By erasures, since the test is taken to compile.
    pub fn converts(&self, from: Type, to: Type, boxes: bool) -> bool {
        match (from.primitive(), to.primitive()) {
            (Some(from), Some(to)) => from.widens_to(to),
            (Some(from), None) => boxes && self.converts(from.boxed(), to, false),
            (None, Some(to)) => boxes && from.unboxed().is_some_and(|from| from.widens_to(to)),
            (None, None) => self.catalog.is_assignable(from.erased(), to.erased()),
        }
    }

    /// Binds the variables in a parameter's type from an argument's. Two that disagree meet in a
    /// supertype.
    pub fn infer(&self, parameter: Type, argument: Type, bindings: &mut Bindings) {
        let argument = argument.boxed();
        match (parameter.shape(), argument.shape()) {
            (Shape::Variable(name), _) => {
                match bindings.iter_mut().find(|(bound, _)| bound == name) {
                    None => bindings.push((*name, argument.upper_bound())),
                    Some((_, known)) => {
                        let is_telling = |ty: &Type| {
                            !["java.io.Serializable", "java.lang.Comparable"]
                                .iter()
                                .any(|marker| ty.is(marker))
                        };
                        let mut above = self
                            .catalog
                            .api
                            .supertypes(*known)
                            .into_iter()
                            .filter(is_telling);
                        let shared = above.find(|ty| {
                            self.converts(argument.upper_bound(), *ty, false)
                                && self.catalog.can_name(*ty)
                        });
                        *known = shared.unwrap_or(Type::object());
                    }
                }
            }
            (Shape::Array(parameter), Shape::Array(argument)) => {
                self.infer(*parameter, *argument, bindings)
            }
            (Shape::Extends(bound), _) => self.infer(*bound, argument, bindings),
            (Shape::Super(bound), _)
                if !bindings
                    .iter()
                    .any(|(name, _)| bound.shape() == &Shape::Variable(*name)) =>
            {
                self.infer(*bound, argument, bindings)
            }
            (Shape::Class(name, patterns), Shape::Class(..)) if parameter.has_variables() => {
                let seen = self
                    .catalog
                    .api
                    .as_supertype(argument, *name)
                    .map_or(&[][..], Type::arguments);
                for (pattern, seen) in patterns.iter().zip(seen) {
                    self.infer(*pattern, *seen, bindings);
                }
            }
            _ => {}
        }
    }
}

pub fn no_overload(class: Name, name: &str, arguments: &[Value]) -> String {
    let types: Vec<String> = arguments
        .iter()
        .map(|value| value.ty().map_or("?".into(), Type::simple_name))
        .collect();
    let what = if name == "<init>" {
        "constructor".into()
    } else {
        format!("method {name}")
    };
    format!(
        "{} has no {what}({}) that a test can call",
        simple_name(&class),
        types.join(", ")
    )
}
