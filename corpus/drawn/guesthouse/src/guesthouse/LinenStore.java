package guesthouse;

import java.util.ArrayList;
import java.util.List;

/** The stock of clean sheets held by housekeeping. */
public class LinenStore {
    private long onBooks;
    private List<Integer> shelves;
    private final List<Long> differences = new ArrayList<>();

    /** Books in a delivery of up to 10,000 sheets. */
    public void receive(int sheets) {
        onBooks += Checks.range(sheets, 0, 10_000, "sheets");
    }

    /** Returns the stock according to the books. */
    public long stock() {
        return onBooks;
    }

    /** Puts the store into counting mode, in which it remains until {@link #reconcile()}. */
    public void startStocktake() {
        shelves = new ArrayList<>();
    }

    /** Reports the sheets found on one shelf. Permitted in counting mode only. */
    public void countShelf(int sheets) {
        Checks.range(sheets, 0, 10_000, "sheets");
        shelves.add(sheets);
    }

    /**
     * Adjusts the books to the quantity found. Each invocation must be paired with its own earlier
     * invocation of {@code startStocktake}.
     */
    public void reconcile() {
        long found = 0;
        for (int s : shelves) {
            found += s;
        }
        differences.add(found - onBooks);
        onBooks = found;
        shelves = null;
    }

    /**
     * Returns the surplus or shortfall found most recently. The behaviour is undefined if the
     * store has never been reconciled.
     */
    public long lastDifference() {
        return differences.get(differences.size() - 1);
    }
}
