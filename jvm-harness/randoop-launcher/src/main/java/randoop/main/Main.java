package randoop.main;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Scanner;

/** Takes Randoop's command line, and hands it to callmemaybe with this JVM's class path. */
public final class Main {
  /** Written into the jar by {@code callmemaybe launcher}: its version, then its path. */
  private static final String ORIGIN = "/randoop/main/origin.txt";

  private static final int UNKNOWN_COMMAND = 255;

  private Main() {}

  /** Lets the jar stand in for Randoop's agents too. The tool has hooks of its own. */
  public static void premain(String options) {}

  /** Exits with the tool's status. */
  public static void main(String[] args) throws IOException, InterruptedException {
    List<String> origin = origin();
    if (args.length == 0) {
      System.out.println("callmemaybe " + origin.get(0) + ", in the place of Randoop");
      System.out.println("Type `help` for the flags of `gentests`.");
      return;
    }
    List<String> command = new ArrayList<>(Arrays.asList(binary(origin.get(1)), "gentests"));
    if (args[0].equals("help")) {
      command.add("--help");
    } else if (args[0].equals("gentests")) {
      command.addAll(flagsOfThisJvm());
      command.addAll(Arrays.asList(args).subList(1, args.length));
    } else {
      System.err.println("error: the command " + args[0] + " is not supported; only gentests is");
      System.exit(UNKNOWN_COMMAND);
    }
    System.exit(run(command));
  }

  private static int run(List<String> command) throws InterruptedException {
    try {
      Process tool = new ProcessBuilder(command).inheritIO().start();
      Runtime.getRuntime().addShutdownHook(new Thread(tool::destroy));
      return tool.waitFor();
    } catch (IOException missing) {
      System.err.println("error: " + missing.getMessage());
      System.err.println("Put callmemaybe on the PATH, or name it in the variable CALLMEMAYBE.");
      return 1;
    }
  }

  private static List<String> origin() throws IOException {
    try (InputStream in = Main.class.getResourceAsStream(ORIGIN);
        Scanner lines = new Scanner(in, "UTF-8")) {
      return Arrays.asList(lines.nextLine(), lines.nextLine());
    }
  }

  private static String binary(String writtenBy) {
    String named = System.getenv("CALLMEMAYBE");
    if (named != null && !named.isEmpty()) {
      return named;
    }
    return new File(writtenBy).isFile() ? writtenBy : "callmemaybe";
  }

  private static List<String> flagsOfThisJvm() {
    List<String> flags = new ArrayList<>();
    flags.add("--classpath=" + String.join(File.pathSeparator, classPath()));
    File home = new File(System.getProperty("java.home"));
    boolean isNewEnough = System.getProperty("java.specification.version").matches("1[1-9]|[2-9].");
    if (isNewEnough && new File(home, "lib/ct.sym").isFile()) {
      flags.add("--java-home=" + home);
    }
    for (String option : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
      if (option.matches("-D.*|--add-(opens|exports|modules)=.*|--enable-preview")) {
        flags.add("--jvm-option=" + option);
      }
    }
    return flags;
  }

  /** What {@code java} makes of the class path: an entry that is not there does not count. */
  private static List<String> classPath() {
    List<String> entries = new ArrayList<>();
    boolean isUrl = false;
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      // Randoop's Maven plugins pass file: URLs, which fall apart at the colon.
      File file = isUrl ? fromUrl(entry) : new File(entry.isEmpty() ? "." : entry);
      isUrl = entry.equals("file");
      if (!isUrl && file.exists()) {
        entries.add(file.getPath());
      }
    }
    return entries;
  }

  private static File fromUrl(String path) {
    try {
      return new File(new URI("file:" + path));
    } catch (URISyntaxException | IllegalArgumentException notEncoded) {
      return new File(path);
    }
  }
}
