package callmemaybe.plugin;

import java.util.ArrayList;
import java.util.List;

/** What both plugins can do. */
public enum Goal {
  /** Writes tests. */
  GEN("gen", "Writes tests, and reports bugs.", true, null),
  /** Runs the installed tests, which need not compile any more. */
  UPDATE("update", "Lists what behaves differently since the tests were installed.", false, null),
  /** Measures the project's tests. */
  SCORE("score", "Measures coverage and killed mutants.", true, "the score is below its minimum"),
  /** For a pull request. */
  CHECK("gen", "Fails for a bug that the merge base lacks.", false, "the change has a new bug");

  /** What {@link #CHECK} compares with, unless it is told. */
  public static final String BASE = "origin/main";

  private final String command;
  private final String description;
  private final boolean needsTests;
  private final String complaint;

  Goal(String command, String description, boolean needsTests, String complaint) {
    this.command = command;
    this.description = description;
    this.needsTests = needsTests;
    this.complaint = complaint;
  }

  /** Returns one sentence for a list of tasks. */
  public String description() {
    return description;
  }

  /** Returns whether the build compiles its tests first. */
  public boolean needsTests() {
    return needsTests;
  }

  /** Returns the start of the command line. */
  public List<String> arguments(String base) {
    List<String> arguments = new ArrayList<>();
    arguments.add(command);
    arguments.add(".");
    if (this == CHECK) {
      arguments.add("--changed=" + base);
    }
    return arguments;
  }

  /** Returns why this exit status fails the build, or null if it does not. */
  public String failure(int status) {
    if (status > 1 || status < 0) {
      return "callmemaybe has ended with status " + status + "; its message is above";
    }
    return status == 1 && complaint != null ? "callmemaybe: " + complaint : null;
  }
}
