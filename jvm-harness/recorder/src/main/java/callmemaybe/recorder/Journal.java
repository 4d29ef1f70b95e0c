package callmemaybe.recorder;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Decides which calls are kept, and makes their lines.
 *
 * <p>The first calls of each method are kept. So is a later one that turns out to run new code; its
 * inputs are then described as they are at its end.
 */
final class Journal {
  /** Calls from the chosen classes themselves are many, and make worse tests. */
  private static final int OUTER_CALLS_PER_NESTED = 5;

  final Settings settings;
  final Secrets secrets;
  final Identities identities;
  final Fields fields;
  private final TraceFile trace;
  private final AtomicLong clock = new AtomicLong();

  Journal(
      Settings settings, Secrets secrets, Identities identities, Fields fields, TraceFile trace) {
    this.settings = settings;
    this.secrets = secrets;
    this.identities = identities;
    this.fields = fields;
    this.trace = trace;
  }

  void noteConstant(Object value, String field) {
    Identities.Identity identity = identities.of(value);
    if (identity.constant == null) {
      identity.constant = field;
    }
  }

  void noteSecret(String name, Object value) {
    if (name != null) {
      new Snapshot(this).hides(name, value);
    }
  }

  void begin(Call call) {
    call.start = clock.incrementAndGet();
    Site site = call.site;
    // A secret has to be known before the call hands it on under another name.
    for (int i = 0; i < call.arguments.length; i++) {
      String secretName = secretName(call, i);
      noteSecret(secretName, call.arguments[i]);
      if (secretName == null && site.isOfParser && call.depth == 0) {
        secrets.inputs.note(call.arguments[i]);
      }
    }
    int mostNested = (settings.mostCalls - 1) / OUTER_CALLS_PER_NESTED + 1;
    if (call.depth == 0
        ? take(site.outerCalls, settings.mostCalls)
        : take(site.nestedCalls, mostNested)) {
      call.line = inputs(call);
    }
  }

  private boolean take(AtomicInteger kept, int most) {
    return kept.get() < most && trace.isOpen() && kept.getAndIncrement() < most;
  }

  void end(Call call, Object result, Throwable thrown) {
    Site site = call.site;
    String secretResult = site.secretResult != null ? site.secretResult : key(call, 1, result);
    noteSecret(secretResult, result);
    boolean isNew = call.stack.newBlocks != call.newBlocksBefore;
    Map<String, Object> line = call.line;
    boolean isKept = line != null || (isNew && take(site.lateCalls, settings.mostCalls));
    if (result != null && takesSecret(call, isKept)) {
      secrets.followDerived(result, call.arguments);
    }
    if (!isKept) {
      return;
    }
    if (line == null) {
      line = inputs(call);
      line.put("late", true);
    }
    line.put("end", clock.incrementAndGet());
    if (isNew) {
      line.put("new", true);
    }
    Snapshot outputs = new Snapshot(this);
    if (thrown != null) {
      line.put("threw", new Verbatim(thrown.getClass().getName()));
    } else if (site.isConstructor) {
      line.put("result", outputs.of(call.receiver, null));
    } else {
      if (!site.descriptor.endsWith(")V")) {
        line.put("result", outputs.of(result, secretResult));
      }
      noteChanges(call, line);
    }
    trace.write(line);
  }

  /** To look up every argument of every call would slow the program down. */
  private boolean takesSecret(Call call, boolean isKept) {
    for (int i = 0; i < call.arguments.length; i++) {
      boolean mayBeOne = isKept || call.site.secretParameters[i] != null;
      if (mayBeOne && secrets.isKnownValue(call.arguments[i])) {
        return true;
      }
    }
    return false;
  }

  /** Of a late call it is not known what it has changed. */
  private void noteChanges(Call call, Map<String, Object> line) {
    if (call.line == null) {
      return;
    }
    List<Object> after = describeInputs(call);
    Map<String, Object> changed = new LinkedHashMap<>();
    for (int i = 0; i < after.size(); i++) {
      if (after.get(i) != null && !after.get(i).equals(call.described.get(i))) {
        changed.put(Integer.toString(i), after.get(i));
      }
    }
    if (!changed.isEmpty()) {
      line.put("changed", changed);
    }
  }

  private Map<String, Object> inputs(Call call) {
    Site site = call.site;
    Map<String, Object> line = new LinkedHashMap<>();
    line.put("call", new Verbatim(site.owner + "#" + site.name + site.descriptor));
    line.put("thread", identities.of(call.stack).id);
    line.put("depth", call.depth);
    line.put("start", call.start);
    call.described = describeInputs(call);
    int receivers = call.described.size() - call.arguments.length;
    if (receivers > 0) {
      line.put("receiver", call.described.get(0));
    }
    line.put("arguments", call.described.subList(receivers, call.described.size()));
    return line;
  }

  /** The receiver first. They share one snapshot, so what they share is described once. */
  private List<Object> describeInputs(Call call) {
    Snapshot snapshot = new Snapshot(this);
    List<Object> described = new ArrayList<>();
    if (call.receiver != null && !call.site.isConstructor) {
      described.add(snapshot.of(call.receiver, null));
    }
    for (int i = 0; i < call.arguments.length; i++) {
      described.add(snapshot.of(call.arguments[i], secretName(call, i)));
    }
    return described;
  }

  /** Null unless the argument at this position is a secret by its name. */
  private String secretName(Call call, int position) {
    String own = call.site.secretParameters[position];
    return own != null ? own : key(call, position, call.arguments[position]);
  }

  /** The argument before this position, if it names a secret, as in {@code put("password", x)}. */
  private String key(Call call, int position, Object value) {
    Object before =
        position >= 1 && position <= call.arguments.length ? call.arguments[position - 1] : null;
    boolean isText = value instanceof String || value instanceof char[] || value instanceof byte[];
    return isText && secrets.names.isKey(before) ? (String) before : null;
  }
}
