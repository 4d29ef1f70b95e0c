//! Paths into a temporary folder, with what is there: nothing, a file, an archive or a small tree.

use java::api::{STRING, Type};
use model::sequence::{Arg, Fixture, Op, PATH, Sequence};

use super::{Builder, LONGEST_SEQUENCE, Use, text};
use crate::edit::append_call;

const FILE: &str = "java.io.File";
const USUAL_NAMES: [&str; 5] = ["a.txt", "a.txt", "b.txt", "c", "d/e.txt"];
const DEEPEST_ARCHIVE: usize = 2;

/// The rest are plain names, for code that only takes a path apart.
const PERCENT_TEMPORARY: u8 = 85;

/// Whether the input is a name that a fixture takes.
pub fn is_file_name(op: &Op, position: usize) -> bool {
    match op.fixture() {
        Some(Fixture::WriteFile | Fixture::WriteBytes) => position == 1,
        Some(Fixture::ZipOf) => position == 0,
        _ => false,
    }
}

impl Builder<'_> {
    /// Most of the time, for a `File` or a `Path`.
    pub(super) fn temporary(
        &mut self,
        sequence: &mut Sequence,
        wanted: Type,
        at: Use,
    ) -> Option<usize> {
        if !(wanted.is(PATH) || wanted.is(FILE)) || !self.catalog.has_folders() {
            return None;
        }
        if at.op.fixture().is_some() {
            return Some(self.folder(sequence));
        }
        if !self.percent(PERCENT_TEMPORARY) {
            return None;
        }
        let path = self.path(sequence)?;
        if wanted.is(PATH) {
            Some(path)
        } else {
            append_call(self.catalog, sequence, path, "toFile", &[])
        }
    }

    /// For a string that is used as a path.
    pub fn path_text(&mut self, sequence: &mut Sequence) -> Option<Arg> {
        let path = self.path(sequence)?;
        append_call(self.catalog, sequence, path, "toString", &[]).map(Arg::Var)
    }

    fn folder(&mut self, sequence: &mut Sequence) -> usize {
        let is_folder = |var: &usize| sequence[*var].op.fixture() == Some(Fixture::NewFolder);
        match (0..sequence.len()).rfind(is_folder) {
            Some(earlier) if self.percent(25) => earlier,
            _ => sequence.add(&self.catalog.fixture(Fixture::NewFolder), []),
        }
    }

    fn path(&mut self, sequence: &mut Sequence) -> Option<usize> {
        if sequence.len() >= LONGEST_SEQUENCE || !self.catalog.has_folders() {
            return None;
        }
        let folder = self.folder(sequence);
        match self.rng.u8(..100) {
            0..35 => {
                for _ in 0..self.rng.usize(..4) {
                    let name = self.file_name();
                    self.write_file(sequence, folder, &name);
                }
                Some(folder)
            }
            35..55 => {
                let name = text(&self.file_name());
                append_call(self.catalog, sequence, folder, "resolve", &[name])
            }
            _ => {
                let name = self.file_name();
                self.write_file(sequence, folder, &name)
            }
        }
    }

    /// One that the code has looked for or mentions, or a plain one with an ending that it mentions.
    pub fn file_name(&mut self) -> String {
        let usual = USUAL_NAMES[self.rng.usize(..USUAL_NAMES.len())];
        if self.percent(35) {
            return usual.into();
        }
        let known = self
            .constants
            .iter()
            .flat_map(|constants| &constants.file_names);
        let known: Vec<&String> = known.chain(&self.lessons.file_names).collect();
        match self.rng.choice(known).cloned() {
            Some(ending) if ending.starts_with('.') => {
                format!("{}{ending}", usual.trim_end_matches(".txt"))
            }
            Some(folder) if folder.ends_with('/') => format!("{folder}{}", self.file_name()),
            Some(name) => name,
            None => usual.into(),
        }
    }

    pub fn write_file(
        &mut self,
        sequence: &mut Sequence,
        folder: usize,
        name: &str,
    ) -> Option<usize> {
        let written = self.written_bytes(sequence, 15);
        let (fixture, contents) = match written.or_else(|| self.special_bytes(sequence, 0)) {
            Some(bytes) => (Fixture::WriteBytes, Arg::Var(bytes)),
            None => {
                let op = self.catalog.fixture(Fixture::WriteFile);
                (Fixture::WriteFile, self.argument(sequence, &op, 2)?)
            }
        };
        Some(sequence.add(
            &self.catalog.fixture(fixture),
            [Arg::Var(folder), text(name), contents],
        ))
    }

    /// Now and then, bytes that are not spelled out one by one.
    pub(super) fn whole_bytes(&mut self, sequence: &mut Sequence, at: Use) -> Option<usize> {
        // A call that gives nothing back is more likely to write its bytes than to read them.
        let chance = if at.op.output.is_void() { 4 } else { 50 };
        if let Some(written) = self.written_bytes(sequence, chance) {
            return Some(written);
        }
        if !self.catalog.has_folders() || self.constants.is_none() {
            return None;
        }
        let is_of_text = at.op.fixture().is_some() || self.percent(20);
        match self.special_bytes(sequence, 0) {
            None if is_of_text => self.bytes_of_text(sequence),
            special => special,
        }
    }

    /// An archive, if the code reads such, or one of the project's test resources.
    fn special_bytes(&mut self, sequence: &mut Sequence, depth: usize) -> Option<usize> {
        if self.lessons.reads_archives && depth < DEEPEST_ARCHIVE && self.percent(40) {
            return self.archive(sequence, depth);
        }
        if self.resources.is_empty() || !self.percent(12) {
            return None;
        }
        let name = text(self.rng.choice(&self.resources)?);
        Some(sequence.add(&self.catalog.fixture(Fixture::ReadResource), [name]))
    }

    pub fn archive(&mut self, sequence: &mut Sequence, depth: usize) -> Option<usize> {
        let contents = self
            .special_bytes(sequence, depth + 1)
            .or_else(|| self.bytes_of_text(sequence))?;
        let name = text(&self.file_name());
        Some(sequence.add(
            &self.catalog.fixture(Fixture::ZipOf),
            [name, Arg::Var(contents)],
        ))
    }

    fn bytes_of_text(&mut self, sequence: &mut Sequence) -> Option<usize> {
        let charset = self
            .catalog
            .member_of("java.nio.charset.StandardCharsets", "UTF_8", "")?;
        let op = self
            .catalog
            .member_of(STRING, "getBytes", "(Ljava/nio/charset/Charset;)")?;
        let contents = self.argument(sequence, &self.catalog.fixture(Fixture::WriteFile), 2)?;
        let charset = Arg::Var(sequence.add(&charset, []));
        Some(sequence.add(&op, [contents, charset]))
    }
}
