//! What `record` has to keep out of the trace and the tests.

use super::{TRACE, calls, program, record, record_main};
use crate::support::{Project, assert_has, succeed};

#[test]
fn secrets_are_left_out_wherever_they_are_named() {
    let project = program(
        "public static String login(String user, char[] password) { return user + ':' + new String(password); }
         public static int load(java.util.Map<String, String> settings) { return settings.size(); }
         public static void set(String key, String value) {}
         public static String currentToken() { return \"hidden-7\"; }
         public static String echo(String text) { return text; }",
        r#"Subject.currentToken();
         Subject.login("visible-user", "hidden-1".toCharArray());
         Subject.load(java.util.Map.of("API_KEY", "hidden-2", "colour", "visible-blue"));
         Subject.set("db.password", "hidden-3");
         Subject.echo("again: hidden-1");
         Subject.echo("{\"name\": \"visible-name\", \"accessToken\": \"hidden-4\"}");
         Subject.echo("host=visible-host\nmail.secret=hidden-5\n");
         Subject.echo("postgresql://app:hidden-6@db/shop");"#,
    );
    succeed(&mut record_main(&project, &["--no-tests"]));
    project.assert_nowhere(&["hidden"]);
    assert_has(
        &project.read(TRACE),
        &[
            "visible-user",
            "visible-blue",
            "visible-name",
            "visible-host",
        ],
    );
}

#[test]
fn a_parser_keeps_only_the_tokens_that_it_has_cut_from_its_input() {
    let project = Project::new();
    project.class(
        "FeedParser",
        "public class FeedParser { private String currentToken;
           public void signIn(String token) {}
           public String parse(String line) { currentToken = line.split(\" \")[0]; return take(currentToken); }
           String take(String token) { return token; } }",
    );
    project.class(
        "Main",
        r#"class Main { public static void main(String[] a) {
             FeedParser parser = new FeedParser(); parser.signIn("hidden-1"); parser.parse("visible-word rest"); } }"#,
    );
    project.javac("src", "classes", &[]);
    let flags = ["--class", "p.FeedParser", "--no-tests"];
    succeed(&mut record(&project, &flags, &["-cp", "classes", "p.Main"]));
    project.assert_nowhere(&["hidden"]);
    assert_has(&project.read(TRACE), &["visible-word rest"]);
}

#[test]
fn a_secret_is_found_in_a_text_of_any_format() {
    let project = program(
        "public static int size(Object text) { return 1; }",
        r#"String all = java.nio.file.Files.readString(java.nio.file.Path.of("texts.txt"));
         for (String text : all.strip().split("\n\n")) {
           Subject.size(text);
           Subject.size(text.replace("hidden", "hidden-b").getBytes("UTF-8"));
           Subject.size(text.replace("hidden", "hidden-c").toCharArray());
           Subject.size(text.replace("hidden", "hidden-d").getBytes("UTF-16LE"));
         }"#,
    );
    let texts = include_str!("../../fixtures/secrets.txt");
    // Each secret is a new one, so that none is known from an earlier text.
    let numbered = texts
        .split("hidden")
        .enumerate()
        .map(|(number, part)| format!("{part}hidden{number}"));
    let numbered: String = numbered.collect();
    project.write("texts.txt", numbered.rsplit_once("hidden").unwrap().0);
    succeed(&mut record_main(
        &project,
        &["--no-tests", "--max-calls=1000"],
    ));
    let calls = calls(&project, "#size");
    let texts: Vec<&str> = texts.trim().split("\n\n").collect();
    assert_eq!(calls.len(), 4 * texts.len());
    for (text, calls) in texts.iter().zip(calls.chunks(4)) {
        let kept = calls[0]["arguments"][0].as_str().unwrap_or_default();
        assert!(!kept.contains("hidden") && !kept.contains("tail"), "{kept}");
        assert_eq!(
            kept.matches("visible").count(),
            text.matches("visible").count(),
            "{text}\n{kept}"
        );
    }
    assert!(
        !project
            .read(TRACE)
            .replace("\\u0000", "")
            .contains("hidden")
    );
}

#[test]
fn what_the_program_is_handed_reaches_neither_the_trace_nor_the_tests() {
    let project = program(
        r#"static String apiKey = new StringBuilder("7-neddih").reverse().toString();
         public static String echo(String text) { return text; }
         public static int twice(int n) { return 2 * n; }
         public static String region() { return "in " + System.getenv("REGION"); }
         public static String reverse(String text) { return new StringBuilder(text).reverse().toString(); }
         public static String key() { return apiKey; }
         public static int count(java.util.List<String> passwords) { return passwords.size(); }"#,
        r#"Subject.echo("visible " + System.getenv("SHORT"));
         Subject.echo(System.getenv().get("TINY"));
         Subject.echo(System.getenv("REGION").toUpperCase());
         Subject.echo(System.getenv("REGION").substring(2, 12));
         Subject.echo(java.util.Base64.getEncoder().encodeToString(("a:" + System.getenv("REGION")).getBytes()));
         Subject.twice(Integer.parseInt(System.getenv("NUMBER")));
         Subject.region();
         Subject.key();
         Subject.echo(Subject.reverse(System.getenv("REGION")));
         Subject.echo("at " + System.getProperty("shop.place"));
         Subject.echo(System.getProperty("shop.absent", "visible-default") + System.getProperty("file.encoding"));
         Subject.echo(a[1]);
         var settings = new java.util.Properties();
         settings.load(new java.io.StringReader("mail.password hidden-5\nmail.host visible-host"));
         Subject.echo(settings.getProperty("mail.host") + settings.getProperty("mail.password"));
         Subject.count(java.util.List.of("hidden-6"));
         Subject.echo("hidden-6");"#,
    );
    let properties = ["-Dshop.place=hidden-3", "-Dfile.encoding=UTF-8"];
    let java = [
        &properties[..],
        &["-cp", "classes", "p.Main", "--db-password", "hidden-4"],
    ]
    .concat();
    let mut command = record(&project, &["--class", "p.Subject"], &java);
    command.envs([
        ("SHORT", "mauve"),
        ("TINY", "q~z"),
        ("REGION", "hidden-north-2"),
        ("NUMBER", "8642097"),
    ]);
    let run = project.run(command, "out");
    project.assert_nowhere(&[
        "mauve",
        "hidden-",
        "HIDDEN",
        "north",
        "htron",
        "q~z",
        "8642097",
        "ZGVuLW5vcnRo",
    ]);
    assert_has(
        &project.read(TRACE),
        &[
            "visible redacted",
            "visible-defaultUTF-8",
            "visible-hostredacted",
        ],
    );
    assert_has(&run.tests_of("Subject"), &["Subject.echo("]);
}

#[test]
fn a_secret_goes_from_the_lines_written_before_it_was_known() {
    let project = program(
        "public static String echo(String text) { return text; } public static void login(String password) {}",
        r#"Subject.echo("visible hidden-1");
         Subject.echo("hidden-1 " + "visible ".repeat(50));
         Subject.login("hidden-1");
         Runtime.getRuntime().halt(0);"#,
    );
    let run = project.run(record_main(&project, &[]), "out");
    project.assert_nowhere(&["hidden-1"]);
    assert_has(
        &run.tests_of("Subject"),
        &[r#"assertEquals("visible redacted", Subject.echo("visible redacted"));"#],
    );
}
