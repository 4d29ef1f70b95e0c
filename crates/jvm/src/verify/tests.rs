//! Verification against a fake toolchain, whose answers the lines of each test dictate.

use junit::emit::{Junit, Line, TestFile, TestMethod};

use super::*;

/// Words in the source tell it what to say of their line.
#[derive(Default)]
struct Scripted {
    /// The last that was compiled.
    text: String,
    /// The tests of each run that had any, and each restart.
    log: Vec<String>,
}

impl Scripted {
    fn result(&self, machine: Machine, test: &str, earlier: &[String]) -> TestResult {
        let head = format!("void {}()", test.split_once('#').unwrap().1);
        let body = (1..)
            .zip(self.text.lines())
            .skip_while(|(_, text)| !text.contains(&head))
            .take_while(|(_, text)| text.trim() != "}");
        for (line, text) in body {
            let is_assertion = text.contains("assertWrong")
                || (text.contains("assertLocal") && machine == Machine::FarEast)
                || (text.contains("assertEarly") && earlier.len() > 1)
                || (text.contains("assertClean")
                    && earlier.iter().any(|test| test.ends_with("#t1")));
            if is_assertion || text.contains("crash") {
                return TestResult::Failed {
                    line,
                    is_assertion,
                    exception: "Oops".into(),
                };
            }
        }
        TestResult::Passed
    }
}

impl Toolchain for Scripted {
    fn compile(&mut self, sources: &[(&PathBuf, &str)]) -> Result<Vec<Diagnostic>> {
        let (path, source) = sources[0];
        self.text = source.to_owned();
        let mut diagnostics = Vec::new();
        for (line, text) in (1..).zip(source.lines()) {
            let is_warning = text.contains("Old");
            let is_elsewhere = text.contains("elsewhere");
            if is_warning || is_elsewhere || text.contains("Absent") {
                diagnostics.push(Diagnostic {
                    file: if is_elsewhere {
                        "Other.java".into()
                    } else {
                        path.clone()
                    },
                    line,
                    message: "cannot find symbol\n  symbol: Absent".into(),
                    lint: is_warning.then(|| "deprecation".into()),
                });
            }
        }
        Ok(diagnostics)
    }

    fn run(&mut self, runs: &[Run]) -> Result<Vec<Vec<TestResult>>> {
        let mut results = Vec::new();
        for (machine, tests) in runs {
            if !tests.is_empty() {
                self.log.push(tests.join(" "));
            }
            let result = |at: usize| self.result(*machine, &tests[at], &tests[..at]);
            results.push((0..tests.len()).map(result).collect());
        }
        Ok(results)
    }

    fn restart(&mut self, _: Machine) {
        self.log.push("restart".into());
    }
}

/// The tests are named `t0`, `t1` and so on. Each word of one is a line.
fn file(tests: &[&str]) -> TestFile {
    let mut file = TestFile::new("p".into(), "T".into(), Junit::Five, String::new());
    let line = |word: &str| Line {
        text: word.to_owned(),
        is_assertion: word.starts_with("assert"),
        is_optional: word.starts_with("assert"),
        fallback: None,
    };
    for (number, words) in tests.iter().enumerate() {
        file.tests.push(TestMethod {
            name: format!("t{number}"),
            lines: words.split(' ').map(line).collect(),
            ..TestMethod::default()
        });
    }
    file
}

struct Verified {
    kept: Vec<String>,
    /// Each as `name: reason`.
    dropped: Vec<String>,
    dropped_assertions: usize,
    log: Vec<String>,
}

fn verified(file: &mut TestFile, must: Must) -> Verified {
    let mut tools = Scripted::default();
    let mut candidates = [Candidate::new(file, must)];
    rounds::verify(&mut tools, &mut candidates).unwrap();
    let [candidate] = candidates;
    let words = |test: &TestMethod| test.body().replace('\n', " ");
    Verified {
        kept: candidate.file.tests.iter().map(words).collect(),
        dropped: candidate
            .dropped_tests
            .iter()
            .map(|(name, why)| format!("{name}: {why}"))
            .collect(),
        dropped_assertions: candidate.dropped_assertions,
        log: tools.log,
    }
}

#[test]
fn tests_that_pass_stay_after_one_round() {
    let done = verified(&mut file(&["call assertRight", "call"]), Must::Pass);
    assert_eq!(done.kept, ["call assertRight", "call"]);
    assert_eq!(done.log.len(), 5);
    assert_eq!(done.log[..2], ["p.T#t0 p.T#t1", "p.T#t1 p.T#t0"]);
}

#[test]
fn an_assertion_that_fails_on_one_machine_or_in_one_order_goes_alone() {
    let done = verified(
        &mut file(&["assertEarly assertRight", "assertLocal assertRight", "call"]),
        Must::Pass,
    );
    assert_eq!(done.kept, ["assertRight", "assertRight", "call"]);
    assert_eq!(done.dropped_assertions, 2);
}

#[test]
fn a_dropped_assertion_leaves_the_call_that_it_made() {
    let mut file = file(&["assertWrong assertRight"]);
    file.tests[0].lines[0].fallback = Some("call".into());
    assert_eq!(verified(&mut file, Must::Pass).kept, ["call assertRight"]);
}

#[test]
fn a_test_goes_with_an_exception_its_last_assertion_or_a_needed_one() {
    let mut file = file(&[
        "crash assertRight",
        "assertWrong",
        "call",
        "assertWrong assertRight",
    ]);
    file.tests[3].lines[0].is_optional = false;
    let done = verified(&mut file, Must::Pass);
    assert_eq!(done.kept, ["call"]);
    assert_eq!(done.dropped[0], "t0: it does not pass in every JVM: Oops");
    assert_eq!(done.dropped_assertions, 0);
}

#[test]
fn a_test_may_lose_assertions_in_two_rounds_but_not_in_three() {
    let tests = [
        "assertWrong assertWrong assertRight",
        "assertWrong assertWrong assertWrong assertRight",
    ];
    let done = verified(&mut file(&tests), Must::Pass);
    assert_eq!(done.kept, ["assertRight"]);
    assert_eq!(done.dropped, ["t1: it does not pass in every JVM: Oops"]);
}

#[test]
fn an_error_in_an_import_costs_only_the_tests_that_use_it() {
    let mut file = file(&["Absent.call()", "call"]);
    file.imports.push("q.Absent".into());
    let done = verified(&mut file, Must::Compile);
    assert_eq!(done.kept, ["call"]);
    assert_eq!(
        done.dropped,
        ["t0: it does not compile: cannot find symbol"]
    );
    assert!(done.log.is_empty());
}

#[test]
fn an_error_outside_the_tests_costs_them_all() {
    let mut file = file(&["call", "call"]);
    file.annotations.push("@Absent".into());
    assert_eq!(verified(&mut file, Must::Pass).dropped.len(), 2);
}

#[test]
fn an_error_in_another_file_ends_the_verification() {
    let mut file = file(&["elsewhere"]);
    let mut candidates = [Candidate::new(&mut file, Must::Pass)];
    let error = rounds::verify(&mut Scripted::default(), &mut candidates).unwrap_err();
    assert!(error.to_string().contains("cannot compile the tests"));
}

#[test]
fn a_warning_is_suppressed_on_its_test_alone() {
    let mut file = file(&["call", "Old.call()"]);
    verified(&mut file, Must::Pass);
    assert!(file.suppressed.is_empty() && file.tests[0].suppressed.is_empty());
    assert!(file.tests[1].suppressed.contains("deprecation"));
}

#[test]
fn an_error_test_has_to_fail_and_a_hang_runs_alone() {
    let mut file = file(&["crash", "call", "assertWrong"]);
    file.tests[0].has_timeout = true;
    let done = verified(&mut file, Must::Fail);
    assert_eq!(done.kept, ["crash", "assertWrong"]);
    assert_eq!(
        done.dropped,
        ["t1: the failure does not repeat under JUnit"]
    );
    assert_eq!(done.log, ["p.T#t1 p.T#t2", "p.T#t0", "restart"]);
}

#[test]
fn a_test_that_goes_whole_costs_no_second_round() {
    let done = verified(&mut file(&["crash", "call"]), Must::Pass);
    assert_eq!((done.kept, done.log.len()), (vec!["call".to_owned()], 5));
}

#[test]
fn an_error_in_a_helper_costs_only_the_tests_that_use_it() {
    let mut file = file(&["call", "helper()"]);
    let source = "void helper() {\n    Absent.call();\n}";
    file.helpers.insert("helper".into(), source.into());
    assert_eq!(verified(&mut file, Must::Pass).kept, ["call"]);
}

#[test]
fn a_test_that_fails_among_those_of_other_batches_goes_as_a_whole() {
    let mut file = file(&["call assertEarly"; 3]);
    let mut tools = Scripted {
        text: file.render().text,
        log: Vec::new(),
    };
    let mut candidates = [Candidate::new(&mut file, Must::Pass)];
    rounds::run_together(&mut tools, &mut candidates).unwrap();
    assert_eq!(candidates[0].dropped_tests.len(), 1);
    assert_eq!(candidates[0].file.tests[0].body(), "call\nassertEarly");
}

#[test]
fn a_test_that_makes_another_fail_goes() {
    let tests = [
        "call",
        "soil",
        "call",
        "call",
        "call assertRight assertClean",
    ];
    let done = verified(&mut file(&tests), Must::Pass);
    assert_eq!(done.dropped, ["t1: it makes a later test fail"]);
}
