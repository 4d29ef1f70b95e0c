package boatyard;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;

/**
 * A repair ticket.
 *
 * <p>A ticket starts as a <em>draft</em>, and may become <em>approved</em> and <em>scheduled</em>.
 */
public class WorkOrder {
    private List<Integer> labour;
    private LocalDate start;
    private final List<String> parts = new ArrayList<>();

    /** Records the owner's go-ahead, making this an approved ticket. */
    public void approve() {
        if (labour == null) {
            labour = new ArrayList<>();
        }
    }

    /**
     * Books time against the ticket. For approved tickets only.
     *
     * @param minutes time worked
     */
    public void bookLabour(int minutes) {
        labour.add(minutes);
    }

    /** Returns the total time booked, in minutes. */
    public long labourMinutes() {
        return labour == null ? 0 : labour.stream().mapToLong(Integer::longValue).sum();
    }

    /**
     * Gives the job a place in the diary.
     *
     * @param daysAhead days from today
     */
    public void schedule(int daysAhead) {
        start = LocalDate.now().plusDays(daysAhead);
    }

    /**
     * The date promised to the owner, a week after work starts.
     *
     * <p><b>Precondition:</b> the ticket has been scheduled.
     */
    public LocalDate promisedDate() {
        return start.plusWeeks(1);
    }

    /** Draws a part from stores. */
    public void drawPart(String part) {
        parts.add(part);
    }

    /**
     * Undoes the latest {@link #drawPart}, and so may only follow one that has not been undone yet.
     *
     * @return the part that goes back on the shelf
     */
    public String returnPart() {
        return parts.remove(parts.size() - 1);
    }
}
