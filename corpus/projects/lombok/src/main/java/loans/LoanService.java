package loans;

import jakarta.inject.Inject;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.springframework.beans.factory.annotation.Value;

@RequiredArgsConstructor
public class LoanService {
    private final BookRepository books;
    private final LoanRepository loans;

    @Inject private Mailer mailer;

    @Value("${loans.limit:2}")
    private int limit;

    public Loan lend(@NotNull @Valid Member member, @NotBlank String isbn) {
        Book book = books.findByIsbn(isbn).orElseThrow(() -> new IllegalArgumentException("no such book"));
        if (book.isReferenceOnly() && member.getPlan() != Member.Plan.STAFF) {
            throw new IllegalStateException("for reference only");
        }
        if (member.getFinesInCents() > 500) {
            throw new IllegalStateException("unpaid fines");
        }
        if (loans.findByMemberId(member.getId()).size() >= limit) {
            throw new IllegalStateException("too many loans");
        }
        if (loans.countByIsbn(isbn) >= book.getCopies()) {
            throw new IllegalStateException("all copies are out");
        }
        int days = switch (member.getPlan()) {
            case CHILD -> 14;
            case ADULT -> 21;
            case STAFF -> 90;
        };
        Loan loan = new Loan(isbn, member.getId(), days);
        loans.save(loan);
        if (member.getEmail() != null && mailer.accepts(member.getEmail())) {
            mailer.send(member.getEmail(), book.getTitle().toUpperCase(java.util.Locale.ROOT) + " is due in " + days + " days");
        }
        return loan;
    }

    public boolean giveBack(@NotNull @Valid Member member, @NotBlank String isbn, @Min(0) int daysKept) {
        for (Loan loan : loans.findByMemberId(member.getId())) {
            if (isbn.equals(loan.getIsbn())) {
                if (daysKept > loan.getDays()) {
                    member.setFinesInCents(member.getFinesInCents() + 20 * (daysKept - loan.getDays()));
                }
                loans.delete(loan);
                return true;
            }
        }
        return false;
    }

    // The planted bug: a member may have no loans.
    public int averageDays(long memberId) {
        List<Loan> open = loans.findByMemberId(memberId);
        return open.stream().mapToInt(Loan::getDays).sum() / open.size();
    }
}
