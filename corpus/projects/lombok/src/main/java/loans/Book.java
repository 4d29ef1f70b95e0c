package loans;

import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Size;
import lombok.Builder;
import lombok.Value;

@Value
@Builder
public class Book {
    @NotBlank @Size(min = 10, max = 13) String isbn;
    @NotBlank String title;
    @Min(1) int copies;
    boolean referenceOnly;
}
