package boatyard;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The marina office's radio. Comes out of the box switched off. */
public class VhfRadio {
    private static final int[] PRESETS = {16, 80, 37, 12};

    private List<String> sent;
    private Optional<String> callSign = Optional.empty();
    private int watched = -1;

    /** Turns the set on. */
    public void switchOn() {
        if (sent == null) {
            sent = new ArrayList<>();
        }
    }

    /** Turns the set off. */
    public void switchOff() {
        sent = null;
    }

    /** Sends a message. Only valid between {@code switchOn()} and {@code switchOff()}. */
    public void transmit(String message) {
        sent.add(message);
    }

    /** Stores the station's call sign; a prerequisite for hailing anyone. */
    public void programCallSign(String sign) {
        callSign = Optional.of(sign);
    }

    /** Composes the opening words of a call to the given vessel. */
    public String hail(String vessel) {
        return vessel + ", this is " + callSign.get() + ", over";
    }

    /** Starts dual watch, or moves it on to the next preset. */
    public void startDualWatch() {
        watched = (watched + 1) % PRESETS.length;
    }

    /** Second channel being monitored. NB: startDualWatch() first! */
    public int watchedChannel() {
        return PRESETS[watched];
    }

    /**
     * Looks up a preset. The set need not be switched on first.
     *
     * @param button the number on the button, 1 to 4
     * @return the channel
     * @throws IllegalArgumentException if there is no such button
     */
    public int preset(int button) {
        if (button < 1 || button > PRESETS.length) {
            throw new IllegalArgumentException("no button " + button);
        }
        return PRESETS[button];
    }
}
