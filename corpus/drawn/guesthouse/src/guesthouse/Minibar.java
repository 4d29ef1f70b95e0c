package guesthouse;

import java.util.Arrays;

/** The refrigerator in a bedroom. It has six slots, numbered from 0. */
public class Minibar {
    private static final int PRICE = 450;
    private int[] slots;
    private int unbilled;

    /**
     * Fills every slot. A minibar is unusable for {@code take} and {@code bottlesLeft} until this
     * has been done once.
     *
     * @param perSlot bottles per slot, from 0 to 20
     */
    public void restock(int perSlot) {
        Checks.range(perSlot, 0, 20, "perSlot");
        slots = new int[6];
        Arrays.fill(slots, perSlot);
    }

    /** Removes a bottle; returns {@code false} if the slot is empty or the credit limit is reached. */
    public boolean take(int slot) {
        Checks.range(slot, 0, 5, "slot");
        if (slots[slot] == 0 || unbilled >= 1000) {
            return false;
        }
        slots[slot]--;
        unbilled++;
        return true;
    }

    /** Returns the number of bottles in all slots together. */
    public int bottlesLeft() {
        int sum = 0;
        for (int s : slots) {
            sum += s;
        }
        return sum;
    }

    /**
     * Bills what has been consumed, plus a service fee.
     *
     * @param folio the account to debit; {@link Folio#open(String)} is expected to have been
     *     called on it
     */
    public void chargeTo(Folio folio) {
        Checks.present(folio, "folio");
        folio.post(100 + unbilled * PRICE);
        unbilled = 0;
    }
}
