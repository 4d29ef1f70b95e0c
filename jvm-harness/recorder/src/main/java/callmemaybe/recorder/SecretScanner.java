package callmemaybe.recorder;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the secrets that a text announces itself. It does not ask what format the text has: it
 * looks at every name of a secret, and at what joins that name to a value. In doubt about where a
 * value ends, it takes too much.
 */
final class SecretScanner {
  private static final Pattern NAME = Pattern.compile("[\\w.-]++");

  /** What may close a name: {@code "a"}, {@code \"a\"}, {@code ['a']}. */
  private static final String CLOSED = "(?:\\\\*+[\"']|&quot;)?]?";

  private static final Pattern ASSIGNED =
      Pattern.compile(CLOSED + "[ \\t]*+(?::=|=>|->|[=:]|%3[AD])");
  private static final Pattern AFTER_OPTION = Pattern.compile(CLOSED + "(?:,\\s*+|\\s++)(?!--)");
  private static final Pattern IN_PROSE = Pattern.compile("[ \\t]++(?:(?:is|was|to)[ \\t]++)?");
  private static final Pattern IN_BRACKETS = Pattern.compile("[(\\[{](\\w++=)?");
  private static final Pattern NEXT_ARGUMENT = Pattern.compile("[\"'],\\s*+(?=[\"'])");
  private static final Pattern ELEMENT =
      Pattern.compile("[^<>]{0,200}+(?<!/)>\\s*+(?:<!\\[CDATA\\[(?s:(.*?))(?:]]>|\\z)|([^<]*+))");
  private static final Pattern ENDS_TAG = Pattern.compile("[\"'][^<>]{0,200}+(?<!/)>([^<]++)</");

  /** A name can stand in one attribute, member or element, and its value in the next. */
  private static final Pattern VALUE_AFTER =
      Pattern.compile("(?:[\"'][^<>{}\\n]{0,100}?|</[\\w:]++>)?[\\s,\"'<]++(?i:value)\\b");

  private static final Pattern VALUE_BEFORE =
      Pattern.compile("\\b(?i:value)(?=[^<>{}]*\\b(?i:name|key)\\W++\\z)");

  private static final Pattern NEXT_SETTING =
      Pattern.compile("[;&,\\s]\\s*+(?:[\"']?[\\w.-]++[\"']?(?: ?=|: )|--?[A-Za-z])");
  private static final Pattern ENCLOSURE_ENDS = Pattern.compile("[\"')\\]}]++(?:[\\s,;>/]|$)|</");
  private static final Pattern LINE_OPENING = Pattern.compile("[\\s#-]*+(?:export |set )?");
  private static final Pattern NESTED_KEY = Pattern.compile("(?:- )?(?:[\\w.-]++:(?: ++|$))?");
  private static final Pattern NO_SECRET =
      Pattern.compile("null|true|false|[?*]++|%s|\\$\\{[^:}]*+}");
  private static final Pattern SEPARATOR = Pattern.compile("[,;\\t|]");

  private static final Pattern HEADING = Pattern.compile("[^:=<{]++");

  /** Secrets that are known by their shape, each as the first group. */
  private static final Pattern[] SHAPES = {
    // The user's part of a URL, of an Oracle address, and of one for MySQL.
    Pattern.compile("://[^\\s/:]{0,200}+:(?!\\d++[/?])([^\\s\"]{1,200})@"),
    Pattern.compile("://([\\w-]{16,200}+)@"),
    Pattern.compile("jdbc:oracle:\\w++:[^\\s/@]++/(\\S{1,200})@"),
    Pattern.compile("\\w:([^\\s@]{1,200}+)@(?:tcp|unix)\\("),
    // The credentials of HTTP, and the options that commands have for them.
    Pattern.compile("\\b(?:Bearer|Basic) (?![A-Z]?[a-z]++\\b)([\\w.~+/=-]{8,}+)"),
    Pattern.compile("(?<!\\S)(?:-u ?|--user[ =])[\"']?[^\\s:]++:([^\\s\"']++)"),
    Pattern.compile("\\b(?:mysql|mariadb|sshpass)\\w*+ (?:[^\\n]{0,200}? )?-p ?(\\S++)"),
    Pattern.compile("(?i:identified (?:with \\w++ )?by) [\"']?([^\\s\"';]++)"),
    Pattern.compile("-----BEGIN [A-Z ]*PRIVATE KEY-----\\s*+([^-]++)"),
    Pattern.compile("\\b(eyJ[\\w-]{8,}+\\.[\\w-]++\\.[\\w-]*+)")
  };

  /** How far a search may look from a name, so that the cost grows in step with the text. */
  private static final int REACH = 200;

  private final SecretNames names;
  private final String text;
  private final List<Span> found = new ArrayList<>();

  /** The end of the last value. A name inside of it has nothing to add. */
  private int covered;

  private SecretScanner(SecretNames names, String text) {
    this.names = names;
    this.text = text;
  }

  static List<Span> find(String text, SecretNames names) {
    SecretScanner scanner = new SecretScanner(names, text);
    scanner.namedValues();
    scanner.columns();
    for (Pattern shape : SHAPES) {
      for (Matcher match = shape.matcher(text); match.find(); ) {
        scanner.add(match.start(1), match.end(1));
      }
    }
    return scanner.found;
  }

  private void namedValues() {
    String before = "";
    for (Matcher name = NAME.matcher(text); name.find(); ) {
      String word = name.group();
      boolean isSecret = names.isKey(word);
      // A name can be two words, as "API key" is.
      boolean isPair = word.equalsIgnoreCase("key") && names.isKey(before + word);
      if (name.start() >= covered && (isSecret || isPair)) {
        afterName(name.start(), name.end());
      }
      before = isSecret ? "" : word;
    }
  }

  private void afterName(int start, int end) {
    Matcher sibling = at(VALUE_AFTER, end);
    if (sibling == null && isQuote(charAt(start - 1))) {
      sibling = VALUE_BEFORE.matcher(text).region(Math.max(0, start - REACH), start);
      sibling = sibling.find() ? sibling : null;
    }
    if (sibling != null) {
      valueOf(sibling.end() - "value".length(), sibling.end());
    }
    valueOf(start, end);
  }

  private void valueOf(int start, int end) {
    Matcher joint;
    if (isTag(start) && (joint = at(ELEMENT, end)) != null) {
      addContent(joint);
      afterTag(start, end);
    } else if (isTag(start)) {
      afterTag(start, end);
    } else if ((joint = at(ASSIGNED, end)) != null) {
      assigned(start, joint.end(), joint.group());
    } else if (charAt(start) == '-' && (joint = at(AFTER_OPTION, end)) != null) {
      quotedOr(joint.end(), wordEnd(joint.end()));
    } else if ((joint = at(IN_BRACKETS, end)) != null) {
      // Of several members, each has to speak for itself.
      int last = valueEnd(joint.end());
      if (joint.group(1) == null || charAt(last) != ',') {
        quotedOr(joint.end(), last);
      }
    } else if (charAt(start - 2) == '(' && (joint = at(NEXT_ARGUMENT, end)) != null) {
      quoted(joint.end());
    } else if ((joint = at(ENDS_TAG, end)) != null) {
      add(joint.start(1), joint.end(1));
    } else if ((joint = at(IN_PROSE, end)) != null) {
      inProse(start, joint.end());
    }
  }

  /** {@code <password value="x"/>}, and {@code <password><value>x</value></password>}. */
  private void afterTag(int start, int end) {
    String near = text.substring(end, Math.min(text.length(), end + 10 * REACH));
    int length = Math.max(0, near.indexOf("</" + text.substring(start, end)));
    for (Matcher inner = ELEMENT.matcher(text).region(end, end + length); inner.find(); ) {
      addContent(inner);
    }
  }

  /** Takes a match of {@link #ELEMENT}, whose content is either character data or plain text. */
  private void addContent(Matcher element) {
    int group = element.group(1) != null ? 1 : 2;
    add(element.start(group), element.end(group));
  }

  private void assigned(int name, int from, String joint) {
    int start = skipBlanks(from);
    char first = charAt(start);
    boolean opensLine = opensLine(name);
    if (endsLine(start) || (opensLine && (first == '|' || first == '>'))) {
      // The value stands on the next lines, as YAML allows, and JSON for a name in quotes.
      if (isQuote(charAt(name - 1)) && isOpening(skipSpace(start))) {
        assigned(name, skipSpace(start), joint);
      } else {
        indentedLines(name);
        add(start + 2, lineEnd(start));
      }
    } else if (first == '[' || first == '{') {
      structure(start);
    } else if (opensLine && !joint.equals("=")) {
      // A header, a line of YAML, or a property with spaces around its sign has the whole line.
      quotedOr(start, continuedLineEnd(start));
    } else {
      quotedOr(start, opensLine ? settingEnd(start, continuedLineEnd(start)) : valueEnd(start));
    }
  }

  /** After a name and a space, an ordinary word goes on with the sentence. */
  private void inProse(int name, int start) {
    int end = wordEnd(start);
    boolean isLast = endsLine(skipBlanks(end));
    boolean isSetting = isLast && (opensLine(name) || lineBefore(name).contains("login "));
    String word = text.substring(start, end).replaceAll("[.,:;!?)]++$", "");
    if (!quoted(start) && (isSetting || !Spellings.isOrdinaryWord(word))) {
      add(start, end);
    }
  }

  private void quotedOr(int start, int end) {
    if (!quoted(start)) {
      add(start, end);
    }
  }

  /** Returns whether a quotation starts here. Inside another, its marks have backslashes. */
  private boolean quoted(int start) {
    int mark = start;
    while (charAt(mark) == '\\') {
      mark++;
    }
    if (!isQuote(charAt(mark))) {
      return false;
    }
    String opening = text.startsWith("\"\"\"", mark) ? "\"\"\"" : text.substring(start, mark + 1);
    int inside = start + opening.length();
    int end = inside;
    while (end < text.length() && !closes(opening, end)) {
      boolean isEscape = opening.length() == 1 && charAt(end) == '\\';
      end += isEscape || text.startsWith(opening + opening, end) ? 2 : 1;
    }
    add(inside, Math.min(end, text.length()));
    covered = Math.max(covered, end + opening.length());
    return true;
  }

  /** A doubled mark stands for itself, and so does one in the middle of a word. */
  private boolean closes(String mark, int position) {
    int after = position + mark.length();
    return text.startsWith(mark, position)
        && !text.startsWith(mark, after)
        && !Character.isLetterOrDigit(charAt(after));
  }

  /** Each quoted value up to the closing bracket, or else all between the brackets. */
  private void structure(int start) {
    int before = found.size();
    int position = start + 1;
    for (int depth = 1; position < text.length(); position++) {
      char letter = charAt(position);
      if (letter == '[' || letter == '{') {
        depth++;
      } else if (letter == ']' || letter == '}') {
        depth--;
      }
      if (depth == 0) {
        break;
      }
      int known = found.size();
      if (quoted(position)) {
        position = covered - 1;
        if (found.size() > known && charAt(skipBlanks(covered)) == ':') {
          found.remove(known);
        }
      }
    }
    if (found.size() == before) {
      // A value may go on after a prefix in brackets, as in {noop}x.
      int end = Math.min(position, text.length());
      boolean goesOn = Character.isLetterOrDigit(charAt(end + 1));
      add(goesOn ? start : start + 1, goesOn ? valueEnd(end + 1) : end);
    }
  }

  private void indentedLines(int name) {
    int depth = lineBefore(name).length();
    for (int line = lineEnd(name); line < text.length(); line = lineEnd(line)) {
      line = skipSpace(line);
      int indent = lineBefore(line).length();
      if (indent < depth || (indent == depth && !text.startsWith("- ", line))) {
        return;
      }
      quotedOr(at(NESTED_KEY, line).end(), lineEnd(line));
    }
  }

  /** The cells of a table under a heading that names a secret. */
  private void columns() {
    String heading = text.substring(0, lineEnd(0));
    Matcher first = SEPARATOR.matcher(heading);
    if (!first.find() || heading.length() == text.length() || !HEADING.matcher(heading).matches()) {
      return;
    }
    String[] titles = heading.replace("\"", "").split(Pattern.quote(first.group()));
    char separator = first.group().charAt(0);
    int column = 0;
    int start = heading.length() + 1;
    boolean isQuoted = false;
    for (int end = start; end <= text.length(); end++) {
      isQuoted ^= charAt(end) == '"';
      if (end == text.length()
          || (!isQuoted && (charAt(end) == separator || charAt(end) == '\n'))) {
        if (column < titles.length && names.isKey(titles[column].trim())) {
          quotedOr(start, end);
        }
        column = charAt(end) == separator ? column + 1 : 0;
        start = end + 1;
      }
    }
  }

  /** A bare value within a line ends with the next setting, or with what encloses it. */
  private int valueEnd(int start) {
    Matcher enclosure = ENCLOSURE_ENDS.matcher(text);
    Matcher next = NEXT_SETTING.matcher(text);
    int end = start;
    while (end < text.length()
        && charAt(end) != '\n'
        && !enclosure.region(end, text.length()).lookingAt()
        && !next.region(end, text.length()).lookingAt()) {
      end++;
    }
    return end;
  }

  private int settingEnd(int start, int limit) {
    Matcher next = NEXT_SETTING.matcher(text).region(start, limit);
    return next.find() ? next.start() : limit;
  }

  private int wordEnd(int start) {
    int end = start;
    while (end < text.length() && !Character.isWhitespace(charAt(end))) {
      end++;
    }
    return end > start && ",]".indexOf(charAt(end - 1)) >= 0 ? end - 1 : end;
  }

  private int lineEnd(int position) {
    int end = Math.min(position, text.length());
    while (!endsLine(end)) {
      end++;
    }
    return end;
  }

  private boolean endsLine(int position) {
    return position >= text.length() || charAt(position) == '\n' || charAt(position) == '\r';
  }

  private int continuedLineEnd(int position) {
    int end = lineEnd(position);
    while (charAt(end - 1) == '\\' && end < text.length()) {
      end = lineEnd(skipSpace(end));
    }
    return end;
  }

  private String lineBefore(int position) {
    String before = text.substring(Math.max(0, position - REACH), position);
    return before.substring(before.lastIndexOf('\n') + 1);
  }

  private boolean opensLine(int name) {
    return LINE_OPENING.matcher(lineBefore(name)).matches();
  }

  /** Whether the name is that of an element that opens here, perhaps with a prefix. */
  private boolean isTag(int name) {
    int start = name;
    while (name - start < REACH
        && (charAt(start - 1) == ':' || Character.isLetterOrDigit(charAt(start - 1)))) {
      start--;
    }
    return charAt(start - 1) == '<';
  }

  private boolean isOpening(int position) {
    return isQuote(charAt(position)) || charAt(position) == '[' || charAt(position) == '{';
  }

  private static boolean isQuote(char letter) {
    return letter == '"' || letter == '\'' || letter == '`';
  }

  private int skipBlanks(int position) {
    int next = position;
    while (charAt(next) == ' ' || charAt(next) == '\t') {
      next++;
    }
    return next;
  }

  private int skipSpace(int position) {
    int next = position;
    while (Character.isWhitespace(charAt(next))) {
      next++;
    }
    return next;
  }

  /** Zero outside of the text. */
  private char charAt(int position) {
    return position >= 0 && position < text.length() ? text.charAt(position) : 0;
  }

  /** Null unless the pattern matches right here. */
  private Matcher at(Pattern pattern, int position) {
    Matcher match = pattern.matcher(text).region(position, text.length());
    return match.lookingAt() ? match : null;
  }

  private void add(int from, int to) {
    int start = skipSpace(from);
    int end = to;
    while (end > start && Character.isWhitespace(charAt(end - 1))) {
      end--;
    }
    if (start < end && !NO_SECRET.matcher(text).region(start, end).matches()) {
      found.add(new Span(start, end));
      covered = Math.max(covered, end);
    }
  }
}
