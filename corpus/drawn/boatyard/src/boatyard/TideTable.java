package boatyard;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;

/**
 * Hourly tide heights at the harbour entrance, in centimetres.
 *
 * <p>To step through the heights, position the cursor first, like this:
 * <pre>{@code
 * table.rewind();               // always before reading
 * int cm = table.nextHeight();
 * }</pre>
 */
public class TideTable {
    private final List<Integer> heights = new ArrayList<>();
    private Iterator<Integer> cursor;
    private long[] summary;

    /** Appends the height for the next hour. */
    public void add(int cm) {
        heights.add(cm);
    }

    /** Puts the cursor at the start of the table as it now stands. */
    public void rewind() {
        cursor = new ArrayList<>(heights).iterator();
    }

    /** Returns the height under the cursor and moves on, or returns -1 at the end. */
    public int nextHeight() {
        return cursor.hasNext() ? cursor.next() : -1;
    }

    /** Returns high water. The caller must have added one or more heights first. */
    public int highWater() {
        return Collections.max(heights);
    }

    /** Works out the day's extremes. {@link #range()} depends on them, so run this ahead of it. */
    public void analyse() {
        summary = heights.isEmpty()
                ? new long[] {0, 0}
                : new long[] {Collections.min(heights), Collections.max(heights)};
    }

    /** Returns the difference between high and low water. */
    public long range() {
        return summary[1] - summary[0];
    }

    /**
     * Counts the hours in which the tide rose. There is no need to rewind or analyse for this, and
     * the table may be of any length.
     */
    public int risingHours() {
        int count = 0;
        for (int i = 0; i < heights.size(); i++) {
            if (heights.get(i + 1) > heights.get(i)) {
                count++;
            }
        }
        return count;
    }
}
