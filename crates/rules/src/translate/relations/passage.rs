//! The pieces of a comment that the relation model reads: sentences, lists, the rows of tables
//! and code samples.

use std::borrow::Cow;
use std::ops::Range;

use base::text::single_spaced;
use java::javadoc::{Comment, List, Member, Sample, Section, Sentence, Span};

use crate::nlp::classifier;
use crate::spec::Origin;

/// Longer lists and samples are cut.
const MAX_STEPS: usize = 60;

/// Where in a class's comments a section stands.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    /// `None` for the comment of a class or a package.
    pub owner: Option<&'a Member>,
    pub origin: Origin,
    /// The parameter or the exception that the tag names.
    pub tag: &'a str,
    pub section: &'a Section,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Sentence,
    Steps,
    Bullets,
    Sample,
}

pub struct Passage<'a> {
    pub place: Place<'a>,
    pub form: Form,
    /// One sentence, the sentences of a list, or the lines of a sample.
    pub parts: Cow<'a, [Sentence]>,
    /// The sentence before it, which may introduce it or hold what its pronouns mean.
    pub lead: Option<&'a Sentence>,
}

impl<'a> Place<'a> {
    pub fn description(owner: Option<&'a Member>, comment: &'a Comment) -> Place<'a> {
        Place {
            owner,
            origin: owner.map_or(Origin::Class, |_| Origin::Description),
            tag: "",
            section: &comment.description,
        }
    }

    pub fn tag(
        owner: Option<&'a Member>,
        origin: Origin,
        tag: &'a str,
        section: &'a Section,
    ) -> Place<'a> {
        Place {
            owner,
            origin,
            tag,
            section,
        }
    }

    pub fn sentence(self, position: usize) -> Passage<'a> {
        let parts = &self.section.sentences[position..=position];
        self.passage(Form::Sentence, position, parts.into())
    }

    pub fn lists(self) -> impl Iterator<Item = Passage<'a>> {
        let passage = move |list: &List| {
            let form = if list.is_numbered {
                Form::Steps
            } else {
                Form::Bullets
            };
            let parts = &self.section.sentences[list.sentences.clone()];
            let parts = &parts[..parts.len().min(MAX_STEPS)];
            self.passage(form, list.sentences.start, parts.into())
        };
        let lists = self.section.lists.iter().map(passage);
        lists.filter(|list| list.parts.len() > 1)
    }

    /// Each row of a table as one sentence, in which the headings stand before their cells.
    pub fn rows(self) -> impl Iterator<Item = Passage<'a>> {
        let tables = self.section.tables.iter();
        let rows = tables.filter_map(|table| table.rows.split_first());
        rows.flat_map(move |(headings, rows)| {
            rows.iter().take(MAX_STEPS).filter_map(move |row| {
                let sentence = row_as_sentence(&self.section.sentences, headings, row)?;
                Some(self.passage(Form::Sentence, 0, vec![sentence].into()))
            })
        })
    }

    fn samples(self) -> impl Iterator<Item = Passage<'a>> {
        let passage = move |sample: &Sample| {
            self.passage(Form::Sample, sample.position, lines(sample).into())
        };
        let samples = self.section.code.iter().map(passage);
        samples.filter(|sample| !sample.parts.is_empty())
    }

    fn passage(self, form: Form, position: usize, parts: Cow<'a, [Sentence]>) -> Passage<'a> {
        Passage {
            place: self,
            form,
            parts,
            lead: self.section.sentences[..position].last(),
        }
    }
}

impl<'a> Passage<'a> {
    pub fn all(owner: Option<&'a Member>, comment: &'a Comment) -> Vec<Passage<'a>> {
        let description = Place::description(owner, comment);
        let mut places = vec![description];
        for (name, tag) in &comment.params {
            places.push(Place::tag(owner, Origin::Param, name, tag));
        }
        places.push(Place::tag(owner, Origin::Return, "", &comment.result));
        for (name, tag) in &comment.throws {
            places.push(Place::tag(owner, Origin::Throws, name, tag));
        }
        let mut passages = Vec::new();
        for place in places {
            passages.extend((0..place.section.sentences.len()).map(|at| place.sentence(at)));
        }
        passages.extend(description.lists().chain(description.samples()));
        passages.extend(description.rows());
        passages
    }

    /// The name of the member whose comment this is.
    pub fn owner(&self) -> Option<&'a str> {
        self.place.owner.map(|member| &*member.name)
    }

    /// The sentence that introduces a list or a sample, or the question that a sentence answers.
    pub fn introduction(&self) -> Option<&'a Sentence> {
        self.lead
            .filter(|lead| self.form != Form::Sentence || lead.text.ends_with('?'))
    }

    /// The passage as a rule quotes it.
    pub fn quote(&self) -> Sentence {
        let sentences = || self.introduction().into_iter().chain(self.parts.iter());
        let texts: Vec<&str> = sentences().map(|sentence| &*sentence.text).collect();
        let text = texts.join(" ");
        Sentence {
            text: match self.place.origin {
                Origin::Throws => format!("@throws {} {text}", self.place.tag),
                _ => text,
            },
            line: sentences().next().map_or(0, |first| first.line),
            spans: Vec::new(),
        }
    }

    /// What the filter sees. All code looks the same to it, so no name has to be resolved.
    pub fn features(&self) -> Vec<u16> {
        let mut words = match self.place.origin {
            Origin::Throws => vec!["@throws", self.place.tag],
            Origin::Param => vec!["@param"],
            Origin::Return => vec!["@return"],
            _ => vec!["@text"],
        };
        let sentences = self.introduction().into_iter().chain(self.parts.iter());
        for span in sentences.flat_map(|sentence| &sentence.spans) {
            match span {
                Span::Text(text) => words.extend(plain_words(text)),
                Span::Code(code) if code.ends_with(')') => words.push("@method"),
                Span::Code(_) => words.push("@code"),
                Span::Link { target, .. } if target.contains('#') => words.push("@method"),
                Span::Link { .. } => words.push("@code"),
            }
        }
        classifier::features(words.into_iter())
    }
}

fn plain_words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_alphabetic() && !"()'>".contains(c));
    words.filter(|word| !word.is_empty()).map(|word| {
        if word.contains("()") {
            "@method"
        } else {
            word.trim_matches(['(', ')'])
        }
    })
}

fn row_as_sentence(
    sentences: &[Sentence],
    headings: &[Range<usize>],
    row: &[Range<usize>],
) -> Option<Sentence> {
    let first = sentences[row.first()?.clone()].first()?;
    let mut whole = Sentence {
        line: first.line,
        ..Sentence::default()
    };
    for (column, (heading, cell)) in headings.iter().zip(row).enumerate() {
        for (joint, part) in [(if column == 0 { "" } else { "; " }, heading), (": ", cell)] {
            whole.text += joint;
            whole.spans.push(Span::Text(joint.to_owned()));
            if let Some(sentence) = sentences[part.clone()].first() {
                whole.text += &sentence.text;
                whole.spans.extend_from_slice(&sentence.spans);
            }
        }
    }
    Some(whole)
}

/// A sample's lines, each cut down to its calls and its comment. A line with neither is prose, or
/// a drawing, unless it is punctuated as Java.
fn lines(sample: &Sample) -> Vec<Sentence> {
    let mut lines = Vec::new();
    for (line, text) in (sample.line..).zip(sample.text.lines()).take(MAX_STEPS) {
        let (code, remark) = text.split_once("//").unwrap_or((text, ""));
        let mut spans = Vec::new();
        if code.contains([';', '{', '}', '=']) || code.trim_start().starts_with('.') {
            spans.extend(called_names(code).map(|name| Span::Code(format!("{name}()"))));
        } else if !code.trim().is_empty() {
            spans.push(Span::Text(code.to_owned()));
        }
        if !remark.trim().is_empty() {
            spans.push(Span::Text(format!(" ( {remark} )")));
        }
        if !spans.is_empty() {
            let text = single_spaced(text);
            lines.push(Sentence { spans, text, line });
        }
    }
    lines
}

fn called_names(code: &str) -> impl Iterator<Item = &str> {
    let heads = code
        .split_inclusive('(')
        .filter_map(|part| part.strip_suffix('('));
    let names = heads.filter_map(|head| head.rsplit(|c: char| !c.is_alphanumeric()).next());
    names.filter(|name| !name.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_is_cut_down_to_its_calls_and_remarks() {
        let sample = Sample {
            text: "\nint n = 1;\nkiln.heat(max(n, 2));  // optional\n}".into(),
            line: 7,
            position: 0,
        };
        let [line] = &lines(&sample)[..] else {
            panic!("one line has calls");
        };
        let code = |text: &str| Span::Code(text.into());
        let remark = Span::Text(" (  optional )".into());
        assert_eq!(line.spans, [code("heat()"), code("max()"), remark]);
        assert_eq!(line.line, 9);
    }
}
