//! Code that uses files, threads, global state or a logger, and inputs that the code describes.

use crate::support::{Project, assert_has, corpus, corpus_table, files_under, maven_jars};

/// Runs the suite with an empty folder for temporary files, which has to stay so.
fn assert_passes_and_leaves_nothing(project: &Project, class_path: &str) {
    let temporary = project.root.join("temporary");
    std::fs::create_dir(&temporary).unwrap();
    let flag = format!("-Djava.io.tmpdir={}", temporary.display());
    project.assert_suite_passes(class_path, &[&flag, "-Duser.timezone=Asia/Tehran"]);
    assert_eq!(std::fs::read_dir(&temporary).unwrap().count(), 0);
}

#[test]
fn every_class_from_the_field_gets_a_sound_suite() {
    let project = Project::new();
    let sources = corpus("field/src");
    project.javac(&sources, "classes", &[]);
    let run = project.generate(&[
        "--classpath",
        "classes",
        "--source",
        &sources,
        "--sequences",
        "4000",
    ]);

    assert_eq!(run.members("bug"), [""; 0]);
    for row in corpus_table("field/subjects.tsv") {
        let name = row[0].strip_prefix("field.").unwrap();
        let branches = &run.class(name)["branches"];
        let count = |key: &str| branches[key].as_u64().unwrap();
        assert!(
            5 * count("covered") >= 3 * count("total"),
            "{name}: {branches}"
        );
    }
    assert_has(&run.tests_of("Surveyor"), &["Sample.class"]);
    assert_has(&run.tests_of("Dimmer"), &["setProperty("]);
    assert_has(&run.tests_of("Courier"), &[".get(10L, TimeUnit.SECONDS)"]);
    assert_passes_and_leaves_nothing(&project, "classes");
}

#[test]
fn paths_point_into_a_temporary_folder_and_what_is_written_is_asserted() {
    let project = Project::new();
    let source = r#"import java.io.*;
        import java.nio.file.*;
        public class Diary {
          public static void note(Path file) throws IOException { Files.writeString(file, "dear diary"); }
          public static int count(File folder) { String[] names = folder.list(); return names == null ? -1 : names.length; }
          public static boolean isBlank(String path) throws IOException {
            try (InputStream in = new FileInputStream(path)) { return in.read() < 0; }
          }
          public static void litter() throws IOException { Files.writeString(Path.of("litter.txt"), "x"); }
        }"#;
    let run = project
        .class("Diary", source)
        .generate(&["src", "--sequences", "3000"]);
    let tests = run.tests_of("Diary");

    assert_has(
        &tests,
        &[
            "TemporaryFolder",
            "assertEquals(\"dear diary\", readFile(",
            "assertTrue(Diary.isBlank(",
            "assertFalse(Diary.isBlank(",
            "assertEquals(-1, Diary.count(",
        ],
    );
    assert_eq!(run.notes("hazards", "Diary#litter", "hazard"), ["write"]);
    project.javac("src", "classes", &[]);
    assert_passes_and_leaves_nothing(&project, "classes");
    let files = files_under(&project.root);
    assert!(!files.iter().any(|file| file.ends_with("litter.txt")));
}

#[test]
fn a_method_that_joins_its_own_thread_is_tested() {
    let source = r#"public class Sweeper {
      private volatile boolean isStopped;
      private final Thread thread = new Thread(() -> {
        while (!isStopped) try { Thread.sleep(60_000); } catch (InterruptedException woken) { }
      });
      public Sweeper() { thread.start(); }
      public int shutdown() throws InterruptedException { isStopped = true; thread.interrupt(); thread.join(); return 7; }
    }"#;
    let project = Project::new();
    let run = project
        .class("Sweeper", source)
        .generate(&["src", "--sequences", "20"]);

    assert_has(
        &run.tests_of("Sweeper"),
        &["assertEquals(7, sweeper.shutdown());"],
    );
}

#[test]
fn threads_are_waited_for_and_stopped_and_a_race_is_not_asserted() {
    let project = Project::new();
    let source = r#"import java.util.concurrent.*;
        import java.util.concurrent.atomic.*;
        public class Oven implements AutoCloseable {
          private final ExecutorService pool = Executors.newSingleThreadExecutor();
          private final AtomicInteger baked = new AtomicInteger();
          public Future<Integer> bake(int loaves) { return pool.submit(() -> loaves > 3 ? 3 : loaves); }
          public void order() { pool.execute(baked::incrementAndGet); }
          public int baked() { return baked.get(); }
          public int race() { AtomicInteger seen = new AtomicInteger(); pool.execute(() -> seen.set(7)); return seen.get(); }
          public static void leak() { new Thread(() -> { while (true) java.util.concurrent.locks.LockSupport.park(); }).start(); }
          @Override public void close() { pool.shutdownNow(); }
        }"#;
    let run = project.class("Oven", source).generate(&["src"]);
    let tests = run.tests_of("Oven");

    assert!(!run.has_bug);
    assert!(
        !run.class("Oven")["dropped"]
            .to_string()
            .contains("every JVM")
    );
    assert_has(
        &tests,
        &["afterTest(oven::close);", ".bake(", "awaitEquals(1, "],
    );
    let pins_race = |line: &&str| line.contains(".race()") && line.contains("assertEquals");
    assert_eq!(tests.lines().find(pins_race), None);
    assert!(!tests.contains(".leak("), "{tests}");
    assert_eq!(run.notes("hazards", "Oven#leak", "hazard"), ["thread"]);
    project.javac("src", "classes", &[]);
    assert_passes_and_leaves_nothing(&project, "classes");
}

#[test]
fn a_time_is_asserted_where_its_zone_is_given_or_set() {
    let project = Project::new();
    let source = r#"import java.time.*;
        public class Shift {
          public static boolean isLate(Instant at, ZoneId zone) { return at.atZone(zone).getHour() > 11; }
          public static int day(Clock clock) { return LocalDate.now(clock).getDayOfMonth(); }
          public static int hourHere() { return Instant.EPOCH.atZone(ZoneId.systemDefault()).getHour(); }
        }"#;
    let tests = project
        .class("Shift", source)
        .generate(&["src", "--sequences", "4000"])
        .tests_of("Shift");

    assert_has(
        &tests,
        &[
            "assertTrue(Shift.isLate(",
            "assertFalse(Shift.isLate(",
            "Clock.fixed(",
            "setTimeZone(",
            ", Shift.hourHere());",
        ],
    );
    project.javac("src", "classes", &[]);
    assert_passes_and_leaves_nothing(&project, "classes");
}

#[test]
fn loggers_with_files_and_host_names_cost_no_test() {
    let project = Project::new();
    let libraries = maven_jars(&[
        "org.slf4j:slf4j-api:2.0.17",
        "ch.qos.logback:logback-classic:1.5.18",
        "ch.qos.logback:logback-core:1.5.18",
        "org.apache.logging.log4j:log4j-api:2.24.3",
        "org.apache.logging.log4j:log4j-core:2.24.3",
    ]);
    let loggers = [
        ("Back", "org.slf4j.Logger", "org.slf4j.LoggerFactory"),
        (
            "Four",
            "org.apache.logging.log4j.Logger",
            "org.apache.logging.log4j.LogManager",
        ),
        (
            "Util",
            "java.util.logging.Logger",
            "java.util.logging.Logger",
        ),
    ];
    for (name, logger, factory) in loggers {
        project.class(
            name,
            &format!(
                r#"public class {name} {{
                     private static final {logger} LOG = {factory}.getLogger("app");
                     public int sign(int n) {{ LOG.info("sign of " + n); return n < 0 ? -1 : 1; }}
                   }}"#
            ),
        );
    }
    project.javac("src", "classes", &["-proc:none", "-cp", &libraries]);
    project.write(
        "classes/logback.xml",
        r#"<configuration>
             <appender name="F" class="ch.qos.logback.core.FileAppender">
               <file>logs/${HOSTNAME}.log</file><encoder><pattern>%d %thread %msg%n</pattern></encoder>
             </appender>
             <root level="info"><appender-ref ref="F"/></root>
           </configuration>"#,
    );
    project.write(
        "classes/log4j2.xml",
        r#"<Configuration>
             <Appenders><File name="F" fileName="logs/four.log"><PatternLayout pattern="%d ${hostName} %t %m%n"/></File></Appenders>
             <Loggers><Root level="info"><AppenderRef ref="F"/></Root></Loggers>
           </Configuration>"#,
    );
    let class_path = format!("classes:{libraries}");
    let run = project.generate(&["--classpath", &class_path, "--sequences", "300"]);

    for (name, ..) in loggers {
        let call = format!("assertEquals(-1, {}.sign(", name.to_lowercase());
        assert_has(&run.tests_of(name), &[&call]);
    }
    assert!(!project.root.join("logs").exists());
}
