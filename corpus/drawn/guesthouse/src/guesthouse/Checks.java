package guesthouse;

/** Argument validation shared by the classes of this package. */
final class Checks {
    private Checks() {}

    static int range(int value, int min, int max, String name) {
        if (value < min || value > max) {
            throw new IllegalArgumentException(name + " must be between " + min + " and " + max);
        }
        return value;
    }

    static String text(String value, String name) {
        if (value == null || value.isBlank() || value.length() > 200) {
            throw new IllegalArgumentException(name + " must have 1 to 200 characters and not be blank");
        }
        return value;
    }

    static void present(Object value, String name) {
        if (value == null) {
            throw new IllegalArgumentException(name + " must not be null");
        }
    }
}
