//! Some objects are only ever handed out among others, as a parser's records are.

use java::api::{Member, Name, Type, Visibility};
use model::sequence::{Catalog, Op, Sequence};

use super::producers::{Producer, burden};

const MOST_SOURCES: usize = 6;

/// Takes the first of what a public method lists.
pub fn producers(catalog: &Catalog, class: Name, wanted: Type) -> Vec<Producer> {
    let listers = catalog.api.index.listers(class).iter();
    let members = listers
        .filter_map(|name| catalog.api.class(*name))
        .filter(|lister| lister.visibility == Visibility::Public && lister.name != class)
        .flat_map(|lister| &lister.members);
    let lists_it = |member: &&Member| {
        member.visibility == Visibility::Public && member.listed_class() == Some(class)
    };
    let producer = |member: &'static Member| {
        let op = catalog.declared(member, None, 0)?;
        let steps = steps_to_first(catalog, op.output)?;
        catalog
            .is_assignable(steps.last()?.output, wanted)
            .then(|| Producer {
                appeal: 1.0 / burden(&op),
                op,
                steps,
            })
    };
    let producers = members.filter(lists_it).filter_map(producer);
    producers.take(MOST_SOURCES).collect()
}

fn steps_to_first(catalog: &Catalog, ty: Type) -> Option<Vec<Op>> {
    let step = |ty, name| catalog.method(ty, name, &[], &Sequence::default());
    if catalog.is_any(ty, &["java.util.Iterator"]) {
        return Some(vec![step(ty, "next")?]);
    }
    let iterator = step(ty, "iterator")?;
    let next = step(iterator.output, "next")?;
    Some(vec![iterator, next])
}
