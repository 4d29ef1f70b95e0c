//! The call that contracts are checked around, and what they can ask about its objects.

use java::api::{Name, OBJECT, Type};
use model::exec::Outcome;
use model::sequence::{Arg, Expr, Sequence, Statement};

use super::inspection::{Inspection, observe};
use crate::oracle::rulebook::Rulebook;

/// Variables are those of the plain sequence, unless they come from [`Self::ask`].
pub struct Call<'c> {
    pub rules: &'c Rulebook<'c>,
    pub plain: &'c Sequence,
    pub outcome: &'c Outcome,
}

impl Call<'_> {
    pub fn statement(&self) -> &Statement {
        &self.plain[self.plain.last_index()]
    }

    pub fn name(&self) -> &'static str {
        self.statement().op.name()
    }

    pub fn has_returned(&self) -> bool {
        self.outcome.value(self.plain.last_index()).is_some()
    }

    pub fn returns_receiver(&self) -> bool {
        let result = self.outcome.identity(self.plain.last_index());
        self.statement()
            .receiver()
            .is_some_and(|var| self.outcome.identity(var) == result)
    }

    pub fn is_container(&self, var: usize) -> bool {
        let is_array = self.plain[var].op.output.component().is_some();
        is_array || self.is(var, "java.lang.Iterable") || self.is(var, "java.util.Map")
    }

    /// The receiver, if its class is under scrutiny.
    pub fn receiver(&self) -> Option<usize> {
        self.statement()
            .receiver()
            .filter(|var| self.examined_class(*var).is_some())
    }

    /// The receiver and the one argument of a call of this method that has returned.
    pub fn pair(&self, method: &str) -> Option<(usize, usize)> {
        match self.statement().arguments() {
            [Arg::Var(other)] if self.name() == method && self.has_returned() => {
                Some((self.receiver()?, *other))
            }
            _ => None,
        }
    }

    /// The objects under scrutiny that the call has made, or may have changed.
    pub fn touched(&self) -> Vec<usize> {
        if !self.has_returned() {
            return Vec::new();
        }
        let changed = if self.statement().op.only_reads() {
            None
        } else {
            self.receiver()
        };
        let touched = changed.into_iter().chain([self.plain.last_index()]);
        touched
            .filter(|var| self.examined_class(*var).is_some())
            .collect()
    }

    pub fn examined_class(&self, var: usize) -> Option<Name> {
        Some(self.outcome.object(var)?.class).filter(|class| self.rules.is_examined(*class))
    }

    pub fn is(&self, var: usize, class: &'static str) -> bool {
        self.rules
            .catalog
            .is_any(self.plain[var].op.output, &[class])
    }

    /// Appends an observer of a variable, and returns its place in the inspection.
    pub fn ask(
        &self,
        inspection: &mut Inspection,
        var: usize,
        name: &str,
        args: &[Arg],
    ) -> Option<usize> {
        let place = |arg: &Arg| {
            arg.var()
                .map_or(arg.clone(), |var| Arg::Var(inspection.places[var]))
        };
        let target = place(&Arg::Var(var));
        let args: Vec<Arg> = args.iter().map(place).collect();
        observe(
            self.rules.catalog,
            &mut inspection.sequence,
            &target,
            name,
            &args,
        )
    }

    /// `left.name(right)`.
    pub fn compare(
        &self,
        inspection: &mut Inspection,
        left: usize,
        name: &str,
        right: usize,
    ) -> Option<Expr> {
        self.ask(inspection, left, name, &[Arg::Var(right)])
            .map(Expr::var)
    }

    /// The class that declares the method which runs on this variable.
    pub fn declarer(&self, var: usize, name: &str, arity: usize) -> Option<Name> {
        let members = self
            .rules
            .catalog
            .members(Type::named(&self.outcome.object(var)?.class));
        let found = members
            .iter()
            .find(|found| found.member.name == name && found.member.parameters.len() == arity)?;
        Some(found.member.owner)
    }

    pub fn defines_equality(&self, var: usize) -> bool {
        self.declarer(var, "equals", 1)
            .is_some_and(|owner| owner != OBJECT && owner != "java.lang.Enum")
    }

    /// Another object of the first one's type, for the laws about three.
    pub fn third(&self, first: usize, second: usize) -> Option<usize> {
        let known = [first, second].map(|var| self.outcome.identity(var));
        let alike = self
            .plain
            .objects()
            .filter(|(_, ty)| *ty == self.plain[first].op.output)
            .map(|(var, _)| var);
        alike
            .filter(|var| {
                self.examined_class(*var).is_some() && !known.contains(&self.outcome.identity(*var))
            })
            .last()
    }
}
