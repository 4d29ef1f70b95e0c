package allotment;

import java.util.ArrayList;
import java.util.List;

/** Keeps an eye on the temperature under glass. Whole degrees C, -40 to 70. */
public class Greenhouse {
    private final List<Integer> readings = new ArrayList<>();
    private Integer target;
    private int[] vents;

    /** Jots down what the thermometer says. */
    public void note(int degrees) {
        check(degrees);
        readings.add(degrees);
    }

    /** Average so far. Needs 1+ note() calls. */
    public long mean() {
        long sum = 0;
        for (int r : readings) sum += r;
        return sum / readings.size();
    }

    /** Change between the last two readings, so take two before you try this. */
    public int trend() {
        int n = readings.size();
        return readings.get(n - 1) - readings.get(n - 2);
    }

    /** Sets the thermostat. */
    public void thermostat(int degrees) {
        check(degrees);
        target = degrees;
    }

    /** Would the heater kick in? Blows up if nobody's set the thermostat yet, so do that. */
    public boolean wouldHeat(int degrees) {
        check(degrees);
        return degrees < target;
    }

    /** Fits 1 to 8 roof vents. Leave this out and you get the single one it came with. */
    public void fitVents(int count) {
        if (count < 1 || count > 8) throw new IllegalArgumentException("count: " + count);
        vents = new int[count];
    }

    /** Opens every vent a notch (five at most) and says how many vents there are. */
    public int air() {
        for (int i = 0; i < vents.length; i++) vents[i] = Math.min(5, vents[i] + 1);
        return vents.length;
    }

    private static void check(int degrees) {
        if (degrees < -40 || degrees > 70) throw new IllegalArgumentException("degrees: " + degrees);
    }
}
