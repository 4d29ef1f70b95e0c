package callmemaybe.recorder;

import java.util.Collections;
import java.util.List;

/** A stretch of a text, without the character at its end. */
final class Span implements Comparable<Span> {
  final int start;
  final int end;

  Span(int start, int end) {
    this.start = start;
    this.end = end;
  }

  /** Spans that overlap or touch get one replacement. */
  static String replaced(String text, List<Span> spans, String replacement) {
    if (spans.isEmpty()) {
      return text;
    }
    Collections.sort(spans);
    StringBuilder rest = new StringBuilder();
    int copied = -1;
    for (Span span : spans) {
      if (span.start > copied) {
        rest.append(text, Math.max(copied, 0), span.start).append(replacement);
      }
      copied = Math.max(copied, span.end);
    }
    return rest.append(text, copied, text.length()).toString();
  }

  @Override
  public int compareTo(Span other) {
    return Integer.compare(start, other.start);
  }
}
