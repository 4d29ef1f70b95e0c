package boatyard;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** Diesel sales at the fuel pontoon. A new dock is open for business. */
public class FuelDock {
    private List<Integer> till = new ArrayList<>();
    private BigDecimal price;
    private String attendant;
    private long litresSold;
    private int sales;

    /**
     * Rings up a sale.
     *
     * @param litres volume delivered
     * @throws IllegalArgumentException if litres is not positive
     */
    public void dispense(int litres) {
        if (litres <= 0) {
            throw new IllegalArgumentException("litres must be positive");
        }
        till.add(litres);
        litresSold += litres;
        sales++;
    }

    /** Cashes up for good. Do not call {@link #dispense} afterwards. Cashing up twice is harmless. */
    public void cashUp() {
        till = null;
    }

    /**
     * Sets today's price.
     *
     * @param pence price of one litre
     */
    public void setPrice(int pence) {
        price = BigDecimal.valueOf(pence, 2);
    }

    /**
     * Cost of a fill, in pounds. Requires: price set.
     *
     * @param litres volume wanted
     */
    public BigDecimal quote(int litres) {
        return price.multiply(BigDecimal.valueOf(litres));
    }

    /**
     * Mean size of a sale.
     *
     * @return litres per sale; only defined once at least one sale has been rung up
     */
    public long averageSale() {
        return litresSold / sales;
    }

    /**
     * Names the attendant on duty. This is optional, since the dock is often self-service.
     *
     * @param name the attendant
     */
    public void setAttendant(String name) {
        attendant = name;
    }

    /** Returns the line printed at the foot of a receipt. Works both before and after cashing up. */
    public String receiptFooter() {
        return attendant.isEmpty() ? "Thank you" : "Served by " + attendant;
    }
}
