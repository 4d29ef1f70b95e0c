package notes;

import jakarta.validation.Valid;
import java.util.Optional;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.stereotype.Service;

@Service
public class NoteService {
    private final NoteRepository notes;

    public NoteService(NoteRepository notes) {
        this.notes = notes;
    }

    public Optional<Note> find(long id) {
        return notes.findById(id);
    }

    public void write(@Valid Draft draft) {
        String author = SecurityContextHolder.getContext().getAuthentication().getName();
        notes.save(new Note(author, draft.getCode().substring(4), draft.getText().trim()));
    }
}
