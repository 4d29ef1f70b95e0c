//! Rules as the specifications that Randoop reads.

use java::javadoc::Sources;
use rules::spec::randoop::{Declaration, Specification};
use rules::spec::signature::same_params;
use rules::spec::{Access, Rule};
use tracing::warn;

/// Randoop applies an overridden method's entry by itself, and needs every parameter's qualified
/// type.
pub fn specifications(sources: &Sources, mut rules: Vec<Rule>) -> Vec<Specification> {
    rules.retain(|rule| rule.inherited_from.is_none() && rule.access != Access::Package);
    rules.sort_by(|a, b| (&a.class, &a.member, &a.params).cmp(&(&b.class, &b.member, &b.params)));
    let mut unresolved = 0;
    let specification = |rules: &[Rule]| {
        let class = sources.class(&rules[0].class)?;
        let member = class.members.iter().find(|member| {
            member.name == rules[0].member && same_params(&member.param_types(), &rules[0].params)
        })?;
        let erasure = |written: &str| sources.erasure(&class, member, written);
        let params = member
            .params
            .iter()
            .map(|param| Some((param.name.clone(), erasure(&param.of_type.name)?)))
            .collect::<Option<_>>();
        unresolved += usize::from(params.is_none());
        Specification::of(
            rules,
            &Declaration {
                params: params?,
                result: erasure(&member.result.name).unwrap_or_default(),
            },
        )
    };
    let by_member =
        rules.chunk_by(|a, b| (&a.class, &a.member, &a.params) == (&b.class, &b.member, &b.params));
    let specifications = by_member.filter_map(specification).collect();
    if unresolved > 0 {
        warn!(
            "left out {unresolved} members whose parameter types cannot be told; --source adds \
             the sources that declare them"
        );
    }
    specifications
}
