package allotment;

/** A barrel under the shed gutter. Everything's in litres. */
public class WaterButt {
    private int capacity;
    private int level;

    /**
     * Gives you a butt of unknown size. You'll want to measure() it before you go anywhere near
     * percentFull().
     */
    public WaterButt() {}

    /** Says how big it is, 1 to 2000. */
    public void measure(int litres) {
        if (litres < 1 || litres > 2000) throw new IllegalArgumentException("litres: " + litres);
        capacity = litres;
        level = Math.min(level, capacity);
    }

    /** Rain! Whatever doesn't fit runs off. */
    public void rain(int litres) {
        if (litres < 0 || litres > 2000) throw new IllegalArgumentException("litres: " + litres);
        level = Math.min(capacity, level + litres);
    }

    /** 0 is dry, 100 is brimming. */
    public int percentFull() {
        return level * 100 / capacity;
    }

    /** Draws off up to this much and tells you what you really got. */
    public int draw(int litres) {
        if (litres < 0) throw new IllegalArgumentException("litres: " + litres);
        int got = Math.min(level, litres);
        level -= got;
        return got;
    }
}
