package guesthouse;

import java.util.ArrayList;
import java.util.List;

/**
 * The arrangements for a private dinner.
 *
 * <table>
 *   <caption>Dependencies between operations</caption>
 *   <tr><th>Operation</th><th>Required earlier call</th></tr>
 *   <tr><td>{@code seat}</td><td>{@code layTables}</td></tr>
 *   <tr><td>{@code waitersNeeded}</td><td>{@code setCoversPerWaiter}</td></tr>
 *   <tr><td>{@code dimLights}</td><td>none</td></tr>
 * </table>
 */
public class BanquetHall {
    private int[] tables;
    private int coversPerWaiter;
    private List<String> draft = new ArrayList<>();
    private String card;
    private Integer brightness;
    private final List<String> speakers = new ArrayList<>();
    private int spoken;

    /** Sets out from 1 to 40 empty tables of ten places each. */
    public void layTables(int count) {
        tables = new int[Checks.range(count, 1, 40, "count")];
    }

    /** Seats one guest and returns the index of the table, or -1 if all are full. */
    public int seat() {
        for (int i = 0; i < tables.length; i++) {
            if (tables[i] < 10) {
                tables[i]++;
                return i;
            }
        }
        return -1;
    }

    /** Sets how many diners one waiter serves, from 1 to 50. */
    public void setCoversPerWaiter(int covers) {
        coversPerWaiter = Checks.range(covers, 1, 50, "covers");
    }

    /** Returns the staff required for up to 400 diners. */
    public int waitersNeeded(int diners) {
        Checks.range(diners, 0, 400, "diners");
        return (diners + coversPerWaiter - 1) / coversPerWaiter;
    }

    /** Appends a course. All courses must be added ahead of {@link #printMenu()}. */
    public void addCourse(String name) {
        Checks.text(name, "name");
        draft.add(name);
    }

    /** Produces the menu card. Printing again yields the same card. */
    public String printMenu() {
        if (draft != null) {
            card = String.join("\n", draft);
            draft = null;
        }
        return card;
    }

    /** Counts the lines on the card made by {@link #printMenu()}, which must therefore exist already. */
    public long menuLines() {
        return card.lines().count();
    }

    /** Sets the lighting level, from 0 to 100. The initial level is 100. */
    public void setBrightness(int percent) {
        brightness = Checks.range(percent, 0, 100, "percent");
    }

    /** Halves the lighting level and returns the result. */
    public int dimLights() {
        brightness = brightness / 2;
        return brightness;
    }

    /** Adds a speaker to the end of the programme. */
    public void addSpeaker(String name) {
        speakers.add(Checks.text(name, "name"));
    }

    /**
     * Calls on the next speaker. Those who were added first speak first.
     *
     * @return the name, or an empty string if nobody is waiting
     */
    public String nextSpeaker() {
        return speakers.isEmpty() ? "" : speakers.get(spoken++);
    }
}
