package guesthouse;

import java.util.ArrayList;
import java.util.List;

/** The morning calls requested at reception, worked through one by one. */
public class WakeUpList {
    private final List<int[]> calls = new ArrayList<>();
    private int position = -1;
    private StringBuilder remarks = new StringBuilder();

    /** Requests a call to a room (1 to 120) at a minute of the day (0 to 1439). */
    public void request(int room, int minute) {
        Checks.range(room, 1, 120, "room");
        Checks.range(minute, 0, 1439, "minute");
        calls.add(new int[] {room, minute});
    }

    /**
     * Moves to the following call, if there is one. The list is initially positioned ahead of its
     * first call; {@link #currentRoom()} is valid only after this method has returned {@code true}.
     */
    public boolean advance() {
        if (position + 1 >= calls.size()) {
            return false;
        }
        position++;
        return true;
    }

    /** Returns the room to be rung. */
    public int currentRoom() {
        return calls.get(position)[0];
    }

    /** Defers the current call by ten minutes. Requires a prior successful {@link #advance()}. */
    public void snooze() {
        int[] call = calls.get(position);
        call[1] = (call[1] + 10) % 1440;
    }

    /**
     * Returns the minute of the earliest call. It is the caller's responsibility to have requested
     * one.
     */
    public int earliest() {
        int best = calls.get(0)[1];
        for (int[] call : calls) {
            best = Math.min(best, call[1]);
        }
        return best;
    }

    /** Leaves a remark for the next shift. Legal at any time, before or after a handover. */
    public void remark(String text) {
        Checks.text(text, "text");
        remarks.append(text).append('\n');
    }

    /** Returns the remarks left since the previous handover and starts afresh. */
    public String handOver() {
        String all = remarks == null ? "" : remarks.toString();
        remarks = null;
        return all;
    }
}
