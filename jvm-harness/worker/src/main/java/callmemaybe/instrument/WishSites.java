package callmemaybe.instrument;

import static callmemaybe.instrument.Code.call;
import static callmemaybe.instrument.Code.op;
import static callmemaybe.instrument.Code.push;

import callmemaybe.runtime.Wishes;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** The calls that tell what an input should look like, and the code that goes before each. */
final class WishSites implements Opcodes {
  private static final String FORMATS = "callmemaybe/runtime/Formats";
  private static final String TWO_OBJECTS = "(Ljava/lang/Object;Ljava/lang/Object;)V";
  private static final String WITH_EXAMPLE = "(Ljava/lang/Object;Ljava/lang/String;)V";

  /** For the methods that take one text: a text that they take. */
  private static final Map<String, String> EXAMPLES = new HashMap<>();

  /** For the methods with two operands, the receiver among them: the one that looks at both. */
  private static final Map<String, String> CHECKS = new HashMap<>();

  private static final Pattern PARSES =
      Pattern.compile("parse.*|read(Tree|Value)|from.*|unmarshal");
  private static final Pattern ARCHIVE_READER =
      Pattern.compile(".*/(Zip|Jar)\\w*(InputStream|File)");

  static {
    for (String box : "Integer Long Short Byte Double Float".split(" ")) {
      String parse = box.equals("Integer") ? "parseInt" : "parse" + box;
      EXAMPLES.put("java/lang/" + box + "." + parse, "2");
      EXAMPLES.put("java/lang/" + box + ".valueOf", "2");
    }
    EXAMPLES.put("java/lang/Boolean.parseBoolean", "true");
    EXAMPLES.put("java/math/BigDecimal.<init>", "2.5");
    EXAMPLES.put("java/math/BigInteger.<init>", "2");
    EXAMPLES.put("java/time/LocalDate.parse", "2001-03-15");
    EXAMPLES.put("java/time/LocalTime.parse", "10:30");
    EXAMPLES.put("java/time/LocalDateTime.parse", "2001-03-15T10:30");
    EXAMPLES.put("java/time/YearMonth.parse", "2001-03");
    EXAMPLES.put("java/time/Duration.parse", "PT15M");
    EXAMPLES.put("java/time/Period.parse", "P3D");
    for (String moment : "Instant OffsetDateTime ZonedDateTime".split(" ")) {
      EXAMPLES.put("java/time/" + moment + ".parse", "2001-03-15T10:30:00Z");
    }
    EXAMPLES.put("java/time/ZoneId.of", "Europe/Paris");
    EXAMPLES.put("java/nio/charset/Charset.forName", "UTF-8");
    EXAMPLES.put("java/util/Currency.getInstance", "EUR");
    EXAMPLES.put("java/util/UUID.fromString", "123e4567-e89b-42d3-a456-556642440000");
    EXAMPLES.put("java/util/logging/Level.parse", "INFO");
    EXAMPLES.put("java/net/URL.<init>", "https://example.com/a");

    CHECKS.put("java/lang/String.matches", "match");
    CHECKS.put("java/lang/String.split", "split");
    CHECKS.put("java/util/regex/Pattern.matches", "matchedBy");
    checks("java/util/regex/Pattern", "matcher");
    checks("java/lang/Enum", "valueOf");
    checks("java/util/ResourceBundle", "containsKey getString getObject");
    checks("java/util/Properties", "getProperty containsKey");
    checks("java/util/Map java/util/HashMap", "get containsKey");
    checks("java/util/Set java/util/HashSet java/util/List java/util/Collection", "contains");
    checks("java/text/DateFormat java/text/SimpleDateFormat", "parse");
    checks("java/time/format/DateTimeFormatter", "parse");
    for (String type :
        "LocalDate LocalTime LocalDateTime OffsetDateTime ZonedDateTime YearMonth".split(" ")) {
      checks("java/time/" + type, "parse");
    }
  }

  private WishSites() {}

  private static void checks(String owners, String methods) {
    for (String owner : owners.split(" ")) {
      for (String method : methods.split(" ")) {
        CHECKS.put(owner + "." + method, "check");
      }
    }
  }

  /** It leaves the stack as it is, and is empty for most calls. */
  static InsnList before(MethodInsnNode site) {
    String method = site.owner + "." + site.name;
    if (EXAMPLES.containsKey(method)
        && site.desc.matches("\\(Ljava/lang/(String|CharSequence);\\).*")) {
      return withExample("parse", EXAMPLES.get(method));
    }
    if (CHECKS.containsKey(method) && Code.takesTwoObjects(site)) {
      return Code.of(op(DUP2), call(FORMATS, CHECKS.get(method), TWO_OBJECTS));
    }
    boolean readsToken =
        site.owner.equals("java/util/Scanner") && site.name.matches("(hasN|n)ext.*");
    if ((readsToken || site.name.equals("readLine"))
        && site.desc.startsWith("()")
        && site.getOpcode() == INVOKEVIRTUAL) {
      return withExample("read", site.name.matches(".*(ext|Line)") ? "" : "2");
    }
    Wishes.Kind kind = kindOf(site);
    if (kind == null) {
      return Code.of();
    }
    return Code.of(push(kind.ordinal()), call("callmemaybe/runtime/Wishes", "make", "(I)V"));
  }

  private static InsnList withExample(String check, String example) {
    return Code.of(op(DUP), new LdcInsnNode(example), call(FORMATS, check, WITH_EXAMPLE));
  }

  /** Libraries for documents and archives go by their names. */
  private static Wishes.Kind kindOf(MethodInsnNode site) {
    if (site.name.equals("getContext") && site.owner.endsWith("/SecurityContextHolder")) {
      return Wishes.Kind.LOGIN;
    }
    boolean isConstructor = site.name.equals("<init>");
    if (isConstructor && ARCHIVE_READER.matcher(site.owner).matches()) {
      return Wishes.Kind.ARCHIVE;
    }
    boolean parses =
        isConstructor
            ? site.owner.startsWith("org/json/") && site.desc.equals("(Ljava/lang/String;)V")
            : site.name.startsWith("createXML") || PARSES.matcher(site.name).matches();
    if (!parses) {
      return null;
    }
    String library = site.owner.toLowerCase(Locale.ROOT);
    if (library.contains("xml")) {
      return Wishes.Kind.XML;
    }
    return library.matches(".*([jg]son|jackson).*") ? Wishes.Kind.JSON : null;
  }
}
