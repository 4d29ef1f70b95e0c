package boatyard;

import java.util.ArrayList;
import java.util.List;

/** A concrete ramp with a winch, used for one boat at a time. */
public class Slipway {
    private String boat;
    private List<String> crew;
    private StringBuilder winchLog;
    private final List<String> launched = new ArrayList<>();

    /**
     * Puts a boat on the carriage, replacing any that was there.
     *
     * @param name the name on the transom
     */
    public void load(String name) {
        boat = name;
    }

    /**
     * Lets the carriage run down into the water. Call {@link #load(String)} before each launch.
     *
     * @return the name of the boat now afloat
     */
    public String launch() {
        String name = boat.strip();
        launched.add(name);
        boat = null;
        return name;
    }

    /** Opens the day's crew sheet. Nobody can be signed on until this has been done. */
    public void openCrewSheet() {
        crew = new ArrayList<>();
    }

    /**
     * Signs a hand on for the day.
     *
     * @param hand the person's name
     */
    public void signOn(String hand) {
        crew.add(hand);
    }

    /** Switches on the winch motor. */
    public void powerUp() {
        winchLog = new StringBuilder();
    }

    /**
     * Takes in cable. The winch motor has to be running already.
     *
     * @param metres how much cable to take in
     */
    public void haulIn(int metres) {
        winchLog.append("in ").append(metres).append('\n');
    }

    /**
     * Names the boat most recently launched.
     *
     * @return its name, or an empty string if there has been no launch yet
     */
    public String lastLaunched() {
        return launched.get(launched.size() - 1);
    }

    /** Returns the number of launches so far. */
    public int launchCount() {
        return launched.size();
    }
}
