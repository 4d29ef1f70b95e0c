package allotment;

import java.util.Arrays;

/** One of those plastic trays with twelve little cells. */
public class SeedTray {
    private String[] cells;
    private int sown;
    private int sprouted;
    private String label;

    /** Tips compost into the cells. Harmless if there's some in there already. */
    public void fill() {
        if (cells == null) cells = new String[12];
    }

    /** Pops a seed in the next free cell (false if there isn't one). Don't forget to fill() the tray first! */
    public boolean sow(String variety) {
        if (variety == null) throw new IllegalArgumentException("variety is null");
        if (sown == cells.length) return false;
        cells[sown++] = variety;
        return true;
    }

    /** How many cells hold this variety. Filled trays only. */
    public long cellsOf(String variety) {
        if (variety == null) throw new IllegalArgumentException("variety is null");
        return Arrays.stream(cells).filter(variety::equals).count();
    }

    /** One more came up. Ignored if they're all up. */
    public void sprout() {
        if (sprouted < sown) sprouted++;
    }

    /** Percentage that came up. Sow something, then ask - not the other way round. */
    public int successRate() {
        return sprouted * 100 / sown;
    }

    /** Writes on the tray. Skip it if you like, you'll just get "?" for an initial. */
    public void label(String text) {
        if (text == null || text.isEmpty()) throw new IllegalArgumentException("no text");
        label = text;
    }

    /** First letter of the label, for the shelf plan. */
    public String initial() {
        return label.isEmpty() ? "?" : label.substring(0, 1);
    }
}
