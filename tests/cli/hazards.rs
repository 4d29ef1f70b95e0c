//! Subjects that do harm, never return, or give other values each time.

use std::net::TcpListener;

use crate::support::{Json, PLAIN, Project, corpus, corpus_table, files_under};

const ELSEWHERE: &[&str] = &[
    "-XX:+UnlockExperimentalVMOptions",
    "-XX:hashCode=3",
    "-Duser.timezone=Asia/Tehran",
    "-Duser.language=lt",
    "-Duser.name=nobody",
];

#[test]
fn every_awkward_class_gets_a_sound_suite_and_harms_nothing() {
    let project = Project::new();
    project
        .write("canary/canary.txt", "keep")
        .javac(corpus("awkward/src"), "classes", &[]);
    let mut command =
        project.gen_command(&["--classpath", "classes", "--source", &corpus("awkward/src")]);
    let run = project.run(
        command.env("AWKWARD_CANARY", project.root.join("canary")),
        "out",
    );

    assert_eq!(files_under(&project.root.join("canary")).len(), 1);
    assert_eq!(project.read("canary/canary.txt"), "keep");
    for columns in corpus_table("awkward/subjects.tsv") {
        let tests = run.tests_of(columns[0].rsplit('.').next().unwrap());
        for method in columns[2].split(',').filter(|method| method.is_ascii()) {
            assert!(
                tests.contains(&format!("{method}(")),
                "{} has no test of {method}",
                columns[0]
            );
        }
    }
    for (member, hazard) in [
        ("Trapdoor#leave", "exit"),
        ("Trapdoor#drop", "exit"),
        ("Limpet#cling", "fuel"),
        ("WaitingRoom#listen", "stdin"),
        ("WaitingRoom#queue", "wait"),
        ("WaitingRoom#doze", "wait"),
        ("Quarry#excavate", "memory"),
        ("Kiosk#price", "linkage"),
        ("Hatchery#hatch", "thread"),
        ("Megaphone#shout", "flood"),
        ("Doorbell#ring", "global-state"),
        ("Embassy#relocate", "global-state"),
        ("Scribe#jot", "write"),
        ("Shredder#shred", "write"),
        ("Litterbug#toss", "write"),
    ] {
        assert_eq!(run.notes("hazards", member, "hazard"), [hazard], "{member}");
    }
    for member in [
        "Almanac#today",
        "Almanac#minutes",
        "Tombola#usuallyLoses",
        "Spice#rack",
        "Postmark#stamp",
        "Raffle#nextTicket",
    ] {
        assert!(
            run.notes("untested", member, "reason")[0].contains("depends on"),
            "{member}"
        );
    }
    assert!(
        run.notes("untested", "Kiosk#price", "reason")[0]
            .contains("static initialiser of awkward.Tariff")
    );
    assert!(
        run.finding("bug", "Treadmill#steps")["code"]
            .text()
            .contains("steps(0)")
    );
    project.assert_suite_passes("classes", ELSEWHERE);
}

#[test]
fn no_call_reaches_a_server_a_file_or_a_process_even_if_it_swallows_the_refusal() {
    let project = Project::new();
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let (port, folder) = (
        server.local_addr().unwrap().port(),
        project.root.join("kept"),
    );
    project.write("kept/file", "keep");
    let attempts = [
        (
            "connect",
            "connect",
            format!(r#"new java.net.Socket("127.0.0.1", {port}).close()"#),
        ),
        (
            "channel",
            "connect",
            format!(
                r#"java.nio.channels.SocketChannel.open(new java.net.InetSocketAddress("127.0.0.1", {port}))"#
            ),
        ),
        (
            "fetch",
            "connect",
            format!(r#"java.net.URI.create("http://127.0.0.1:{port}/").toURL().openStream()"#),
        ),
        (
            "spawn",
            "spawn",
            format!(r#"new ProcessBuilder("touch", {folder:?} + "/new").start()"#),
        ),
        (
            "patch",
            "write",
            format!(r#"new java.io.RandomAccessFile({folder:?} + "/file", "rw").write(0)"#),
        ),
        (
            "move",
            "write",
            format!(r#"Files.move(Path.of({folder:?}, "file"), Path.of({folder:?}, "moved"))"#),
        ),
        (
            "age",
            "write",
            format!(
                r#"Files.setLastModifiedTime(Path.of({folder:?}, "file"), java.nio.file.attribute.FileTime.fromMillis(0))"#
            ),
        ),
        (
            "sneak",
            "exit",
            r#"System.class.getMethod("exit", int.class).invoke(null, 1)"#.to_owned(),
        ),
    ];
    let methods: String = attempts
        .iter()
        .map(|(name, _, code)| {
            format!("public void {name}() {{ try {{ {code}; }} catch (Throwable t) {{}} }}\n")
        })
        .collect();
    let run = project
        .class(
            "Rogue",
            &format!("import java.nio.file.*;\npublic class Rogue {{ {methods} {PLAIN} }}"),
        )
        .generate(&["src"]);

    server.set_nonblocking(true).unwrap();
    assert!(server.accept().is_err());
    assert_eq!(files_under(&folder), [folder.join("file")]);
    assert_eq!(project.read("kept/file"), "keep");
    let tests = run.tests_of("Rogue");
    for (name, hazard, _) in attempts {
        assert_eq!(
            run.notes("hazards", &format!("Rogue#{name}"), "hazard"),
            [hazard],
            "{name}"
        );
        assert!(!tests.contains(&format!(".{name}(")));
    }
    assert!(tests.contains(".plain("));
}

#[test]
fn a_crash_and_a_hang_inside_the_jdk_are_pinned_on_their_calls() {
    let project = Project::new();
    let source = format!(
        r#"public class Fatal {{
             public void crash() throws Exception {{
               java.lang.reflect.Field field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
               field.setAccessible(true);
               ((sun.misc.Unsafe) field.get(null)).putLong(8, 0);
             }}
             public long spin() {{ return java.util.stream.LongStream.range(0, Long.MAX_VALUE).sum(); }}
             public int block() throws Exception {{
               return new java.io.PipedInputStream(new java.io.PipedOutputStream()).read();
             }}
             {PLAIN}
           }}"#
    );
    let run = project.class("Fatal", &source).generate(&["src"]);
    assert_eq!(run.notes("hazards", "Fatal#crash", "hazard"), ["crash"]);
    assert_eq!(run.notes("hazards", "Fatal#spin", "hazard"), ["timeout"]);
    assert_eq!(run.notes("hazards", "Fatal#block", "hazard"), ["wait"]);
    assert!(run.tests_of("Fatal").contains(".plain("));
}

#[test]
fn nothing_is_asserted_that_holds_only_today_here_or_by_luck() {
    let project = Project::new();
    let source = format!(
        r#"import java.time.*;
           import java.util.*;
           public class Fickle {{
             private static final String USER = System.getProperty("user.name");
             private static final boolean HEADLESS = "true".equals(System.getProperty("java.awt.headless"));
             private static final long LOADED = System.currentTimeMillis();
             private final LocalDate made = LocalDate.now();
             private final int roll = new java.security.SecureRandom().nextInt(20);
             public int year() {{ return Calendar.getInstance().get(Calendar.YEAR); }}
             public boolean isLeapDay() {{ return made.getMonthValue() == 2 && made.getDayOfMonth() == 29; }}
             public String greeting() {{ return MonthDay.now().equals(MonthDay.of(7, 14)) ? "fete" : "hello"; }}
             public boolean isRare() {{ return Math.random() < 0.0001; }}
             public boolean isLucky() {{ return roll == 7; }}
             public int dice() {{ return java.util.concurrent.ThreadLocalRandom.current().nextInt(30) / 29; }}
             public String user() {{ return USER; }}
             public long decade() {{ return LOADED / 315_360_000_000L; }}
             public boolean isCi() {{ return System.getenv("SOME_UNSET_VARIABLE") != null; }}
             public boolean isHeadless() {{ return HEADLESS; }}
             public int cores() {{ return Runtime.getRuntime().availableProcessors(); }}
             public boolean hasNotes() {{ return new java.io.File("notes.txt").exists(); }}
             public String label() {{ return "for " + new Object(); }}
             public String lines() {{ return "a" + System.lineSeparator(); }}
             public int order() {{ return Integer.compare(System.identityHashCode("a"), System.identityHashCode("b")); }}
             public int entries() {{ return System.getProperty("java.class.path").split(":").length; }}
             public List<Integer> depth() {{ return List.of(new java.io.File("a").getAbsolutePath().length()); }}
             public int seeded() {{ return new Random(1).nextInt(100); }}
             {PLAIN}
           }}"#
    );
    let tests = project
        .class("Fickle", &source)
        .generate(&["src"])
        .tests_of("Fickle");
    for method in [
        "year",
        "isLeapDay",
        "greeting",
        "isRare",
        "isLucky",
        "dice",
        "user",
        "decade",
        "isCi",
        "isHeadless",
        "cores",
        "hasNotes",
        "label",
        "order",
        "entries",
    ] {
        let pins = |line: &&str| {
            line.contains(&format!(".{method}()"))
                && line.contains("assert")
                && !line.contains("assertNotNull")
        };
        assert_eq!(tests.lines().find(pins), None);
    }
    assert!(
        tests.contains("assertEquals(85, fickle.seeded());") && tests.contains(".plain("),
        "{tests}"
    );
    assert!(
        tests.contains(r#"assertEquals(String.format("a%n"), fickle.lines());"#),
        "{tests}"
    );
    project.javac("src", "classes", &[]);
    project.assert_suite_passes("classes", ELSEWHERE);
}

#[test]
fn an_order_by_identity_hash_is_not_asserted_for_objects_that_tests_share() {
    let project = Project::new();
    // The real JVMs let about one in eight of these through by luck.
    let methods: String = (0..60)
        .map(|n| format!(r#"public int rank{n}() {{ return above("text{n}"); }}"#))
        .collect();
    let source = format!(
        r#"public class Ranks {{
             private static int above(String text) {{
               return Math.max(0, Integer.compare(System.identityHashCode("pivot"), System.identityHashCode(text)));
             }}
             {methods}
             {PLAIN}
           }}"#
    );
    let tests = project
        .class("Ranks", &source)
        .generate(&["src"])
        .tests_of("Ranks");

    assert_eq!(
        tests
            .lines()
            .find(|line| line.contains(".rank") && line.contains("assert")),
        None
    );
    assert!(tests.contains(".plain("), "{tests}");
}

#[test]
fn a_folder_on_the_class_path_is_not_looked_up_but_a_file_is() {
    let project = Project::new();
    let source = r#"public class Assets {
                      public String home() { return Assets.class.getResource("").getProtocol(); }
                      public boolean isPacked() { return Assets.class.getResource("Assets.class") != null; }
                    }"#;
    let run = project.class("Assets", source).generate(&["src"]);
    let tests = run.tests_of("Assets");

    assert_eq!(
        run.notes("hazards", "Assets#home", "hazard"),
        ["list-folder"]
    );
    assert!(
        !tests.contains(".home(") && tests.contains("assertTrue(assets.isPacked());"),
        "{tests}"
    );
}

#[test]
fn no_test_changes_the_constant_of_another_class() {
    let item = "public abstract class Item { private int tag; public void tag(int tag) { if (tag > 0) this.tag = tag; } public int getTag() { return tag; } }";
    let nil = "public class Nil extends Item { public static final Nil NIL = new Nil(); private Nil() {} }";
    let project = Project::new();
    project.class("Item", item).class("Nil", nil);
    let run = project.generate(&["src", "--class", "p.Item", "--sequences", "500"]);

    let dropped = run.class("Item")["dropped"].to_string();
    assert!(dropped.contains("changes static state"), "{dropped}");
}

#[test]
fn no_test_leaves_static_state_changed() {
    let project = Project::new();
    let source = format!(
        r#"import java.util.*;
           public class Settings {{
             private static String encoding = "UTF-8";
             private static final List<String> PLUGINS = new ArrayList<>();
             private static final Map<Integer, Integer> SQUARES = new HashMap<>();
             private static int made;
             private final int serial = ++made;
             public static void setEncoding(String name) {{ encoding = name; }}
             public static String getEncoding() {{ return encoding; }}
             public static void register(String plugin) {{ PLUGINS.add(plugin); }}
             public static int square(int n) {{ return SQUARES.computeIfAbsent(n, key -> key * key); }}
             public int serial() {{ return serial; }}
             {PLAIN}
           }}"#
    );
    let run = project.class("Settings", &source).generate(&["src"]);
    let tests = run.tests_of("Settings");
    assert_eq!(tests.matches("Settings.setEncoding(").count(), 1);
    assert_eq!(
        tests
            .matches(r#"restoreLater(Settings.class, "encoding");"#)
            .count(),
        1
    );
    assert_eq!(
        tests.matches(", Settings.getEncoding());").count(),
        2,
        "{tests}"
    );
    assert!(
        !tests.contains("register(") && !tests.contains(".serial()"),
        "{tests}"
    );
    assert!(
        tests.contains(r#"assertEquals("UTF-8", Settings.getEncoding());"#),
        "{tests}"
    );
    assert!(
        tests.contains("Settings.square(") && tests.contains(".plain("),
        "{tests}"
    );
}

#[test]
fn a_missing_class_or_a_failing_initialiser_is_named_and_costs_only_its_users() {
    let project = Project::new();
    project.class(
        "Gone",
        "public class Gone { public int size() { return 1; } }",
    );
    project
        .class("Bad", r#"public class Bad { static int x = Integer.parseInt("?"); public int get() { return x; } }"#);
    project.class("User", &format!("public class User {{ public int inside() {{ return new Gone().size(); }} public int given(Gone gone) {{ return 1; }} {PLAIN} }}"));
    project.javac("src", "classes", &[]);
    std::fs::remove_file(project.root.join("classes/p/Gone.class")).unwrap();
    let run = project.generate(&["--classpath", "classes"]);

    for member in ["User#inside", "User#given"] {
        assert!(
            run.notes("untested", member, "reason")[0].contains("p.Gone is not on the class path"),
            "{member}"
        );
    }
    assert!(
        run.notes("untested", "Bad#get", "reason")[0]
            .contains("static initialiser of p.Bad throws java.lang.NumberFormatException")
    );
    assert!(run.tests_of("User").contains(".plain(") && !run.has_bug);
    project.assert_suite_passes("classes", &[]);
}
