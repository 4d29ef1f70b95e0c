package boatyard;

import java.util.ArrayList;
import java.util.List;

/**
 * Electricity meter on a pontoon pedestal.
 *
 * <p>Take an opening reading with {@link #openAccount} before you use {@link #unitsUsed}. The
 * remaining queries make no such demand.
 */
public class ShorePowerMeter {
    private Long opening;
    private String socket;
    private List<Integer> samples = new ArrayList<>();

    /** Notes the dial at the start of a stay. */
    public void openAccount(int dial) {
        opening = (long) dial;
    }

    /** Returns the kilowatt-hours used, given what the dial shows now. */
    public long unitsUsed(int dial) {
        return dial - opening;
    }

    /** Connects a lead to the named socket. */
    public void plugIn(String socketName) {
        socket = socketName;
    }

    /**
     * Disconnects the lead. Assumes that one was plugged in earlier and is still connected.
     *
     * @return a line for the pedestal's log
     */
    public String unplug() {
        String line = socket.concat(" free");
        socket = null;
        return line;
    }

    /** Records the current being drawn, in amps. */
    public void sample(int amps) {
        if (samples == null) {
            samples = new ArrayList<>();
        }
        samples.add(amps);
    }

    /** Forgets all samples. The meter stays fully usable. */
    public void reset() {
        samples = null;
    }

    /** Returns the highest current sampled, or 0 if there are no samples. Callable at any time. */
    public int peakAmps() {
        int peak = 0;
        for (int amps : samples) {
            peak = Math.max(peak, amps);
        }
        return peak;
    }
}
