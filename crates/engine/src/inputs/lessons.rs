//! What the code's wishes have taught about the inputs and the set-up that each call needs.

use java::api::{MemberKind, Name, Type};
use model::sequence::{Arg, Fixture, LOGIN, Literal, Op, Sequence};
use rustc_hash::FxHashMap;

use super::documents::{Documents, is_name};
use super::{Builder, Use, patterns};

const MOST_FORMS: usize = 16;
const MOST_SETTINGS: usize = 6;
const MOST_FILE_NAMES: usize = 32;

/// What a string should look like.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Text(String),
    Pattern(String),
    Xml,
    Json,
    Path,
}

/// Global state that a test sets, and puts back.
#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    Property(String),
    Field(Name, String),
    Zone,
    Login,
}

#[derive(Default)]
pub struct Lessons {
    /// By operation and position.
    forms: FxHashMap<(usize, usize), Vec<Form>>,
    /// By operation, each with whether the call is refused without it.
    settings: FxHashMap<usize, Vec<(Setting, bool)>>,
    /// The calls that change global state, on which other calls may depend.
    setters: Vec<Op>,
    pub file_names: Vec<String>,
    pub reads_archives: bool,
}

/// Keeps the first, which are the commonest.
fn note<T: PartialEq>(list: &mut Vec<T>, item: T, most: usize) {
    if list.len() < most && !list.contains(&item) {
        list.push(item);
    }
}

fn place(op: &Op, position: usize) -> (usize, usize) {
    (op.id, if op.is_array() { 0 } else { position })
}

impl Lessons {
    pub fn learn_form(&mut self, op: &Op, position: usize, form: Form) {
        note(
            self.forms.entry(place(op, position)).or_default(),
            form,
            MOST_FORMS,
        );
    }

    pub fn learn_setting(&mut self, op: &Op, setting: Setting, is_changed: bool) {
        note(
            self.settings.entry(op.id).or_default(),
            (setting, is_changed),
            MOST_SETTINGS,
        );
        if is_changed && !self.changes_globals(op) {
            self.setters.push(op.clone());
        }
    }

    pub fn changes_globals(&self, op: &Op) -> bool {
        self.setters.iter().any(|known| known.id == op.id)
    }

    pub fn learn_file_name(&mut self, name: &str) {
        note(&mut self.file_names, name.to_owned(), MOST_FILE_NAMES);
    }
}

impl Builder<'_> {
    /// Often, a string of a form that this input has been seen to need.
    pub(super) fn learnt_value(&mut self, sequence: &mut Sequence, at: Use) -> Option<Arg> {
        let form = self
            .rng
            .choice(self.lessons.forms.get(&place(at.op, at.position))?)?
            .clone();
        let is_sure = form == Form::Path && !at.op.is_array();
        if !self.percent(if is_sure { 90 } else { 55 }) {
            return None;
        }
        match form {
            Form::Path => self.path_text(sequence),
            _ => Some(Arg::Literal(Literal::text(&self.text_of(&form)?))),
        }
    }

    /// `None` for a path, which is no literal.
    pub fn text_of(&mut self, form: &Form) -> Option<String> {
        match form {
            Form::Text(text) => Some(text.clone()),
            Form::Pattern(pattern) => self
                .known_match(pattern)
                .or_else(|| patterns::text_matching(pattern, &mut self.rng)),
            Form::Xml | Form::Json => {
                let names = self.names_in_code();
                let mut documents = Documents {
                    names: &names,
                    rng: &mut self.rng,
                };
                Some(if *form == Form::Xml {
                    documents.xml(2)
                } else {
                    documents.json(1)
                })
            }
            Form::Path => None,
        }
    }

    /// A value from the code, its comments or its tests reads better than one that is made up.
    fn known_match(&mut self, pattern: &str) -> Option<String> {
        let texts = self
            .constants
            .iter()
            .flat_map(|constants| constants.texts());
        let matches = self.matches.entry(pattern.to_owned()).or_insert_with(|| {
            let check = model::sequence::whole(pattern);
            texts
                .filter(|text| {
                    check
                        .as_ref()
                        .is_some_and(|check| check.is_match(text).unwrap_or(false))
                })
                .collect()
        });
        self.rng
            .choice(&*matches)
            .filter(|_| self.rng.u8(..4) > 0)
            .cloned()
    }

    /// The strings that could be names in a document, and the fields of the classes that it may be
    /// read into.
    fn names_in_code(&self) -> Vec<String> {
        let Some(constants) = &self.constants else {
            return Vec::new();
        };
        let classes = constants
            .types
            .iter()
            .filter_map(|ty| self.catalog.api.class_of(*ty));
        let members = classes
            .filter(|class| !class.is_jdk && class.name != self.subject.name)
            .flat_map(|class| &class.members);
        let fields = members.filter(|member| member.kind == MemberKind::Field && !member.is_static);
        let names = constants
            .texts()
            .chain(fields.map(|field| field.name.to_string()));
        names.filter(|name| is_name(name)).collect()
    }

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
        let text = |text: &str| Arg::Literal(Literal::text(text));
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
            None => Arg::Literal(Literal::text("user")),
        };
        let role = Arg::Literal(Literal::text("ROLE_USER"));
        let roles = sequence.add(&catalog.array(Type::named(java::api::STRING)), [role]);
        let token = sequence.add(
            &token,
            [user, Arg::Literal(Literal::text("")), Arg::Var(roles)],
        );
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
            (Setting::Field(_, name), Some(Fixture::RestoreLater)) => names(1, name),
            (Setting::Zone, Some(Fixture::SetTimeZone)) => true,
            (Setting::Login, None) => statement.op.is_global(),
            _ => false,
        }
    })
}
