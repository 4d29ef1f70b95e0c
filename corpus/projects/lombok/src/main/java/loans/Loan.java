package loans;

import lombok.AllArgsConstructor;
import lombok.Data;

@Data
@AllArgsConstructor
public class Loan {
    private String isbn;
    private long memberId;
    private int days;
}
