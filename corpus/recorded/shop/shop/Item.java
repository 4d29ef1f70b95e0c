package shop;

import java.math.BigDecimal;

public final class Item {
  public enum Kind { FOOD, BOOK }

  private final String name;
  private final Kind kind;
  private final BigDecimal price;

  public Item(String name, Kind kind, BigDecimal price) {
    this.name = name;
    this.kind = kind;
    this.price = price;
  }

  /** Takes a line such as {@code tea;FOOD;2.50}. */
  public static Item parse(String line) {
    String[] parts = line.split(";");
    if (parts.length != 3) {
      throw new IllegalArgumentException("not an item: " + line);
    }
    return new Item(parts[0], Kind.valueOf(parts[1]), new BigDecimal(parts[2]));
  }

  public String getName() {
    return name;
  }

  public Kind getKind() {
    return kind;
  }

  public BigDecimal getPrice() {
    return price;
  }
}
