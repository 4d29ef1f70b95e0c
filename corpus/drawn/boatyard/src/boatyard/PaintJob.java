package boatyard;

import java.util.ArrayList;
import java.util.List;

/**
 * Antifouling for one hull.
 *
 * <p>Paint will not key to a dirty bottom, so the hull must be sanded before any coat goes on.
 * Colour, on the other hand, can be chosen whenever you like.
 */
public class PaintJob {
    private List<String> coats;
    private int coverage;
    private String colour = "";
    private StringBuilder brushUse = new StringBuilder();

    /** Sands the hull back to bare gelcoat. */
    public void sand() {
        coats = new ArrayList<>();
    }

    /**
     * Rolls on one coat.
     *
     * @param product the name on the tin
     */
    public void applyCoat(String product) {
        coats.add(product);
    }

    /** Returns how many coats are on the hull. */
    public int coatCount() {
        return coats == null ? 0 : coats.size();
    }

    /**
     * Records how far the paint goes.
     *
     * @param squareMetresPerTin the maker's figure
     * @throws IllegalArgumentException if the figure is not positive
     */
    public void setCoverage(int squareMetresPerTin) {
        if (squareMetresPerTin <= 0) {
            throw new IllegalArgumentException("coverage must be positive");
        }
        coverage = squareMetresPerTin;
    }

    /**
     * Estimates the tins to buy. Tell the job how far a tin goes, and only then ask for an estimate.
     *
     * @param squareMetres wetted area
     */
    public long tinsNeeded(int squareMetres) {
        return (Math.max(0L, squareMetres) + coverage - 1) / coverage;
    }

    /**
     * Brushes in a small patch. Not to be used once {@link #cleanUp()} has been called.
     *
     * @param where the place on the hull
     */
    public void touchUp(String where) {
        brushUse.append(where).append(';');
    }

    /** Throws away the brushes and the masking tape. */
    public void cleanUp() {
        brushUse = null;
    }

    /** Chooses the colour. */
    public void setColour(String colour) {
        this.colour = colour;
    }

    /** Returns the colour's initial for the job board, or "?" while the colour is undecided. */
    public String colourCode() {
        return colour == null ? "?" : colour.substring(0, 1).toUpperCase();
    }
}
