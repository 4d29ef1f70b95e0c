package callmemaybe.harness;

import java.lang.reflect.Array;

/** Describes a result without running any of the subject's code. */
final class ValueWriter {
  static final int MOST_ELEMENTS = 32;

  private static final int LONGEST_TEXT = 400;
  private static final int DEEPEST = 2;
  private static final int NO_VARIABLE = 255;

  // What follows an object's class, twin and length.
  private static final int OPAQUE = 0;
  private static final int CONSTANT = 1;
  private static final int ELEMENTS = 2;
  private static final int CLASS = 3;

  private final Names names;
  private final Object[] variables;

  ValueWriter(Names names, Object[] variables) {
    this.names = names;
    this.variables = variables;
  }

  /** Without {@code detailed}, strings and arrays are told by their length alone. */
  void write(Object value, int statement, boolean detailed, WireWriter out) {
    write(value, statement, detailed ? DEEPEST + 1 : 0, out);
  }

  private void write(Object value, int statement, int levels, WireWriter out) {
    if (value == null) {
      out.u8(Tags.NULL);
    } else if (value instanceof Integer) {
      writeInt(Tags.INT, (Integer) value, out);
    } else if (value instanceof Boolean) {
      out.u8(Tags.BOOLEAN);
      out.flag((Boolean) value);
    } else if (value instanceof Byte) {
      writeInt(Tags.BYTE, (Byte) value, out);
    } else if (value instanceof Short) {
      writeInt(Tags.SHORT, (Short) value, out);
    } else if (value instanceof Character) {
      writeInt(Tags.CHAR, (Character) value, out);
    } else if (value instanceof Float) {
      writeInt(Tags.FLOAT, Float.floatToIntBits((Float) value), out);
    } else if (value instanceof Long) {
      out.u8(Tags.LONG);
      out.i64((Long) value);
    } else if (value instanceof Double) {
      out.u8(Tags.DOUBLE);
      out.i64(Double.doubleToLongBits((Double) value));
    } else if (levels > 0 && value instanceof String && ((String) value).length() <= LONGEST_TEXT) {
      out.u8(Tags.STRING);
      out.text((String) value);
    } else {
      writeObject(value, statement, levels, out);
    }
  }

  private static void writeInt(int tag, int value, WireWriter out) {
    out.u8(tag);
    out.i32(value);
  }

  private void writeObject(Object value, int statement, int levels, WireWriter out) {
    Class<?> type =
        value instanceof Enum ? ((Enum<?>) value).getDeclaringClass() : value.getClass();
    int length = type.isArray() ? Array.getLength(value) : -1;
    out.u8(Tags.OBJECT);
    names.write(stableName(type), out);
    out.u8(twinOf(value, statement));
    out.i32(value instanceof String ? ((String) value).length() : length);
    if (value instanceof Enum) {
      out.u8(CONSTANT);
      names.write(((Enum<?>) value).name(), out);
    } else if (levels > 0 && value instanceof Class) {
      out.u8(CLASS);
      names.write(stableName((Class<?>) value), out);
    } else if (levels > 1 && length >= 0 && length <= MOST_ELEMENTS) {
      out.u8(ELEMENTS);
      for (int i = 0; i < length; i++) {
        write(Array.get(value, i), statement, levels - 1, out);
      }
    } else {
      out.u8(OPAQUE);
    }
  }

  /** The names of lambdas, proxies and stubs end in numbers that differ from run to run. */
  static String stableName(Class<?> type) {
    return stableName(type.getName());
  }

  static String stableName(String name) {
    int generated = name.indexOf("$$");
    if (generated >= 0) {
      return name.substring(0, generated) + (name.contains("$$Stub") ? "$$Stub" : "$$Lambda");
    }
    return name.contains("$Proxy") ? "java.lang.reflect.Proxy" : name;
  }

  /** The first variable that holds this very object. */
  private int twinOf(Object value, int statement) {
    for (int i = 0; i < statement; i++) {
      if (variables[i] == value) {
        return i;
      }
    }
    return NO_VARIABLE;
  }
}
