package garden.internal;

public final class Amounts {
    private Amounts() {}

    public static int clamp(long amount, int most) {
        return (int) Math.max(0, Math.min(amount, most));
    }
}
