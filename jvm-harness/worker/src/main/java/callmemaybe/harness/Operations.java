package callmemaybe.harness;

import callmemaybe.runtime.Variation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The operations that the supervisor has defined, by number, and the loaders that they run in. */
final class Operations {
  private final List<Operation> defined = new ArrayList<>();
  private final Supplier<SubjectLoader> newLoader;

  /** The usual one, a stranger's and a bare machine's. Each is made when it is first needed. */
  private SubjectLoader[] loaders;

  private SubjectLoader loader;

  Operations(Supplier<SubjectLoader> newLoader) {
    this.newLoader = newLoader;
  }

  void define(WireReader in) {
    defined.add(new Operation(in));
  }

  void renew() {
    loaders = new SubjectLoader[3];
    for (Operation operation : defined) {
      operation.unbind();
    }
    enter(Variation.PLAIN);
  }

  /** What static initialisers have read on this machine must not be there on a stranger's. */
  void enter(Variation variation) {
    int slot = variation.isBare() ? 2 : variation.isStranger() ? 1 : 0;
    if (loaders[slot] == null) {
      loaders[slot] = newLoader.get();
    }
    loader = loaders[slot];
    Thread.currentThread().setContextClassLoader(loader);
  }

  Operation get(int number) {
    return defined.get(number);
  }

  SubjectLoader loader() {
    return loader;
  }
}
