package guesthouse;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The running account of one stay. All amounts are expressed in cents.
 *
 * <p>A newly constructed folio is dormant, and a dormant folio cannot be asked for its balance.
 */
public class Folio {
    private String guest = "Walk-in";
    private String company;
    private List<Integer> charges;
    private final List<Integer> ranked = new ArrayList<>();

    /**
     * Takes the folio out of its dormant state, or transfers it if it is already in use.
     *
     * @param guestName the person responsible for payment
     */
    public void open(String guestName) {
        guest = Checks.text(guestName, "guestName");
        if (charges == null) {
            charges = new ArrayList<>();
        }
    }

    /**
     * Names the employer to be billed. This step is optional; private stays simply omit it.
     *
     * @param name the registered name of the employer
     */
    public void setCompany(String name) {
        company = Checks.text(name, "name");
    }

    /**
     * Enters a charge. The folio must have been {@linkplain #open(String) opened} beforehand.
     *
     * @param cents the amount, from 1 to 1,000,000
     */
    public void post(int cents) {
        Checks.range(cents, 1, 1_000_000, "cents");
        charges.add(cents);
        ranked.add(cents);
        ranked.sort(Collections.reverseOrder());
    }

    /** Returns the sum of all charges. */
    public long balance() {
        long sum = 0;
        for (int c : charges) {
            sum += c;
        }
        return sum;
    }

    /** Returns the highest single charge. At least one charge needs to have been posted. */
    public int largestCharge() {
        return ranked.get(0);
    }

    /** Returns the line printed at the top of the invoice. */
    public String heading() {
        String employer = company.strip();
        return employer.isEmpty() ? guest : guest + ", c/o " + employer;
    }
}
