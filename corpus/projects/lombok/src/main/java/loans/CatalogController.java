package loans;

import jakarta.validation.constraints.Min;
import java.util.List;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;

public class CatalogController {
    @Autowired private BookRepository books;
    @Autowired private LoanRepository loans;

    @Value("${catalog.page-size}")
    private int pageSize;

    public String search(String words, @Min(1) int page) {
        if (words == null || words.isBlank()) {
            return "form";
        }
        List<Book> found = books.findByTitleContaining(words.strip());
        if (found.isEmpty()) {
            return "not-found";
        }
        if (found.size() == 1) {
            return "redirect:/books/" + found.get(0).getIsbn();
        }
        int pages = 1 + (found.size() - 1) / pageSize;
        return page > pages ? "redirect:/books?page=" + pages : "list";
    }

    public String availability(String isbn) {
        return books.findByIsbn(isbn)
                .map(book -> loans.countByIsbn(isbn) < book.getCopies() ? "on the shelf" : "on loan")
                .orElse("unknown");
    }

    public static void main(String[] args) {
        System.out.println("loans");
    }
}
