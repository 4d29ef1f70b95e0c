//! The inputs that the user supplies: factory methods, literals, and fields marked `@TestValue`.

use base::error::{Context, Error, Result};
use java::api::{Constant, Member, MemberKind, Name, Visibility};
use model::exec::{Content, Executor, Mode, Value};
use model::sequence::{Catalog, Literal, Sequence};
use project::build::{Module, Project, Subject};
use tracing::warn;

use crate::settings::Settings;

pub struct Inputs<'a> {
    settings: &'a Settings,
    pub factories: Vec<&'static Member>,
    test_values: Vec<&'static Member>,
}

impl<'a> Inputs<'a> {
    /// A factory has to be in some module. A name that omits nothing may be a slip that lets a
    /// harmful call through.
    pub fn check(project: &Project, settings: &Settings) -> Result<()> {
        for written in &settings.factories {
            in_some_module(project, |module| factories(module, written))
                .or_input(|| format!("factory {written}"))?;
        }
        for written in settings
            .omitted
            .iter()
            .filter(|written| !written.contains('*'))
        {
            if let Err(error) = in_some_module(project, |module| check_exists(module, written)) {
                warn!("{written} is to be omitted, but {error}");
            }
        }
        Ok(())
    }

    pub fn of(module: &Module, subjects: &[Subject], settings: &'a Settings) -> Self {
        let classes = subjects
            .iter()
            .flat_map(|subject| module.api.index.family(subject.class.name));
        let members = classes
            .filter_map(|name| module.api.class(name))
            .flat_map(|class| &class.members);
        Self {
            settings,
            factories: settings
                .factories
                .iter()
                .filter_map(|written| factories(module, written).ok())
                .flatten()
                .collect(),
            test_values: members.filter(|member| member.is_test_value()).collect(),
        }
    }

    /// The fields are read in the worker, since their classes have to be initialised.
    pub fn literals(
        &self,
        subject: Name,
        catalog: &Catalog,
        executor: &mut dyn Executor,
    ) -> Vec<Constant> {
        let given = self
            .settings
            .literals
            .iter()
            .filter(|(_, reach)| reach.has(&subject));
        let mut literals: Vec<Constant> = given.map(|(value, _)| value.clone()).collect();
        let is_for_subject = |field: &&&Member| {
            self.settings.shares_test_values || java::api::is_within(&field.owner, &subject)
        };
        for member in self.test_values.iter().filter(is_for_subject) {
            let mut read = Sequence::default();
            read.add(&catalog.as_declared(member), []);
            literals.extend(
                executor
                    .run_one(&read, Mode::DETAILED)
                    .value(0)
                    .into_iter()
                    .flat_map(constants),
            );
        }
        literals
    }
}

/// What the first module that has it finds, or else the last one's error.
fn in_some_module<T>(project: &Project, find: impl Fn(&Module) -> Result<T>) -> Result<T> {
    let found = project.modules.iter().map(find).reduce(Result::or);
    found.expect("a project has a module")
}

/// Takes `a.B` or `a.B#m`.
fn check_exists(module: &Module, written: &str) -> Result<()> {
    let class = written.split('#').next().unwrap_or_default();
    if module.api.class_written(class).is_none() {
        module.resolve(class)?;
    } else if written.contains('#') {
        module.members_named(written)?;
    }
    Ok(())
}

fn constants(value: &Value) -> Vec<Constant> {
    let text = |units: &[u16]| Constant::Text(String::from_utf16_lossy(units));
    match value {
        Value::Literal(Literal::Text(units)) => vec![text(units)],
        Value::Literal(Literal::Char(unit)) => vec![text(&[*unit])],
        Value::Literal(number) => number
            .as_integer()
            .map(Constant::Integer)
            .or(number.as_number().map(Constant::Decimal))
            .into_iter()
            .collect(),
        Value::Object(object) => match &object.content {
            Content::Elements(elements) => elements.iter().flat_map(constants).collect(),
            _ => Vec::new(),
        },
    }
}

/// Takes `a.B#m`, or `a.B` for all its static methods.
fn factories(module: &Module, written: &str) -> Result<Vec<&'static Member>> {
    let mut members = if written.contains('#') {
        module.members_named(written)?.1
    } else {
        let members = module.resolve(written)?.members.iter();
        members
            .filter(|member| member.kind == MemberKind::Method)
            .collect()
    };
    members.retain(|member| {
        member.is_static && !member.result.is_void() && member.visibility > Visibility::Private
    });
    if members.is_empty() {
        return Err(Error::Input(
            "a factory has to be a static method that returns a value, and is not private".into(),
        ));
    }
    Ok(members)
}
