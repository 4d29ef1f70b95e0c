package callmemaybe.harness;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.BufferUnderflowException;
import java.util.List;
import org.junit.jupiter.api.Test;

class WireTest {
  private final WireWriter out = new WireWriter();

  private WireReader written() {
    return new WireReader(out.toBytes());
  }

  @Test
  void numbersAreBigEndianAndTextsAreCountedUtf16() {
    out.flag(true);
    out.i32(0x01020304);
    out.i64(-2);
    out.text("a\u20ac");
    byte[] expected = {
      1, 1, 2, 3, 4, -1, -1, -1, -1, -1, -1, -1, -2, 0, 0, 0, 2, 0, 'a', 0x20, (byte) 0xac
    };
    assertArrayEquals(expected, out.toBytes());
  }

  @Test
  void loneSurrogatesAndLongTextsSurvive() {
    List<String> texts = List.of("", "\ud800", "x".repeat(100_000));
    out.i32(texts.size());
    texts.forEach(out::text);
    assertEquals(texts, written().texts());
  }

  @Test
  void eachResultReadsBackAsTheSameLiteral() {
    Object[] values = {
      null, true, (byte) -1, (short) -2, '\uffff', 3, Long.MIN_VALUE, Float.NaN, -0.0, "text"
    };
    ValueWriter writer = new ValueWriter(new Names(), new Object[0]);
    for (Object value : values) {
      writer.write(value, 0, true, out);
    }
    WireReader in = written();
    for (int tag = Tags.NULL; tag <= Tags.STRING; tag++) {
      assertEquals(tag, in.u8());
      assertEquals(values[tag], in.literal(tag));
    }
  }

  @Test
  void aStringIsInternedAsInSource() {
    out.text("literal");
    assertSame("literal", written().literal(Tags.STRING));
  }

  @Test
  void aNameIsSpelledOnceAndThenNumbered() {
    Names names = new Names();
    names.write("a", out);
    names.write("a", out);
    assertArrayEquals(new byte[] {0, 0, 0, 0, 0, 0, 0, 1, 0, 'a', 0, 0, 0, 0}, out.toBytes());
  }

  @Test
  void anArrayHasItsClassItsTwinAndItsElements() {
    int[] array = {7};
    new ValueWriter(new Names(), new Object[] {"other", array}).write(array, 2, true, out);
    byte[] expected = {
      Tags.OBJECT, 0, 0, 0, 0, 0, 0, 0, 2, 0, '[', 0, 'I', 1, 0, 0, 0, 1, 2, Tags.INT, 0, 0, 0, 7
    };
    assertArrayEquals(expected, out.toBytes());
  }

  @Test
  void aRequestThatIsUnknownOrCutShortIsRefused() {
    assertThrows(IllegalArgumentException.class, () -> Harness.handle(new byte[] {99}));
    out.i32(2);
    assertThrows(BufferUnderflowException.class, () -> written().text());
  }
}
