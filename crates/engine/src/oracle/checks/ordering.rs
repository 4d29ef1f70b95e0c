//! The contract of `compareTo`.

use model::sequence::Expr;
use rules::spec::Comparison;

use super::inspection::{Check, Inspection};
use super::{CUSTOMARY, Call, Contract, Law};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OrderLaw {
    ZeroForItself,
    ChangesSign,
    Transitive,
    Substitutable,
    ZeroIfEqual,
    EqualIfZero,
}

#[derive(Default)]
pub struct Ordering;

impl Contract for Ordering {
    fn after(&self, call: &Call, inspection: &mut Inspection) -> Option<()> {
        let (first, second) = call.pair("compareTo")?;
        if !call.is(first, "java.lang.Comparable") {
            return None;
        }
        let order = Expr::var(inspection.call());
        let own = call.compare(inspection, first, "compareTo", first)?;
        let converse = call.compare(inspection, second, "compareTo", first)?;
        let cancel = Expr::Sum(sign(&order).into(), sign(&converse).into());
        let mut checks = vec![
            law(OrderLaw::ZeroForItself, is_zero(&own)),
            law(OrderLaw::ChangesSign, is_zero(&cancel)),
        ];
        if let Some(third) = call.third(first, second) {
            let next = call.compare(inspection, second, "compareTo", third)?;
            let far = call.compare(inspection, first, "compareTo", third)?;
            let rises = Expr::And(vec![is_negative(&order), is_negative(&next)]);
            checks.push(law(OrderLaw::Transitive, is_negative(&far)).given(rises));
            checks.push(
                law(OrderLaw::Substitutable, sign(&next).equals(sign(&far))).given(is_zero(&order)),
            );
        }
        if call.defines_equality(first) {
            let equal = call.compare(inspection, first, "equals", second)?;
            checks.push(law(OrderLaw::ZeroIfEqual, is_zero(&order)).given(equal.clone()));
            checks.push(
                law(OrderLaw::EqualIfZero, equal)
                    .given(is_zero(&order))
                    .confidence(CUSTOMARY),
            );
        }
        inspection.checks.extend(checks);
        Some(())
    }
}

fn law(law: OrderLaw, property: Expr) -> Check {
    Check::holds(Law::Order(law), property)
}

fn sign(order: &Expr) -> Expr {
    Expr::Signum(order.clone().into())
}

fn is_zero(order: &Expr) -> Expr {
    order.clone().compare(Comparison::Equal, Expr::int(0))
}

fn is_negative(order: &Expr) -> Expr {
    order.clone().compare(Comparison::Less, Expr::int(0))
}
