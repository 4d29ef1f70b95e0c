package boatyard;

import java.util.Arrays;

/**
 * Helps to set up the standing rigging of a sloop.
 *
 * @author R. Penhale
 */
public class RiggingTuner {
    private int[] shrouds;
    private int[] saved;
    private int rakeMm;
    private int gaugeDivisor;

    /** Stands the mast in the boat. From here on, but not earlier, the shrouds may be tightened. */
    public void stepMast() {
        shrouds = new int[2];
    }

    /** Tightens both shrouds by the given number of turns. */
    public void tighten(int turns) {
        shrouds[0] += turns;
        shrouds[1] += turns;
    }

    /** Sets the rake of the mast, in millimetres. */
    public void setRake(int mm) {
        rakeMm = mm;
    }

    /** Remembers the present rake. */
    public void checkpoint() {
        saved = new int[] {rakeMm};
    }

    /**
     * Goes back to the remembered rake. Never call this without a prior {@link #checkpoint()}.
     *
     * @return the rake restored
     */
    public int restore() {
        rakeMm = saved[0];
        return rakeMm;
    }

    /** Calibrates the tension gauge against the test wire. */
    public void calibrate() {
        gaugeDivisor = 12;
    }

    /**
     * Converts a gauge reading to a percentage of breaking load. An uncalibrated gauge must not be
     * used, and a new tuner's gauge is uncalibrated.
     */
    public int percentOfBreakingLoad(int reading) {
        return reading / gaugeDivisor;
    }

    /**
     * Splits an adjustment into equal passes. Pure arithmetic, usually done before the mast is stepped.
     *
     * @param turns the whole adjustment
     * @param passes how many passes, from 0 to 20; 0 gives an empty plan
     * @return the turns for each pass, rounded towards zero
     * @throws IllegalArgumentException if passes is out of range
     */
    public int[] plan(int turns, int passes) {
        if (passes < 0 || passes > 20) {
            throw new IllegalArgumentException("passes: " + passes);
        }
        int[] plan = new int[passes];
        Arrays.fill(plan, turns / passes);
        return plan;
    }
}
