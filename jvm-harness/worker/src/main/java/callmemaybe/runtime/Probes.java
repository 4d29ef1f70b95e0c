package callmemaybe.runtime;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;

/**
 * Records which goals a sequence reaches, and how close it comes to the open ones.
 *
 * <p>A conditional jump has the goals "taken" and, numbered next, "not taken". One that orders
 * numbers has a third: "the operands were equal".
 */
public final class Probes {
  // Relations, in the order of the opcodes IFEQ to IFLE.
  public static final int EQ = 0;
  public static final int NE = 1;
  public static final int LT = 2;
  public static final int GE = 3;
  public static final int GT = 4;

  // What the operands of a near miss are.
  public static final byte NONE = 0;
  public static final byte INTEGERS = 1;
  public static final byte DECIMALS = 2;
  public static final byte TEXTS = 3;

  private static final double REACHED = -1;
  private static final int LONGEST_TEXT = 200;

  /** Beyond the subject, a miss that is no closer than the last is reported only this often. */
  private static final int ROUNDS_PER_TIE = 8;

  /** A sequence that came at least as close to an open goal as any before it. */
  public static final class NearMiss {
    public int goal;
    public int statement;
    public double distance = Double.MAX_VALUE;
    public byte operands;
    public long left;
    public long right;
    public String leftText;
    public String rightText;
    private int round;
  }

  /** The cases of one switch. */
  public static final class Switch {
    /** In ascending order. */
    private final int[] keys;

    /** That of each key, and then the default's. */
    private final int[] goals;

    /** That of each key in a switch on strings, and null in any other. */
    private final String[] texts;

    public Switch(int[] keys, int[] goals, String[] texts) {
      this.keys = keys;
      this.goals = goals;
      this.texts = texts;
    }
  }

  private static int round;
  private static int statement;
  private static boolean steering;
  private static int trace;

  private static int[] reachedInRound = {};
  private static NearMiss[] closest = {};
  private static NearMiss[] closestEver = {};
  private static NearMiss[] closestForStranger = {};
  private static Switch[] switches = {};

  /** From here on, goals are in classes that the subject only calls. */
  private static int firstBeyond;

  /** From here on, goals do not count in this statement. */
  private static int firstIgnored;

  /**
   * For each goal beyond: one more than the earliest statement that has reached it and returned.
   */
  private static int[] earliest = {};

  /** Each entry is a goal and, in the low byte, the statement that reached it first. */
  public static int[] reached = {};

  public static int reachedCount;
  public static NearMiss[] nearMisses = {};
  public static int nearMissCount;

  private static long heldLeft;
  private static long heldRight;
  private static String heldLeftText;
  private static String heldRightText;
  private static Throwable deliberate;

  private Probes() {}

  /** Starts on a new subject. */
  public static void reset(int goals, int beyond, Switch[] tables) {
    round = 0;
    switches = tables;
    firstBeyond = beyond;
    firstIgnored = Integer.MAX_VALUE;
    earliest = new int[goals];
    reachedInRound = new int[goals];
    reached = new int[goals];
    closestEver = farFrom(goals);
    closestForStranger = farFrom(goals);
    closest = closestEver;
    nearMisses = new NearMiss[goals];
  }

  private static NearMiss[] farFrom(int goals) {
    NearMiss[] misses = new NearMiss[goals];
    for (int goal = 0; goal < goals; goal++) {
      misses[goal] = new NearMiss();
      misses[goal].goal = goal;
    }
    return misses;
  }

  /** Only a sequence that steers the search looks for near misses. */
  public static void beginSequence(boolean steers) {
    closest = Sources.variation().isStranger() ? closestForStranger : closestEver;
    round++;
    reachedCount = 0;
    nearMissCount = 0;
    steering = steers;
  }

  /**
   * A search reaches hundreds of goals beyond its subject in each run. It hears of one only if that
   * has taken fewer statements than ever before.
   */
  public static void dropKnownGoals(int returned) {
    if (!steering || closest != closestEver) {
      return;
    }
    int kept = 0;
    for (int i = 0; i < reachedCount; i++) {
      int goal = reached[i] >>> 8;
      int place = (reached[i] & 0xFF) + 1;
      if (goal < firstBeyond || earliest[goal] == 0 || place < earliest[goal]) {
        reached[kept++] = reached[i];
        if (place <= returned) {
          earliest[goal] = place;
        }
      }
    }
    reachedCount = kept;
  }

  /** Only a call of the subject counts for the goals beyond it. */
  public static void beginStatement(int index, boolean callsSubject) {
    firstIgnored = callsSubject ? Integer.MAX_VALUE : firstBeyond;
    statement = index;
    trace = 0;
    deliberate = null;
  }

  static int statement() {
    return statement;
  }

  /** A hash of all that the statement compared. If it varies, an equal result was luck. */
  public static int trace() {
    return trace;
  }

  public static void reach(int goal) {
    // A thread may have waited for its turn in between.
    if (reachedInRound[goal] != round
        && goal < firstIgnored
        && !Guard.isBackground()
        && reachedInRound[goal] != round) {
      reachedInRound[goal] = round;
      reached[reachedCount++] = goal << 8 | statement;
      if (steering && closest == closestEver) {
        closest[goal].distance = REACHED;
      }
    }
  }

  private static void miss(int goal, double distance, byte operands, long left, long right) {
    if (!steering || goal >= firstIgnored) {
      return;
    }
    NearMiss miss = closest[goal];
    // A stranger's run reports all its misses, to be compared with those of the plain one.
    boolean isFirst = closest == closestForStranger && miss.round != round;
    boolean takesTies = goal < firstBeyond || round % ROUNDS_PER_TIE == 0;
    boolean isClose = distance < miss.distance || (takesTies && distance == miss.distance);
    if ((isFirst || isClose) && !Guard.isBackground()) {
      if (miss.round != round) {
        miss.round = round;
        nearMisses[nearMissCount++] = miss;
      }
      miss.statement = statement;
      miss.distance = distance;
      miss.operands = operands;
      miss.left = left;
      miss.right = right;
      miss.leftText = heldLeftText;
      miss.rightText = heldRightText;
    }
  }

  private static void jump(
      int goal, int relation, int sign, double gap, byte operands, long left, long right) {
    boolean taken = holds(relation, sign);
    if (!Guard.isBackground()) {
      trace = 31 * trace + Long.hashCode(31 * left + right);
    }
    reach(taken ? goal : goal + 1);
    miss(taken ? goal + 1 : goal, gap, operands, left, right);
    if (relation >= LT) {
      if (sign == 0) {
        reach(goal + 2);
      } else {
        miss(goal + 2, gap, operands, left, right);
      }
    }
  }

  private static boolean holds(int relation, int sign) {
    switch (relation) {
      case EQ:
        return sign == 0;
      case NE:
        return sign != 0;
      case LT:
        return sign < 0;
      case GE:
        return sign >= 0;
      case GT:
        return sign > 0;
      default:
        return sign <= 0;
    }
  }

  public static void ints(int left, int right, int goal, int relation) {
    double gap = Math.abs((double) left - right);
    jump(goal, relation, Integer.compare(left, right), gap, INTEGERS, left, right);
  }

  public static void references(Object left, Object right, int goal, int relation) {
    int sign = left == right ? 0 : 1;
    jump(goal, relation, sign, 1, NONE, sign, 0);
  }

  /** Stands for LCMP, and holds the operands for the jump that follows. */
  public static int compare(long left, long right) {
    heldLeft = left;
    heldRight = right;
    return Long.compare(left, right);
  }

  /** Stands for DCMPL and DCMPG, which differ in what NaN gives. Zero equals minus zero. */
  public static int compare(double left, double right, int ifNaN) {
    heldLeft = Double.doubleToLongBits(left);
    heldRight = Double.doubleToLongBits(right);
    return left < right ? -1 : left > right ? 1 : left == right ? 0 : ifNaN;
  }

  public static int compare(float left, float right, int ifNaN) {
    return compare((double) left, (double) right, ifNaN);
  }

  public static void heldLongs(int sign, int goal, int relation) {
    double gap = Math.abs((double) heldLeft - heldRight);
    jump(goal, relation, sign, gap, INTEGERS, heldLeft, heldRight);
  }

  public static void heldDoubles(int sign, int goal, int relation) {
    double gap = Math.abs(Double.longBitsToDouble(heldLeft) - Double.longBitsToDouble(heldRight));
    gap = gap < Double.MAX_VALUE ? gap : Double.MAX_VALUE;
    jump(goal, relation, sign, gap, DECIMALS, heldLeft, heldRight);
  }

  /** Called before a method that compares its receiver with its argument. */
  public static void hold(Object left, Object right) {
    heldRightText = shortText(right);
    heldLeftText = left instanceof String ? shortText(left) : someKey(left);
  }

  private static String shortText(Object value) {
    String text = value instanceof String ? TestFolder.without((String) value) : null;
    return text != null && text.length() <= LONGEST_TEXT ? text : null;
  }

  /** One of the keys that a look-up in a JDK map or set would have found. */
  private static String someKey(Object container) {
    Iterable<?> keys;
    if (container instanceof HashMap && container.getClass().getClassLoader() == null) {
      keys = ((Map<?, ?>) container).keySet();
    } else if (container != null && container.getClass() == HashSet.class) {
      keys = (Iterable<?>) container;
    } else {
      return null;
    }
    for (Object key : keys) {
      return shortText(key);
    }
    return null;
  }

  public static void heldTexts(int result, int goal, int relation) {
    if (heldLeftText == null || heldRightText == null) {
      jump(goal, relation, Integer.signum(result), 2 * LONGEST_TEXT, NONE, result, 0);
      return;
    }
    jump(goal, relation, Integer.signum(result), textGap(), TEXTS, result, heldLeftText.hashCode());
  }

  private static int textGap() {
    int shorter = Math.min(heldLeftText.length(), heldRightText.length());
    int gap = Math.max(heldLeftText.length(), heldRightText.length());
    for (int i = 0; i < shorter; i++) {
      gap -= heldLeftText.charAt(i) == heldRightText.charAt(i) ? 1 : 0;
    }
    return gap;
  }

  public static void select(int value, int table) {
    int[] keys = switches[table].keys;
    int[] goals = switches[table].goals;
    String[] texts = switches[table].texts;
    int found = Arrays.binarySearch(keys, value);
    trace = 31 * trace + (Guard.isBackground() ? 0 : value);
    reach(goals[found < 0 ? keys.length : found]);
    for (int i = 0; steering && i < keys.length; i++) {
      if (texts == null) {
        miss(goals[i], Math.abs((double) value - keys[i]), INTEGERS, value, keys[i]);
      } else if (heldLeftText != null && (heldRightText = texts[i]) != null) {
        miss(goals[i], textGap(), TEXTS, 0, 0);
      }
    }
    miss(goals[keys.length], 1, INTEGERS, value, value + 1L);
  }

  /** Called for a {@code throw} of an exception that the code has just made. */
  public static void throwing(Throwable thrown) {
    deliberate = thrown;
  }

  public static boolean isDeliberate(Throwable thrown) {
    return thrown == deliberate;
  }
}
