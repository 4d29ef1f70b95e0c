package callmemaybe.tools;

import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Compiles source files with the given options. Each error is a file, a line and a message. */
public final class Javac implements BiFunction<List<String>, List<String>, List<String[]>> {
  @Override
  public List<String[]> apply(List<String> options, List<String> sources) {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
    try (StandardJavaFileManager files =
        compiler.getStandardFileManager(diagnostics, Locale.ROOT, StandardCharsets.UTF_8)) {
      Iterable<? extends JavaFileObject> units = files.getJavaFileObjectsFromStrings(sources);
      compiler.getTask(new StringWriter(), files, diagnostics, options, null, units).call();
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
    List<String[]> errors = new ArrayList<>();
    for (Diagnostic<? extends JavaFileObject> found : diagnostics.getDiagnostics()) {
      if (found.getKind() == Diagnostic.Kind.ERROR) {
        String file = found.getSource() == null ? "" : found.getSource().getName();
        errors.add(new String[] {file, "" + found.getLineNumber(), found.getMessage(Locale.ROOT)});
      }
    }
    return errors;
  }
}
