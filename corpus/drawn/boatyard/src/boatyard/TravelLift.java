package boatyard;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The yard's mobile hoist.
 *
 * <p>A lift always goes in this order:
 * <ol>
 *   <li>{@link #rigSlings()}</li>
 *   <li>{@link #hoist(int)}</li>
 *   <li>{@link #stowSlings()}</li>
 * </ol>
 */
public class TravelLift {
    private int[] slingLoads;
    private final Deque<String> route = new ArrayDeque<>();
    private Integer tareKg;

    /** Hangs the fore and aft slings. */
    public void rigSlings() {
        slingLoads = new int[2];
    }

    /**
     * Takes the weight of the boat, shared between the slings.
     *
     * @param kg displacement of the boat
     */
    public void hoist(int kg) {
        slingLoads[0] = kg / 2;
        slingLoads[1] = kg - kg / 2;
    }

    /** Takes the slings down. */
    public void stowSlings() {
        slingLoads = null;
    }

    /** Tells whether the slings are hanging. */
    public boolean isRigged() {
        return slingLoads != null;
    }

    /**
     * Drives to a bay.
     *
     * @param bay the bay's label
     */
    public void driveTo(String bay) {
        route.push(bay);
    }

    /**
     * Reverses out of the current bay. Every call must be paired with an earlier {@code driveTo}.
     *
     * @return the bay just left
     */
    public String backOut() {
        return route.pop();
    }

    /**
     * Zeroes the load cell.
     *
     * @param emptyKg what the cell shows with nothing aboard
     */
    public void tare(int emptyKg) {
        tareKg = emptyKg;
    }

    /**
     * Works out the weight of the boat alone.
     *
     * @param grossKg a reading from the load cell, which you must have zeroed beforehand
     * @return the net weight in kilograms
     */
    public long netWeight(int grossKg) {
        return (long) grossKg - tareKg;
    }
}
