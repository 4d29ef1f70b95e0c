package guesthouse;

import java.util.Arrays;

/** Nightly prices, in cents, for the seven days of a week. Day 0 is Monday. */
public class RatePlan {
    private int[] rates;
    private int party;
    private int step;

    /**
     * Constructs a plan without prices. They are to be supplied through {@link #fillWeek(int)}
     * prior to the use of {@link #rateFor(int)} or {@link #weeklyTotal()}.
     */
    public RatePlan() {}

    /** Gives every night the same price, from 0 to 1,000,000. */
    public void fillWeek(int cents) {
        Checks.range(cents, 0, 1_000_000, "cents");
        rates = new int[7];
        Arrays.fill(rates, cents);
    }

    /** Returns the price of the given day, from 0 to 6. */
    public int rateFor(int day) {
        Checks.range(day, 0, 6, "day");
        return rates[day];
    }

    /** Returns the price of all seven nights. */
    public int weeklyTotal() {
        int sum = 0;
        for (int r : rates) {
            sum += r;
        }
        return sum;
    }

    /** Sets the size of the party, from 1 to 50. */
    public void setPartySize(int guests) {
        party = Checks.range(guests, 1, 50, "guests");
    }

    /**
     * Divides an amount equally among the guests, rounding down.
     *
     * <p><b>Precondition:</b> the party size is set.
     */
    public int sharePerGuest(int cents) {
        return Checks.range(cents, 0, 10_000_000, "cents") / party;
    }

    /**
     * Chooses the unit used by {@link #roundDown(int)}. Unless this method is called first, a unit
     * of 100 cents applies.
     */
    public void setRoundingUnit(int cents) {
        step = Checks.range(cents, 1, 10_000, "cents");
    }

    /** Rounds an amount down to a multiple of the rounding unit. */
    public int roundDown(int cents) {
        Checks.range(cents, 0, 10_000_000, "cents");
        return cents - cents % step;
    }
}
