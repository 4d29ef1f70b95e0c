//! Nothing that belongs to the machine reaches a file, by whatever way it goes through the subject.

use crate::support::{PLAIN, Project, assert_has};

#[test]
fn no_secret_comes_out_whole_in_parts_or_encoded() {
    let project = Project::new();
    let key_file = project.write("home/key", "hushFile").root.join("home/key");
    let key_jar = project
        .write("home/key.jar", "hushFile")
        .root
        .join("home/key.jar");
    let vault = format!(
        r#"import java.nio.file.*;
           import java.util.*;
           public class Vault {{
             private static final String KEY = "" + System.getenv("ACME_KEY");
             private static final String BASIC = Base64.getEncoder().encodeToString(KEY.getBytes());
             private static final int PIN = Integer.getInteger("acme.pin");
             private static final String BY_MAP = new ProcessBuilder().environment().get("ACME_KEY");
             private static String lazy;
             private final String password = System.getProperties().getProperty("acme.password");
             private final List<String> lines = new ArrayList<>();
             private final long size = new java.io.File({key_file:?}).length() + 70000;
             private int none;
             public Vault() {{
               try {{ lines.addAll(Files.readAllLines(Path.of({key_file:?}))); }} catch (Exception e) {{ }}
             }}
             public String inJar() throws Exception {{ return Files.readString(Path.of({key_jar:?})); }}
             public String separator() {{ return System.getProperty("acme.separator"); }}
             public String header() {{ return "Basic " + BASIC; }}
             public String shout() {{ return password.toUpperCase(); }}
             public char[] letters() {{ return password.toCharArray(); }}
             public int pin() {{ return PIN; }}
             public long size() {{ return size; }}
             public String byMap() {{ return BY_MAP; }}
             public List<String> lines() {{ return lines; }}
             public int byKey(String key) {{ return BASIC.equals(key) ? 1 / none : 0; }}
             public int byPin(int pin) {{ return pin == PIN ? 1 / none : 0; }}
             public int byLetters(String key) {{
               int at = 0;
               while (key != null && at < key.length() && at < KEY.length() && key.charAt(at) == KEY.charAt(at)) at++;
               return at == 4 ? 1 / none : 0;
             }}
             public void crash() throws Exception {{
               java.lang.reflect.Field field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
               field.setAccessible(true);
               ((sun.misc.Unsafe) field.get(null)).putLong(8, 0);
             }}
             public int port() {{ return Integer.parseInt(password); }}
             public void refuse() {{ throw new IllegalStateException("not with " + KEY); }}
             public static String reflected() throws Exception {{
               if (lazy == null) lazy = (String) System.class.getMethod("getProperty", String.class).invoke(null, "acme.password");
               return lazy;
             }}
             {PLAIN}
           }}"#
    );
    project.class("Vault", &vault);
    project.class("Broken", r#"public class Broken { static int N = Integer.parseInt(System.getenv("ACME_KEY")); public int n() { return N; } }"#);
    let flags = [
        "src",
        "--jvm-option=-Dacme.pin=4711815",
        "--jvm-option=-Dacme.separator=hushProperty",
        "--jvm-option=-Dacme.password=hushProperty",
    ];
    let variables = [
        ("ACME_KEY", "hushVariable"),
        ("JAVA_TOOL_OPTIONS", "-Dacme.other=hushOption"),
    ];
    let run = project.run(project.gen_command(&flags).envs(variables), "out");

    project.assert_nowhere(&[
        "hush",
        "HUSH",
        "'h', 'u'",
        "aHVzaFZhcmlhYmxl",
        "4711815",
        "70008",
    ]);
    assert!(!run.has_bug, "{}", run.messages);
    assert!(
        run.tests_of("Vault")
            .contains("assertEquals(3, vault.plain(")
    );
    assert!(run.notes("untested", "Vault#header", "reason")[0].contains("depends on the machine"));
}

#[test]
fn no_path_version_or_order_of_this_jvm_is_asserted() {
    let project = Project::new();
    let roles: String = ('a'..='h')
        .map(|role| {
            format!(
                r#"public String first_{role}() {{ return ALL.iterator().next().equals("{role}") + "!"; }}
                   public String kept_{role}() {{ return KEPT.get(0).equals("{role}") + "!"; }}"#
            )
        })
        .collect();
    let about = format!(
        r#"import java.util.*;
           public class About {{
             private static final int JAVA = Runtime.version().feature();
             private static final long PID = ProcessHandle.current().pid();
             private static final String VENDOR = java.lang.management.ManagementFactory.getRuntimeMXBean().getVmName();
             private static final String HERE = java.nio.file.Path.of("").toAbsolutePath().getParent().getParent().toString();
             private static final Set<String> ALL = Set.of("a", "b", "c", "d", "e", "f", "g", "h");
             private static final List<String> KEPT = new ArrayList<>(ALL);
             private final String place = About.class.getResource("About.class").getPath();
             private final int magic = About.class.getResource("About.class").openStream().read();
             public About() throws java.io.IOException {{ }}
             public String java() {{ return JAVA + "!"; }}
             public String pid() {{ return PID + "!"; }}
             public String vendor() {{ return VENDOR + "!"; }}
             public String here() {{ return HERE + "!"; }}
             public String place() {{ return place + "!"; }}
             public String keys() {{ return Map.of("x", 1, "y", 2).keySet() + "!"; }}
             public int magic() {{ return magic & 0xFF; }}
             public String sorted() {{ return new TreeSet<>(ALL).first(); }}
             {roles}
           }}"#
    );
    let tests = project
        .class("About", &about)
        .generate(&["src"])
        .tests_of("About");

    assert!(!tests.contains("!\""), "{tests}");
    assert_has(
        &tests,
        &[
            "assertEquals(202, about.magic());",
            r#"assertEquals("a", about.sorted());"#,
        ],
    );
}

#[test]
fn a_class_that_takes_only_certain_settings_still_gets_tests() {
    let project = Project::new();
    let source = format!(
        r#"public class Shop {{
             private static final java.time.DayOfWeek DAY = java.time.DayOfWeek.valueOf(System.getProperty("shop.day", "MONDAY"));
             public String day() {{ return DAY.name(); }}
             {PLAIN}
           }}"#
    );
    let run = project
        .class("Shop", &source)
        .generate(&["src", "--jvm-option=-Dshop.day=FRIDAY"]);
    assert!(run.tests_of("Shop").contains(".plain("));
    project.assert_nowhere(&["FRIDAY"]);
}
