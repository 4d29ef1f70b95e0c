//! Runs javac on the user's sources, as [`Decoded`] reads them.
//!
//! javac refuses a byte order mark, and a stray byte even in a comment. So it gets a copy in plain
//! UTF-8 of each file that is anything else.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use base::error::{Context, Error, Result};
use base::text::{Decoded, ENCODING_ADVICE, encoding_named};
use encoding_rs::Encoding;
use java::javadoc::undecodable_line;
use tracing::debug;
use walkdir::WalkDir;

use super::Jdk;
use super::javac::{Compilation, Sources};
use crate::process;

impl Jdk {
    /// Compiles the user's sources into `out`, with those that they need from the folders of the
    /// class path. On failure it returns the compiler's own words. Code that cannot be decoded
    /// is an error.
    pub fn compile(
        &self,
        sources: &[PathBuf],
        class_path: &[PathBuf],
        encoding: Option<&str>,
        options: &[String],
        out: &Path,
    ) -> Result<Option<String>> {
        let mut copies = Copies {
            folder: out.with_extension("utf8"),
            encoding: encoding.and_then(encoding_named),
            all: Vec::new(),
        };
        let mut files = Vec::new();
        for (number, source) in sources.iter().enumerate() {
            let place = Path::new(&number.to_string()).join(source.file_name().unwrap_or_default());
            files.push(
                copies
                    .add(source, &place)
                    .or_input(|| format!("cannot read {}", source.display()))?,
            );
        }
        copies.all.iter().try_for_each(SourceCopy::check)?;
        let mut errors = self.javac(&files, class_path, options, out)?;
        // A folder of the class path may be large, so it is only looked through when that may help.
        if errors.is_some()
            && let Some(class_path) = copies.add_class_path(class_path)
        {
            errors = self.javac(&files, &class_path, options, out)?;
            let is_used = |copy: &&SourceCopy| {
                let class = copy
                    .path
                    .strip_prefix(&class_path[0])
                    .map(|name| out.join(name).with_extension("class"));
                class.is_ok_and(|class| class.is_file())
                    || errors.iter().any(|words| words.contains(&copy.shown()))
            };
            copies
                .all
                .iter()
                .filter(is_used)
                .try_for_each(SourceCopy::check)?;
        }
        Ok(errors.map(|words| copies.with_original_paths(words)))
    }

    fn javac(
        &self,
        sources: &[PathBuf],
        class_path: &[PathBuf],
        options: &[String],
        out: &Path,
    ) -> Result<Option<String>> {
        // A file of arguments has no limit on its length, but quoting rules of its own.
        let quote = |path: &PathBuf| {
            format!(
                "\"{}\"\n",
                path.display()
                    .to_string()
                    .replace('\\', "\\\\")
                    .replace('"', "\\\"")
            )
        };
        let list = out.with_extension("sources");
        fs::create_dir_all(out)
            .and_then(|()| fs::write(&list, sources.iter().map(quote).collect::<String>()))
            .or_failure(|| format!("cannot write {}", list.display()))?;
        let compilation = Compilation {
            sources: Sources::Users,
            class_path: class_path.to_vec(),
            out,
        };
        let mut javac = Command::new(self.tool("javac"));
        javac.args(super::quick_start(&[]).iter().map(|it| format!("-J{it}")));
        javac.args(compilation.options()?).args(options);
        javac.arg(format!("@{}", list.display()));
        process::use_utf8_locale(&mut javac);
        debug!("compiling {} source files", sources.len());
        let done = process::output(&mut javac, process::BUILD_LIMIT)
            .or_failure(|| "cannot run javac".into())?;
        if done.status.success() {
            return Ok(None);
        }
        Ok(Some(
            String::from_utf8_lossy(&done.stderr).trim().to_owned(),
        ))
    }
}

struct Copies {
    folder: PathBuf,
    encoding: Option<&'static Encoding>,
    all: Vec<SourceCopy>,
}

struct SourceCopy {
    original: PathBuf,
    path: PathBuf,
    undecodable_line: Option<usize>,
}

impl Copies {
    /// Returns the file for javac: the original, or a copy at `place` in the folder.
    fn add(&mut self, original: &Path, place: &Path) -> io::Result<PathBuf> {
        let bytes = fs::read(original)?;
        let source = Decoded::new(&bytes, self.encoding);
        if source.text.as_bytes() == bytes {
            return Ok(original.to_owned());
        }
        let path = self.folder.join(place);
        fs::create_dir_all(path.parent().unwrap_or(&self.folder))?;
        fs::write(&path, &source.text)?;
        // Between a source and its class file, javac takes the newer.
        File::options()
            .write(true)
            .open(&path)?
            .set_modified(fs::metadata(original)?.modified()?)?;
        let undecodable_line = undecodable_line(&source);
        self.all.push(SourceCopy {
            original: original.to_owned(),
            path: path.clone(),
            undecodable_line,
        });
        Ok(path)
    }

    /// The class path with a folder of copies in front, if any of its sources needs one.
    fn add_class_path(&mut self, class_path: &[PathBuf]) -> Option<Vec<PathBuf>> {
        let before = self.all.len();
        let front = Path::new("class-path");
        let mut seen = rustc_hash::FxHashSet::default();
        for root in class_path.iter().filter(|entry| entry.is_dir()) {
            let may_be_package = |entry: &walkdir::DirEntry| {
                let is_name = !entry
                    .file_name()
                    .to_string_lossy()
                    .contains(['.', '-', ' ']);
                entry.depth() == 0 || !entry.file_type().is_dir() || is_name
            };
            for entry in WalkDir::new(root)
                .into_iter()
                .filter_entry(may_be_package)
                .flatten()
            {
                let Ok(name) = entry.path().strip_prefix(root) else {
                    continue;
                };
                let is_source = name.extension().is_some_and(|end| end == "java");
                if !is_source || !seen.insert(name.to_owned()) {
                    continue;
                }
                // If it cannot be read and is needed, javac says so.
                if let Err(error) = self.add(entry.path(), &front.join(name)) {
                    debug!("cannot read {}: {error}", entry.path().display());
                }
            }
        }
        (self.all.len() > before).then(|| [&[self.folder.join(front)], class_path].concat())
    }

    fn with_original_paths(&self, words: String) -> String {
        self.all.iter().fold(words, |words, copy| {
            words.replace(&copy.shown(), &copy.original.display().to_string())
        })
    }
}

impl SourceCopy {
    fn shown(&self) -> String {
        self.path.display().to_string()
    }

    fn check(&self) -> Result<()> {
        let Some(line) = self.undecodable_line else {
            return Ok(());
        };
        Err(Error::Input(format!(
            "{}:{line}: this line cannot be decoded; {ENCODING_ADVICE}",
            self.original.display()
        )))
    }
}
