package garden;

import garden.internal.Amounts;

/** A watering can. */
public final class Can {
    private static final String UNIT = System.getProperty("garden.unit").strip();

    private int level;

    /** An empty can. */
    public Can() {}

    public void fill(int amount) {
        level = Amounts.clamp(level + (long) amount, 5000);
    }

    /** Returns how much came out. */
    public int pour(Plant plant) {
        int poured = Amounts.clamp(plant.thirst(), level);
        level -= poured;
        return poured;
    }

    public String describe() {
        return level == 0 ? "empty" : level + " " + UNIT;
    }
}
