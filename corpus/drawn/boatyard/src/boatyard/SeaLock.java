package boatyard;

import java.util.ArrayList;
import java.util.List;

/**
 * The lock between the marina basin and the estuary.
 *
 * <table>
 *   <caption>When each operation is allowed</caption>
 *   <tr><th>Operation</th><th>Allowed</th></tr>
 *   <tr><td>{@code openGates}, {@code shutGates}</td><td>always</td></tr>
 *   <tr><td>{@code admit}</td><td>after {@code openGates}, until {@code shutGates}</td></tr>
 * </table>
 */
public class SeaLock {
    private List<String> entering;
    private int passages;
    private int[] levels;

    /** Swings the gates open. */
    public void openGates() {
        if (entering == null) {
            entering = new ArrayList<>();
        }
    }

    /** Waves a boat into the chamber. */
    public void admit(String boat) {
        entering.add(boat);
    }

    /** Shuts the gates behind whoever has come in. */
    public void shutGates() {
        if (entering != null) {
            passages += entering.size();
            entering = null;
        }
    }

    /** Returns the number of boats locked through. */
    public int passages() {
        return passages;
    }

    /**
     * Enters the readings of the two tide boards.
     *
     * @param basinCm level inside
     * @param seaCm level outside
     * @return this lock, now ready for {@link #head()}, which cannot be used without them
     */
    public SeaLock readBoards(int basinCm, int seaCm) {
        levels = new int[] {basinCm, seaCm};
        return this;
    }

    /** Returns how far the basin stands above the sea, in centimetres. */
    public long head() {
        return (long) levels[0] - levels[1];
    }
}
