package loans;

import jakarta.validation.constraints.Email;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import lombok.Data;

@Data
public class Member {
    public enum Plan { CHILD, ADULT, STAFF }

    @NotNull private Long id;
    @NotBlank private String name;
    @Email private String email;
    @NotNull private Plan plan;
    @Min(0) private int finesInCents;
}
