package allotment;

/**
 * The old spring scale. This is the only order that works:
 *
 * <pre>
 *   scale.switchOn();
 *   scale.load(250);     // repeat as needed
 *   scale.grams();
 * </pre>
 */
public class HarvestScale {
    private long[] pan;
    private Long held;

    /** Wakes it up, showing zero. */
    public void switchOn() {
        pan = new long[1];
    }

    /** Adds up to 50000 grams of veg. */
    public void load(int grams) {
        if (grams < 0 || grams > 50_000) throw new IllegalArgumentException("grams: " + grams);
        pan[0] += grams;
    }

    /** What the dial says. */
    public long grams() {
        return pan[0];
    }

    /** Saves the dial in memory (zero if the scale's off). Do this, and only then recall(). */
    public void hold() {
        held = pan == null ? 0L : pan[0];
    }

    /** What's in memory. */
    public long recall() {
        return held;
    }
}
