package callmemaybe.harness;

import java.io.IOException;
import java.util.List;
import java.util.function.BiFunction;

/** Compiles generated tests, and reports each error and warning with its line. */
final class TestCompiler {
  private TestCompiler() {}

  static void compile(WireReader in, WireWriter out)
      throws IOException, ReflectiveOperationException {
    try (ToolLoader loader = new ToolLoader(in.texts())) {
      BiFunction<List<String>, List<String>, List<String[]>> javac = loader.tool("Javac");
      List<String[]> errors = javac.apply(in.texts(), in.texts());
      out.i32(errors.size());
      for (String[] error : errors) {
        out.text(error[0]);
        out.i32(Integer.parseInt(error[1]));
        out.text(error[2]);
        out.text(error[3]);
      }
    }
  }
}
