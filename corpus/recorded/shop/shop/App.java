package shop;

import java.io.BufferedReader;
import java.io.FileReader;
import java.io.InputStreamReader;
import java.math.BigDecimal;
import people.Address;
import people.Customer;

/** Takes a file of items, reads one more from standard input, and ends with status 7. */
public class App {
  public static void main(String[] args) throws Exception {
    Cart cart = Cart.read(new FileReader(args[0]));
    cart.add(Item.parse(new BufferedReader(new InputStreamReader(System.in)).readLine()));
    try {
      Item.parse("nonsense");
    } catch (IllegalArgumentException refused) {
      System.err.println(refused.getMessage());
    }
    Customer customer = new Customer();
    customer.setName("Ada");
    customer.setAge(36);
    customer.getTags().add("regular");
    customer.setAddress(Address.builder().street("1 High Street").city("Leeds").build());
    customer.getAddress().resident = customer;
    System.out.println(cart.receipt(customer));
    System.out.println(cart.count(item -> item.getPrice().compareTo(BigDecimal.TEN) < 0) + " cheap");
    cart.stamp();
    Till till = new Till("Bob", "hunter2-hunter2");
    System.out.println(till.greeting("GB33BUKB20201555555555") + (till.isSafe() ? "." : "!"));
    System.exit(7);
  }
}
