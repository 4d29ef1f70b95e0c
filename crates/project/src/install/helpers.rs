//! The project's other test sources, such as factories, where the build has not compiled them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use base::text;
use junit::emit::identifiers;

use crate::build::{Layout, files_under};

pub struct Helpers {
    by_name: BTreeMap<String, Vec<PathBuf>>,
    texts: BTreeMap<PathBuf, String>,
    encoding: Option<&'static encoding_rs::Encoding>,
}

impl Helpers {
    /// All but the `own` files.
    pub fn of(layout: &Layout, own: &[&PathBuf]) -> Self {
        let mut by_name = BTreeMap::<String, Vec<PathBuf>>::new();
        if layout.test_classes.is_empty() {
            let sources = layout
                .test_sources
                .iter()
                .flat_map(|root| files_under(root, "java"));
            for source in sources.filter(|source| !own.contains(&source)) {
                let name = source.file_stem().unwrap_or_default().to_string_lossy();
                by_name.entry(name.into()).or_default().push(source);
            }
        }
        Self {
            by_name,
            texts: BTreeMap::new(),
            encoding: layout.charset(),
        }
    }

    /// Those that the text mentions, and those that these mention in turn.
    pub fn needed_by(&mut self, text: &str) -> Vec<PathBuf> {
        let code_words = |text: &str| -> BTreeSet<String> {
            text.lines()
                .filter(|line| !line.trim_start().starts_with(['/', '*']))
                .flat_map(identifiers)
                .collect()
        };
        let mut pending = code_words(text);
        let mut needed = Vec::new();
        while let Some(word) = pending.pop_first() {
            for helper in self.by_name.get(&word).cloned().unwrap_or_default() {
                if !needed.contains(&helper) {
                    pending.extend(code_words(self.text_of(&helper)));
                    needed.push(helper);
                }
            }
        }
        needed
    }

    pub fn text_of(&mut self, helper: &Path) -> &str {
        let read = || text::decode(&fs::read(helper).unwrap_or_default(), self.encoding);
        self.texts.entry(helper.to_owned()).or_insert_with(read)
    }
}
