package post;

/** What a parcel holds. */
public final class Declaration {
  private String tariff = "";

  /** Sets the number of the goods in the customs tariff. */
  public Declaration classify(String number) {
    tariff = String.valueOf(number);
    return this;
  }

  public String tariff() {
    return tariff;
  }
}
