package guesthouse;

import java.util.ArrayList;
import java.util.List;

/**
 * A single journey of the airport minibus.
 *
 * <p>Departure is final. From then on it is an error to board passengers or to enquire about
 * free seats.
 */
public class ShuttleRun {
    private static final int SEATS = 8;
    private List<String> waiting = new ArrayList<>();
    private List<String> travelled;
    private final List<String> stops = new ArrayList<>();

    /** Seats a passenger, returning {@code false} if the minibus is full. */
    public boolean board(String name) {
        Checks.text(name, "name");
        return waiting.size() < SEATS && waiting.add(name);
    }

    /** Returns the number of seats not yet taken. */
    public int freeSeats() {
        return SEATS - waiting.size();
    }

    /** Sends the minibus on its way. Repeated calls have no effect. */
    public void depart() {
        if (waiting != null) {
            travelled = waiting;
            waiting = null;
        }
    }

    /**
     * Lists those on board.
     *
     * @return a copy of the final passenger list; ask for it after departure, never earlier
     */
    public List<String> manifest() {
        return new ArrayList<>(travelled);
    }

    /** Adds an intermediate stop. A run need not have any. */
    public void addStop(String place) {
        stops.add(Checks.text(place, "place"));
    }

    /** Returns the text of the destination sign, on which the airport comes before any stops. */
    public String sign() {
        StringBuilder via = new StringBuilder();
        for (String stop : stops) {
            via.append(stop).append(", ");
        }
        via.setLength(via.length() - 2);
        return via.length() == 0 ? "Airport" : "Airport via " + via;
    }
}
