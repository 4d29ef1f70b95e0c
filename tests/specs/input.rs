//! Sources as they come: in other encodings, in archives, broken, or far too large.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{briefs, folder, refusal, run, stdout};

const KETTLE: &str = include_str!("../fixtures/specs/Kettle.java");
const ONCE: &str = "/** Can be called only once. */ void go() {}";

fn json_of(bytes: &[u8]) -> String {
    let sources = folder(&[]);
    fs::write(sources.path().join("Kettle.java"), bytes).unwrap();
    stdout(sources.path(), &["Kettle.java", "--all"])
}

fn write_zip(path: &Path, entries: &[(&str, &[u8])]) {
    let mut zip = ZipWriter::new(File::create(path).unwrap());
    for (name, bytes) in entries {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap();
}

fn warnings(folder: &Path, path: &str) -> String {
    String::from_utf8(run(folder, &[path]).stderr).unwrap()
}

#[test]
fn encodings_line_ends_and_margins_do_not_matter() {
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{KETTLE}")
            .encode_utf16()
            .flat_map(unit)
            .collect()
    };
    let variants: [(&str, Vec<u8>); 8] = [
        ("CRLF", KETTLE.replace('\n', "\r\n").into()),
        ("CR", KETTLE.replace('\n', "\r").into()),
        ("BOM", format!("\u{feff}{KETTLE}").into()),
        ("UTF-16LE", utf16(u16::to_le_bytes)),
        ("UTF-16BE", utf16(u16::to_be_bytes)),
        (
            "escapes",
            KETTLE
                .replace('é', "\\u00e9")
                .replace("boil", "b\\u006fil")
                .replace("/**", "\\u002f**")
                .into(),
        ),
        (
            "tabs",
            KETTLE
                .replace("  ", "\t")
                .replace("@param ", "@param\t")
                .into(),
        ),
        (
            "no stars",
            KETTLE
                .replace("   * ", "   ")
                .replace("   *\n", "\n")
                .into(),
        ),
    ];
    for (name, bytes) in variants {
        assert_eq!(
            json_of(&bytes),
            include_str!("../fixtures/specs/kettle.json"),
            "{name}"
        );
    }
}

#[test]
fn another_encoding_costs_no_rule_and_can_be_named() {
    let sources = folder(&[]);
    fs::write(
        sources.path().join("Kettle.java"),
        KETTLE
            .chars()
            .map(|letter| letter as u8)
            .collect::<Vec<_>>(),
    )
    .unwrap();
    let expected = include_str!("../fixtures/specs/kettle.json");
    assert_eq!(
        stdout(
            sources.path(),
            &["Kettle.java", "--all", "--encoding", "ISO-8859-1"]
        ),
        expected
    );
    assert_eq!(
        stdout(sources.path(), &["Kettle.java", "--all"]),
        expected.replace('é', "\u{fffd}")
    );

    fs::write(
        sources.path().join("Old.java"),
        b"class Old {\n void \xf6ffnen() {} }",
    )
    .unwrap();
    let warnings = warnings(sources.path(), "Old.java");
    assert!(
        warnings.contains("Old.java:2: this line cannot be decoded")
            && warnings.contains("--encoding"),
        "{warnings}"
    );
}

#[test]
fn markdown_comments_give_the_same_rules() {
    let source = "class Tap { void open() {}\n/// Pours. Only valid *after* [#open()].\n///\n/// @param cups must be `> 0`\nvoid pour(int cups) {} }";
    assert_eq!(
        briefs(folder(&[("Tap.java", source)]).path(), &[".", "--all"]),
        ["pour after open", "pour requires args[0] > 0"]
    );
}

#[test]
fn reads_archives_with_and_without_module_folders() {
    let sources = folder(&[]);
    for entry in ["home/Kettle.java", "home.module/home/Kettle.java"] {
        write_zip(
            &sources.path().join("src.zip"),
            &[(entry, KETTLE.as_bytes())],
        );
        assert_eq!(
            briefs(sources.path(), &["src.zip", "--class", "home.Kettle"]).len(),
            4
        );
    }
}

#[test]
fn a_syntax_error_is_a_warning_and_costs_no_other_rule() {
    let broken = format!("class Broken {{\n int x = ;\n {ONCE} }}");
    let newer = format!(
        "import module java.base; class Newer {{ Newer(int n) {{ check(n); super(); }} {ONCE} }}"
    );
    let sources = folder(&[
        ("Broken.java", &broken),
        ("Newer.java", &newer),
        ("Noise.java", "\0\u{1}}{ /** */ class"),
    ]);
    assert_eq!(briefs(sources.path(), &["."]), ["go once"; 2]);
    assert!(warnings(sources.path(), ".").contains("Broken.java:2: syntax error"));
}

#[cfg(unix)]
#[test]
fn paths_may_have_spaces_and_accents_and_links_may_loop() {
    let sources = folder(&[("mes sources/été/Kettle.java", KETTLE)]);
    std::os::unix::fs::symlink("..", sources.path().join("mes sources/été/loop")).unwrap();
    assert_eq!(briefs(sources.path(), &["mes sources"]).len(), 4);
}

#[test]
fn what_is_past_a_limit_is_skipped_with_a_warning() {
    let sources = folder(&[]);
    let nested = format!(
        "class Deep {{ {} {} {ONCE} }}",
        "class In {".repeat(2000),
        "}".repeat(2000)
    );
    let wordy = format!(
        "class Wordy {{ /** {} */ void f() {{}} {ONCE} }}",
        "must ".repeat(120_000)
    );
    let entries = [
        ("Huge.java", &vec![b' '; 17 << 20][..]),
        ("Deep.java", nested.as_bytes()),
        ("Wordy.java", wordy.as_bytes()),
    ];
    write_zip(&sources.path().join("big.jar"), &entries);
    assert_eq!(briefs(sources.path(), &["big.jar"]), ["go once"; 2]);
    let warnings = warnings(sources.path(), "big.jar");
    for limit in [
        "Huge.java: skipped: larger than the limit of 16 MiB",
        "nested more than 64 deep",
        "limit of 512 KiB",
    ] {
        assert!(warnings.contains(limit), "{warnings}");
    }
}

#[test]
fn an_archive_that_expands_past_the_limit_is_refused() {
    let sources = folder(&[]);
    let path = sources.path().join("bomb.jar");
    write_zip(
        &path,
        &[("A.java", b"class A {}"), ("B.java", b"class B {}")],
    );
    // Each entry of the central directory declares its expanded size 24 bytes in.
    let mut bytes = fs::read(&path).unwrap();
    for at in (0..bytes.len() - 28)
        .filter(|&at| bytes[at..].starts_with(b"PK\x01\x02"))
        .collect::<Vec<_>>()
    {
        bytes[at + 24..at + 28].copy_from_slice(&(3_u32 << 30).to_le_bytes());
    }
    fs::write(&path, bytes).unwrap();
    assert!(
        refusal(sources.path(), &["bomb.jar"]).contains("expands to more than the limit of 4 GiB")
    );
}

#[test]
fn a_path_that_holds_no_sources_is_refused() {
    let sources = folder(&[("notes.txt", "text")]);
    write_zip(&sources.path().join("classes.jar"), &[("A.class", b"")]);
    assert!(refusal(sources.path(), &["missing"]).contains("cannot read missing"));
    assert!(
        refusal(sources.path(), &["notes.txt"])
            .contains("notes.txt is not a folder, a .java file or a readable jar")
    );
    assert!(refusal(sources.path(), &["classes.jar"]).contains("give its -sources.jar"));
}

#[test]
fn any_jumble_of_words_gives_rules_about_members_that_exist() {
    let words = "must|not|be|called|before|after|once|only|until|if|unless|or|and|is|null|this|method|the|it|between|than|\
        less|at|least|from|to|,|.|(|)|;|:|-|<|>=|'|\"|0|1|n|{@code s}|{@link #open}|{@link #|open()|closed|empty|true|never|\
        returns|é|[|]|for|a|\n@param n|\n@param s|\n@return|\n@throws E";
    let words: Vec<&str> = words.split('|').collect();
    let mut random = fastrand::Rng::with_seed(11);
    let mut comment = || {
        (0..random.usize(1..14))
            .map(|_| words[random.usize(..words.len())])
            .collect::<Vec<_>>()
            .join(" ")
    };
    let members: String = (0..1500)
        .map(|index| {
            format!(
                "/** {} */ String f{index}(int n, String s) {{}}\n",
                comment()
            )
        })
        .collect();
    let sources = folder(&[(
        "A.java",
        &format!("class A {{ void open() {{}} void close() {{}} {members} }}"),
    )]);
    let rules = briefs(sources.path(), &[".", "--all"]);
    assert!(
        !rules.is_empty()
            && rules.iter().all(|rule| ["f", "open ", "close "]
                .iter()
                .any(|name| rule.starts_with(name)))
    );
}
