package guesthouse;

import java.util.Set;
import java.util.TreeSet;

/**
 * The end-of-day reconciliation of occupied rooms.
 *
 * <p>An audit proceeds in the following order:
 * <ol>
 *   <li>{@link #begin()}</li>
 *   <li>{@link #recordRoom(int)}, zero or more times</li>
 *   <li>{@link #tally()}</li>
 *   <li>{@link #vacantRooms()}</li>
 * </ol>
 */
public class NightAudit {
    private static final int ROOMS = 120;
    private Set<Integer> occupied;
    private Integer vacant;
    private String auditor = "Night porter";

    /** Starts with a blank sheet. */
    public void begin() {
        occupied = new TreeSet<>();
    }

    /**
     * Notes that a room is occupied tonight.
     *
     * @param room the room number, from 1 to 120
     */
    public void recordRoom(int room) {
        Checks.range(room, 1, ROOMS, "room");
        occupied.add(room);
    }

    /** Totals the sheet. */
    public void tally() {
        vacant = ROOMS - occupied.size();
    }

    /** Returns the number of rooms left empty. */
    public int vacantRooms() {
        return vacant;
    }

    /** Records who is responsible. May be invoked at any point. */
    public void setAuditor(String name) {
        auditor = Checks.text(name, "name");
    }

    /** Returns the person responsible. */
    public String auditor() {
        return auditor;
    }
}
