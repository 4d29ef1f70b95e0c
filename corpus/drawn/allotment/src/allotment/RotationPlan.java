package allotment;

import java.util.ArrayList;
import java.util.List;

/** Which crop family goes in which year, round and round. */
public class RotationPlan {
    private List<String> draft = new ArrayList<>();
    private List<String> cycle;
    private final List<String> notes = new ArrayList<>();

    /** Adds a family to the cycle. Too late once you've called freeze(). */
    public void then(String family) {
        if (family == null) throw new IllegalArgumentException("family is null");
        draft.add(family);
    }

    /** Tacks a fallow year on the end and makes the plan final. A second go does nothing. */
    public void freeze() {
        if (draft == null) return;
        cycle = draft;
        cycle.add("fallow");
        draft = null;
    }

    /** What to grow that year, counting from 0. For final plans, not drafts. */
    public String cropIn(int year) {
        if (year < 0) throw new IllegalArgumentException("year: " + year);
        return cycle.get(year % cycle.size());
    }

    /**
     * Does the neighbour's plan start with this family?
     *
     * @param neighbour their plan, already frozen
     * @param family what you're worried about
     */
    public boolean startsNextDoor(RotationPlan neighbour, String family) {
        if (neighbour == null || family == null) throw new IllegalArgumentException("null argument");
        return neighbour.cycle.get(0).equals(family);
    }

    /** Scribbles in the margin. Before freeze(), after freeze(), whenever. */
    public void scribble(String note) {
        if (note == null) throw new IllegalArgumentException("note is null");
        notes.add("at year " + draft.size() + ": " + note);
    }

    /** Everything in the margin. */
    public List<String> margin() {
        return List.copyOf(notes);
    }
}
