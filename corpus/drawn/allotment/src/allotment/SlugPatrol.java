package allotment;

import java.util.ArrayList;
import java.util.List;

/** The nightly war. */
public class SlugPatrol {
    private final List<Integer> traps = new ArrayList<>();
    private int selected = -1;
    private List<String> sightings;

    /** Sinks a beer trap, which becomes the selected one. */
    public void sinkTrap() {
        traps.add(0);
        selected = traps.size() - 1;
    }

    /** Chalks up a slug. A trap must be selected; to start with none is. */
    public void gotOne() {
        traps.set(selected, Math.min(999, traps.get(selected) + 1));
    }

    /** Torch on. */
    public void torchOn() {
        if (sightings == null) sightings = new ArrayList<>();
    }

    /** Torch off, and you forget what you saw. */
    public void torchOff() {
        sightings = null;
    }

    /** Notes where you saw one. Call only while the torch is on. */
    public void spot(String where) {
        if (where == null) throw new IllegalArgumentException("where is null");
        sightings.add(where);
    }

    /** Slugs in all the traps. */
    public long total() {
        long sum = 0;
        for (int t : traps) sum += t;
        return sum;
    }

    /** How many you've spotted. Same deal as spot(): torch on first. */
    public int seen() {
        return sightings.size();
    }

    /** Average haul. Makes no sense until you've sunk a trap, so please don't. */
    public long perTrap() {
        return total() / traps.size();
    }
}
