package callmemaybe.recorder;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.CharArrayReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Finds all that a reader, a stream or a file holds, without taking any of it from the program: it
 * looks through the JDK's wrappers for the string, the array or the file behind them.
 */
final class Contents {
  private final Fields fields;
  private final int longest;

  Contents(Fields fields, int longest) {
    this.fields = fields;
    this.longest = longest;
  }

  /** Null if it cannot be told. A text that is too long may be cut, but is still too long. */
  String text(Object reader) {
    if (reader instanceof StringReader) {
      Object text = fields.peek(reader, "str");
      // From Java 24 it wraps another reader.
      text = text != null ? text : fields.peek(fields.peek(reader, "r"), "cs");
      return text instanceof String ? (String) text : null;
    }
    if (reader instanceof CharArrayReader) {
      char[] buffer = (char[]) fields.peek(reader, "buf");
      return buffer == null ? null : rest(new String(buffer), reader, "markedPos");
    }
    if (reader instanceof BufferedReader) {
      return text(fields.peek(reader, "in"));
    }
    Object decoder = reader instanceof InputStreamReader ? fields.peek(reader, "sd") : null;
    Charset charset = (Charset) fields.peek(decoder, "cs");
    Object stream = fields.peek(decoder, "in");
    String bytes = stream != null ? bytes(stream) : ofChannel(fields.peek(decoder, "ch"));
    if (bytes == null || charset == null) {
      return null;
    }
    if (bytes.length() > longest) {
      return bytes;
    }
    return new String(bytes.getBytes(StandardCharsets.ISO_8859_1), charset);
  }

  /** The same for a stream, a {@code File} or a {@code Path}, with a character for each byte. */
  String bytes(Object source) {
    if (source == null) {
      return null;
    }
    if (source instanceof ByteArrayInputStream) {
      byte[] buffer = (byte[]) fields.peek(source, "buf");
      return buffer == null ? null : rest(latin(buffer), source, "mark");
    }
    if (source instanceof BufferedInputStream) {
      return bytes(fields.peek(source, "in"));
    }
    if (source instanceof FileInputStream) {
      return ofFile(fields.peek(source, "path"));
    }
    if (source.getClass().getName().equals("sun.nio.ch.ChannelInputStream")) {
      return ofChannel(fields.peek(source, "ch"));
    }
    boolean isLocal =
        source.getClass() == File.class
            || (source instanceof Path
                && ((Path) source).getFileSystem() == FileSystems.getDefault());
    return isLocal ? ofFile(source.toString()) : null;
  }

  private String rest(String buffer, Object source, String start) {
    return buffer.substring(
        (Integer) fields.peek(source, start), (Integer) fields.peek(source, "count"));
  }

  private String ofChannel(Object channel) {
    return ofFile(fields.peek(channel, "path"));
  }

  /** Only a regular file can be read twice. Channels would close if the thread were interrupted. */
  private String ofFile(Object path) {
    File file = path instanceof String ? new File((String) path) : null;
    if (file == null || !Files.isRegularFile(file.toPath()) || file.getPath().startsWith("/dev/")) {
      return null;
    }
    byte[] buffer = new byte[(int) Math.min(file.length(), longest + 1L)];
    try (FileInputStream in = new FileInputStream(file)) {
      int filled = 0;
      while (filled < buffer.length) {
        int read = in.read(buffer, filled, buffer.length - filled);
        if (read < 0) {
          break;
        }
        filled += read;
      }
      return latin(buffer, filled);
    } catch (IOException gone) {
      return null;
    }
  }

  static String latin(byte[] bytes) {
    return latin(bytes, bytes.length);
  }

  private static String latin(byte[] bytes, int length) {
    return new String(bytes, 0, length, StandardCharsets.ISO_8859_1);
  }
}
