package boatyard;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The gravel area where boats spend the winter. */
public class Hardstanding {
    private final List<String> rack = new ArrayList<>();
    private int padsInUse;
    private String[] rows = new String[0];

    /**
     * Sets a boat down.
     *
     * @param cradle the cradle to receive it, already assembled
     * @return the number of pads now bearing weight across the yard
     */
    public int chock(Cradle cradle) {
        padsInUse += cradle.pads.length;
        return padsInUse;
    }

    /**
     * Puts a cradle in the rack for the summer.
     *
     * @param cradle the cradle
     */
    public void store(Cradle cradle) {
        rack.add(cradle.tag.toUpperCase(Locale.ROOT));
    }

    /** Returns the number of cradles in the rack. */
    public int stored() {
        return rack.size();
    }

    /** Paints the lines that divide the ground into rows. */
    public void markOut() {
        rows = new String[] {"A", "B", "C"};
    }

    /** Names the row nearest the water. Marking out comes first; this comes second. */
    public String frontRow() {
        return rows[0];
    }
}
