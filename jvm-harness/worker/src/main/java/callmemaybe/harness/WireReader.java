package callmemaybe.harness;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Reads a request: big-endian numbers, and strings as UTF-16 so that lone surrogates survive. */
final class WireReader {
  private final ByteBuffer bytes;

  WireReader(byte[] request) {
    bytes = ByteBuffer.wrap(request);
  }

  int u8() {
    return bytes.get() & 0xFF;
  }

  boolean flag() {
    return bytes.get() != 0;
  }

  int i32() {
    return bytes.getInt();
  }

  long i64() {
    return bytes.getLong();
  }

  String text() {
    char[] units = new char[i32()];
    for (int i = 0; i < units.length; i++) {
      units[i] = bytes.getChar();
    }
    return new String(units);
  }

  List<String> texts() {
    List<String> texts = new ArrayList<>();
    for (int left = i32(); left > 0; left--) {
      texts.add(text());
    }
    return texts;
  }

  /** Boxes and interns as the literal in a test's source would be. */
  Object literal(int tag) {
    switch (tag) {
      case Tags.NULL:
        return null;
      case Tags.BOOLEAN:
        return flag();
      case Tags.BYTE:
        return (byte) i32();
      case Tags.SHORT:
        return (short) i32();
      case Tags.CHAR:
        return (char) i32();
      case Tags.INT:
        return i32();
      case Tags.LONG:
        return i64();
      case Tags.FLOAT:
        return bytes.getFloat();
      case Tags.DOUBLE:
        return bytes.getDouble();
      case Tags.STRING:
        return text().intern();
      default:
        throw new IllegalArgumentException("unknown literal " + tag);
    }
  }
}
