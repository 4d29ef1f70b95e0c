package callmemaybe.runtime;

import java.io.File;
import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.util.Map;

/**
 * What another machine has in the place of each of this one's values. Each letter and digit is
 * replaced by another, but the form stays, so that the code which parses it gets as far.
 */
final class Stranger {
  static final String FOLDER = "/elsewhere";

  /** An older one, since code for a newer one would ask for what this JDK lacks. */
  private static final String RELEASE = Integer.toString(Runtime.version().feature() - 1);

  static final String VERSION = RELEASE + ".9.99";

  private static final boolean IS_WINDOWS = File.separatorChar == '\\';
  private static final Map<String, String> PROPERTIES =
      Map.of(
          "os.name", IS_WINDOWS ? "Linux" : "Windows 11",
          "java.version", VERSION,
          "java.runtime.version", VERSION,
          "java.vm.version", VERSION,
          "java.specification.version", RELEASE,
          "java.vm.specification.version", RELEASE);

  private Stranger() {}

  /** A bare machine has only the properties that every JVM sets. */
  static String property(String key, String real, boolean isBare) {
    if (PROPERTIES.containsKey(key)) {
      return PROPERTIES.get(key);
    }
    if (real.equals("UTF-8")) {
      return "ISO-8859-1";
    }
    return isBare && !key.matches("(java|jdk|sun|os|user)\\..*") ? null : text(real);
  }

  static String text(String real) {
    if (real.equalsIgnoreCase("true") || real.equalsIgnoreCase("false")) {
      return Boolean.toString(!Boolean.parseBoolean(real));
    }
    // A URL with an unknown scheme cannot even be made.
    int start = real.matches("(?s)[a-z:]+://.*") ? real.indexOf("://") : 0;
    StringBuilder other = new StringBuilder(real.substring(0, start));
    for (int i = start; i < real.length(); i++) {
      char letter = real.charAt(i);
      if (Character.isLetter(letter) && (i == 0 || !Character.isLetter(real.charAt(i - 1)))) {
        // Words get longer, so that no length is the same either.
        other.append(next(next(letter)));
      }
      other.append(next(letter));
    }
    return real.contentEquals(other) ? real + "x" : other.toString();
  }

  private static char next(char letter) {
    if (letter >= '0' && letter <= '9') {
      return (char) ('1' + (letter - '0') % 9);
    }
    if (letter == 'z' || letter == 'Z') {
      return (char) (letter - 25);
    }
    return Character.isLetter(letter) ? (char) (letter + 1) : letter;
  }

  /** The same resource at another path. */
  // The factory that replaces this constructor needs Java 20.
  @SuppressWarnings("deprecation")
  static URL resource(URL real, String name) {
    URLStreamHandler opensReal =
        new URLStreamHandler() {
          @Override
          protected URLConnection openConnection(URL shown) throws IOException {
            return real.openConnection();
          }
        };
    String place = FOLDER + Integer.toHexString(real.toString().hashCode());
    boolean isFile = real.getProtocol().equals("file");
    String path = isFile ? place + "/" + name : "file:" + place + ".jar!/" + name;
    try {
      return new URL(real.getProtocol(), "", -1, path, opensReal);
    } catch (MalformedURLException impossible) {
      throw new IllegalStateException(impossible);
    }
  }
}
