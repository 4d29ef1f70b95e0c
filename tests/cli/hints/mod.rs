//! Hints from a language model, played by a scripted server.

mod server;

use std::process::Command;
use std::sync::LazyLock;

use serde_json::{Value, json};
use server::{Act, MODEL, Server, TOKENS_PER_ANSWER, fails, says};

use crate::support::{Json, Project, Run, assert_has, corpus, files_under, out_folder};

const KEY: &str = "sk-test-0123456789abcdef";
/// Its assertion is wrong.
const GOOD: &str = "Sure:\n```java\n@Test\nvoid routes() {\n  Router router = new Router();\n  \
    assertEquals(\"bike\", router.route(\"PKG-1234-DE\", 20));\n}\n```\nThis covers the label.";
const PROSE: &str = "I would try a well-formed label.";

/// Compiled once, in a folder that outlives the tests.
static CLASSES: LazyLock<String> = LazyLock::new(|| {
    let folder = format!("{}/hints-classes", env!("CARGO_TARGET_TMPDIR"));
    Project::new().javac(corpus("hints"), &folder, &[]);
    folder
});

/// For `Router`, with the scripted model and a cache of the project's own, unless the arguments say
/// otherwise.
fn command(project: &Project, url: &str, args: &[&str]) -> Command {
    let sources = corpus("hints");
    let mut all = [
        &[
            "--classpath",
            &CLASSES,
            "--source",
            &sources,
            "--llm-url",
            url,
        ],
        args,
    ]
    .concat();
    for flag in [
        ["--class", "post.Router"],
        ["--llm-model", MODEL],
        ["--llm-cache", "cache"],
    ] {
        if !args.contains(&flag[0]) {
            all.extend(flag);
        }
    }
    let mut command = project.gen_command(&all);
    command.env("CALLMEMAYBE_LLM_KEY", KEY);
    command
}

fn generate(project: &Project, url: &str, args: &[&str]) -> Run {
    project.run(command(project, url, args), out_folder(args))
}

fn hints(run: &Run) -> &Value {
    &run.class("Router")["hints"]
}

fn problems(run: &Run) -> Vec<&str> {
    hints(run)["log"]
        .items()
        .iter()
        .map(|note| note["problem"].as_str().unwrap_or("none"))
        .collect()
}

fn covered(run: &Run) -> u64 {
    run.class("Router")["branches"]["covered"].as_u64().unwrap()
}

#[test]
fn a_good_hint_opens_branches_that_the_search_alone_does_not() {
    let (project, server) = (Project::new(), Server::playing(vec![says(GOOD)]));
    let alone = project.generate(&[
        "--classpath",
        &CLASSES,
        "--source",
        &corpus("hints"),
        "--class",
        "post.Router",
    ]);
    assert_eq!((covered(&alone), hints(&alone)), (1, &Value::Null));

    let run = generate(&project, &server.url(), &[]);
    assert_eq!(covered(&run), 4);
    let branch = |line, by_mutation| json!({ "member": "Router#route(String, int)", "line": line, "by_mutation": by_mutation });
    assert_eq!(
        hints(&run)["log"][0]["opened"],
        json!([branch(15, false), branch(18, false), branch(18, true)])
    );
    assert!(
        run.messages
            .contains("1 hint asked for, 1 usable, opening 3 branches"),
        "{}",
        run.messages
    );
    assert!(
        run.tests_of("Router").contains("\"pallet\"") && !run.tests_of("Router").contains("bike")
    );
    project.assert_suite_passes(&CLASSES, &[]);

    let request = &server.requests()[0];
    assert!(request.head.contains(&format!("Bearer {KEY}")) && request.body["model"] == MODEL);
    assert_has(
        request.question(),
        &[
            "return \"pallet\";",
            "Names the vehicle for a parcel.",
            "Pattern.compile(\"PKG-",
            "- @throws IllegalArgumentException if the label is malformed",
            "`if (grams == 31500) {` is never reached",
            "This test works",
        ],
    );
}

#[test]
fn a_model_that_writes_no_test_is_asked_for_values_in_a_form_that_the_server_may_refuse() {
    let acts = vec![
        says(PROSE),
        says(PROSE),
        fails(400, "response_format is not supported"),
        says(r#"{"values": ["parcel", "PKG-1234-DE"]}"#),
    ];
    let (project, server) = (Project::new(), Server::playing(acts));
    let run = generate(&project, &server.url(), &["--sequences", "4000"]);
    assert_eq!(covered(&run), 4);
    let requests = server.requests();
    let forms: Vec<bool> = requests
        .iter()
        .map(|one| one.body["response_format"].is_object())
        .collect();
    assert_eq!(forms, [false, false, true, false]);
    assert!(
        requests[3]
            .question()
            .contains("List five different input values")
    );
}

#[test]
fn a_run_repeats_offline_from_the_cache_with_any_number_of_jobs() {
    let customs = "Declaration form = new Declaration();\nform.classify(\"8471.30.00\");\nform.sign(me);\n\
        new Customs().duty(form);";
    let server = Server::following(move |_, request| {
        says(if request.question().contains("post.Customs") {
            customs
        } else {
            GOOD
        })
    });
    let (project, url) = (Project::new(), server.url());
    let run = |more: &[&str]| {
        generate(
            &project,
            &url,
            &[&["--class", "post.*", "--seed", "5"], more].concat(),
        )
    };
    let online = run(&["--jobs", "2"]);
    assert!(
        online
            .tests_of("Customs")
            .contains("classify(\"8471.30.00\")"),
        "{}",
        online.tests_of("Customs")
    );
    assert!(
        server
            .requests()
            .iter()
            .any(|request| request.question().contains("Reach it through `duty`"))
    );

    let sent = server.requests().len();
    let offline = run(&["--jobs", "1", "--out", "again", "--llm-requests", "0"]);
    assert_eq!(server.requests().len(), sent);
    drop(server);
    let unreachable = run(&["--out", "down"]);
    assert!(
        unreachable.messages.contains("only cached hints are used"),
        "{}",
        unreachable.messages
    );
    for again in [offline, unreachable] {
        assert_eq!(
            (&hints(&again)["cached"], &hints(&again)["requests"]),
            (&json!(1), &json!(0))
        );
        for class in ["Router", "Customs"] {
            assert_eq!(again.tests_of(class), online.tests_of(class));
            assert_eq!(
                again.class(class)["sequences"],
                online.class(class)["sequences"]
            );
        }
    }
}

#[test]
fn a_hint_that_cannot_be_read_or_throws_is_asked_for_once_more_with_the_reason() {
    let acts = [
        "new Router().send(1);",
        PROSE,
        "new Router().route(\"PKG-12\", 1);",
        GOOD,
    ];
    let server = Server::playing(acts.map(says).into());
    let run = generate(&Project::new(), &server.url(), &[]);
    let requests = server.requests();
    let lengths: Vec<_> = requests
        .iter()
        .map(|request| request.body["messages"].items().len())
        .collect();
    assert_eq!(lengths, [1, 3, 1, 3]);
    assert!(
        requests[1].last_words().contains("send"),
        "{}",
        requests[1].last_words()
    );
    assert!(
        requests[3]
            .last_words()
            .contains("IllegalArgumentException: malformed label: PKG-12")
    );
    assert_eq!(
        (&hints(&run)["asked"], &hints(&run)["usable"], covered(&run)),
        (&json!(4), &json!(1), 4)
    );
}

#[test]
fn a_busy_failing_or_silent_server_costs_at_most_a_warning() {
    let busy = Act::Fails(429, "Retry-After: 1\r\n".into(), "slow down".into());
    let server = Server::playing(vec![Act::Hangs, busy, fails(503, "loading"), says(GOOD)]);
    let run = generate(&Project::new(), &server.url(), &["--llm-timeout", "2"]);
    assert!(
        run.messages.contains("warning: the model server at")
            && run.messages.contains("not answered in time")
    );
    assert_eq!(
        (
            covered(&run),
            &hints(&run)["asked"],
            &hints(&run)["requests"]
        ),
        (4, &json!(2), &json!(4))
    );
}

#[test]
fn a_long_retry_after_is_obeyed_and_not_waited_for() {
    let server = Server::playing(vec![
        Act::Fails(429, "Retry-After: 3600\r\n".into(), "slow down".into()),
        says(GOOD),
    ]);
    let run = generate(&Project::new(), &server.url(), &[]);
    assert!(
        run.messages.contains("asks for a longer pause"),
        "{}",
        run.messages
    );
    assert_eq!((server.requests().len(), covered(&run)), (1, 1));
}

#[test]
fn empty_broken_and_cut_off_answers_and_prose_are_survived() {
    let cut_off = Act::StopsShort(
        "```java\nvoid test() {\n  new Router().route(\"PKG-1234-DE\", 2);\n  new Router().ro",
    );
    let server = Server::playing(vec![says(""), says(PROSE), Act::BreaksOff, cut_off]);
    let run = generate(&Project::new(), &server.url(), &[]);
    assert_eq!(
        problems(&run),
        [
            "the answer is empty",
            "the answer holds no Java code",
            "none"
        ]
    );
    assert_eq!(covered(&run), 4);
}

#[test]
fn the_search_goes_on_while_a_request_is_out_and_ends_without_it() {
    let server = Server::playing(vec![Act::Hangs]);
    let run = generate(
        &Project::new(),
        &server.url(),
        &[
            "--time-limit",
            "3",
            "--sequences",
            "3200",
            "--llm-timeout",
            "9999",
        ],
    );
    assert_eq!(problems(&run), ["the search ended before the answer came"]);
    assert_eq!(run.class("Router")["sequences"], 3200);
}

#[test]
fn useless_hints_are_not_asked_for_again_and_again() {
    let server = Server::playing(vec![says("new Router();")]);
    generate(&Project::new(), &server.url(), &["--sequences", "4000"]);
    assert_eq!(server.requests().len(), 2);
}

#[test]
fn the_budgets_of_requests_and_tokens_are_kept() {
    let requests_with = |act, args: &[&str]| {
        let server = Server::playing(vec![act]);
        let run = generate(&Project::new(), &server.url(), args);
        assert!(
            run.messages.contains("allows no further request"),
            "{}",
            run.messages
        );
        server.requests()
    };
    assert_eq!(
        requests_with(fails(500, "oops"), &["--llm-requests", "2"]).len(),
        2
    );
    let tokens = (TOKENS_PER_ANSWER + 300).to_string();
    let requests = requests_with(
        says(PROSE),
        &["--llm-tokens", &tokens, "--llm-answer-tokens", "50"],
    );
    assert_eq!(
        (requests.len(), &requests[0].body["max_tokens"]),
        (1, &json!(50))
    );
}

#[test]
fn a_wrong_key_model_or_address_ends_the_run_at_once() {
    let project = Project::new();
    let refusal = |act, path: &str, args: &[&str]| {
        let server = Server::playing(vec![act]);
        let message = project.refusal(&mut command(&project, &(server.url() + path), args));
        assert!(
            server.requests().len() <= 1 && !message.contains(KEY),
            "{message}"
        );
        message
    };
    let wrong_key = refusal(fails(401, &format!("Incorrect API key: {KEY}")), "", &[]);
    assert!(
        wrong_key.contains("refuses the key in CALLMEMAYBE_LLM_KEY"),
        "{wrong_key}"
    );
    let wrong_model = refusal(
        fails(404, "model 'huge' not found"),
        "",
        &["--llm-model", "huge"],
    );
    assert!(
        wrong_model.contains("has no model `huge`") && wrong_model.contains("it offers scripted"),
        "{wrong_model}"
    );
    assert!(refusal(says(GOOD), "/typo", &[]).contains("--llm-url"));

    let elsewhere = Server::playing(vec![says(GOOD)]);
    let redirect = Act::Fails(
        307,
        format!("Location: {}/chat/completions\r\n", elsewhere.url()),
        "moved".into(),
    );
    assert!(
        refusal(redirect, "", &["--llm-model", "moved"]).contains("307")
            && elsewhere.requests().is_empty()
    );
}

#[test]
fn a_settings_file_cannot_say_where_code_is_sent() {
    let (project, server) = (Project::new(), Server::playing(vec![says(GOOD)]));
    project.write(
        "callmemaybe.toml",
        format!("llm-url = \"{}\"\nllm-model = \"{MODEL}\"\n", server.url()),
    );
    let message = project.refusal(&mut project.gen_command(&["--classpath", &CLASSES]));
    assert!(
        message.contains("line 1") && message.contains("type --llm-url"),
        "{message}"
    );
    assert!(server.requests().is_empty());
}

#[test]
fn the_key_reaches_no_worker_no_file_and_no_message() {
    let project = Project::new();
    // What the worker sees of the variables shows in the class of an exception.
    project.class(
        "Gossip",
        r#"public class Gossip {
             public static int tell(String word) {
               if (word.matches("[a-f]{9}-x")) return 1;
               String seen = System.getenv("CALLMEMAYBE_LLM_KEY") + "/" + System.getenv("COPY") + "/" + System.getenv("OTHER");
               throw seen.equals("null/null/harmless") ? new IllegalStateException(seen) : new SecurityException(seen);
             }
           }"#,
    );
    project.javac("src", "classes", &[]);
    let echo = says(&format!("Gossip.tell(\"{KEY}\");"));
    let server = Server::playing(vec![echo, fails(400, &format!("bad request from {KEY}"))]);
    let args = [
        "--classpath",
        "classes",
        "--llm-url",
        &server.url(),
        "--llm-model",
        MODEL,
        "--llm-cache",
        "cache",
    ];
    let variables = [
        ("CALLMEMAYBE_LLM_KEY", KEY),
        ("COPY", KEY),
        ("OTHER", "harmless"),
    ];
    let run = project.run(project.gen_command(&args).envs(variables), "out");
    assert_eq!(
        run.class("Gossip")["hints"]["log"][0]["problem"],
        "tell(String) threw java.lang.IllegalStateException"
    );
    assert!(
        run.messages.contains("bad request from [key]") && !run.messages.contains(KEY),
        "{}",
        run.messages
    );
    assert_eq!(files_under(&project.root.join("cache")).len(), 1);
    for file in files_under(&project.root) {
        assert!(
            !String::from_utf8_lossy(&std::fs::read(&file).unwrap()).contains(KEY),
            "{}",
            file.display()
        );
    }
}

#[test]
fn a_hint_can_neither_change_a_file_nor_send_one_to_the_server() {
    let project = Project::new();
    project.write("private.txt", "for my eyes only");
    let file = format!(
        "java.nio.file.Path.of({:?})",
        project.root.join("private.txt")
    );
    let acts = [
        format!("new Router().route(java.nio.file.Files.readString({file}), 1);"),
        format!(
            "new Router().route(String.valueOf(java.nio.file.Files.deleteIfExists({file})), 1);"
        ),
        "new Router().route(Router.class.getDeclaredField(\"LABEL\").getName(), 1);".into(),
    ];
    let server = Server::playing(acts.map(Act::Says).into());
    let run = generate(&project, &server.url(), &[]);
    let problems = problems(&run);
    let is_refused =
        |problem: &&str| problem.ends_with("uses a path outside the test's own folder");
    assert!(
        problems[..2].iter().all(is_refused)
            && problems[2].contains("may not use java.lang.reflect"),
        "{problems:?}"
    );
    assert!(
        server
            .requests()
            .iter()
            .all(|request| !request.body.to_string().contains("my eyes"))
    );
    assert_eq!(project.read("private.txt"), "for my eyes only");
}
