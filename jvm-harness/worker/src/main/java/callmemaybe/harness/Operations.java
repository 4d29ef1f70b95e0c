package callmemaybe.harness;

import java.util.ArrayList;
import java.util.List;

/** The operations that the supervisor has defined, by number. */
final class Operations {
  private final List<Operation> defined = new ArrayList<>();
  private SubjectLoader loader;

  void define(WireReader in) {
    defined.add(new Operation(in));
  }

  void bindTo(SubjectLoader next) {
    loader = next;
    for (Operation operation : defined) {
      operation.unbind();
    }
  }

  Operation get(int number) {
    return defined.get(number);
  }

  SubjectLoader loader() {
    return loader;
  }
}
