package allotment;

/**
 * A hose on a reel.
 *
 * <p>Gotchas:
 * <ul>
 *   <li>no spraying unless it's hooked up
 *   <li>it kinks, sorry
 * </ul>
 */
public class Hose {
    private WaterButt source;
    private String nozzle;

    /** Hooks it up to a butt. */
    public void attach(WaterButt butt) {
        if (butt == null) throw new IllegalArgumentException("butt is null");
        source = butt;
    }

    /** Unhooks it. Fine to do twice. */
    public void detach() {
        source = null;
    }

    /** Waters things. Returns the litres that came out. */
    public int spray(int litres) {
        if (litres < 0) throw new IllegalArgumentException("litres: " + litres);
        return source.draw(litres);
    }

    /** Screws a nozzle on. isGentle() relies on this having happened. */
    public void fitNozzle(String type) {
        if (type == null) throw new IllegalArgumentException("type is null");
        nozzle = type;
    }

    /** True if it won't flatten seedlings. */
    public boolean isGentle() {
        return nozzle.equalsIgnoreCase("rose") || nozzle.equalsIgnoreCase("mist");
    }

    /**
     * Would this butt give a decent flow?
     *
     * @param butt the one to check (measure it before passing it in)
     */
    public boolean enoughPressure(WaterButt butt) {
        if (butt == null) throw new IllegalArgumentException("butt is null");
        return butt.percentFull() >= 25;
    }
}
