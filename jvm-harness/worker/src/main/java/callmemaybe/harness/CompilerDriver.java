package callmemaybe.harness;

import java.util.List;

/** Compiles sources. Like a {@link JunitDriver}, it is loaded by a {@link ToolLoader}. */
public interface CompilerDriver {
  /** An error or a warning. */
  final class Complaint {
    /** Empty if it is about no file. */
    final String file;

    final int line;
    final String message;

    /** The category of a warning, or empty for an error. */
    final String lint;

    public Complaint(String file, int line, String message, String lint) {
      this.file = file;
      this.line = line;
      this.message = message;
      this.lint = lint;
    }
  }

  List<Complaint> compile(List<String> options, List<String> sources);
}
