package boatyard;

/** A steel frame that holds a boat upright ashore. */
public class Cradle {
    int[] pads;
    String tag;

    /** Bolts the frame together and fits its four pads. */
    public void assemble() {
        pads = new int[] {90, 90, 110, 110};
    }

    /**
     * Wires an owner's tag to the frame. A cradle has to get its tag before it is handed to
     * {@link Hardstanding#store(Cradle)}.
     *
     * @param owner the owner's name
     */
    public void label(String owner) {
        tag = owner;
    }

    /** Tells whether the frame has been bolted together. */
    public boolean isAssembled() {
        return pads != null;
    }
}
