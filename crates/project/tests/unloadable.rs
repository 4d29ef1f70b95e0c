//! Classes that no JVM could load are named and left out. javac makes the class files that these
//! tests damage.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use base::error::Result;
use callmemaybe_project::build::{OwnTests, Project, Selection, Setup, files_under};
use jvm::jdk::Jdk;
use model::sequence::Policy;

const SOURCE: &str = "
    class Good { void f() {} }
    class Cut { void f() {} }
    class Heir extends Cut { void g() {} }
    class Outer { static class Inner { void f() {} } }
    class Newer { void f() {} }
    class RingA extends RingB {}
    class RingB extends RingC {}
    class RingC {}
    class Taker { void f(Cut[] all) {} }";

fn compile(folder: &Path) -> PathBuf {
    let (source, classes) = (folder.join("All.java"), folder.join("classes"));
    fs::write(&source, SOURCE).unwrap();
    assert_eq!(
        Jdk::find(None)
            .unwrap()
            .compile(&[source], &[], None, &[], &classes)
            .unwrap(),
        None
    );
    classes
}

/// The subjects, and the error at the end of the run.
fn select(class_path: &Path, classes: &[&str]) -> Result<(Vec<String>, Option<String>)> {
    let project = Project::open(
        &Setup {
            class_path: Some(class_path.into()),
            ..Setup::default()
        },
        OwnTests::Unused,
    )?;
    let classes: Vec<String> = classes.iter().map(ToString::to_string).collect();
    let subjects = project.subjects(Selection {
        classes: &classes,
        methods: &[],
        changes: None,
        policy: &Policy::default(),
        takes_generated: true,
    })?;
    let names = subjects[0]
        .iter()
        .map(|subject| subject.class.name.to_string())
        .collect();
    Ok((
        names,
        project
            .check_none_left_out()
            .err()
            .map(|error| error.to_string()),
    ))
}

#[test]
fn a_class_that_cannot_be_loaded_fails_the_run_and_costs_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let classes = compile(folder.path());
    let edit = |class: &str, change: &dyn Fn(&mut Vec<u8>)| {
        let path = classes.join(format!("{class}.class"));
        let mut bytes = fs::read(&path).unwrap();
        change(&mut bytes);
        fs::write(path, bytes).unwrap();
    };
    edit("Cut", &|bytes| bytes.truncate(100));
    edit("Outer$Inner", &Vec::clear);
    edit("Newer", &|bytes| bytes[7] = 144);
    edit("RingB", &|bytes| {
        let at = bytes.windows(5).position(|name| name == b"RingC").unwrap();
        bytes[at + 4] = b'A';
    });
    fs::write(classes.join("._Good.class"), "what macOS leaves").unwrap();

    let (subjects, error) = select(&classes, &[]).unwrap();
    assert_eq!(subjects, ["Good", "RingC"]);
    assert!(
        error
            .unwrap()
            .contains(": Cut, Heir, Newer, Outer, RingA, RingB, Taker;")
    );
    assert_eq!(
        select(&classes, &["Good"]).unwrap(),
        (vec!["Good".into()], None)
    );
    assert!(
        select(&classes, &["Good", "Cut"])
            .unwrap()
            .1
            .unwrap()
            .contains(": Cut;")
    );
    assert!(
        select(&classes, &["Heir"])
            .unwrap_err()
            .to_string()
            .contains("the class file of Cut is damaged")
    );
}

#[test]
fn a_damaged_entry_of_a_jar_is_not_taken_as_missing() {
    let folder = tempfile::tempdir().unwrap();
    let mut jar = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for file in files_under(&compile(folder.path()), "class") {
        let stored = zip::write::SimpleFileOptions::default()
            .compression_method(zip::CompressionMethod::Stored);
        jar.start_file(file.file_name().unwrap().to_str().unwrap(), stored)
            .unwrap();
        jar.write_all(&fs::read(file).unwrap()).unwrap();
    }
    let mut bytes = jar.finish().unwrap().into_inner();
    // The first entry is Cut.
    let at = bytes
        .windows(8)
        .position(|name| name == b"All.java")
        .unwrap();
    bytes[at] = b'B';
    let path = folder.path().join("all.jar");
    fs::write(&path, bytes).unwrap();
    assert!(
        select(&path, &[])
            .unwrap()
            .1
            .unwrap()
            .contains(": Cut, Heir, Taker;")
    );
}
