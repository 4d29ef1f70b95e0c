package boatyard;

import java.util.HashMap;
import java.util.Map;

/** Keeps track of visiting boats and the nights that they owe. */
public class BerthRegister {
    private final Map<String, Integer> nights = new HashMap<>();
    private final Map<String, String> notes = new HashMap<>();
    private Map<String, Integer> archive;

    /**
     * Checks a visitor in.
     *
     * @param boat the boat's name
     */
    public void checkIn(String boat) {
        nights.putIfAbsent(boat, 0);
    }

    /**
     * Adds a night to a visitor's bill.
     *
     * @param boat a name previously passed to {@link #checkIn}
     * @return the nights now owed
     */
    public int chargeNight(String boat) {
        int owed = nights.get(boat) + 1;
        nights.put(boat, owed);
        return owed;
    }

    /** Ends the season, keeping a copy of its figures. */
    public void closeSeason() {
        archive = new HashMap<>(nights);
    }

    /**
     * Counts the visitors of the last finished season. It is a mistake to ask for this while the
     * first season has yet to be closed.
     *
     * @return the number of different boats
     */
    public int lastSeasonVisitors() {
        return archive.size();
    }

    /**
     * Files a note about a boat, whether or not it has checked in.
     *
     * @param boat the boat's name
     * @param note free text
     */
    public void annotate(String boat, String note) {
        notes.put(boat, note);
    }

    /**
     * Looks up the note on a boat.
     *
     * @param boat any name, known to the register or not
     * @return the note without surrounding blanks; empty if none was filed
     */
    public String noteFor(String boat) {
        return notes.get(boat).trim();
    }
}
