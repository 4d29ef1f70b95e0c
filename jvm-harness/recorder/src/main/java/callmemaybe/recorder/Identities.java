package callmemaybe.recorder;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Numbers objects for the whole run. It keeps none alive, and calls none of their methods. */
final class Identities {
  static final class Identity extends WeakReference<Object> {
    private final int hash;
    long id;

    /** The static final field that holds the object. */
    volatile String constant;

    private Identity(Object object, ReferenceQueue<Object> queue) {
      super(object, queue);
      hash = System.identityHashCode(object);
    }

    @Override
    public int hashCode() {
      return hash;
    }

    @Override
    public boolean equals(Object other) {
      Object own = get();
      return other == this
          || (own != null && other instanceof Identity && ((Identity) other).get() == own);
    }
  }

  private final ConcurrentHashMap<Identity, Identity> known = new ConcurrentHashMap<>();
  private final ReferenceQueue<Object> collected = new ReferenceQueue<>();
  private final AtomicLong count = new AtomicLong();

  long next() {
    return count.incrementAndGet();
  }

  Identity of(Object object) {
    Identity found = known.get(new Identity(object, null));
    if (found != null) {
      return found;
    }
    for (Reference<?> gone = collected.poll(); gone != null; gone = collected.poll()) {
      known.remove(gone);
    }
    Identity fresh = new Identity(object, collected);
    fresh.id = next();
    found = known.putIfAbsent(fresh, fresh);
    return found == null ? fresh : found;
  }
}
