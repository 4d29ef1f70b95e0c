package people;

public final class Address {
  private final String street;
  private final String city;
  public Customer resident;

  private Address(Builder builder) {
    street = builder.street;
    city = builder.city;
  }

  public static Builder builder() {
    return new Builder();
  }

  public String city() {
    return city;
  }

  public static final class Builder {
    private String street;
    private String city;

    public Builder street(String street) {
      this.street = street;
      return this;
    }

    public Builder city(String city) {
      this.city = city;
      return this;
    }

    public Address build() {
      return new Address(this);
    }
  }
}
