package callmemaybe.runtime;

import java.util.Collections;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Stands for each instruction that has a mutant, and does what the original or the mutant would.
 *
 * <p>A mutant is a goal. While none is active, it is reached whenever it would have made a
 * difference, so that only those tests need be tried on it.
 */
public final class Mutants {
  public static final int NONE = -1;

  /** What an instruction of arithmetic does, and at the same position, what its mutant does. */
  public static final String OPERATORS = "+-*/%<>u&|^";

  public static final String MUTATED = "-+/**><<|&&";

  private static int active = NONE;
  private static long work;
  private static long budget = Long.MAX_VALUE;

  private Mutants() {}

  /** A mutant that gets to more than {@code most} such instructions is taken to hang. */
  public static void activate(int goal, long most) {
    active = goal;
    budget = most;
    work = 0;
  }

  public static long work() {
    return work;
  }

  private static boolean isActive(int goal, boolean differs) {
    if (Guard.initialising > 0) {
      return false;
    }
    if (++work > budget) {
      throw new Stop();
    }
    if (active == NONE && differs) {
      Probes.reach(goal);
    }
    return goal == active;
  }

  /** The goal negates the condition. For an ordering, the next moves its boundary. */
  public static boolean test(int left, int right, int relation, int goal) {
    boolean holds;
    if (relation < Probes.LT) {
      holds = left == right;
    } else {
      holds = relation < Probes.GT ? left < right : left > right;
      holds ^= isActive(goal + 1, left == right) && left == right;
    }
    // Each odd relation is the opposite of the one before it.
    return holds ^ (relation % 2 == 1) ^ isActive(goal, true);
  }

  public static boolean test(Object left, Object right, int relation, int goal) {
    return test(left == right ? 0 : 1, 0, relation, goal);
  }

  public static boolean skips(int goal) {
    return isActive(goal, true);
  }

  public static int math(int left, int right, int operator, int goal) {
    return (int) math(left, right, operator, goal, Integer.SIZE);
  }

  public static long math(long left, long right, int operator, int goal) {
    return math(left, right, operator, goal, Long.SIZE);
  }

  private static long math(long left, long right, int operator, int goal, int bits) {
    char real = OPERATORS.charAt(operator);
    char mutant = MUTATED.charAt(operator);
    boolean mayDivideByZero = right == 0 && "*/%".indexOf(real) >= 0;
    boolean differs =
        mayDivideByZero || apply(left, real, right, bits) != apply(left, mutant, right, bits);
    return apply(left, isActive(goal, differs) ? mutant : real, right, bits);
  }

  private static long apply(long left, char operator, long right, int bits) {
    int distance = (int) right & (bits - 1);
    switch (operator) {
      case '+':
        return left + right;
      case '-':
        return left - right;
      case '*':
        return left * right;
      case '/':
        return left / right;
      case '%':
        return left % right;
      case '<':
        return left << distance;
      case '>':
        return left >> distance;
      case 'u':
        return bits == Long.SIZE ? left >>> distance : (int) left >>> distance;
      case '&':
        return left & right;
      case '|':
        return left | right;
      default:
        return left ^ right;
    }
  }

  /** A double holds the exact result of two floats closely enough to round it as Java does. */
  public static float math(float left, float right, int operator, int goal) {
    return (float) math((double) left, (double) right, operator, goal);
  }

  public static double math(double left, double right, int operator, int goal) {
    double real = apply(left, OPERATORS.charAt(operator), right);
    return either(real, apply(left, MUTATED.charAt(operator), right), goal);
  }

  private static double apply(double left, char operator, double right) {
    if (operator == '+' || operator == '-') {
      return operator == '+' ? left + right : left - right;
    }
    return operator == '*' ? left * right : operator == '/' ? left / right : left % right;
  }

  public static int either(int real, int mutant, int goal) {
    return isActive(goal, real != mutant) ? mutant : real;
  }

  public static long either(long real, long mutant, int goal) {
    return isActive(goal, real != mutant) ? mutant : real;
  }

  public static float either(float real, float mutant, int goal) {
    return isActive(goal, Float.compare(real, mutant) != 0) ? mutant : real;
  }

  public static double either(double real, double mutant, int goal) {
    return isActive(goal, Double.compare(real, mutant) != 0) ? mutant : real;
  }

  /** Takes the name of a blank value, as {@link #blank} has them. */
  public static Object returned(Object real, String type, int goal) {
    // The mutant's own equals is the JDK's, but could still walk through the subject's object.
    boolean isSame =
        real == null
            ? type.isEmpty()
            : (real instanceof String || real instanceof Boolean) && real.equals(blank(type));
    return isActive(goal, !isSame) ? blank(type) : real;
  }

  /** The value that a careless method of that type would return. Null for any other type. */
  public static Object blank(String type) {
    switch (type) {
      case "true":
      case "false":
        return Boolean.valueOf(type);
      case "java/lang/String":
        return "";
      case "java/lang/Integer":
        return 0;
      case "java/lang/Long":
        return 0L;
      case "java/lang/Short":
        return (short) 0;
      case "java/lang/Character":
        return (char) 0;
      case "java/lang/Float":
        return 0f;
      case "java/lang/Double":
        return 0d;
      case "java/util/Optional":
        return Optional.empty();
      case "java/util/stream/Stream":
        return Stream.empty();
      case "java/lang/Iterable":
      case "java/util/Collection":
      case "java/util/List":
        return Collections.emptyList();
      case "java/util/Set":
        return Collections.emptySet();
      case "java/util/Map":
        return Collections.emptyMap();
      default:
        return null;
    }
  }
}
