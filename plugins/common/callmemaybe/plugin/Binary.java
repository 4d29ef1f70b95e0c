package callmemaybe.plugin;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The program, as an artifact for this machine. */
public final class Binary {
  /** Its group, and its name. */
  public static final String NAME = "callmemaybe";

  /** The extension of its artifact, on every platform. */
  public static final String EXTENSION = "exe";

  private final File file;

  /** Takes the file that the build has fetched. */
  public Binary(File file) {
    this.file = file;
  }

  /** Returns a name such as {@code linux-x86_64}, as {@code release} gives it. */
  public static String classifier() {
    String system = System.getProperty("os.name").toLowerCase(Locale.ROOT).split(" ")[0];
    String processor = System.getProperty("os.arch").replace("amd64", "x86_64");
    return system.replace("mac", "osx") + "-" + processor.replace("aarch64", "aarch_64");
  }

  /**
   * Runs it to its end, and returns its exit status.
   *
   * @param buildHome the installation of Maven or Gradle, for a build of a copy of the project
   */
  public int run(List<String> arguments, File folder, File buildHome, Output log)
      throws IOException, InterruptedException {
    if (!file.canExecute() && !file.setExecutable(true)) {
      throw new IOException("cannot make " + file + " executable");
    }
    List<String> command = new ArrayList<>(arguments);
    command.add(0, file.getPath());
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder);
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    if (buildHome != null) {
      String bin = new File(buildHome, "bin").getPath();
      // Windows calls it Path.
      Set<String> names = builder.environment().keySet();
      String name = names.stream().filter("PATH"::equalsIgnoreCase).findAny().orElse("PATH");
      builder.environment().merge(name, bin, (path, first) -> first + File.pathSeparator + path);
    }
    Process process = builder.redirectErrorStream(true).start();
    process.getOutputStream().close();
    // A build that is cancelled interrupts this thread, which a read would not notice.
    Thread copier = new Thread(() -> copy(process, log));
    copier.start();
    try {
      int status = process.waitFor();
      copier.join();
      log.end(status);
      return status;
    } finally {
      process.destroy();
    }
  }

  private static void copy(Process process, Output log) {
    InputStreamReader output =
        new InputStreamReader(process.getInputStream(), StandardCharsets.UTF_8);
    new BufferedReader(output).lines().forEach(log::add);
  }
}
