//! Sets up the global state that a call reads or changes.

use java::api::{Name, STRING, Type};
use model::sequence::{Action, Arg, Fixture, LOGIN, Literal, Op, Sequence};

use super::{Builder, Use, text};

/// Global state that a test sets, and puts back.
#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    Property(String),
    Field(Name, String),
    Zone,
    Login,
}

impl Builder<'_> {
    /// Now and then starts a sequence with a call that sets global state.
    pub fn maybe_set_globals(&mut self, sequence: &mut Sequence) {
        if !self.lessons.setters.is_empty()
            && self.percent(35)
            && let Some(op) = self.rng.choice(&self.lessons.setters).cloned()
        {
            self.call(sequence, &op, None);
        }
    }

    /// Sets up what a call of `op` has been seen to change, and often what it reads.
    pub(super) fn prepare_for(&mut self, sequence: &mut Sequence, op: &Op) {
        let Some(settings) = self.lessons.settings.get(&op.id) else {
            return;
        };
        for (setting, is_needed) in settings.clone() {
            if !has_setting(sequence, &setting) && (is_needed || self.percent(70)) {
                self.set(sequence, &setting);
            }
        }
    }

    pub fn set(&mut self, sequence: &mut Sequence, setting: &Setting) -> Option<usize> {
        let catalog = self.catalog;
        let (fixture, args) = match setting {
            _ if !catalog.has_fixtures() => return None,
            Setting::Property(key) if self.percent(30) => (Fixture::ClearProperty, vec![text(key)]),
            Setting::Property(key) => {
                let value = if self.percent(50) {
                    text("true")
                } else {
                    self.argument(sequence, &catalog.fixture(Fixture::SetProperty), 1)?
                };
                (Fixture::SetProperty, vec![text(key), value])
            }
            Setting::Field(class, name) => {
                let owner = Some(Type::named(class)).filter(|ty| catalog.can_name(*ty))?;
                let owner = Arg::Var(sequence.add(&catalog.class_literal(owner), []));
                (Fixture::RestoreLater, vec![owner, text(name)])
            }
            Setting::Zone => (Fixture::SetTimeZone, vec![text("UTC")]),
            Setting::Login => return self.log_in(sequence),
        };
        Some(sequence.add(&catalog.fixture(fixture), args))
    }

    fn log_in(&mut self, sequence: &mut Sequence) -> Option<usize> {
        let catalog = self.catalog;
        let [holder, sets, _] = LOGIN;
        let token = catalog.member_of(
            "org.springframework.security.authentication.TestingAuthenticationToken",
            "<init>",
            "(Ljava/lang/Object;Ljava/lang/Object;[Ljava/lang/String;)",
        )?;
        let context = catalog.member_of(
            "org.springframework.security.core.context.SecurityContextImpl",
            "<init>",
            "(L",
        )?;
        let set = catalog.member_of(holder, sets, "")?;
        let login = context.inputs[0];
        let getter = catalog
            .method(login, "getPrincipal", &[], sequence)?
            .member()?;
        let at = Use {
            op: &token,
            position: 0,
            depth: 1,
        };
        let cast = self
            .rng
            .choice(catalog.casts_of(self.subject.name, login, getter));
        let user = match cast
            .filter(|ty| !ty.is_plain())
            .and_then(|ty| self.object(sequence, ty, at))
        {
            Some(user) => Arg::Var(user),
            None => text("user"),
        };
        let role = text("ROLE_USER");
        let roles = sequence.add(&catalog.array(Type::named(STRING)), [role]);
        let token = sequence.add(&token, [user, text(""), Arg::Var(roles)]);
        let context = sequence.add(&context, [Arg::Var(token)]);
        Some(sequence.add(&set, [Arg::Var(context)]))
    }
}

pub fn has_setting(sequence: &Sequence, setting: &Setting) -> bool {
    sequence.iter().any(|statement| {
        let names = |position: usize, name: &str| {
            statement.args[position].literal() == Some(&Literal::text(name))
        };
        match (setting, statement.op.fixture()) {
            (Setting::Property(key), Some(Fixture::SetProperty | Fixture::ClearProperty)) => {
                names(0, key)
            }
            (Setting::Field(class, name), Some(Fixture::RestoreLater)) => {
                let owner = statement.args[0].var().map(|var| &sequence[var].op.action);
                matches!(owner, Some(Action::ClassLiteral(ty)) if ty.is(class)) && names(1, name)
            }
            (Setting::Zone, Some(Fixture::SetTimeZone)) => true,
            (Setting::Login, None) => statement.op.is_global(),
            _ => false,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Subject, nothing};

    #[test]
    fn a_restored_field_does_not_stand_for_its_namesake_in_another_class() {
        let classes = ["class Clock { Clock(); }", "class Log { Log(); }"];
        Subject::new(&classes, |_| nothing()).with_parts(|parts| {
            let fields =
                ["p.Clock", "p.Log"].map(|class| Setting::Field(class.into(), "instance".into()));
            let mut sequence = Sequence::default();
            parts.builder.set(&mut sequence, &fields[0]).unwrap();
            assert_eq!(
                fields.map(|field| has_setting(&sequence, &field)),
                [true, false]
            );
        });
    }
}
