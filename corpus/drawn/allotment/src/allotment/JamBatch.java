package allotment;

import java.util.ArrayList;
import java.util.List;

/** What happens to the glut. */
public class JamBatch {
    private List<Integer> bowl = new ArrayList<>();
    private Long jam;
    private long[] jars;

    /** More fruit, 1 to 10000 grams. */
    public void addFruit(int grams) {
        if (grams < 1 || grams > 10_000) throw new IllegalArgumentException("grams: " + grams);
        bowl.add(grams);
    }

    /**
     * Cooks it. Strictly a one-shot, so don't call it again, and make sure you're done with
     * addFruit by now.
     */
    public void boil() {
        long fruit = 0;
        for (int g : bowl) fruit += g;
        jam = fruit * 3 / 2;
        bowl = null;
    }

    /** Shares the jam between 1 to 100 jars. Comes after boil(), obviously. */
    public void pot(int count) {
        if (count < 1 || count > 100) throw new IllegalArgumentException("count: " + count);
        long each = jam / count;
        jars = new long[count];
        java.util.Arrays.fill(jars, each);
    }

    /** @return grams per jar, provided pot() went first */
    public long jarWeight() {
        return jars[0];
    }
}
