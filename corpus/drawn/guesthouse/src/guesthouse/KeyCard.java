package guesthouse;

import java.util.ArrayList;
import java.util.List;

/** A plastic room key, together with the record of the doors at which it was used. */
public class KeyCard {
    Integer room;
    private List<String> entries = new ArrayList<>();

    /**
     * Writes a room number to the magnetic stripe.
     *
     * @param roomNumber from 1 to 120
     */
    public void encode(int roomNumber) {
        room = Checks.range(roomNumber, 1, 120, "roomNumber");
    }

    /**
     * Reads the stripe.
     *
     * @return the room number, which is available only once {@link #encode(int)} has run
     */
    public int roomNumber() {
        return room;
    }

    /** Appends a door to the usage record. */
    public void logEntry(String door) {
        Checks.text(door, "door");
        entries.add(door);
    }

    /** Returns the length of the usage record. Not to be used on a revoked card. */
    public int entryCount() {
        return entries.size();
    }

    /**
     * Withdraws the card permanently and erases its usage record. Callers must make no further
     * calls to {@link #logEntry(String)} afterwards.
     */
    public void revoke() {
        entries = null;
    }

    /** Tells whether the card has been withdrawn. */
    public boolean isRevoked() {
        return entries == null;
    }
}
