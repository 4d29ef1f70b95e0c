//! Maven and Gradle projects with no flags, judged by the build tools themselves.

use std::process::Command;

use crate::support::{
    Json, Project, QUICK_BUILDS, Run, assert_has, files_under, has_gradle, java_files, maven_jar,
    succeed,
};

const SHELF_TESTS: &str = "stock/src/test/java/shop/stock/ShelfRegressionTest.java";
const TILL_TESTS: &str = "till/src/test/java/shop/till/TillRegressionTests.java";

fn run(project: &Project, args: &[&str], out: &str) -> Run {
    project.run(
        project.command(["gen", "--sequences=1500"].iter().chain(args)),
        out,
    )
}

fn tests_in(source: &str) -> usize {
    source.matches("@Test").count()
}

#[test]
fn a_maven_project_gets_tests_that_its_own_build_runs() {
    let project = Project::from_corpus("projects/maven");
    let first = run(&project, &["--install"], "target/callmemaybe");
    assert_eq!(first.class("Till")["module"], "till");
    let (shelf, till) = (project.read(SHELF_TESTS), project.read(TILL_TESTS));
    // The header and the order of imports are the neighbours', and JUnit 4.12 has no assertThrows.
    assert!(
        shelf.starts_with("/*\n * Copyright The Shop Authors.")
            && till.starts_with("/*\n * Copyright"),
        "{shelf}"
    );
    assert!(
        shelf.find("import org.junit.Test").unwrap() < shelf.find("import static").unwrap(),
        "{shelf}"
    );
    assert!(
        shelf.contains("\n  @Test\n") && shelf.contains("} catch (IllegalArgumentException"),
        "{shelf}"
    );
    assert!(
        shelf.contains("@SuppressWarnings(\"deprecation\")") && till.contains("\"free\""),
        "{shelf}{till}"
    );
    assert!(
        !till.contains("EUR"),
        "the class needs the build's property, but its value is not asserted"
    );

    let row = format!("| `shop.stock.Shelf` | {} | ", tests_in(&shelf));
    let text = project.read("target/callmemaybe/pull-request.md");
    assert!(text.contains(&row), "{text}");

    let built = project.maven(&["test"]);
    for (class, source) in [
        ("ShelfRegressionTest", &shelf),
        ("TillRegressionTests", &till),
    ] {
        let line = built
            .lines()
            .find(|line| line.contains("Tests run:") && line.ends_with(class))
            .expect(&built);
        assert!(
            line.contains(&format!(
                "Tests run: {}, Failures: 0, Errors: 0",
                tests_in(source)
            )),
            "{line}"
        );
    }

    project.edit(SHELF_TESTS, "new Shelf();", "new Shelf(); // mine");
    let edited = project.read(SHELF_TESTS);
    let again = run(&project, &["--install"], "target/callmemaybe");
    assert!(
        again.messages.contains("Installed 0 tests"),
        "{}",
        again.messages
    );
    assert_eq!(
        (project.read(SHELF_TESTS), project.read(TILL_TESTS)),
        (edited, till)
    );
}

#[test]
fn new_tests_are_weighed_at_the_release_that_they_were_written_for() {
    let project = Project::from_corpus("projects/maven");
    // From Java 9 on, `Checksum` has another `update` that takes a null.
    let source = "package shop.stock; public class Sum implements java.util.zip.Checksum {
        private long sum;
        /** @param name the name, may be null */
        public void update(String name) { sum += name == null ? 7 : 1; }
        public void update(int b) { sum += b; }
        public void update(byte[] bytes, int from, int length) { sum += length; }
        public long getValue() { return sum; }
        public void reset() { sum = 0; } }";
    project.write("stock/src/main/java/shop/stock/Sum.java", source);
    run(
        &project,
        &["stock", "--install", "--class=shop.stock.Sum"],
        "stock/target/callmemaybe",
    );
    let tests = project.read("stock/src/test/java/shop/stock/SumRegressionTest.java");
    assert_has(&tests, &["null)"]);
}

#[test]
fn a_library_for_java_8_may_have_a_module_descriptor() {
    let project = Project::from_corpus("projects/maven");
    let twice = "<build><plugins><plugin><artifactId>maven-compiler-plugin</artifactId><executions>
        <execution><id>default-compile</id><configuration><release>9</release></configuration></execution>
        <execution><id>base</id><goals><goal>compile</goal></goals>
          <configuration><excludes><exclude>module-info.java</exclude></excludes></configuration>
        </execution></executions></plugin></plugins></build></project>";
    project.edit("stock/pom.xml", "</project>", twice);
    project.write(
        "stock/src/main/java/module-info.java",
        "module shop.stock {}",
    );
    let stock = run(&project, &["stock"], "stock/target/callmemaybe");
    assert_has(&stock.tests_of("Shelf"), &["new Shelf()"]);
}

#[test]
fn classes_of_another_language_are_called_but_get_no_tests() {
    let project = Project::from_corpus("projects/maven");
    let source = "package shop.stock; public class Crate {
        public int weight(Bottle bottle) { return bottle.size() > 3 ? 2 : 1; } }";
    project.write("stock/src/main/java/shop/stock/Crate.java", source);
    let source = "package shop.stock; public class Bottle {
        private final int size;
        public Bottle(int size) { this.size = size; }
        public int size() { return size < 0 ? 0 : size; } }";
    project.write("stock/src/main/java/shop/stock/Bottle.java", source);
    project.maven(&["compile", "--projects=stock"]);
    // The name of its source is all that tells the class from one that kotlinc has written.
    let class = project
        .root
        .join("stock/target/classes/shop/stock/Bottle.class");
    let mut bytes = std::fs::read(&class).unwrap();
    let name = bytes.windows(11).position(|part| part == b"Bottle.java");
    bytes[name.unwrap()..][..11].copy_from_slice(b"Bottles0.kt");
    std::fs::write(&class, bytes).unwrap();

    let stock = run(&project, &["stock"], "stock/target/callmemaybe");
    assert_has(&stock.tests_of("Crate"), &["new Bottle("]);
    assert!(!stock.class_names().contains(&"shop.stock.Bottle"));
}

#[test]
fn one_module_is_built_with_those_that_it_needs_and_a_failed_build_speaks_for_itself() {
    let project = Project::from_corpus("projects/maven");
    project.write(
        "mvnw",
        "#!/bin/sh\ntouch wrapper-was-used\nexec mvn \"$@\"\n",
    );
    let till = run(&project, &["till"], "till/target/callmemaybe");
    assert_eq!(till.class_names(), ["shop.till.Till"]);
    assert!(
        till.tests_of("Till").contains("new Shelf()")
            && project.root.join("wrapper-was-used").exists()
    );

    project.edit(
        "stock/pom.xml",
        "<artifactId>junit</artifactId>\n      <version>4.12",
        "<artifactId>hamcrest-core</artifactId><version>1.3",
    );
    project.edit("stock/pom.xml", ">junit<", ">org.hamcrest<");
    std::fs::remove_dir_all(project.root.join("stock/src/test")).unwrap();
    let message = project.refusal(&mut project.command(["gen", "stock", "--install"]));
    assert!(
        message.contains("<artifactId>junit-jupiter</artifactId>"),
        "{message}"
    );

    project.edit(
        "stock/src/main/java/shop/stock/Shelf.java",
        "counts.size()",
        "counts.sise()",
    );
    let message = project.refusal(&mut project.command(["gen"]));
    assert!(
        message.contains("Maven failed")
            && message.contains("Shelf.java")
            && message.contains("sise"),
        "{message}"
    );
}

#[test]
fn what_a_check_of_the_build_rejects_is_taken_out_one_file_after_another() {
    let project = Project::from_corpus("projects/maven");
    for number in 0..5 {
        let members =
            "public int good(int n) { return n + 1; } public int banned(int n) { return n - 1; }";
        project.write(
            &format!("stock/src/main/java/shop/stock/Box{number}.java"),
            format!("package shop.stock; public class Box{number} {{ {members} }}"),
        );
    }
    let check = |pattern: &str| {
        let script = format!(
            r#"case "$*" in *process-test-classes*) ! grep -rnH '{pattern}' --include='Box*Test.java' --exclude-dir=target "$PWD" | head -1 | grep . ;; *) exec mvn "$@" ;; esac"#
        );
        project.write("mvnw", script);
        project.command(["gen", "stock", "--install", "--sequences=300"])
    };
    let before = files_under(&project.root.join("stock/src"));
    assert_has(
        &project.refusal(check("^package").arg("--class=shop.stock.Box0")),
        &["left as it was", "Box0RegressionTest.java"],
    );
    assert_eq!(files_under(&project.root.join("stock/src")), before);

    let run = project.run(check(r"\.banned("), "stock/target/callmemaybe");
    assert_has(&run.messages, &["rejected by a check of the build"]);
    for number in 0..5 {
        let tests = project.read(&format!(
            "stock/src/test/java/shop/stock/Box{number}RegressionTest.java"
        ));
        assert!(
            tests.contains(".good(") && !tests.contains(".banned("),
            "{tests}"
        );
    }
}

#[test]
fn a_gradle_project_with_a_module_descriptor_gets_tests_that_its_own_build_runs() {
    if !has_gradle() {
        return;
    }
    let project = Project::from_corpus("projects/gradle");
    run(&project, &["--install"], "build/callmemaybe");
    let installed = project.read("src/test/java/garden/CanRegressionTest.java");
    assert!(
        installed.contains("\"empty\"") && !installed.contains(" ml\""),
        "{installed}"
    );
    succeed(
        Command::new("gradle")
            .args(["--quiet", "test"])
            .envs(QUICK_BUILDS)
            .current_dir(&project.root),
    );
    let results = project.read("build/test-results/test/TEST-garden.CanRegressionTest.xml");
    assert!(
        results.contains(&format!(
            "tests=\"{}\" skipped=\"0\" failures=\"0\"",
            tests_in(&installed)
        )),
        "{results}"
    );
}

#[test]
fn a_library_is_fetched_by_its_coordinate_with_its_sources() {
    let args = [
        "org.apache.commons:commons-collections4:4.1",
        "--class=org.apache.commons.collections4.iterators.IteratorEnumeration",
    ];
    let run = run(&Project::new(), &args, "callmemaybe-out");
    assert!(
        run.findings("false-alarm")
            .iter()
            .any(|finding| { finding["sentence"].text().contains("setIterator") })
    );
}

#[test]
fn a_formatter_changes_only_the_new_files_and_a_persons_file_keeps_its_name() {
    let project = Project::new();
    project.write(
        "src/main/java/p/Dial.java",
        "package p; public class Dial { public int twice(int n) { return 2 * n; } }",
    );
    let persons = "package p;\r\nclass DialRegressionTest {    }\r\n";
    project.write("src/test/java/p/DialRegressionTest.java", persons);
    project.write("format.sh", "sed -i 's/    /\\t/g' src/test/java/p/*.java");
    project.write("callmemaybe.toml", "install = true\n");
    run(&project, &["--formatter=sh format.sh"], "callmemaybe-out");
    let installed = project.read("src/test/java/p/DialRegression2Test.java");
    assert!(installed.contains("\r\n\t@Test\r\n"), "{installed}");
    assert_eq!(
        project.read("src/test/java/p/DialRegressionTest.java"),
        persons
    );
    run(&project, &["--formatter=sh format.sh"], "callmemaybe-out");
    assert_eq!(
        project.read("src/test/java/p/DialRegression2Test.java"),
        installed
    );
    assert_eq!(java_files(&project.root.join("src/test")).len(), 2);
}

#[test]
fn tests_for_java_8_use_nothing_newer() {
    let project = Project::new();
    let source = "public class Names { public java.util.List<String> of(java.util.List<String> a, java.util.Optional<String> b, \
        java.nio.ByteBuffer c) { return a.size() > 1 && b.isPresent() && c.hasRemaining() ? a : a.subList(0, 0); } }";
    let run = project
        .class("Names", source)
        .generate(&["src", "--release", "8"]);
    assert_eq!(
        run.class("Names")["dropped"]["tests"],
        0,
        "{:#}",
        run.class("Names")
    );
    project.javac("src", "classes", &["--release", "8"]);
    let class_path = format!("classes:{}", maven_jar("junit:junit:4.13.2"));
    project.javac(
        "out/regression",
        "tests",
        &["--release", "8", "-cp", &class_path],
    );
}
