package callmemaybe.harness;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Compiles generated tests with the JDK's compiler, and reports each error with its line. */
final class TestCompiler {
  private TestCompiler() {}

  static void compile(WireReader in, WireWriter out) throws IOException {
    List<String> options = in.texts();
    List<String> sources = in.texts();
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
    try (StandardJavaFileManager files =
        compiler.getStandardFileManager(diagnostics, Locale.ROOT, StandardCharsets.UTF_8)) {
      Iterable<? extends JavaFileObject> units = files.getJavaFileObjectsFromStrings(sources);
      compiler.getTask(new StringWriter(), files, diagnostics, options, null, units).call();
    }
    List<Diagnostic<? extends JavaFileObject>> errors = new ArrayList<>();
    for (Diagnostic<? extends JavaFileObject> diagnostic : diagnostics.getDiagnostics()) {
      if (diagnostic.getKind() == Diagnostic.Kind.ERROR) {
        errors.add(diagnostic);
      }
    }
    out.i32(errors.size());
    for (Diagnostic<? extends JavaFileObject> error : errors) {
      out.text(error.getSource() == null ? "" : error.getSource().getName());
      out.i32((int) error.getLineNumber());
      out.text(error.getMessage(Locale.ROOT));
    }
  }
}
