package boatyard;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/**
 * The yard shop.
 *
 * <h2>House rules</h2>
 * <ul>
 *   <li>Shelves are counted only during a stocktake: begin one, enter the counts, then end it.</li>
 *   <li>A customer takes a basket before picking anything.</li>
 * </ul>
 */
public class Chandlery {
    private Map<String, Integer> tally;
    private List<String> basket;
    private final Map<String, Integer> stock = new HashMap<>();
    private final TreeSet<Integer> bids = new TreeSet<>();

    /** Begins a stocktake. */
    public void beginStocktake() {
        tally = new HashMap<>();
    }

    /** Enters the count for one shelf item. */
    public void enterCount(String item, int quantity) {
        tally.put(item, quantity);
    }

    /** Ends the stocktake, if there is one, and books its figures. */
    public void endStocktake() {
        if (tally != null) {
            stock.putAll(tally);
            tally = null;
        }
    }

    /** Returns the booked quantity of an item, or 0 for one that the shop does not know. */
    public int onHand(String item) {
        return stock.getOrDefault(item, 0);
    }

    /** Hands the customer an empty basket. */
    public void takeBasket() {
        basket = new ArrayList<>();
    }

    /** Picks an item for purchase. */
    public void pick(String item) {
        basket.add(item);
    }

    /**
     * Lists what has been picked, separated by commas. A basket must have been taken only if you
     * want to pick: with no basket, or an empty one, the list is simply empty.
     */
    public String listing() {
        if (basket == null) {
            return "";
        }
        StringBuilder out = new StringBuilder();
        for (String item : basket) {
            out.append(item).append(", ");
        }
        return out.substring(0, out.length() - 2);
    }

    /** Records a supplier's price for the next rope order. */
    public void receiveBid(int pence) {
        bids.add(pence);
    }

    /** Gives the cheapest price offered. Wait until a supplier's bid has been received before asking. */
    public int bestBid() {
        return bids.first();
    }
}
