package post;

/** Needs an argument that another class has to make, and decides in a private method. */
public final class Customs {
  /** Returns the duty in percent. */
  public int duty(Declaration declaration) {
    return rate(declaration.tariff());
  }

  private int rate(String tariff) {
    if (java.util.regex.Pattern.compile("[0-9]{4}[.][0-9]{2}[.][0-9]{2}").asMatchPredicate().test(tariff)) {
      return 4;
    }
    return 20;
  }
}
