//! Moves the objects that many tests of a class make alike into fields. JUnit makes a new instance
//! of the class for each test, so no test sees what another has done to them.

use std::collections::{BTreeMap, BTreeSet};

use java::api::{Member, MemberKind, Type};
use model::sequence::{Action, Arg, Assertion, Catalog, Statement, TestCase};

use super::calls::{Context, Speller};
use super::lines::wrapped;
use super::variables::Variables;
use super::words::capitalised;
use super::{Layout, Printer, TestFile};

const FEWEST_USERS: usize = 3;
/// An object of one line is worth a field if one test in so many has it.
const TESTS_PER_USER: usize = 5;
const MOST_OBJECTS: usize = 3;

/// The objects that the tests of one class share.
#[derive(Default)]
pub struct Fields {
    objects: Vec<Shared>,
    /// The source of each field, and of each method that makes one, by its name.
    members: BTreeMap<String, String>,
}

struct Shared {
    recipe: String,
    /// For each of its [`Making::values`], the field that holds it, if any test needs one.
    names: Vec<Option<String>>,
}

/// How one test makes an object.
struct Making {
    /// It is the same for all tests that make the object alike.
    recipe: String,
    /// The variables that go into the object, and last its own.
    values: Vec<usize>,
    /// The statements that set its fields as a framework would.
    injections: Vec<usize>,
}

/// What one test leaves to the fields.
#[derive(Default)]
pub struct Lent {
    /// The statements that it does not have to spell.
    pub statements: BTreeSet<usize>,
    pub variables: Vec<(usize, String)>,
    /// The names of all fields, which no local variable should hide.
    pub taken: Vec<String>,
}

impl Fields {
    pub(super) fn lent_to(&self, catalog: &Catalog, test: &TestCase) -> Lent {
        let mut lent = Lent {
            taken: self.members.keys().cloned().collect(),
            ..Lent::default()
        };
        if self.objects.is_empty() {
            return lent;
        }
        let makings = makings(catalog, test);
        for shared in &self.objects {
            let fits = |making: &&Making| {
                let mut values = making.values.iter().zip(&shared.names);
                making.recipe == shared.recipe
                    && making.statements().all(|it| !lent.statements.contains(&it))
                    && values.all(|(var, name)| name.is_some() || !making.is_needed(test, *var))
            };
            if let Some(making) = makings.iter().find(fits) {
                lent.statements.extend(making.statements());
                let named = making.values.iter().zip(&shared.names);
                lent.variables
                    .extend(named.filter_map(|(var, name)| Some((*var, name.clone()?))));
            }
        }
        lent
    }

    /// Call it after [`Printer::finish`].
    pub fn declare_in(self, file: &mut TestFile) {
        file.helpers.extend(self.members);
    }
}

impl Printer<'_> {
    /// The fields that save these tests most lines.
    pub fn fields_for(&mut self, tests: &[&TestCase]) -> Fields {
        let mut fields = Fields::default();
        let mut open: Vec<(&TestCase, Making)> = Vec::new();
        for test in tests {
            let worthy = makings(self.catalog, test).into_iter();
            open.extend(
                worthy
                    .filter(|it| it.is_worth_field(test))
                    .map(|it| (*test, it)),
            );
        }
        let mut variables = Variables::new(&self.catalog.scope.package, &[]);
        while fields.objects.len() < MOST_OBJECTS {
            let mut users = BTreeMap::<&str, Vec<&(&TestCase, Making)>>::new();
            for one in &open {
                let alike = users.entry(&one.1.recipe).or_default();
                if alike.last().is_none_or(|last| !std::ptr::eq(last.0, one.0)) {
                    alike.push(one);
                }
            }
            let saving =
                |users: &Vec<&(&TestCase, Making)>| users.len() * users[0].1.size(users[0].0);
            let worthy = users.into_values().filter(|users| {
                users.len() >= FEWEST_USERS && saving(users) * TESTS_PER_USER >= tests.len()
            });
            let Some(users) = worthy.max_by_key(saving) else {
                break;
            };
            let (test, making) = users[0];
            let name = |(place, var): (usize, &usize)| {
                let is_needed =
                    |(test, its): &&(&TestCase, Making)| its.is_needed(test, its.values[place]);
                users
                    .iter()
                    .any(is_needed)
                    .then(|| variables.of_field(test, *var))
            };
            let names = making.values.iter().enumerate().map(name).collect();
            self.declare(&mut fields, test, making, names);
            let ty = making.ty(test);
            let is_settled = |(test, making): &(&TestCase, Making)| {
                let lent = fields.lent_to(self.catalog, test).statements;
                // Two fields of one class would be hard to tell apart.
                making.statements().any(|it| lent.contains(&it)) || making.ty(test) == ty
            };
            open.retain(|one| !is_settled(one));
        }
        fields
    }

    /// For a test that was read from a class with fields of these `names`, and is to use them again.
    pub fn fields_as_read(&mut self, test: &TestCase, names: &[&str]) -> Fields {
        let field_of = |var: &usize| {
            let name = test.sequence[*var].author.as_ref()?.variable?;
            names.contains(&name.as_str()).then(|| name.to_string())
        };
        let mut fields = Fields::default();
        for making in makings(self.catalog, test).iter().rev() {
            let names: Vec<Option<String>> = making.values.iter().map(field_of).collect();
            let own = names.last().cloned().flatten();
            if own.is_some_and(|own| !fields.members.contains_key(&own)) {
                self.declare(&mut fields, test, making, names);
            }
        }
        fields
    }

    fn declare(
        &mut self,
        fields: &mut Fields,
        test: &TestCase,
        making: &Making,
        names: Vec<Option<String>>,
    ) {
        let mut speller = Speller::new(self.catalog, &mut self.imports, &test.sequence);
        let laid_out = |code: &str| wrapped(code, Layout::default().width).join("\n");
        for (var, name) in making.values.iter().zip(&names) {
            let Some(name) = name else { continue };
            let ty = speller.imports.ty(test.sequence[*var].op.output);
            let mut value = speller.expression(*var, Context::Typed);
            if Some(var) == making.values.last() && !making.injections.is_empty() {
                speller.variables[*var] = Some("created".into());
                let mut body = format!("{ty} created = {value};");
                for injection in &making.injections {
                    body += &format!("\n{};", speller.expression(*injection, Context::Typed));
                }
                let body = laid_out(&format!("{body}\nreturn created;")).replace('\n', "\n    ");
                let maker = format!("new{}", capitalised(name));
                value = format!("{maker}()");
                let source = format!("private {ty} {value} {{\n    {body}\n}}");
                fields.members.insert(maker, source);
            }
            let source = laid_out(&format!("private final {ty} {name} = {value};"));
            fields.members.insert(name.clone(), source);
            speller.variables[*var] = Some(name.clone());
        }
        let recipe = making.recipe.clone();
        fields.objects.push(Shared { recipe, names });
    }
}

/// Each object of the test's set-up that could be made before the test begins.
fn makings(catalog: &Catalog, test: &TestCase) -> Vec<Making> {
    let objects = test.sequence.objects().map(|(var, _)| var);
    let objects = objects.filter(|var| *var < test.act && !test.sequence[*var].op.is_array());
    objects
        .filter_map(|var| Making::of(catalog, test, var))
        .collect()
}

impl Making {
    fn of(catalog: &Catalog, test: &TestCase, object: usize) -> Option<Self> {
        let sequence = &test.sequence;
        let mut making = Self {
            recipe: String::new(),
            values: Vec::new(),
            injections: Vec::new(),
        };
        making.add(catalog, test, &Arg::Var(object))?;
        making.values.pop();
        let is_injection = |index: &usize| {
            sequence[*index].op.injects() && sequence[*index].args[0] == Arg::Var(object)
        };
        making.injections = (object..test.act).filter(is_injection).collect();
        making
            .injections
            .sort_by_key(|index| sequence[*index].op.name());
        for injection in making.injections.clone() {
            making.recipe += sequence[injection].op.name();
            making.add(catalog, test, &sequence[injection].args[1])?;
        }
        making.values.push(object);
        making.can_go_first(test).then_some(making)
    }

    /// `None` if the value takes more than an expression without checked exceptions.
    fn add(&mut self, catalog: &Catalog, test: &TestCase, value: &Arg) -> Option<()> {
        let var = match value {
            Arg::Var(var) => *var,
            Arg::Literal(literal) => {
                self.recipe += &format!("{literal:?},");
                return Some(());
            }
        };
        let Statement {
            op,
            args,
            may_throw,
            ..
        } = &test.sequence[var];
        let is_unchecked = |ty: &Type| catalog.is_any(*ty, &["java.lang.RuntimeException"]);
        let only_makes = match &op.action {
            Action::Call { member, .. } => {
                // As in `Cart.builder().build()`, where nothing else has the builder.
                let is_link = |receiver: usize| {
                    let uses = test.sequence.iter().flat_map(Statement::vars);
                    args.len() == 1 && uses.filter(|used| *used == receiver).count() == 1
                };
                member.throws.iter().all(is_unchecked)
                    && test.sequence[var].receiver().is_none_or(is_link)
            }
            Action::Stub(stub) => stub
                .constructor
                .is_none_or(|it| it.throws.iter().all(is_unchecked)),
            action => matches!(
                action,
                Action::Mock | Action::Array | Action::ClassLiteral(_)
            ),
        };
        let is_asserted = |one: &Assertion| one.vars().first() == Some(&var);
        if !only_makes
            || *may_throw
            || op.tear_down.is_some()
            || self.values.contains(&var)
            || test.assertions.iter().any(is_asserted)
        {
            return None;
        }
        self.recipe += &match &op.action {
            // Two stubs that are alike do not share an id.
            Action::Stub(stub) => {
                let methods = stub.methods.iter();
                let answers = methods.map(|method| (method.declarations[0].key(), method.answer));
                format!("{:?}{:?}(", op.output, Vec::from_iter(answers))
            }
            _ => format!("{}(", op.id),
        };
        for arg in args {
            self.add(catalog, test, arg)?;
        }
        self.recipe += ")";
        self.values.push(var);
        Some(())
    }

    fn ty(&self, test: &TestCase) -> Option<Type> {
        Some(test.sequence[*self.values.last()?].op.output)
    }

    fn statements(&self) -> impl Iterator<Item = usize> {
        self.values.iter().chain(&self.injections).copied()
    }

    /// About the number of lines that it takes.
    fn size(&self, test: &TestCase) -> usize {
        let lines = |index: usize| match &test.sequence[index].op.action {
            Action::Stub(stub) if !stub.is_lambda() => 2 + 2 * stub.methods.len(),
            _ => 1,
        };
        self.statements().map(lines).sum()
    }

    /// The other statements that use one of its values.
    fn users_of(&self, test: &TestCase, var: usize) -> Vec<usize> {
        let uses_it = |index: &usize| test.sequence[*index].vars().any(|used| used == var);
        let users = (var..test.sequence.len()).filter(uses_it);
        users
            .filter(|user| self.statements().all(|own| own != *user))
            .collect()
    }

    fn is_needed(&self, test: &TestCase, var: usize) -> bool {
        let is_asserted = test.assertions.iter().any(|one| one.vars().contains(&var));
        self.values.last() == Some(&var) || is_asserted || !self.users_of(test, var).is_empty()
    }

    /// Nothing may have happened to its parts, except that a mock which no constructor asks is told
    /// what to answer.
    fn can_go_first(&self, test: &TestCase) -> bool {
        let sequence = &test.sequence;
        let end = self.statements().max().unwrap_or(0);
        let mut members = self
            .values
            .iter()
            .filter_map(|var| sequence[*var].op.member());
        let asks_nothing = members.all(|member| member.sites.is_empty());
        let is_harmless = |user: usize| {
            user > end || (asks_nothing && matches!(sequence[user].op.action, Action::Answer(..)))
        };
        let mut users = self.values.iter().flat_map(|var| self.users_of(test, *var));
        // What a test sets for all code has to come before what it bears on.
        users.all(is_harmless)
            && sequence[..end]
                .iter()
                .all(|statement| !statement.op.is_global())
    }

    /// The object under test, or an input that takes several lines and has no value to show. A
    /// reader wants to see any other in the test.
    fn is_worth_field(&self, test: &TestCase) -> bool {
        let (sequence, object) = (&test.sequence, self.values[self.values.len() - 1]);
        let is_own = |member: &Member| {
            member.kind != MemberKind::Field && !member.owner.starts_with("java.")
        };
        let has_values = sequence
            .literals()
            .any(|(index, ..)| self.values.contains(&index));
        let is_called = |user: &usize| sequence[*user].receiver() == Some(object);
        let is_plain_input = self.size(test) > 1
            && !has_values
            && !self.users_of(test, object).iter().any(is_called);
        if matches!(sequence[object].op.action, Action::Stub(_)) {
            return is_plain_input;
        }
        sequence[object].op.member().is_some_and(is_own) && (is_called(&test.act) || is_plain_input)
    }
}
