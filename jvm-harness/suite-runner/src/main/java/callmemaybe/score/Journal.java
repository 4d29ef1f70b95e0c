package callmemaybe.score;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/**
 * Writes a line as each test starts and ends, unbuffered, so that a JVM that dies leaves the name
 * of the test in flight. {@code crates/project/src/score/journal.rs} reads it.
 */
final class Journal {
  private final OutputStream out;
  private final Probes probes;

  Journal(Path file, Probes probes) throws IOException {
    out = new FileOutputStream(file.toFile());
    this.probes = probes;
  }

  /** Starts a class of the list, to which all belongs until the next. */
  synchronized void enter(Node whole) {
    write("class", whole, "");
  }

  synchronized void started(Node node) {
    probes.keep();
    write("started", node, "");
  }

  synchronized void passed(Node node) {
    probes.keep();
    write("passed", node, "");
  }

  /** Disabled, or given up on a failed assumption. */
  synchronized void skipped(Node node) {
    write("skipped", node, "");
  }

  /** The build does not run it. */
  synchronized void unselected(String key) {
    write("unselected", Node.ofClass(key), "");
  }

  synchronized void failed(Node node, Throwable thrown) {
    probes.discard();
    write("failed", node, describe(thrown));
  }

  synchronized void finish() {
    probes.keep();
    write("finished", Node.ofClass(""), "");
  }

  /** The text as the journal has it: on one line, and with no half of a surrogate pair. */
  static String field(String text) {
    return text.replaceAll("[\\p{Cc}\\p{Cs}]", " ");
  }

  private static String describe(Throwable thrown) {
    try {
      boolean isWrapper = thrown.getMessage() == null && thrown.getCause() != null;
      return String.valueOf(isWrapper ? thrown.getCause() : thrown);
    } catch (RuntimeException broken) {
      return thrown.getClass().getName();
    }
  }

  private void write(String event, Node node, String message) {
    String kind = node.isTest ? "test" : "group";
    StringBuilder line = new StringBuilder(event);
    for (String text :
        new String[] {
          kind, node.id, node.key, node.className, node.method, node.variant, message
        }) {
      line.append('\t').append(field(text));
    }
    try {
      out.write(line.append('\n').toString().getBytes(StandardCharsets.UTF_8));
    } catch (IOException unwritable) {
      throw new UncheckedIOException(unwritable);
    }
  }
}
