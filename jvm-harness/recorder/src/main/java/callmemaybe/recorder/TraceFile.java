package callmemaybe.recorder;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Writes the lines of {@code docs/reference/formats.md}. Each is appended in one write, so that
 * several JVMs can share the file, and a kill costs one line at most.
 */
final class TraceFile {
  private static final int FORMAT = 1;
  private static final long MOST_BYTES = 256L << 20;

  /** A longer text gets a line of its own, once. */
  private static final int LONGEST_INLINE = 200;

  private static final int LONGEST_SEARCHED = 1 << 20;

  private final Settings settings;
  private final Secrets secrets;
  private final Identities identities;
  private final String jvm =
      Long.toString(System.nanoTime() ^ System.currentTimeMillis() << 20, 36);
  private final Set<File> classPath = new HashSet<>();

  /** By a hash of the text, since the texts themselves would fill the program's heap. */
  private final Map<Long, Long> textIds = new HashMap<>();

  /** The hashes of the texts that were too long to write, and have been searched for secrets. */
  private final Set<Long> searchedTexts = new HashSet<>();

  /** Unlike a monitor, it does not pin a virtual thread. */
  private final Lock lock = new ReentrantLock();

  private OutputStream out;
  private long written;
  private volatile boolean isOpen = true;

  TraceFile(Settings settings, Secrets secrets, Identities identities) {
    this.settings = settings;
    this.secrets = secrets;
    this.identities = identities;
  }

  boolean isOpen() {
    return isOpen;
  }

  void noteClassPath(List<File> entries) {
    List<Object> added = new ArrayList<>();
    synchronized (classPath) {
      for (File entry : entries) {
        File absolute = entry.toPath().toAbsolutePath().normalize().toFile();
        if (classPath.add(absolute) && absolute.exists()) {
          added.add(new Verbatim(absolute.getPath()));
        }
      }
    }
    if (!added.isEmpty()) {
      write(Collections.singletonMap("classPath", added));
    }
  }

  void noteProblem(String problem) {
    write(Collections.singletonMap("problem", new Verbatim(problem)));
  }

  void write(Map<String, ?> line) {
    lock.lock();
    try {
      if (isOpen && out == null) {
        open();
      }
      if (isOpen && secrets.isFull()) {
        stop("recording stopped, since there were too many secrets to follow");
      }
      if (isOpen) {
        append(line);
      }
      if (isOpen && written > MOST_BYTES) {
        stop("recording stopped at " + (MOST_BYTES >> 20) + " MB");
      }
    } catch (IOException failure) {
      isOpen = false;
      System.err.println("callmemaybe: cannot write " + settings.trace + ": " + failure);
    } finally {
      lock.unlock();
    }
  }

  private void stop(String reason) throws IOException {
    isOpen = false;
    append(Collections.singletonMap("problem", new Verbatim(reason)));
  }

  /** A build's {@code clean} may have removed the folder since the recording began. */
  private void open() throws IOException {
    Files.createDirectories(settings.trace.getParent());
    try {
      Files.createFile(
          settings.trace,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    } catch (FileAlreadyExistsException | UnsupportedOperationException sharedOrWindows) {
      // The stream opens or makes it.
    }
    out = new FileOutputStream(settings.trace.toFile(), true);
    Map<String, Object> header = new LinkedHashMap<>();
    header.put("format", FORMAT);
    header.put("javaHome", new Verbatim(System.getProperty("java.home")));
    append(header);
    if (settings.secrets != null) {
      OutputStream list = new FileOutputStream(settings.secrets.toFile(), true);
      secrets.listen(words -> list(words, list));
    }
  }

  /** Earlier lines may hold a secret that is known only now. {@code sweep.rs} takes it out. */
  private void list(List<String> words, OutputStream list) {
    StringBuilder lines = new StringBuilder();
    for (String word : words) {
      quote(word, lines);
      lines.append('\n');
    }
    try {
      list.write(lines.toString().getBytes(StandardCharsets.UTF_8));
    } catch (IOException failure) {
      isOpen = false;
      System.err.println("callmemaybe: cannot write " + settings.secrets + ": " + failure);
    }
  }

  private void append(Map<String, ?> line) throws IOException {
    StringBuilder json = new StringBuilder("{\"jvm\":\"").append(jvm).append("\",");
    members(line, json);
    byte[] bytes = json.append("}\n").toString().getBytes(StandardCharsets.UTF_8);
    out.write(bytes);
    written += bytes.length;
  }

  private void members(Map<?, ?> map, StringBuilder json) throws IOException {
    String separator = "";
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      quote((String) entry.getKey(), json.append(separator));
      json.append(':');
      value(entry.getValue(), json);
      separator = ",";
    }
  }

  private void value(Object value, StringBuilder json) throws IOException {
    if (value instanceof Map) {
      members((Map<?, ?>) value, json.append('{'));
      json.append('}');
    } else if (value instanceof List) {
      String separator = "";
      json.append('[');
      for (Object element : (List<?>) value) {
        value(element, json.append(separator));
        separator = ",";
      }
      json.append(']');
    } else if (value instanceof String) {
      value(text((String) value), json);
    } else if (value instanceof Verbatim) {
      quote(value.toString(), json);
    } else {
      json.append(value);
    }
  }

  /** Secrets are looked for only now, since a call can show that its argument was one. */
  private Object text(String original) throws IOException {
    Map<String, Object> node = new LinkedHashMap<>();
    if (original.length() > settings.longestText) {
      String start = original.substring(0, Math.min(original.length(), LONGEST_SEARCHED));
      if (searchedTexts.add(hash(start))) {
        secrets.scan(start);
      }
      node.put("@type", new Verbatim("java.lang.String"));
      node.put("@cut", true);
      return node;
    }
    boolean isLong = original.length() > LONGEST_INLINE;
    Long known = isLong ? textIds.get(hash(original)) : null;
    if (known != null) {
      return Collections.singletonMap("@ref", known);
    }
    String text = secrets.scrubbed(original);
    if (text == null) {
      return Snapshot.REDACTED;
    }
    if (!isLong) {
      return spelled(text);
    }
    long id = identities.next();
    node.put("@id", id);
    node.put("text", spelled(text));
    append(node);
    textIds.put(hash(original), id);
    return Collections.singletonMap("@ref", id);
  }

  private static long hash(String text) {
    long hash = text.length();
    for (int i = 0; i < text.length(); i++) {
      hash = (hash ^ text.charAt(i)) * 0x100000001b3L;
    }
    return hash;
  }

  /** UTF-8 cannot spell half of a surrogate pair. */
  private static Object spelled(String text) {
    for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
      if (Character.getType(text.codePointAt(i)) == Character.SURROGATE) {
        List<Integer> units = new ArrayList<>();
        for (char unit : text.toCharArray()) {
          units.add((int) unit);
        }
        return Collections.singletonMap("units", units);
      }
    }
    return new Verbatim(text);
  }

  private static void quote(String text, StringBuilder json) {
    json.append('"');
    for (int i = 0; i < text.length(); i++) {
      char letter = text.charAt(i);
      if (letter == '"' || letter == '\\') {
        json.append('\\').append(letter);
      } else if (letter == '\n') {
        json.append("\\n");
      } else if (letter < ' ') {
        json.append(letter < 16 ? "\\u000" : "\\u00").append(Integer.toHexString(letter));
      } else {
        json.append(letter);
      }
    }
    json.append('"');
  }
}
