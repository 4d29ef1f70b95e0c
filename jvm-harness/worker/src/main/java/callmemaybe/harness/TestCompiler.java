package callmemaybe.harness;

import java.io.IOException;
import java.util.List;

/** Compiles generated tests, and reports each error and warning with its line. */
final class TestCompiler {
  private TestCompiler() {}

  static void compile(WireReader in, WireWriter out)
      throws IOException, ReflectiveOperationException {
    try (ToolLoader loader = new ToolLoader(in.texts())) {
      CompilerDriver javac = loader.tool("Javac");
      List<CompilerDriver.Complaint> complaints = javac.compile(in.texts(), in.texts());
      out.i32(complaints.size());
      for (CompilerDriver.Complaint complaint : complaints) {
        out.text(complaint.file);
        out.i32(complaint.line);
        out.text(complaint.message);
        out.text(complaint.lint);
      }
    }
  }
}
