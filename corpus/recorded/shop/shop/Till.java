package shop;

public class Till {
  private final String operator;
  private final String password;

  public Till(String operator, String password) {
    this.operator = operator;
    this.password = password;
  }

  public static int strength(String text) {
    return text.length() > 6 ? 2 : 1;
  }

  public boolean isSafe() {
    return strength(password) > 1;
  }

  public String greeting(String iban) {
    return "Hello, " + operator;
  }
}
