//! The user's sources under a real javac.

use std::fs;

use callmemaybe_jvm::jdk::Jdk;

/// Compiles the first of the files. The others lie on the class path. Returns all class files,
/// as text.
fn compile(files: &[(&str, &[u8])], encoding: Option<&str>) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    let (root, out) = (folder.path().join("src"), folder.path().join("classes"));
    fs::create_dir(&root).unwrap();
    for (name, bytes) in files {
        fs::write(root.join(name), bytes).unwrap();
    }
    let result =
        Jdk::find(None)
            .unwrap()
            .compile(&[root.join(files[0].0)], &[root], encoding, &[], &out);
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
