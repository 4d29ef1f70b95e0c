package boatyard;

import java.util.ArrayList;
import java.util.List;

/**
 * A surveyor's notebook.
 *
 * <p>Typical use (the order matters):
 * <pre>
 *   HullSurvey survey = new HullSurvey();
 *   survey.identify("Curlew");
 *   String heading = survey.title();
 * </pre>
 */
public class HullSurvey implements AutoCloseable {
    private String vessel;
    private List<String> defects = new ArrayList<>();
    private int found;

    /** Says which vessel is under survey. */
    public void identify(String name) {
        vessel = name;
    }

    /** Builds the heading of the report. */
    public String title() {
        return "Survey of " + vessel.strip();
    }

    /** Writes down a defect. */
    public void noteDefect(String description) {
        defects.add(description);
        found++;
    }

    /** Returns the number of defects written down. */
    public int defectCount() {
        return found;
    }

    /** Releases the notebook. A closed survey must not be given any further defects. */
    @Override
    public void close() {
        defects = null;
    }
}
