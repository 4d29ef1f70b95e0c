//! Mocks, what is handed to them, and Spring's controllers.

use serde_json::json;

use crate::support::{Project, Ran, assert_has, maven_jars, succeed};

fn mockito() -> String {
    maven_jars(&[
        "org.mockito:mockito-core:5.20.0",
        "net.bytebuddy:byte-buddy:1.17.7",
        "net.bytebuddy:byte-buddy-agent:1.17.7",
        "org.objenesis:objenesis:3.3",
    ])
}

/// Each method shows one thing that a mock does, so that a test is dropped if the worker's stand-in
/// and the emitted mock disagree about it.
fn mirror() -> Project {
    let types = [
        "boolean",
        "char",
        "long",
        "double",
        "Boolean",
        "Character",
        "Integer",
        "Float",
        "String",
        "int[]",
        "List<String>",
        "Set<String>",
        "Map<String, String>",
        "Collection<String>",
        "Iterable<String>",
        "SortedSet<String>",
        "LinkedList<String>",
        "TreeMap<String, String>",
        "Optional<String>",
        "OptionalInt",
        "java.time.Duration",
    ];
    let (mut answers, mut shows) = (String::new(), String::new());
    for (n, ty) in types.iter().enumerate() {
        answers += &format!("{ty} answer{n}();\n");
        shows += &format!(
            "public String show{n}() {{ return Arrays.deepToString(new Object[] {{oracle.answer{n}()}}); }}\n"
        );
    }
    let project = Project::new();
    project.class(
        "Oracle",
        &format!("import java.util.*;\npublic interface Oracle {{ {answers} boolean next(); int getRate(String key); String echo(String text); void ring() throws java.io.IOException; }}"),
    );
    project.class(
        "Mirror",
        &format!(
            r#"import java.util.*;
            public class Mirror {{
              private final Oracle oracle;
              public Mirror(Oracle oracle) {{ this.oracle = Objects.requireNonNull(oracle); }}
              {shows}
              public int turns() {{ return oracle.next() && !oracle.next() ? 1 : 0; }}
              public int keyed() {{ return oracle.getRate("gold") > 0 ? 1 : 0; }}
              public boolean isAnswered() {{ try {{ oracle.ring(); return true; }} catch (java.io.IOException e) {{ return false; }} }}
            }}"#
        ),
    );
    project
}

fn tests_of_mirror(libraries: &str) -> String {
    let project = mirror();
    project.javac("src", "classes", &[]);
    let class_path = format!("classes{libraries}");
    let run = project.generate(&[
        "--classpath",
        &class_path,
        "--class",
        "p.Mirror",
        "--sequences",
        "6000",
    ]);
    let class = run.class("Mirror");
    assert_eq!(class["dropped"]["reasons"], json!({}));
    assert_eq!(class["branches"]["covered"], class["branches"]["total"]);
    let tests = run.tests_of("Mirror");
    assert_eq!(
        (0..21).find(|n| !tests.contains(&format!(".show{n}()"))),
        None
    );
    project.assert_suite_passes(&class_path, &[]);
    tests
}

#[test]
fn the_stand_in_does_what_mockito_does() {
    assert_has(
        &tests_of_mirror(&format!(":{}", mockito())),
        &[
            "when(oracle.getRate(\"gold\"))",
            "doThrow(",
            "thenReturn(true, false)",
        ],
    );
}

#[test]
fn the_stand_in_does_what_the_emitted_proxy_does() {
    assert_has(&tests_of_mirror(""), &["fakeReturns(", "fakeThrows("]);
}

const ORDERS: &str = "src/main/java/p/Orders.java";

fn orders() -> Project {
    let project = Project::new();
    project.write(
        ORDERS,
        r#"package p;
        public class Orders {
          public static class Order { int total; public int getTotal() { return total; } }
          public interface Store { void save(Order order); }
          private final Store store;
          public Orders(Store store) { this.store = store; }
          public boolean place(int count) {
            if (count <= 0) return false;
            Order order = new Order();
            order.total = count * 7;
            store.save(order);
            return true;
          }
        }"#,
    );
    project.write("callmemaybe.toml", "sequences = 1500\njunit = 4\n");
    project.run(project.command(["gen", "--install"]), "callmemaybe-out");
    project
}

#[test]
fn what_is_saved_is_a_result_and_a_new_collaborator_costs_no_test() {
    let project = orders();
    let calls = || {
        let tests = project.read("src/test/java/p/OrdersRegressionTest.java");
        tests.matches(".place(").count()
    };
    let before = calls();
    project.edit(
        ORDERS,
        "Orders(Store store)",
        "Orders(Store store, Runnable bell)",
    );
    succeed(&mut project.command(["update", "--accept"]));
    assert_eq!(calls(), before);

    project.edit(ORDERS, "count * 7", "count * -7");
    let ran = Ran::of(project.command(["update"]));
    assert_eq!(ran.status, 1);
    assert_has(&ran.printed(), &["getTotal()", "now: -"]);
}

#[test]
fn an_entity_that_a_mock_returns_has_its_owner_and_their_ids() {
    let bean = |name: &str, ty: &str| {
        format!(
            "public class {name} {{ private Long id; private {ty} owner;
              public Long getId() {{ return id; }} public void setId(Long id) {{ this.id = id; }}
              public {ty} getOwner() {{ return owner; }} public void setOwner({ty} owner) {{ this.owner = owner; }} }}"
        )
    };
    let desk = r#"public class Desk {
      public interface Notes { java.util.Optional<Note> find(); }
      private final Notes notes;
      public Desk(Notes notes) { this.notes = notes; }
      public String access(long user) {
        Note note = notes.find().orElseThrow(IllegalStateException::new);
        return note.getOwner().getId() == user && note.getId() > 0 ? "granted" : "denied";
      } }"#;
    let project = Project::new();
    project
        .class("Note", &bean("Note", "User"))
        .class("User", &bean("User", "String"))
        .class("Desk", desk);
    let run = project.generate(&["src", "--class", "p.Desk", "--sequences", "1000"]);

    assert_eq!(run.class("Desk")["branches"]["covered"], 4);
}

#[test]
fn a_failure_that_needs_two_made_up_rows_is_unclear_and_one_that_needs_none_is_a_bug() {
    let project = Project::new();
    project
        .class("Row", "public record Row(int key) {}")
        .class("RowRepository", "public interface RowRepository { java.util.List<Row> findAll(); }")
        .class(
            "Index",
            r#"public class Index {
              private final RowRepository rows;
              public Index(RowRepository rows) { this.rows = java.util.Objects.requireNonNull(rows); }
              public int keys() { return rows.findAll().stream().collect(java.util.stream.Collectors.toMap(Row::key, row -> row)).size(); }
              public int share() { return 100 / rows.findAll().size(); }
            }"#,
        );
    let run = project.generate(&["src", "--classpath", &mockito(), "--sequences", "4000"]);
    assert_eq!(run.members("bug"), ["Index#share"]);
    assert_eq!(
        run.finding("unclear", "Index#keys")["cause"],
        "implausible-object"
    );
}

#[test]
fn a_controller_is_tested_by_its_routes_and_a_service_with_a_login() {
    let project = Project::from_corpus("projects/spring");
    let command = project.command(["gen", "--install", "--sequences", "4000"]);
    let run = project.run(command, "target/callmemaybe");

    assert_eq!(run.members("bug"), [""; 0]);
    assert_has(
        &project.read("src/test/java/notes/NoteControllerRegressionTest.java"),
        &[
            "standaloneSetup(",
            "get(\"/notes/{id}\"",
            "status().isNotFound()",
            "post(\"/notes\")",
            "status().isCreated()",
        ],
    );
    assert_has(
        &project.read("src/test/java/notes/NoteServiceRegressionTest.java"),
        &[
            "SecurityContextHolder.setContext(",
            "SecurityContextHolder::clearContext",
            "verify(",
            ".author()",
        ],
    );
}
