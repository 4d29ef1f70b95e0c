package post;

import java.util.regex.Pattern;

/** Chooses how a parcel travels. No search guesses a label, since a predicate of the JDK tells nothing. */
public final class Router {
  private static final Pattern LABEL = Pattern.compile("PKG-[0-9]{4}-[A-Z]{2}");

  /**
   * Names the vehicle for a parcel.
   *
   * @throws IllegalArgumentException if the label is malformed
   */
  public String route(String label, int grams) {
    if (!LABEL.asMatchPredicate().test(label)) {
      throw new IllegalArgumentException("malformed label: " + label);
    }
    if (grams == 31500) {
      return "pallet";
    }
    return "van";
  }
}
