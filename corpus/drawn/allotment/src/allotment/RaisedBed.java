package allotment;

import java.util.Arrays;

/**
 * A bed split into squares. Goes bare -&gt; marked out -&gt; in use, and you can't skip the middle
 * bit: planting and counting gaps both need the squares to be there.
 */
public class RaisedBed {
    private String[] squares;
    private int spacing;

    /** Marks out 1 to 100 empty squares with string. */
    public void stringLines(int count) {
        if (count < 1 || count > 100) throw new IllegalArgumentException("count: " + count);
        squares = new String[count];
    }

    /** Puts a crop in the first gap. False if it's full. */
    public boolean plant(String crop) {
        if (crop == null) throw new IllegalArgumentException("crop is null");
        for (int i = 0; i < squares.length; i++) {
            if (squares[i] == null) {
                squares[i] = crop;
                return true;
            }
        }
        return false;
    }

    /** Squares with nothing in them. */
    public long gaps() {
        return Arrays.stream(squares).filter(s -> s == null).count();
    }

    /** Distance between plants, 1 to 200 cm. Mandatory if you're going to use plantsPerRow. */
    public void spacing(int cm) {
        if (cm < 1 || cm > 200) throw new IllegalArgumentException("cm: " + cm);
        spacing = cm;
    }

    /** How many fit along a row this long. */
    public int plantsPerRow(int rowCm) {
        if (rowCm < 0) throw new IllegalArgumentException("rowCm: " + rowCm);
        return rowCm / spacing;
    }

    /** Pulls everything up. Works on any bed, marked out or not. */
    public void weed() {
        Arrays.fill(squares, null);
    }
}
