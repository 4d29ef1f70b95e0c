package callmemaybe.recorder;

import java.io.StringWriter;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.net.URL;
import java.nio.charset.Charset;
import java.util.Collection;
import java.util.Date;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;

/** The JDK's classes whose methods can be called without running any of the program's code. */
final class JdkValues {
  private static final ClassValue<Boolean> IS_PLAIN_CONTAINER =
      new ClassValue<Boolean>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          Class<?> base = type;
          while (!Fields.isJdk(base)) {
            base = base.getSuperclass();
          }
          String walk = Map.class.isAssignableFrom(type) ? "entrySet" : "iterator";
          try {
            return base.getName().startsWith("java.util.")
                && !base.getName().startsWith("java.util.Abstract")
                && !Modifier.isAbstract(base.getModifiers())
                && (Map.class.isAssignableFrom(base) || Collection.class.isAssignableFrom(base))
                && Fields.isJdk(type.getMethod(walk).getDeclaringClass())
                && Fields.isJdk(type.getMethod("size").getDeclaringClass());
          } catch (NoSuchMethodException | LinkageError unknown) {
            return false;
          }
        }
      };

  private JdkValues() {}

  /** The text from which an equal object can be made, or null. */
  static String text(Object value) {
    Class<?> type = value.getClass();
    if (!Fields.isJdk(type)) {
      return null;
    }
    if (value instanceof Locale) {
      return ((Locale) value).toLanguageTag();
    }
    if (type == Date.class) {
      return Long.toString(((Date) value).getTime());
    }
    boolean isItsText =
        value instanceof BigDecimal
            || value instanceof BigInteger
            || value instanceof UUID
            || value instanceof URI
            || value instanceof URL
            || value instanceof Charset
            || value instanceof StringBuilder
            || value instanceof StringBuffer
            || value instanceof StringWriter
            || (value instanceof Pattern && ((Pattern) value).flags() == 0)
            || (type.getName().startsWith("java.time.") && type.getName().lastIndexOf('.') == 9);
    return isItsText ? value.toString() : null;
  }

  /** The collection or map to walk for this object's elements, or null. */
  static Object container(Object value, Fields fields) {
    if (!(value instanceof Collection || value instanceof Map)) {
      return null;
    }
    if (value.getClass().getName().startsWith("java.util.Collections$")) {
      // A wrapper may take a lock, or hide a collection of the program's.
      Object wrapped = fields.peek(value, value instanceof Map ? "m" : "c");
      if (wrapped != null) {
        return container(wrapped, fields);
      }
    }
    return IS_PLAIN_CONTAINER.get(value.getClass()) ? value : null;
  }
}
