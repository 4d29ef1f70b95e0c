package shop;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

public class Cart {
  private final List<Item> items = new ArrayList<>();

  public static Cart read(Reader source) throws IOException {
    Cart cart = new Cart();
    BufferedReader lines = new BufferedReader(source);
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      cart.add(Item.parse(line));
    }
    return cart;
  }

  public void add(Item item) {
    items.add(item);
  }

  public List<Item> getItems() {
    return items;
  }

  public long count(Predicate<Item> test) {
    return items.stream().filter(test).count();
  }

  public BigDecimal total() {
    BigDecimal total = BigDecimal.ZERO;
    for (Item item : items) {
      total = total.add(item.getKind() == Item.Kind.BOOK ? item.getPrice() : item.getPrice().multiply(new BigDecimal("1.1")));
    }
    return total;
  }

  public String receipt(people.Customer customer) {
    return customer.getName() + " of " + customer.getAddress().city() + " owes " + total();
  }

  public long stamp() {
    return System.nanoTime();
  }
}
