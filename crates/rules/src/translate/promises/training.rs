//! The model's inputs for its trainer, made by the code that makes them at run time.

use std::collections::HashMap;

use java::javadoc::{Class, Comment, Member};
use serde::Serialize;

use super::passage::passages;
use crate::nlp::classifier::Input;
use crate::translate::Reader;

#[derive(Serialize)]
pub struct Example {
    /// The file, the line, and the count of passages before it that start on that line.
    id: String,
    member: String,
    place: &'static str,
    text: String,
    /// The block of code that it leads into.
    sample: Option<String>,
    features: Vec<u16>,
    #[serde(flatten)]
    input: Input,
}

impl Reader {
    /// Every passage of a class's comments.
    pub fn promise_inputs(&self, binary_name: &str) -> Vec<Example> {
        let Some(class) = self.sources.class(binary_name) else {
            return Vec::new();
        };
        let mut counts: HashMap<u32, u32> = HashMap::new();
        let mut examples = Vec::new();
        for (member, doc) in class.comments() {
            for passage in passages(member, &Comment::read(doc)) {
                let line = passage.sentence.line;
                let count = counts.entry(line).or_default();
                examples.push(Example {
                    id: format!("{}:{line}.{count}", class.unit.file),
                    member: declaration(&class, member),
                    place: passage.place.name(),
                    text: passage.sentence.text.clone(),
                    sample: passage.sample.map(|sample| sample.text.clone()),
                    features: passage.features(&class, member),
                    input: passage.input(&class, member),
                });
                *count += 1;
            }
        }
        examples
    }
}

fn declaration(class: &Class, member: Option<&Member>) -> String {
    let class = class.simple_name();
    let Some(member) = member else {
        return class.to_owned();
    };
    let names: Vec<&str> = member.params.iter().map(|param| &*param.name).collect();
    let modifier = if member.is_static { "static " } else { "" };
    let (result, name) = (&member.result.name, &member.name);
    format!("{modifier}{result} {class}.{name}({})", names.join(", "))
}
