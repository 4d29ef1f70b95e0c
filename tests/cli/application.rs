//! Code with injected fields, constraints, Lombok, and interfaces that nothing implements.

use crate::support::{Json, Project, Run, assert_has};

const MOCKITO: &str = "<dependency><groupId>org.mockito</groupId><artifactId>mockito-core</artifactId>\
    <version>5.20.0</version><scope>test</scope></dependency></dependencies>";

/// Returns the installed tests of the service too.
fn install(project: &Project) -> (Run, String) {
    let run = project.run(
        project.command(["gen", "--install", "--sequences=8000"]),
        "target/callmemaybe",
    );
    for class in ["LoanService", "CatalogController"] {
        let branches = &run.class(class)["branches"];
        assert!(
            10 * branches["covered"].as_u64().unwrap() >= 7 * branches["total"].as_u64().unwrap(),
            "{class}: {branches}"
        );
    }
    // The only bug is the planted one: no answer that a repository would never give counts.
    assert_eq!(
        run.members("bug"),
        ["LoanService#averageDays"],
        "{}",
        run.messages
    );
    assert_has(
        &project.maven(&["test"]),
        &[
            "in loans.LoanServiceRegressionTest",
            "in loans.CatalogControllerRegressionTest",
        ],
    );
    (
        run,
        project.read("src/test/java/loans/LoanServiceRegressionTest.java"),
    )
}

#[test]
fn without_mockito_a_collaborator_is_a_shared_stub_and_an_unset_field_a_false_alarm() {
    let project = Project::from_corpus("projects/lombok");
    let (run, tests) = install(&project);
    assert_has(&tests, &["fake(LoanRepository.class)", "fakeReturns("]);
    assert_eq!(
        tests.matches("Proxy.newProxyInstance").count(),
        1,
        "{tests}"
    );
    let quotes: Vec<_> = run
        .findings("false-alarm")
        .iter()
        .map(|finding| finding["sentence"].to_string())
        .collect();
    assert_has(&quotes.join("\n"), &["@Autowired"]);

    let tested: Vec<_> = run.report["classes"]
        .items()
        .iter()
        .filter(|class| class["tests"] != 0)
        .map(|class| &class["class"])
        .collect();
    assert_eq!(tested, ["loans.CatalogController", "loans.LoanService"]);
    assert!(!run.tests_of("CatalogController").contains("main("));
}

#[test]
fn with_mockito_a_collaborator_is_a_mock() {
    let project = Project::from_corpus("projects/lombok");
    let (_, tests) = install(project.edit("pom.xml", "</dependencies>", MOCKITO));
    assert_has(
        &tests,
        &[
            "mock(LoanRepository.class)",
            "when(",
            ").thenReturn(",
            "verify(",
        ],
    );
    assert!(!tests.contains("Proxy"), "{tests}");
}

#[test]
fn an_accessor_is_tested_only_if_it_promises_something() {
    let project = Project::new();
    let source = r#"public class Badge {
        private String name = "guest", colour;
        public Badge(int level) { colour = level > 3 ? "gold" : "grey"; }
        /** @return the name, never null */
        public String getName() { return name; }
        public void clear() { name = null; }
        public String getColour() { return colour; }
        public void setColour(String colour) { this.colour = colour; }
    }"#;
    let run = project.class("Badge", source).generate(&["src"]);
    assert_eq!(run.members("bug"), ["Badge#getName"]);
    assert!(!run.tests_of("Badge").contains("setColour"));
    assert_has(
        &project
            .generate(&["src", "--all-members"])
            .tests_of("Badge"),
        &["setColour"],
    );
}
