package callmemaybe.plugin;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Hands each line that the program prints to the build's log, at the level that it has. */
public final class Output {
  private final Consumer<String> info;
  private final Consumer<String> warning;
  private final Consumer<String> error;

  /**
   * The lines from the start of an error on. Only its first is marked, and a warning may quote such
   * a line from a compiler, so the exit status has to decide.
   */
  private final List<String> held = new ArrayList<>();

  /** Takes what logs a line at each level. */
  public Output(Consumer<String> info, Consumer<String> warning, Consumer<String> error) {
    this.info = info;
    this.warning = warning;
    this.error = error;
  }

  void add(String line) {
    if (!held.isEmpty() || line.startsWith("error: ")) {
      held.add(line);
    } else {
      log(line);
    }
  }

  void end(int status) {
    // A run that ends with 1 has findings, and no error.
    held.forEach(status == 0 || status == 1 ? this::log : error);
  }

  private void log(String line) {
    (line.startsWith("warning: ") ? warning : info).accept(line);
  }
}
