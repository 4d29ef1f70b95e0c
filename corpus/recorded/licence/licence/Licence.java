package licence;

import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32;

/** A search stalls at the checksum, and the program below uses little of what lies behind it. */
public final class Licence {
  private final String holder;
  private final int seats;
  private int taken;

  private Licence(String holder, int seats) {
    this.holder = holder;
    this.seats = seats;
  }

  public static Licence parse(String key) {
    String[] parts = key.split("/");
    CRC32 sum = new CRC32();
    sum.update(key.substring(0, Math.max(0, key.lastIndexOf('/'))).getBytes(StandardCharsets.UTF_8));
    if (parts.length != 3 || !java.util.Objects.deepEquals(parts[2].toCharArray(), Long.toHexString(sum.getValue()).toCharArray())) {
      throw new IllegalArgumentException("not a licence key");
    }
    return new Licence(parts[0], Integer.parseInt(parts[1]));
  }

  public boolean take(int count) {
    if (count <= 0) {
      throw new IllegalArgumentException("count");
    }
    if (count > seats - taken) {
      return false;
    }
    taken += count;
    return true;
  }

  public String status() {
    return taken == 0 ? "unused" : taken == seats ? "full" : holder + " uses " + taken;
  }

  public static void main(String[] args) {
    System.out.println(parse(args[0]).status());
  }
}
