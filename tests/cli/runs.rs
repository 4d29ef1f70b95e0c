//! The run itself: repeatability, odd paths, and subjects that wear a worker out.

use crate::support::{Project, corpus, files_under, java_files};

#[test]
fn the_same_seed_gives_the_same_bytes_with_any_number_of_jobs() {
    let project = Project::new();
    project.javac(corpus("alarms/src"), "classes", &[]);
    let run = |seed, jobs, out| {
        project.generate(&[
            "--classpath",
            "classes",
            "--source",
            &corpus("alarms/src"),
            "--class",
            "press.*",
            "audio.*",
            "--seed",
            seed,
            "--jobs",
            jobs,
            "--out",
            out,
        ])
    };
    let (alone, together, other_seed) =
        (run("7", "1", "a"), run("7", "3", "b"), run("8", "2", "c"));
    assert_eq!(java_files(&alone.out), java_files(&together.out));
    assert_eq!(alone.report["findings"], together.report["findings"]);
    assert_ne!(java_files(&alone.out), java_files(&other_seed.out));
    assert_eq!(
        alone.finding("bug", "EchoEffect#tail")["id"],
        other_seed.finding("bug", "EchoEffect#tail")["id"]
    );
}

#[test]
fn a_class_whose_thread_fills_the_heap_is_reported_and_the_rest_is_kept() {
    let project = Project::new();
    let source = "public class Pool {
        static final java.util.List<byte[]> ALL = new java.util.ArrayList<>();
        static { new Thread(() -> { while (true) try { ALL.add(new byte[1 << 16]); } catch (Error full) {} }).start(); }
        public static String label(String name, long n) { return name + n; }
    }";
    project.class("Pool", source).class(
        "Dial",
        "public class Dial { public int one() { return 1; } }",
    );
    let run = project.generate(&["src", "--jobs", "1", "--sequences", "100000000"]);
    assert_eq!(run.class("Pool")["unfinished"]["cause"], "subject");
    assert!(
        run.messages
            .contains("p.Pool: it starts threads, and fills the heap"),
        "{}",
        run.messages
    );
    assert!(run.tests_of("Dial").contains("assertEquals(1, dial.one())"));
}

#[test]
fn objects_that_register_with_jmx_do_not_pile_up() {
    let project = Project::new();
    let source = r#"public class Pool implements PoolMBean {
        public Pool() throws Exception {
            var server = java.lang.management.ManagementFactory.getPlatformMBeanServer();
            int others = server.getMBeanCount();
            if (others > 1500) Runtime.getRuntime().halt(1);
            server.registerMBean(this, new javax.management.ObjectName("p:number=" + others));
        }
        public long add(long a, long b) { return a + b; }
    }"#;
    project
        .class("Pool", source)
        .class("PoolMBean", "public interface PoolMBean {}");
    let run = project.generate(&["src", "--sequences", "2000"]);
    assert_eq!(run.class("Pool")["hazards"], serde_json::json!([]));
    assert!(run.tests_of("Pool").contains("pool.add("));
}

#[cfg(unix)]
#[test]
fn spaces_accents_and_a_looping_link_do_no_harm_even_in_the_c_locale() {
    let project = Project::named("my app (copy) \u{e9}");
    project.class(
        "A",
        "public class A { public A(B b) { b.size(); } public int one() { return 1; } }",
    );
    project
        .class("B", "public class B { public int size() { return 2; } }")
        .write("t\u{e9} mp/keep", "");
    std::os::unix::fs::symlink("..", project.root.join("src/p/loop")).unwrap();
    let mut command = project.gen_command(&["src", "--class", "p.A"]);
    let run = project.run(
        command
            .env("LC_ALL", "C")
            .env("TMPDIR", project.root.join("t\u{e9} mp")),
        "out",
    );
    assert!(run.tests_of("A").contains("new A(new B())"));
    assert_eq!(
        files_under(&project.root.join("t\u{e9} mp")).len(),
        1,
        "the scratch folder is left behind"
    );
}

#[test]
fn a_search_that_meets_random_numbers_repeats_and_asserts_none() {
    let project = Project::new();
    let source = "public class Dice {
        public static int roll(int faces) { return new java.security.SecureRandom().nextInt(Math.max(faces, 1000)); }
        public static int pay(int stake) { int sum = 0; for (int n = roll(0) % 20 + java.util.concurrent.ThreadLocalRandom.current().nextInt(20); n > 0; n--) sum += n > stake ? 1 : 2; return sum; }
        public static int twice(int n) { return 2 * n; }
    }";
    project.class("Dice", source);
    let [first, second] = ["a", "b"].map(|out| project.generate(&["src", "--out", out]));
    assert_eq!(
        first.report["stats"]["calls"],
        second.report["stats"]["calls"]
    );
    let tests = first.tests_of("Dice");
    assert_eq!(tests, second.tests_of("Dice"));
    assert!(
        tests.contains("Dice.twice(") && !tests.contains(", Dice.roll("),
        "{tests}"
    );
}
