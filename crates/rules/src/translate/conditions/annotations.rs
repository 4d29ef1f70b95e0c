//! Nullness annotations, with the defaults that a method, a class, a package or a module sets.

use java::javadoc::{Class, Member, Sources, Type, is_primitive};

use crate::spec::{Claim, Condition, Term};
use crate::translate::english::is_in;

const NULLABLE: &str = "Nullable CheckForNull NullableDecl NullableType NullAllowed";
const NON_NULL: &str = "NonNull Nonnull NotNull NonNullDecl";
/// These leave nullness to the type argument or to the caller.
const UNSPECIFIED: &str = "PolyNull ParametricNullness UnknownNullness NullUnknown";
const DEFAULT_FOR_BOTH: &str =
    "NullMarked NonNullApi NonNullByDefault NotNullByDefault ElementTypesAreNonnullByDefault";
const DEFAULT_FOR_PARAMS: &str = "ParametersAreNonnullByDefault";
const DEFAULT_FOR_RESULTS: &str =
    "ReturnValuesAreNonnullByDefault ReturnTypesAreNonnullByDefault MethodsReturnNonnullByDefault";

/// The claims that annotations make about a member, each with the words that a report can quote.
pub fn annotated(sources: &Sources, class: &Class, member: &Member) -> Vec<(Claim, String)> {
    let outer_names = class
        .name
        .rmatch_indices('$')
        .map(|(at, _)| &class.name[..at]);
    let outer: Vec<_> = outer_names.filter_map(|name| sources.class(name)).collect();
    let [package, module] = sources.surrounding_annotations(class);
    // From the innermost scope outwards.
    let scopes = [&member.annotations, &class.annotations]
        .into_iter()
        .chain(outer.iter().map(|outer| &outer.annotations));
    let defaults: Vec<&String> = scopes.flatten().chain(package).chain(module).collect();
    let variables = outer
        .iter()
        .flat_map(|outer| &outer.type_variables)
        .chain(&class.type_variables)
        .chain(&member.type_variables);
    let variables: Vec<&String> = variables.map(|variable| &variable.name).collect();

    // Whether null is allowed, and the annotation that says so.
    let nullness = |of_type: &Type, own_default: &str| {
        let is_stated = |name: &&String| {
            [NULLABLE, NON_NULL, UNSPECIFIED]
                .iter()
                .any(|list| is_in(name, list))
        };
        let is_default = |name: &&&String| {
            is_in(name, DEFAULT_FOR_BOTH)
                || is_in(name, own_default)
                || is_in(name, "NullUnmarked ParametersAreNullableByDefault")
        };
        // A type variable may stand for a nullable type, and `equals` takes null whatever the
        // default.
        let is_exempt =
            variables.contains(&&of_type.name) || member.name == "equals" || of_type.name == "Void";
        let default = defaults
            .iter()
            .find(is_default)
            .copied()
            .filter(|_| !is_exempt);
        let name = of_type
            .annotations
            .iter()
            .find(is_stated)
            .or(default)
            .filter(|_| !is_primitive(&of_type.name))?;
        let says_nothing =
            is_in(name, UNSPECIFIED) || is_in(name, "NullUnmarked ParametersAreNullableByDefault");
        (!says_nothing).then(|| (is_in(name, NULLABLE), name.clone()))
    };
    let mut claims = Vec::new();
    for (index, param) in member.params.iter().enumerate() {
        if let Some((is_nullable, name)) = nullness(&param.of_type, DEFAULT_FOR_PARAMS) {
            let demand = Claim::Requires(Condition::IsNull(Term::Argument(index)).negated());
            claims.push((
                if is_nullable {
                    Claim::AllowsNull(index)
                } else {
                    demand
                },
                format!("@{name} applies to {}", param.name),
            ));
        }
    }
    if let Some((false, name)) = nullness(&member.result, DEFAULT_FOR_RESULTS) {
        let property = Condition::IsNull(Term::Result).negated();
        claims.push((
            Claim::Promises {
                guard: Condition::Always,
                property,
            },
            format!("@{name} applies to the result"),
        ));
    }
    claims
}
