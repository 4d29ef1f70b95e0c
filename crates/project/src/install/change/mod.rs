//! Edits the text of an installed file, member by member.

mod apply;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use java::api::local_name;
use junit::emit::{TestFile, free_identifiers, identifiers};

pub use self::apply::{Outcome, apply};
use super::{Marked, Member, TestFolder};

/// What one file is to become.
pub struct Change<'s> {
    test_folder: &'s TestFolder<'s>,
    pub path: PathBuf,
    subject: String,
    /// `None` for a new file.
    before: Option<&'s Marked>,
    after: Marked,
    /// The names of the members that the tool writes now.
    written: BTreeSet<String>,
}

impl<'s> Change<'s> {
    pub fn of(test_folder: &'s TestFolder, path: &Path, file: &'s Marked) -> Self {
        let after = Marked::parse(file.text.clone()).expect("it was parsed before");
        Self {
            test_folder,
            path: path.to_owned(),
            subject: file.subject.clone(),
            before: Some(file),
            after,
            written: BTreeSet::new(),
        }
    }

    pub(super) fn new_file(
        test_folder: &'s TestFolder,
        path: PathBuf,
        subject: &str,
        after: Marked,
    ) -> Self {
        let written = after
            .members
            .iter()
            .map(|member| member.name.clone())
            .collect();
        Self {
            test_folder,
            path,
            subject: subject.to_owned(),
            before: None,
            after,
            written,
        }
    }

    /// Adds the tests under names that are free. `None` if a simple name would mean two classes.
    pub(crate) fn adding(self, tests: &TestFile) -> Option<Self> {
        let mut renamed = TestFile {
            tests: Vec::new(),
            ..tests.clone()
        };
        for test in &tests.tests {
            let names = std::iter::once(test.name.clone())
                .chain((2..).map(|number| format!("{}{number}", test.name)));
            let mut free =
                names.filter(|name| self.after.members.iter().all(|member| member.name != *name));
            renamed.add(test.clone(), &[free.next()?, free.next()?]);
        }
        self.merging(&renamed, false)
    }

    /// A test takes the place of the one with its name, or else is added. So does a helper that has
    /// had to change with the code, unless a person has edited it.
    pub fn rewriting(self, tests: &TestFile) -> Option<Self> {
        self.merging(tests, true)
    }

    fn merging(mut self, tests: &TestFile, replaces_helpers: bool) -> Option<Self> {
        let new = self.test_folder.conventions.render(tests);
        if !names_agree(&self.after, &new) {
            return None;
        }
        let may_replace = |helper: &Member| replaces_helpers && self.after.owns(helper);
        let mut replaced = Vec::new();
        let mut added = Vec::new();
        for member in &new.members {
            let text = new
                .text_of(member)
                .replace("\r\n", "\n")
                .replace('\n', self.after.line_end());
            match self
                .after
                .members
                .iter()
                .find(|old| old.name == member.name)
            {
                Some(old) if !member.is_test && old.sum == member.sum => continue,
                // Other tests may rely on the helper as it is.
                Some(old) if !member.is_test && !may_replace(old) => {
                    return None;
                }
                Some(old) => replaced.push((old, Some(text))),
                None => added.push(text),
            }
            self.written.insert(member.name.clone());
        }
        self.edit(self.after.edited(&replaced, &added), new.imports);
        Some(self)
    }

    pub fn remove(&mut self, names: &BTreeSet<String>) {
        let members = self.after.members.iter();
        let gone: Vec<_> = members
            .filter(|member| names.contains(&member.name))
            .map(|member| (member, None))
            .collect();
        self.edit(self.after.edited(&gone, &[]), Vec::new());
        self.written.retain(|name| !names.contains(name));
    }

    /// Takes the new text, less the tool's helpers and the imports that only removed code has
    /// needed.
    fn edit(&mut self, text: String, more_imports: Vec<String>) {
        let old_words = words_of(&self.after);
        let file = Marked::parse(text).expect("whole members have changed");
        let file = self.without_idle_helpers(file);
        let words = words_of(&file);
        let is_needed = |import: &&String| {
            words.contains(local_name(import)) || !old_words.contains(local_name(import))
        };
        let mut imports: Vec<String> = file.imports.iter().filter(is_needed).cloned().collect();
        imports.extend(
            more_imports
                .into_iter()
                .filter(|import| !file.imports.contains(import)),
        );
        let is_unchanged = imports == file.imports || imports.is_empty();
        self.after = if is_unchanged {
            file
        } else {
            self.test_folder.conventions.with_imports(&file, imports)
        };
    }

    fn without_idle_helpers(&self, mut file: Marked) -> Marked {
        let is_idle = |file: &Marked, helper: &Member| {
            let uses_it = |other: &Member| {
                other.name != helper.name
                    && free_identifiers(file.text_of(other).lines()).contains(&helper.name)
            };
            let is_ours = self.after.owns(helper) || self.written.contains(&helper.name);
            !helper.is_test && is_ours && !file.members.iter().any(uses_it)
        };
        while let Some(helper) = file.members.iter().find(|member| is_idle(&file, member)) {
            file = Marked::parse(file.edited(&[(helper, None)], &[]))
                .expect("a whole member has gone");
        }
        file
    }

    fn stamp(&mut self) {
        let sums = match self.before {
            Some(before) if !before.is_untouched() => self.sums_after_edits(before),
            _ => self.after.all_sums(),
        };
        self.after = Marked::parse(self.after.stamped(&self.subject, &sums))
            .expect("only a comment has changed");
    }

    /// The sums of what people have edited or deleted stay, so that those tests do not come back.
    fn sums_after_edits(&self, before: &Marked) -> Vec<String> {
        let has =
            |file: &Marked, sum: &String| file.members.iter().any(|member| member.sum == *sum);
        let mut sums = before.sums().to_vec();
        sums.retain(|sum| !has(before, sum) || has(&self.after, sum));
        for member in &self.after.members {
            if self.written.contains(&member.name) {
                sums.push(member.sum.clone());
            }
        }
        sums
    }
}

/// Whether each simple name that both files use means the same class in both.
fn names_agree(old: &Marked, new: &Marked) -> bool {
    let meaning = |file: &Marked, word: &str| {
        file.imports
            .iter()
            .find(|import| local_name(import) == word)
            .cloned()
    };
    let has_wildcard = old.imports.iter().any(|import| import.ends_with('*'));
    words_of(old).intersection(&words_of(new)).all(|word| {
        let before = meaning(old, word);
        before == meaning(new, word) || (has_wildcard && before.is_none())
    })
}

fn words_of(file: &Marked) -> BTreeSet<String> {
    let code = file.text[file.import_range.end..]
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    code.flat_map(identifiers).collect()
}
