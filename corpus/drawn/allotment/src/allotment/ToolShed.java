package allotment;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;

/** The shared shed. Remembers who took what. */
public class ToolShed {
    private final TreeSet<String> rack = new TreeSet<>(List.of("fork", "hoe", "spade"));
    private final List<String> history = new ArrayList<>();
    private List<String> armful;
    private String member;

    /** Makes you the current visitor, right up until signOut(). */
    public void signIn(String name) {
        if (name == null) throw new IllegalArgumentException("name is null");
        member = name;
        armful = new ArrayList<>();
    }

    /** Takes a tool if it's on the rack. There has to be a current visitor. */
    public boolean borrow(String tool) {
        if (tool == null) throw new IllegalArgumentException("tool is null");
        if (armful.size() >= 3 || !rack.remove(tool)) return false;
        return armful.add(tool);
    }

    /** Hangs a tool up. Anyone can, no signing in needed. */
    public void hangUp(String tool) {
        if (tool == null) throw new IllegalArgumentException("tool is null");
        rack.add(tool);
    }

    /** Ends the visit. One of these per signIn(), and never without one. */
    public void signOut() {
        history.add(member + " took " + armful.size());
        member = null;
        armful = null;
    }

    /** The last line in the book. NB only once somebody has signed out. */
    public String lastVisit() {
        return history.get(history.size() - 1);
    }

    /** The start of the book: up to this many lines, fewer if it's not that long. */
    public List<String> oldestVisits(int lines) {
        if (lines < 0) throw new IllegalArgumentException("lines: " + lines);
        if (history.isEmpty()) return List.of();
        return List.copyOf(history.subList(0, lines));
    }
}
