package guesthouse;

import java.util.ArrayList;
import java.util.List;

/** The electronic lock on a bedroom door. */
public class DoorLock {
    private final int room;
    private int capacity;
    private int drawn;
    private final List<Integer> refused = new ArrayList<>();

    /** Creates the lock for a room numbered from 1 to 120. */
    public DoorLock(int room) {
        this.room = Checks.range(room, 1, 120, "room");
    }

    /**
     * Installs a fresh battery. This has to precede any reading of {@link #batteryPercent()}.
     *
     * @param milliampHours the rated capacity, from 1 to 10,000
     */
    public void fitBattery(int milliampHours) {
        capacity = Checks.range(milliampHours, 1, 10_000, "milliampHours");
        drawn = 0;
    }

    /** Returns the remaining charge, from 0 to 100. */
    public int batteryPercent() {
        return (capacity - drawn) * 100 / capacity;
    }

    /**
     * Presents a card to the reader.
     *
     * @param card a card that has already been encoded
     * @return whether the door opens
     */
    public boolean accepts(KeyCard card) {
        Checks.present(card, "card");
        int presented = card.room;
        drawn = Math.min(capacity, drawn + 1);
        boolean opens = presented == room && !card.isRevoked();
        if (!opens) {
            refused.add(presented);
        }
        return opens;
    }

    /**
     * Empties the list of refusals. The most recent refusal is copied into the receipt before the
     * list is cleared.
     *
     * @return a receipt for the maintenance log
     */
    public String purgeRefusals() {
        String receipt = refused.size() + " purged, last " + refused.get(refused.size() - 1);
        refused.clear();
        return receipt;
    }
}
