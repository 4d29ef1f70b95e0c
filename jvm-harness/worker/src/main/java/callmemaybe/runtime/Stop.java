package callmemaybe.runtime;

/** Unwinds a call that may not go on. The subject can swallow it, so the mark is kept apart. */
public final class Stop extends Error {
  private static final long serialVersionUID = 1;

  Stop() {
    super("stopped by callmemaybe", null, false, false);
  }
}
