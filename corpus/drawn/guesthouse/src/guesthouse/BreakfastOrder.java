package guesthouse;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * An order for breakfast in the room. The calls have to be made in the sequence shown:
 *
 * <pre>{@code
 * BreakfastOrder order = new BreakfastOrder();
 * order.chooseDish("Porridge");   // always first
 * order.addSide("Honey");         // as many as wanted, or none
 * String slip = order.kitchenSlip();
 * }</pre>
 *
 * <p>The drink is independent of that sequence.
 */
public class BreakfastOrder {
    private String dish;
    private List<String> sides;
    private String drink;

    /** Selects the main dish, dropping any sides. */
    public void chooseDish(String name) {
        dish = Checks.text(name, "name");
        sides = new ArrayList<>();
    }

    /** Adds an accompaniment. */
    public void addSide(String name) {
        Checks.text(name, "name");
        sides.add(name);
    }

    /** Returns the text sent to the kitchen. */
    public String kitchenSlip() {
        return dish.toUpperCase(Locale.ROOT) + " " + sides;
    }

    /** Selects the drink. */
    public void chooseDrink(String name) {
        drink = Checks.text(name, "name");
    }

    /**
     * Tells whether a teapot belongs on the tray. Assumes that a drink has been chosen.
     *
     * @see #chooseDrink(String)
     */
    public boolean needsTeapot() {
        return drink.toLowerCase(Locale.ROOT).contains("tea");
    }
}
