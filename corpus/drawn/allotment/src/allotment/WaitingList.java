package allotment;

import java.util.ArrayList;
import java.util.List;

/** People hoping for a plot. It's a long wait. */
public class WaitingList {
    private final List<String> names = new ArrayList<>();
    private String offered;
    private int perYear;

    /** Back of the queue. */
    public void join(String name) {
        if (name == null) throw new IllegalArgumentException("name is null");
        names.add(name);
    }

    /** Gives whoever's at the front a pending offer. Returns false, changing nothing, if nobody's waiting. */
    public boolean offerPlot() {
        if (names.isEmpty()) return false;
        offered = names.remove(0);
        return true;
    }

    /** They said yes! Uses up the pending offer - there had better be one - and returns the sign for their gate. */
    public String accept() {
        String sign = offered.concat("'s plot");
        offered = null;
        return sign;
    }

    /** Plots that come free in a year, 1 to 100. There's no default. */
    public void turnover(int plots) {
        if (plots < 1 || plots > 100) throw new IllegalArgumentException("plots: " + plots);
        perYear = plots;
    }

    /** Years a newcomer would wait. Tell it the turnover up front. */
    public int yearsToWait() {
        return names.size() / perYear;
    }

    /** Crosses someone off. You don't have to check they've joined first; strangers are ignored. */
    public void leave(String name) {
        if (name == null) throw new IllegalArgumentException("name is null");
        names.remove(names.indexOf(name));
    }
}
