//! Shapes of Java and of class paths that are hard to write a compiling test for.

use crate::support::{Project, Run, jdk_release, maven_jars};

fn assert_all_tested(run: &Run, classes: &[&str]) {
    for name in classes {
        let class = run.class(name);
        assert_eq!(class["dropped"]["reasons"], serde_json::json!({}), "{name}");
        assert_eq!(class["untested"], serde_json::json!([]), "{name}");
    }
}

#[test]
fn generics_overloads_and_nested_types_all_compile() {
    let project = Project::new();
    project.class(
        "Shapes",
        r#"import java.util.*;
           import java.util.List;
           import java.util.function.*;
           public class Shapes<K extends Comparable<? super K>, V> {
             public class Inner<W> { public Inner(W w) {} public String kind() { return "inner"; } }
             public interface Visitor<R> { R leaf(int n); R node(String name); }
             public enum Suit { HEARTS, SPADES }
             public static <E extends Enum<E>> int count(Class<E> type) { return type.getEnumConstants().length; }
             public static <T, L extends List<T>> int size(L list, T first) { return list.size(); }
             public static <X extends Throwable> int unless(boolean ok, Supplier<X> error) throws X { if (ok) return 1; throw error.get(); }
             public static int pick(Object value) { return 1; }
             public static int pick(CharSequence value) { return 2; }
             public static int pick(char[] value) { return 3; }
             public static int pick(long value) { return 4; }
             public static int pick(Long value) { return 5; }
             public static int pick(byte value, short other) { return 6; }
             public static <W> int from(Map<String, W> map) { return map == null ? 0 : 1; }
             public static int from(Properties map) { return map == null ? 2 : 3; }
             @SafeVarargs public static <T> int many(T... values) { return values.length; }
             public static int lists(List<String>[] lists, Map<String, ? super Integer> into) { return lists.length; }
             public static int raw(Comparable value, List list) { return 7; }
             public static float[][] grid(int n) { return new float[][] {{n, Float.NaN}}; }
             public static char quote(boolean single) { return single ? (char) 39 : (char) 0xD800; }
             public static int risky(int n) throws Throwable { return n; }
             public <R> R accept(Visitor<R> visitor) { return visitor.leaf(1); }
             public Map.Entry<K, ? extends V> pair(K key, V value) { return new AbstractMap.SimpleEntry<>(key, value); }
             public Inner<K> inner(K key) { return new Inner<>(key); }
             public Suit suit(Suit suit) { return suit; }
             protected int guarded() { return 8; }
             public int open = 9;
           }"#,
    );
    project.class(
        "List",
        "public class List { public int of(java.util.List<List> others, java.awt.Point at) { return others.size(); } }",
    );
    project.write(
        "src/p/Cafe.java",
        r"package p; class Caf\u00e9 { public int \u00e9clair(int n) { return n; } }",
    );
    let run = project.generate(&["src", "--sequences", "4000"]);
    assert_all_tested(&run, &["Shapes", "List", "Caf\u{e9}"]);
    project.javac("src", "classes", &[]);
    project.assert_suite_passes("classes", &[]);
}

#[test]
fn the_newest_language_of_this_jdk_works() {
    let project = Project::new();
    let body = match jdk_release() {
        21.. => {
            r#"return switch (shape) { case Circle(int r) when r > 2 -> "big"; case Circle c -> "small"; case Square s -> "square"; };"#
        }
        17.. => r#"return shape instanceof Circle c && c.radius() > 2 ? "big" : "other";"#,
        _ => return eprintln!("skipped: records need a JDK 17"),
    };
    let types = "public sealed interface Shape {} public record Circle(int radius) implements Shape {} public record Square() implements Shape {}";
    let run = project
        .class(
            "Modern",
            &format!("public class Modern {{ {types} public static String name(Shape shape) {{ {body} }} }}"),
        )
        .generate(&["src", "--junit", "5"]);
    assert!(
        run.tests_of("Modern")
            .contains(r#"assertEquals("big", Modern.name("#)
    );
}

#[test]
fn class_files_of_java_5_work_and_so_does_a_junit_without_assert_throws() {
    let class_path = maven_jars(&["commons-cli:commons-cli:1.3.1", "junit:junit:4.12"]);
    let project = Project::new();
    let run = project.generate(&[
        "--classpath",
        &class_path,
        "--class",
        "org.apache.commons.cli.Option",
    ]);
    assert!(
        run.tests_of("Option")
            .contains("} catch (IllegalArgumentException expected) {")
    );
    project.assert_suite_passes(&class_path, &[]);
}

#[test]
fn modular_multi_release_and_sealed_jars_are_read_as_the_jvm_reads_them() {
    let project = Project::new();
    project.class(
        "Age",
        r#"public class Age { public static String era() { return "old"; } static int hidden() { return 1; } }"#,
    );
    project
        .write("src/module-info.java", "module p { exports p; }")
        .javac("src", "base", &["--release", "9"]);
    project
        .write(
            "new/p/Age.java",
            project.read("src/p/Age.java").replace("old", "new"),
        )
        .javac("new", "eleven", &["--release", "11"]);
    project
        .write("manifest", "Sealed: true\n")
        .write("lib/notes.txt", "not a jar");
    let contents = ["-C", "base", ".", "--release", "11", "-C", "eleven", "."];
    let create = [
        "--create",
        "--file",
        "lib/age.jar",
        "--manifest",
        "manifest",
    ];
    project.jar(&[&create[..], &contents].concat());

    let tests = project.generate(&["--classpath", "lib/*"]).tests_of("Age");
    assert!(
        tests.starts_with("package generated.p;")
            && tests.contains(r#"assertEquals("new", Age.era());"#),
        "{tests}"
    );
    assert!(!tests.contains("hidden"));
    project.assert_suite_passes("lib/age.jar", &[]);
}

#[test]
fn a_class_file_that_is_too_new_names_the_jdk_that_it_needs() {
    let project = Project::new();
    project
        .class("Future", "public class Future {}")
        .javac("src", "classes", &[]);
    let mut bytes = std::fs::read(project.root.join("classes/p/Future.class")).unwrap();
    bytes[7] = 44 + 77;
    let message = project
        .write("classes/p/Future.class", bytes)
        .refusal(&mut project.gen_command(&["--classpath", "classes"]));
    assert!(
        message.contains("set JAVA_HOME to a JDK 77 or later"),
        "{message}"
    );
}
