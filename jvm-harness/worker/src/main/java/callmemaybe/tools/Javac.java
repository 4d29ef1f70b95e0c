package callmemaybe.tools;

import callmemaybe.harness.CompilerDriver;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Runs the JDK's compiler. */
public final class Javac implements CompilerDriver {
  private static final Pattern CATEGORY = Pattern.compile(": ?\\[([a-z-]+)\\] ");

  @Override
  public List<Complaint> compile(List<String> options, List<String> sources) {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
    try (StandardJavaFileManager files =
        compiler.getStandardFileManager(diagnostics, Locale.ROOT, StandardCharsets.UTF_8)) {
      Iterable<? extends JavaFileObject> units = files.getJavaFileObjectsFromStrings(sources);
      compiler.getTask(new StringWriter(), files, diagnostics, options, null, units).call();
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
    List<Complaint> complaints = new ArrayList<>();
    for (Diagnostic<? extends JavaFileObject> found : diagnostics.getDiagnostics()) {
      String lint = found.getKind() == Diagnostic.Kind.ERROR ? "" : lintOf(found);
      if (lint != null) {
        String file = found.getSource() == null ? "" : found.getSource().getName();
        int line = (int) found.getLineNumber();
        complaints.add(new Complaint(file, line, found.getMessage(Locale.ROOT), lint));
      }
    }
    return complaints;
  }

  /** Only the printed form of a warning names its category. Null for one that has none. */
  private static String lintOf(Diagnostic<?> warning) {
    Matcher category = CATEGORY.matcher(warning.toString());
    return category.find() ? category.group(1) : null;
  }
}
