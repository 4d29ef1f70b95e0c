package callmemaybe.recorder;

/** A name or a path in the trace. Unlike the program's strings, it is never cut or redacted. */
final class Verbatim {
  private final String text;

  Verbatim(String text) {
    this.text = text;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Verbatim && ((Verbatim) other).text.equals(text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }
}
