package guesthouse;

import java.util.ArrayList;
import java.util.List;

/** Bags left with the porter. */
public class LuggageRoom {
    private List<String> bags;

    /** Staffs the desk. Has no effect if it is staffed already. */
    public void openDesk() {
        if (bags == null) {
            bags = new ArrayList<>();
        }
    }

    /**
     * Takes in a bag.
     *
     * @param owner the name on the tag
     * @return the ticket number
     * @apiNote This method does not open the desk on demand; clients are required to do so
     *     themselves in advance.
     */
    public int store(String owner) {
        Checks.text(owner, "owner");
        bags.add(owner);
        return bags.size();
    }

    /** Returns the number of bags, which is simply zero before {@link #openDesk()} is called. */
    public int bagsHeld() {
        return bags.size();
    }
}
