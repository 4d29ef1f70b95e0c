package loans;

import java.util.List;

public interface LoanRepository {
    List<Loan> findByMemberId(long memberId);

    int countByIsbn(String isbn);

    Loan save(Loan loan);

    void delete(Loan loan);
}
