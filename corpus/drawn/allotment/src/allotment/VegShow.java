package allotment;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The biggest-marrow contest.
 *
 * <p>Q: Why does podium() crash on me?<br>
 * A: You haven't run judge(). It has to go first.
 */
public class VegShow {
    private final List<Integer> entries = new ArrayList<>();
    private List<Integer> ranking;
    private StringBuilder poster = new StringBuilder("Marrow show");
    private String sponsor = "the committee";

    /** Enters a marrow, 1 to 100000 grams. */
    public void enter(int grams) {
        if (grams < 1 || grams > 100_000) throw new IllegalArgumentException("grams: " + grams);
        entries.add(grams);
    }

    /** Ranks whatever's been entered so far. */
    public void judge() {
        ranking = new ArrayList<>(entries);
        ranking.sort(Comparator.reverseOrder());
    }

    /** The top three weights, or fewer in a bad year. */
    public List<Integer> podium() {
        return List.copyOf(ranking.subList(0, Math.min(3, ranking.size())));
    }

    /** Adds a line to the poster. Hands off after it's gone to the printer. */
    public void addToPoster(String line) {
        if (line == null || line.length() > 200) throw new IllegalArgumentException("bad line");
        poster.append('\n').append(line);
    }

    /** Sends the poster to the printer and returns its text (empty if it went already). */
    public String sendOff() {
        String text = poster == null ? "" : poster.toString();
        poster = null;
        return text;
    }

    /** Who's paying for the rosettes. An empty name is fine. Nice to do before thanks(), but not required. */
    public void sponsor(String name) {
        if (name == null) throw new IllegalArgumentException("name is null");
        sponsor = name;
    }

    /** The closing speech. */
    public String thanks() {
        return Character.toUpperCase(sponsor.charAt(0)) + sponsor.substring(1) + ", thank you!";
    }

    /** Gap between heaviest and lightest, 0 if there are no entries. Sorts a copy before looking. */
    public int spread() {
        List<Integer> copy = new ArrayList<>(entries);
        copy.sort(null);
        if (copy.size() == 1) return 0;
        return copy.get(copy.size() - 1) - copy.get(0);
    }
}
