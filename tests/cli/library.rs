//! The classes of a run as one library.

use crate::support::{Json, Project, Run, assert_has, java_files};

fn calculator() -> Project {
    let project = Project::new();
    let facade = r#"public class Calculator {
      public int eval(String text) { return new Lexer(text).value(); } }"#;
    let lexer = r#"class Lexer {
      private final String text;
      Lexer(String text) { this.text = text; }
      int value() {
        switch (text) {
          case "zero": return 0;
          case "dozen": return 12;
          default: return text.startsWith("neg") ? -1 : 1;
        }
      }
      int unused(int width) { return width > 3 ? 7 : 8; } }"#;
    project.class("Calculator", facade).class("Lexer", lexer);
    project
}

/// With neither `--sequences` nor `--time-limit`.
fn generate(project: &Project, out: &str, jobs: &str) -> Run {
    let command = project.command(["gen", "src", "--junit", "4", "--out", out, "--jobs", jobs]);
    project.run(command, out)
}

#[test]
fn internals_are_tested_through_the_published_class_and_directly_only_for_what_is_left() {
    let project = calculator();
    let run = generate(&project, "out", "1");
    assert_has(
        &run.tests_of("Calculator"),
        &[
            "eval(\"zero\")",
            "assertEquals(12, calculator.eval(\"dozen\"))",
            "eval(\"neg",
        ],
    );
    let direct = run.tests_of("Lexer");
    assert!(
        direct.contains(".unused(") && !direct.contains("dozen"),
        "{direct}"
    );
    let lexer = run.class("Lexer");
    assert_eq!(lexer["untested"].items().len(), 0);
    assert_eq!(
        lexer["branches"],
        serde_json::json!({ "covered": 10, "total": 10 })
    );
    project.javac("src", "classes", &[]);
    project.assert_suite_passes("classes", &[]);

    let again = generate(&project, "again", "2");
    assert_eq!(java_files(&run.out), java_files(&again.out));
}

#[test]
fn with_a_number_of_sequences_each_class_stands_alone() {
    let project = calculator();
    let run = project.generate(&["src"]);
    assert_has(&run.tests_of("Lexer"), &["\"dozen\""]);
    assert!(!run.tests_of("Calculator").contains("dozen"));
}

#[test]
fn a_reader_gets_what_the_writer_has_written() {
    let project = Project::new();
    let writer = r#"public class Packer {
      public void pack(java.io.OutputStream out, byte value) throws java.io.IOException {
        out.write(java.util.Base64.getEncoder().encode(new byte[] {'P', 'K', 9, 4, value, 0})); } }"#;
    let reader = r#"public class Unpacker {
      public int unpack(java.io.InputStream in) throws java.io.IOException {
        byte[] all = java.util.Base64.getMimeDecoder().decode(in.readAllBytes());
        if (!java.util.Arrays.equals(java.util.Arrays.copyOf(all, 4), new byte[] {'P', 'K', 9, 4})) {
          throw new java.io.IOException("no archive");
        }
        return 100; } }"#;
    project.class("Packer", writer).class("Unpacker", reader);
    // A repeatable run shows a search only those that are well ahead of it.
    let run = project.generate(&["src", "--jobs", "1", "--time-limit", "3"]);
    assert_has(
        &run.tests_of("Unpacker"),
        &["packer.pack(", ".toByteArray()", "assertEquals(100, "],
    );
}
