package allotment;

import java.util.ArrayList;
import java.util.List;

/**
 * Hens, and what they get up to.
 *
 * <p>WARNING: get yourself a hen (see adopt) before calling topHen or feedEach.
 */
public class HenHouse {
    private final List<String> hens = new ArrayList<>();
    private int[] basket;
    private List<String> outside = new ArrayList<>();

    /** A new hen, straight to the bottom of the pecking order. */
    public void adopt(String name) {
        if (name == null) throw new IllegalArgumentException("name is null");
        hens.add(name);
    }

    /** The boss. */
    public String topHen() {
        return hens.get(0);
    }

    /** Grams per beak if you scatter this much. */
    public int feedEach(int grams) {
        if (grams < 0) throw new IllegalArgumentException("grams: " + grams);
        return grams / hens.size();
    }

    /** Picks up an empty basket. */
    public void grabBasket() {
        basket = new int[1];
    }

    /** Adds an egg, up to 30, and returns the count. (pre: grabBasket) */
    public int collectEgg() {
        basket[0] = Math.min(30, basket[0] + 1);
        return basket[0];
    }

    /** Lets them all out. */
    public void letOut() {
        outside = new ArrayList<>(hens);
    }

    /** Shuts them in. Counts heads first, then drops the hatch; returns how many came in. */
    public int shutIn() {
        int heads = outside.size();
        outside = null;
        return heads;
    }
}
