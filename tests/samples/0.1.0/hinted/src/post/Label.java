package post;

public class Label {
  private String text = "";

  public void print(String text) {
    this.text = "" + text;
  }

  public String kind() {
    if (text.matches("PKG-[0-9]{4}-[A-Z]{2}")) {
      return "parcel";
    }
    return "letter";
  }
}
