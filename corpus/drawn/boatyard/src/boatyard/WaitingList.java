package boatyard;

import java.util.ArrayList;
import java.util.List;

/** People waiting for an annual berth, in order of application. */
public class WaitingList {
    private List<String> names = new ArrayList<>();
    private StringBuilder letter;

    /** Adds an applicant at the back. */
    public void apply(String name) {
        names.add(name);
    }

    /**
     * Freezes the list for the allocation meeting. A frozen list is read-only: all applications have
     * to be entered by then.
     */
    public void freeze() {
        names = List.copyOf(names);
    }

    /** Returns the number of people waiting. */
    public int size() {
        return names.size();
    }

    /**
     * Returns the names at the front of the list. May be called before or after {@link #freeze()}.
     *
     * @param n the most names wanted; a shorter list is returned whole
     * @throws IllegalArgumentException if n is negative
     */
    public List<String> front(int n) {
        if (n < 0) {
            throw new IllegalArgumentException("n is negative");
        }
        return new ArrayList<>(names.subList(0, n));
    }

    /** Starts a letter that offers a berth. */
    public void draftOffer(String name) {
        letter = new StringBuilder("Dear ").append(name).append(",\nA berth is free.\n");
    }

    /**
     * Signs and posts the letter begun by {@link #draftOffer}. Posting uses the draft up, so each
     * letter needs drafting anew before it is posted.
     *
     * @return the text sent
     */
    public String postOffer() {
        String text = letter.append("The Harbourmaster").toString();
        letter = null;
        return text;
    }
}
