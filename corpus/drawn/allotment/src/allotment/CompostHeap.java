package allotment;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Peelings in, black gold out. */
public class CompostHeap {
    private List<Integer> layers = new ArrayList<>();
    private Long output;
    private long greens;
    private long browns;

    /** Chucks on a layer, 1 to 500 kg. Green means clippings, otherwise it's cardboard and such. */
    public void dump(int kilos, boolean green) {
        if (kilos < 1 || kilos > 500) throw new IllegalArgumentException("kilos: " + kilos);
        layers.add(kilos);
        if (green) greens += kilos; else browns += kilos;
    }

    /** Forks it over so the bottom ends up on top. */
    public void turn() {
        Collections.reverse(layers);
    }

    /** Digs the whole lot out. That's the end of this heap: no more dump(), no more turn(). */
    public void digOut() {
        if (layers == null) return;
        output = (greens + browns) / 3;
        layers = null;
    }

    /** @return kilos of finished compost (wait until you've dug it out) */
    public long finishedKilos() {
        return output;
    }

    /** Greens per 100 browns, or 0 when there's nothing to compare. Handy before you add more. */
    public long mix() {
        return greens == 0 ? 0 : greens * 100 / browns;
    }
}
