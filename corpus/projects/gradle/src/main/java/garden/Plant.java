package garden;

/** Something that needs water. */
public record Plant(String name, int height) {
    public int thirst() {
        return height > 100 ? 800 : 200;
    }
}
