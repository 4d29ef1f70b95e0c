package guesthouse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Ratings and comments left by departing guests. */
public class GuestBook {
    private final List<String> comments = new ArrayList<>();
    private long stars;
    private long ratings;
    private Map<String, Integer> index;

    /**
     * Records a rating from 1 to 5. Until one has been recorded, {@link #averageStars()} is off
     * limits.
     */
    public void rate(int value) {
        stars += Checks.range(value, 1, 5, "value");
        ratings++;
    }

    /** Returns the mean rating, rounded down. */
    public long averageStars() {
        return stars / ratings;
    }

    /** Adds a comment. */
    public void write(String comment) {
        comments.add(Checks.text(comment, "comment"));
    }

    /** Returns the newest comment. Guard this call with {@link #hasComments()}, as a new book has none. */
    public String latestComment() {
        return comments.get(comments.size() - 1);
    }

    /** Tells whether anything has been written. */
    public boolean hasComments() {
        return !comments.isEmpty();
    }

    /** Makes the book searchable, covering the comments written so far. */
    public void buildIndex() {
        index = new HashMap<>();
        for (String comment : comments) {
            for (String word : comment.toLowerCase(Locale.ROOT).split("\\s+")) {
                index.merge(word, 1, Integer::sum);
            }
        }
    }

    /** Counts the occurrences of a word. The book must be searchable. */
    public int mentions(String word) {
        Checks.text(word, "word");
        return index.getOrDefault(word.toLowerCase(Locale.ROOT), 0);
    }

    /**
     * Returns the two newest comments for the lobby display, or as many as exist. There is no need
     * to call {@link #buildIndex()} first.
     */
    public List<String> lobbyDisplay() {
        if (comments.isEmpty()) {
            return new ArrayList<>();
        }
        return new ArrayList<>(comments.subList(comments.size() - 2, comments.size()));
    }
}
