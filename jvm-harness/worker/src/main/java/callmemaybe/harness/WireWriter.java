package callmemaybe.harness;

import java.util.Arrays;

/** Writes a reply, in the forms that {@link WireReader} reads. */
final class WireWriter {
  private byte[] bytes = new byte[16 * 1024];
  private int size;

  void u8(int value) {
    reserve(1);
    bytes[size++] = (byte) value;
  }

  void u16(int value) {
    u8(value >> 8);
    u8(value);
  }

  void flag(boolean value) {
    u8(value ? 1 : 0);
  }

  void i32(int value) {
    reserve(4);
    bytes[size] = (byte) (value >> 24);
    bytes[size + 1] = (byte) (value >> 16);
    bytes[size + 2] = (byte) (value >> 8);
    bytes[size + 3] = (byte) value;
    size += 4;
  }

  void i64(long value) {
    i32((int) (value >> 32));
    i32((int) value);
  }

  void text(String text) {
    i32(text.length());
    reserve(2 * text.length());
    for (int i = 0; i < text.length(); i++) {
      bytes[size++] = (byte) (text.charAt(i) >> 8);
      bytes[size++] = (byte) text.charAt(i);
    }
  }

  private void reserve(int more) {
    if (size + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * (size + more));
    }
  }

  byte[] toBytes() {
    return Arrays.copyOf(bytes, size);
  }
}
