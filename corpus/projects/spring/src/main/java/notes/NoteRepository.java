package notes;

import java.util.Optional;

public interface NoteRepository {
    Optional<Note> findById(long id);

    Note save(Note note);
}
