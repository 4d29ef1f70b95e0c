package callmemaybe.plugin;

import java.util.ArrayList;
import java.util.List;

/** What both plugins can do. */
public enum Goal {
  /** Writes tests. */
  GEN("gen", "Writes tests, and reports bugs.", true, null),
  /** Runs the installed tests, which need not compile any more. */
  UPDATE(
      "update",
      "Lists what behaves differently since the tests were installed.",
      false,
      "installed tests fail; if the changes are meant, run this again with the argument --accept"),
  /** Records decisions. */
  AUDIT(
      "audit",
      "Serves the report, and saves decisions on its findings.",
      false,
      "a bug's test fails"),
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

  /** Returns the start of the command line, to which the user may have flags to add. */
  public List<String> arguments(String base, boolean hasFlags) {
    List<String> arguments = new ArrayList<>();
    arguments.add(command);
    if (this != AUDIT) {
      arguments.add(".");
    } else if (!hasFlags) {
      arguments.add("--open");
    }
    if (this == CHECK) {
      arguments.add("--changed=" + base);
    }
    return arguments;
  }

  /**
   * Returns why this exit status fails the build, or null if it does not.
   *
   * @param option how the build tool starts an option of the plugin, such as {@code --}
   */
  public String failure(int status, String option) {
    String flags = ". Flags go into " + option + "args";
    if (status > 1 || status < 0) {
      String base = this == CHECK ? ", and the branch to compare with into " + option + "base" : "";
      return "callmemaybe has ended with status "
          + status
          + "; its message is above"
          + flags
          + base;
    }
    if (status == 0 || complaint == null) {
      return null;
    }
    return "callmemaybe: " + complaint + (this == UPDATE ? flags : "");
  }
}
