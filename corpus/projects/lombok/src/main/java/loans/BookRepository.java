package loans;

import java.util.List;
import java.util.Optional;

public interface BookRepository {
    Optional<Book> findByIsbn(String isbn);

    List<Book> findByTitleContaining(String words);
}
