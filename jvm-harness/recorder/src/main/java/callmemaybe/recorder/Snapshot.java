package callmemaybe.recorder;

import java.io.File;
import java.io.InputStream;
import java.io.Reader;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Describes values at one moment, as maps and lists. An object that it meets again becomes a
 * {@code @ref}. One that exceeds the bounds is described again, as an outline.
 */
final class Snapshot {
  static final Map<String, Object> REDACTED = Collections.singletonMap("@redacted", true);

  private static final int OUTLINE_DEPTH = 2;

  /** An outline names more of a result's elements than it describes, for the calls on them. */
  private static final int OUTLINE_ELEMENTS = 3;

  private static final int OUTLINE_NAMED_ELEMENTS = 50;

  /** Inside an object, a longer array of characters or bytes is most likely a buffer. */
  private static final int LONGEST_INNER_ARRAY = 256;

  /** Texts this near to a secret object are its own. Those further off belong to its helpers. */
  private static final int SECRET_DEPTH = 2;

  private static final Map<Field, Optional<String>> SECRET_NAMES = new ConcurrentHashMap<>();

  private final Journal journal;
  private Set<Long> described = new HashSet<>();
  private int valuesLeft;
  private boolean isOutline;
  private boolean isInsideSecret;

  Snapshot(Journal journal) {
    this.journal = journal;
  }

  /** {@code secretName} is the value's name if that marks a secret, else null. */
  Object of(Object value, String secretName) {
    Set<Long> before = new HashSet<>(described);
    isOutline = false;
    valuesLeft = journal.settings.mostValues;
    Object whole = describe(value, secretName, 0);
    if (valuesLeft >= 0) {
      return whole;
    }
    described = before;
    isOutline = true;
    valuesLeft = journal.settings.mostValues;
    return describe(value, secretName, 0);
  }

  /** Takes a value under the name of a secret, and follows the texts in it. */
  boolean hides(String name, Object value) {
    if (!journal.secrets.hides(name, value)) {
      return false;
    }
    if (Secrets.textOf(value) == null && !isInsideSecret) {
      Snapshot inside = new Snapshot(journal);
      inside.isInsideSecret = true;
      inside.valuesLeft = journal.settings.mostValues;
      followTexts(inside.describe(value, null, 0));
    }
    return true;
  }

  /** The keys of a map are names. Only the program's own texts are strings in a description. */
  private void followTexts(Object description) {
    if (description instanceof String) {
      journal.secrets.follow((String) description);
    } else if (description instanceof List) {
      for (Object element : (List<?>) description) {
        followTexts(element);
      }
    } else if (description instanceof Map) {
      for (Map.Entry<?, ?> part : ((Map<?, ?>) description).entrySet()) {
        if (part.getKey().equals("entries") && part.getValue() instanceof List) {
          for (Object entry : (List<?>) part.getValue()) {
            followTexts(((List<?>) entry).get(1));
          }
        } else {
          followTexts(part.getValue());
        }
      }
    }
  }

  private Object describe(Object value, String secretName, int depth) {
    valuesLeft--;
    if (secretName != null && hides(secretName, value)) {
      return REDACTED;
    }
    if (value instanceof Number && journal.secrets.isKnownValue(value)) {
      return REDACTED;
    }
    if (value == null
        || value instanceof Boolean
        || value instanceof Integer
        || value instanceof String) {
      return value;
    }
    Class<?> type =
        value instanceof Enum ? ((Enum<?>) value).getDeclaringClass() : value.getClass();
    Map<String, Object> node = new LinkedHashMap<>();
    node.put("@type", new Verbatim(type.getTypeName()));
    if (value instanceof Enum) {
      node.put("name", new Verbatim(((Enum<?>) value).name()));
    } else if (value instanceof Class) {
      node.put("name", new Verbatim(((Class<?>) value).getTypeName()));
    } else if (value instanceof Character) {
      node.put("value", new Verbatim(Integer.toString((Character) value)));
    } else if (value instanceof Number && type.getName().startsWith("java.lang.")) {
      node.put("value", new Verbatim(value.toString()));
    } else {
      Identities.Identity identity = journal.identities.of(value);
      if (described.contains(identity.id)) {
        return Collections.singletonMap("@ref", identity.id);
      }
      node.put("@id", identity.id);
      if (identity.constant != null) {
        node.put("constant", new Verbatim(identity.constant));
      } else if (!describeText(value, node, depth)) {
        describeParts(value, node, identity.id, depth);
      }
    }
    return node;
  }

  /** Returns whether the object is one that a text stands for. */
  private boolean describeText(Object value, Map<String, Object> node, int depth) {
    int longest = depth == 0 ? journal.settings.longestText : LONGEST_INNER_ARRAY;
    boolean isBytes = value instanceof byte[];
    String text;
    if (isBytes || value instanceof char[]) {
      if (Array.getLength(value) > longest) {
        node.put("@cut", true);
        return true;
      }
      text = Secrets.textOf(value);
    } else if (depth == 0 && Fields.isJdk(value.getClass()) && isSource(value)) {
      Contents contents = new Contents(journal.fields, longest);
      isBytes = !(value instanceof Reader);
      text = isBytes ? contents.bytes(value) : contents.text(value);
    } else {
      text = JdkValues.text(value);
    }
    if (text != null) {
      node.put(isBytes ? "bytes" : "text", text);
    }
    return text != null;
  }

  private static boolean isSource(Object value) {
    return value instanceof Reader
        || value instanceof InputStream
        || value instanceof File
        || value instanceof Path;
  }

  private void describeParts(Object value, Map<String, Object> node, long id, int depth) {
    if (valuesLeft < 0 || depth >= deepest()) {
      node.put("@cut", true);
      return;
    }
    described.add(id);
    try {
      Object container = JdkValues.container(value, journal.fields);
      if (value.getClass().isArray()) {
        describeElements(elementsOf(value), Array.getLength(value), node, depth);
      } else if (value instanceof Optional) {
        Object content = ((Optional<?>) value).orElse(null);
        List<?> elements =
            content == null ? Collections.emptyList() : Collections.singletonList(content);
        describeElements(elements, elements.size(), node, depth);
      } else if (container instanceof Map) {
        describeEntries((Map<?, ?>) container, node, depth);
      } else if (container != null) {
        describeElements(
            (Collection<?>) container, ((Collection<?>) container).size(), node, depth);
      } else if (!Fields.isJdk(value.getClass()) && !value.getClass().isSynthetic()) {
        node.put("fields", fieldsOf(value, depth));
      }
    } catch (IllegalAccessException | RuntimeException changedByAnotherThread) {
      node.put("@cut", true);
    }
  }

  private int deepest() {
    if (isInsideSecret) {
      return SECRET_DEPTH;
    }
    return Math.min(journal.settings.deepest, isOutline ? OUTLINE_DEPTH : Integer.MAX_VALUE);
  }

  private List<Object> elementsOf(Object array) {
    List<Object> elements = new ArrayList<>();
    for (int i = 0; i < Math.min(Array.getLength(array), valuesLeft + 1); i++) {
      elements.add(Array.get(array, i));
    }
    return elements;
  }

  private void describeElements(Collection<?> all, int size, Map<String, Object> node, int depth) {
    List<Object> elements = new ArrayList<>();
    String option = null;
    for (Object element : all) {
      if (isFull(elements.size(), depth)) {
        break;
      }
      elements.add(describe(element, option, depthOf(elements.size(), depth)));
      // In a command's words, a secret comes after its option.
      boolean isOption = journal.secrets.names.isKey(element) && ((String) element).startsWith("-");
      option = isOption ? (String) element : null;
    }
    node.put("size", size);
    node.put("elements", elements);
  }

  private void describeEntries(Map<?, ?> map, Map<String, Object> node, int depth) {
    List<Object> entries = new ArrayList<>();
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      if (isFull(entries.size(), depth)) {
        break;
      }
      Object key = entry.getKey();
      String secretName = journal.secrets.names.isKey(key) ? (String) key : null;
      int inner = depthOf(entries.size(), depth);
      entries.add(
          Arrays.asList(describe(key, null, inner), describe(entry.getValue(), secretName, inner)));
    }
    node.put("size", map.size());
    node.put("entries", entries);
  }

  private boolean isFull(int count, int depth) {
    return valuesLeft < 0
        || (isOutline && count >= (depth == 0 ? OUTLINE_NAMED_ELEMENTS : OUTLINE_ELEMENTS));
  }

  private int depthOf(int position, int depth) {
    return isOutline && position >= OUTLINE_ELEMENTS ? deepest() : depth + 1;
  }

  private Map<String, Object> fieldsOf(Object value, int depth) throws IllegalAccessException {
    Map<String, Object> fields = new LinkedHashMap<>();
    for (Field field : journal.fields.get(value.getClass())) {
      Optional<String> secret = SECRET_NAMES.get(field);
      if (secret == null) {
        String owner = field.getDeclaringClass().getName();
        secret = Optional.ofNullable(journal.secrets.names.secretOf(owner, field.getName()));
        SECRET_NAMES.put(field, secret);
      }
      fields.put(field.getName(), describe(field.get(value), secret.orElse(null), depth + 1));
    }
    return fields;
  }
}
