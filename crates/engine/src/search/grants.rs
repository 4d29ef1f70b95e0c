//! Changes a sequence so that it has what the code has wished for, and remembers the lesson.

use model::exec::{Ending, Outcome, Wish, WishKind};
use model::sequence::{Arg, Fixture, Literal, Sequence};

use crate::edit::{with_input, with_literal};
use crate::inputs::{Builder, Form, Setting, has_setting, is_file_name};

/// A statement, and a position among its inputs.
type Place = (usize, usize);

pub struct Granter<'g, 'a> {
    pub builder: &'g mut Builder<'a>,
    pub sequence: &'g Sequence,
    pub outcome: &'g Outcome,
    pub wish: &'g Wish,
}

impl Granter<'_, '_> {
    pub fn granted(&mut self) -> Option<Sequence> {
        let wanted = self.wish.wanted.clone();
        match self.wish.kind {
            WishKind::Text => self.in_place_of_seen(Form::Text(wanted)),
            WishKind::Pattern => self.in_place_of_seen(Form::Pattern(wanted)),
            WishKind::Separator => {
                let longer = [
                    self.wish.seen.clone(),
                    self.builder.text_of(&Form::Pattern(wanted))?,
                    self.word(),
                ]
                .concat();
                self.with_replacement(&longer).map(|(sequence, _)| sequence)
            }
            WishKind::More => {
                let (place, text) = self.builder.rng.choice(self.contents())?;
                let line = if wanted.is_empty() {
                    self.word()
                } else {
                    wanted
                };
                Some(self.with_text(place, &format!("{text}\n{line}")))
            }
            WishKind::Xml => self.with_document(Form::Xml),
            WishKind::Json => self.with_document(Form::Json),
            WishKind::Archive => self.with_archive(),
            WishKind::Path => self.with_path(),
            WishKind::File => self.with_file(),
            WishKind::Property => self.with_setting(Setting::Property(wanted)),
            WishKind::Field => {
                let (class, name) = self.wish.field()?;
                self.with_setting(Setting::Field(class, name.into()))
            }
            WishKind::Zone => self.with_setting(Setting::Zone),
            WishKind::Login => self.with_setting(Setting::Login),
        }
    }

    fn word(&mut self) -> String {
        if self.builder.percent(50) {
            return "a".into();
        }
        let op = &self.sequence[self.wish.statement].op;
        String::from_utf16_lossy(&self.builder.literals(op).token())
    }

    /// The strings that the wishing call can have seen.
    fn texts(&self) -> Vec<(Place, String)> {
        let text = |(index, position, literal): (usize, usize, &Literal)| {
            let op = &self.sequence[index].op;
            let is_key =
                op.is_global() && (op.fixture() != Some(Fixture::SetProperty) || position == 0);
            if is_key || index > self.wish.statement {
                return None;
            }
            let text = literal.as_text()?;
            Some(((index, position), String::from_utf16_lossy(text)))
        };
        self.sequence.literals().filter_map(text).collect()
    }

    /// Those that do not name a file.
    fn contents(&self) -> Vec<(Place, String)> {
        let mut texts = self.texts();
        texts.retain(|((index, position), _)| {
            let op = &self.sequence[*index].op;
            !is_file_name(op, *position) && !op.output.is(model::sequence::PATH)
                || op.fixture() == Some(Fixture::WriteFile) && *position == 2
        });
        texts
    }

    fn with_text(&self, place: Place, text: &str) -> Sequence {
        with_literal(self.sequence, place, Literal::text(text))
    }

    fn learn(&mut self, (index, position): Place, form: Form) {
        self.builder
            .lessons
            .learn_form(&self.sequence[index].op, position, form);
    }

    fn in_place_of_seen(&mut self, form: Form) -> Option<Sequence> {
        let wanted = self.builder.text_of(&form)?;
        let (sequence, source) = self.with_replacement(&wanted)?;
        if let Some(place) = source {
            self.learn(place, form);
        }
        Some(sequence)
    }

    /// Also returns the input that the code has seen as it is, if only one can have been.
    fn with_replacement(&mut self, wanted: &str) -> Option<(Sequence, Option<Place>)> {
        let (seen, texts) = (&self.wish.seen, self.texts());
        let same: Vec<Place> = texts
            .iter()
            .filter(|(_, text)| text == seen)
            .map(|(place, _)| *place)
            .collect();
        if let Some(place) = self.builder.rng.choice(&same) {
            return Some((
                self.with_text(*place, wanted),
                (same.len() == 1).then_some(*place),
            ));
        }
        let changed = texts
            .iter()
            .filter_map(|(place, text)| Some((*place, replaced(text, seen, wanted)?)));
        let (place, text) = self.builder.rng.choice(changed.collect::<Vec<_>>())?;
        Some((self.with_text(place, &text), None))
    }

    fn with_document(&mut self, form: Form) -> Option<Sequence> {
        let candidates = self.contents();
        let (place, _) = self.builder.rng.choice(&candidates)?;
        let document = self.builder.text_of(&form)?;
        if candidates.len() == 1 {
            self.learn(*place, form);
        }
        Some(self.with_text(*place, &document))
    }

    fn with_archive(&mut self) -> Option<Sequence> {
        self.builder.lessons.reads_archives = true;
        let is_text_file =
            |index: &usize| self.sequence[*index].op.fixture() == Some(Fixture::WriteFile);
        let files: Vec<usize> = (0..self.wish.statement).filter(is_text_file).collect();
        let index = self.builder.rng.choice(files)?;
        let mut changed = self.sequence.clone();
        changed[index].op = self.builder.catalog.fixture(Fixture::WriteBytes);
        with_input(&changed, (index, 2), |head| {
            self.builder.archive(head, 0).map(Arg::Var)
        })
    }

    fn with_path(&mut self) -> Option<Sequence> {
        let mut places = self.contents();
        places.retain(|((index, _), text)| {
            let op = &self.sequence[*index].op;
            *text == self.wish.seen && op.fixture().is_none() && !op.output.is("java.io.File")
        });
        let (place, _) = self.builder.rng.choice(&places)?;
        if places.len() == 1 {
            self.learn(*place, Form::Path);
        }
        with_input(self.sequence, *place, |head| self.builder.path_text(head))
    }

    fn with_file(&mut self) -> Option<Sequence> {
        let (number, name) = self.wish.wanted.split_once('/')?;
        let is_folder =
            |index: &usize| self.sequence[*index].op.fixture() == Some(Fixture::NewFolder);
        let folder = (0..self.wish.statement)
            .filter(is_folder)
            .nth(number.parse::<usize>().ok()?.checked_sub(1)?)?;
        if self.texts().iter().all(|(_, text)| text != name) {
            self.builder.lessons.learn_file_name(name);
        }
        let mut changed = self.sequence.clone();
        changed.insert_at(self.wish.statement, |head| {
            self.builder.write_file(head, folder, name)
        })?;
        Some(changed)
    }

    fn with_setting(&mut self, setting: Setting) -> Option<Sequence> {
        let at = self.wish.statement;
        if has_setting(self.sequence, &setting) {
            return None;
        }
        let mut changed = self.sequence.clone();
        changed.insert_at(at, |head| self.builder.set(head, &setting))?;
        let is_refused = matches!(self.outcome.ending(at), Ending::Stopped(..))
            && self.outcome.wishes.last() == Some(self.wish);
        self.builder
            .lessons
            .learn_setting(&self.sequence[at].op, setting, is_refused);
        Some(changed)
    }
}

/// The test's text, changed so that the code would see `wanted` for `seen`. The code may have cut
/// that out of the text, changed its case, or put something around it.
fn replaced(text: &str, seen: &str, wanted: &str) -> Option<String> {
    if let Some(start) = text.to_ascii_lowercase().rfind(&seen.to_ascii_lowercase()) {
        return Some([&text[..start], wanted, &text[start + seen.len()..]].concat());
    }
    if text.is_empty() {
        return None;
    }
    let (before, after) = seen.rsplit_once(text)?;
    Some(wanted.strip_prefix(before)?.strip_suffix(after)?.to_owned())
}

#[cfg(test)]
mod tests {
    use super::replaced;

    #[test]
    fn the_wanted_text_goes_where_the_seen_one_came_from() {
        assert_eq!(replaced("size=big kg", "big", "2").unwrap(), "size=2 kg");
        assert_eq!(replaced("-mode=x", "X", "FAST").unwrap(), "-mode=FAST");
        assert_eq!(
            replaced("x", "greeting.x", "greeting.evening").unwrap(),
            "evening"
        );
        assert_eq!(replaced("x", "greeting.x", "farewell"), None);
    }
}
