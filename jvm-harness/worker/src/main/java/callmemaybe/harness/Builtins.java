package callmemaybe.harness;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;

/** The operations that call no member: what the test spells out itself, or leaves to a helper. */
final class Builtins {
  /** One more than are reported, which tells that the list goes on. */
  private static final int MOST_ELEMENTS_LOOKED_AT = ValueWriter.MOST_ELEMENTS + 1;

  private Builtins() {}

  static Object arrayOf(Class<?> component, Object[] elements) {
    Object array = Array.newInstance(component, elements.length);
    for (int i = 0; i < elements.length; i++) {
      Array.set(array, i, elements[i]);
    }
    return array;
  }

  static Object cast(Class<?> type, Object value) {
    if (!type.isPrimitive() || type == boolean.class) {
      return MethodType.methodType(type).wrap().returnType().cast(value);
    }
    Number number = value instanceof Character ? (int) (Character) value : (Number) value;
    switch (type.getName()) {
      case "byte":
        return number.byteValue();
      case "short":
        return number.shortValue();
      case "char":
        return (char) number.intValue();
      case "int":
        return number.intValue();
      case "long":
        return number.longValue();
      case "float":
        return number.floatValue();
      default:
        return number.doubleValue();
    }
  }

  /** Copies a list to an array, whose elements can be reported without running the subject. */
  static Object look(Object value) {
    if (!(value instanceof List)) {
      return value;
    }
    List<Object> elements = new ArrayList<>();
    for (Object element : (List<?>) value) {
      elements.add(element);
      if (elements.size() == MOST_ELEMENTS_LOOKED_AT) {
        break;
      }
    }
    return elements.toArray();
  }

  static Object serialCopy(Object original, ClassLoader loader)
      throws IOException, ClassNotFoundException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(original);
    }
    try (ObjectInputStream in = new SubjectStream(bytes.toByteArray(), loader)) {
      return in.readObject();
    }
  }

  /** A plain stream finds classes through its caller's loader, which here is not the subject's. */
  private static final class SubjectStream extends ObjectInputStream {
    private final ClassLoader loader;

    SubjectStream(byte[] bytes, ClassLoader loader) throws IOException {
      super(new ByteArrayInputStream(bytes));
      this.loader = loader;
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass type)
        throws IOException, ClassNotFoundException {
      try {
        return Class.forName(type.getName(), false, loader);
      } catch (ClassNotFoundException primitiveOrMissing) {
        return super.resolveClass(type);
      }
    }

    // The stream needs the class of a proxy before it has read the handler.
    @SuppressWarnings("deprecation")
    @Override
    protected Class<?> resolveProxyClass(String[] names) throws ClassNotFoundException {
      Class<?>[] interfaces = new Class<?>[names.length];
      for (int i = 0; i < names.length; i++) {
        interfaces[i] = Class.forName(names[i], false, loader);
      }
      return Proxy.getProxyClass(loader, interfaces);
    }
  }
}
