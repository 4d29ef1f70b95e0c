//! Strings of the form that the code has wished for: a given text, a match of a pattern, a document
//! or a path.

use java::api::MemberKind;
use model::sequence::{Arg, Sequence, whole};

use super::documents::{Documents, is_name};
use super::{Builder, Use, patterns, text};

/// What a string should look like.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Text(String),
    Pattern(String),
    Xml,
    Json,
    Path,
}

impl Builder<'_> {
    /// Often, a string of a form that this input has been seen to need.
    pub(super) fn learnt_value(&mut self, sequence: &mut Sequence, at: Use) -> Option<Arg> {
        let form = self
            .rng
            .choice(self.lessons.forms_of(at.op, at.position)?)?
            .clone();
        let is_sure = form == Form::Path && !at.op.is_array();
        if !self.percent(if is_sure { 90 } else { 55 }) {
            return None;
        }
        match form {
            Form::Path => self.path_text(sequence),
            _ => Some(text(&self.text_of(&form)?)),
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
            let Some(check) = whole(pattern) else {
                return Vec::new();
            };
            texts
                .filter(|text| check.is_match(text).unwrap_or(false))
                .collect()
        });
        let known = self.rng.choice(&*matches)?;
        (self.rng.u8(..4) > 0).then(|| known.clone())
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
}
