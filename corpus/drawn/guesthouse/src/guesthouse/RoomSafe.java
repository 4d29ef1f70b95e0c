package guesthouse;

import java.util.ArrayList;
import java.util.List;

/** The safe in a wardrobe. It is delivered shut and without a code. */
public class RoomSafe {
    private final List<String> contents = new ArrayList<>();
    private List<String> reachable;
    private String code;
    private String hint = "";

    /** Programs the guest's personal code. */
    public void program(String newCode) {
        code = Checks.text(newCode, "newCode");
    }

    /**
     * Compares an attempt with the personal code.
     *
     * <p>Note: {@code program()} first.
     */
    public boolean matches(String attempt) {
        Checks.text(attempt, "attempt");
        return code.equals(attempt);
    }

    /** Releases the door, leaving the safe ajar. */
    public void release() {
        reachable = contents;
    }

    /** Shuts the door. */
    public void shut() {
        reachable = null;
    }

    /** Places an item inside. The safe has to be ajar. */
    public void deposit(String item) {
        Checks.text(item, "item");
        reachable.add(item);
    }

    /**
     * Takes an item out. Calls belong between a {@link #release()} and the next {@link #shut()}.
     *
     * @return whether the item was there
     */
    public boolean withdraw(String item) {
        Checks.text(item, "item");
        return reachable.remove(item);
    }

    /** Stores a reminder of the code. */
    public void setHint(String text) {
        hint = Checks.text(text, "text");
    }

    /** Forgets the reminder; housekeeping normally does this before the next guest arrives. */
    public void clearHint() {
        hint = null;
    }

    /** Returns the reminder, or an empty string when there is none. */
    public String hint() {
        return hint.strip();
    }
}
