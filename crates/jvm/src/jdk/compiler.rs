//! Runs javac on the user's sources, as [`Decoded`] reads them.
//!
//! javac refuses a byte order mark, and a stray byte even in a comment. So it gets a copy in plain
//! UTF-8 of each file that is anything else.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

use base::error::{Context, Error, Result};
use base::text::{Decoded, ENCODING_ADVICE, encoding_named};
use encoding_rs::Encoding;
use java::javadoc::undecodable_line;
use walkdir::WalkDir;

use super::Jdk;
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
        let mut errors = self.javac(&files, class_path, out)?;
        // A folder of the class path may be large, so it is only looked through when that may help.
        if errors.is_some()
            && let Some(class_path) = copies.add_class_path(class_path)
        {
            errors = self.javac(&files, &class_path, out)?;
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
        let class_path = env::join_paths(class_path.iter().map(PathBuf::as_path).chain([out]));
        let mut javac = Command::new(self.tool("javac"));
        javac.args([
            "-J-XX:TieredStopAtLevel=1",
            "-J-XX:+UseSerialGC",
            "-g",
            "-parameters",
            "-nowarn",
            "-proc:none",
        ]);
        javac
            .args(["-Xmaxerrs", "10", "-encoding", "UTF-8", "-d"])
            .arg(out);
        // Even under `-proc:none`, javac starts the plugins that it finds on the class path, unless
        // it has this other path.
        javac.arg("-processorpath").arg(out);
        javac
            .arg("-cp")
            .arg(class_path.or_input(|| "cannot pass on the class path".into())?);
        process::use_utf8_locale(&mut javac);
        let done = process::output(
            javac.arg(format!("@{}", list.display())),
            process::BUILD_LIMIT,
        )
        .or_failure(|| "cannot run javac".into())?;
        Ok((!done.status.success())
            .then(|| String::from_utf8_lossy(&done.stderr).trim().to_owned()))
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
        let (before, front) = (self.all.len(), Path::new("class-path"));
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
                if name.extension().is_some_and(|end| end == "java") && seen.insert(name.to_owned())
                {
                    // If it cannot be read and is needed, javac says so.
                    _ = self.add(entry.path(), &front.join(name));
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Compiles the first of the files. The others lie on the class path. Returns all class files,
    /// as text.
    fn compile(
        files: &[(&str, &[u8])],
        encoding: Option<&str>,
    ) -> std::result::Result<String, String> {
        let folder = tempfile::tempdir().unwrap();
        let (root, out) = (folder.path().join("src"), folder.path().join("classes"));
        fs::create_dir(&root).unwrap();
        files
            .iter()
            .for_each(|(name, bytes)| fs::write(root.join(name), bytes).unwrap());
        let result =
            Jdk::find(None)
                .unwrap()
                .compile(&[root.join(files[0].0)], &[root], encoding, &out);
        if let Some(words) = result.unwrap_or_else(|error| Some(error.to_string())) {
            return Err(words
                .replace(&folder.path().display().to_string(), "")
                .replace('\\', "/"));
        }
        let classes = fs::read_dir(out)
            .unwrap()
            .flat_map(|file| fs::read(file.unwrap().path()).unwrap());
        Ok(String::from_utf8_lossy(&classes.collect::<Vec<u8>>()).into_owned())
    }

    #[test]
    fn marks_and_stray_bytes_in_comments_do_not_matter() {
        let wide: Vec<u8> = "\u{feff}class C { String s = \"thé\"; }"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        let files: [(&str, &[u8]); 4] = [
            (
                "A.java",
                b"\xef\xbb\xbfclass A { B b; C c; String s = \"caf\xc3\xa9\"; }\r\n",
            ),
            (
                "B.java",
                b"// M\xfcller\nclass B { String s = \"cr\xc3\xa8me\"; }",
            ),
            ("C.java", &wide),
            ("Unused.java", b"class Unused { String s = \"\xfc\"; }"),
        ];
        let classes = compile(&files, None).unwrap();
        assert!(
            ["café", "crème", "thé"]
                .iter()
                .all(|word| classes.contains(word))
        );
    }

    #[test]
    fn code_that_cannot_be_decoded_is_named_with_the_flag() {
        let older: (&str, &[u8]) = ("B.java", b"class B {\n String s = \"caf\xe9\"; }");
        for files in [&[older][..], &[("A.java", b"class A { B b; }"), older]] {
            let words = compile(files, None).unwrap_err();
            assert!(
                words.starts_with("/src/B.java:2: ") && words.contains("--encoding"),
                "{words}"
            );
        }
        assert!(
            compile(&[older], Some("ISO-8859-1"))
                .unwrap()
                .contains("café")
        );
    }

    #[test]
    fn errors_name_the_original_file() {
        let words = compile(
            &[("A.java", b"\xef\xbb\xbfclass A {\r\n Absent a; }")],
            None,
        )
        .unwrap_err();
        assert!(words.starts_with("/src/A.java:2: "), "{words}");
    }
}
