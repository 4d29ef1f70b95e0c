package callmemaybe.recorder;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;

/** What hooked code calls. It follows each thread's calls, and lets no failure of its own out. */
public final class Recorder {
  /** After this many calls from the chosen classes, a method costs them next to nothing. */
  private static final int MOST_NESTED_ENTRIES = 20_000;

  /** A power of two. In a larger program, blocks share places. */
  private static final int MOST_BLOCKS = 1 << 20;

  private static final boolean[] REACHED = new boolean[MOST_BLOCKS];
  private static final AtomicInteger BLOCKS = new AtomicInteger();
  private static final ThreadLocal<Call.Stack> STACKS =
      new ThreadLocal<Call.Stack>() {
        @Override
        protected Call.Stack initialValue() {
          return new Call.Stack();
        }
      };

  private static volatile Site[] sites = new Site[1024];
  private static int siteCount;
  private static Journal journal;

  private Recorder() {}

  static void start(Journal target) {
    journal = target;
  }

  static synchronized int register(Site site) {
    Site[] all = siteCount < sites.length ? sites : Arrays.copyOf(sites, 2 * siteCount);
    all[siteCount] = site;
    sites = all;
    return siteCount++;
  }

  static int newBlock() {
    return BLOCKS.getAndIncrement() & (MOST_BLOCKS - 1);
  }

  public static void reach(int block) {
    if (!REACHED[block]) {
      Call.Stack stack = STACKS.get();
      if (!stack.isMuted) {
        REACHED[block] = true;
        stack.newBlocks++;
      }
    }
  }

  /** Returns the call, or null if it is of no interest. */
  public static Object enter(int number) {
    Site site = sites[number];
    Call.Stack stack = STACKS.get();
    if (stack.isMuted) {
      return null;
    }
    Call delegator = site.isConstructor ? stack.delegator : null;
    if (stack.top != null && delegator == null) {
      if (site.nestedEntries >= MOST_NESTED_ENTRIES) {
        return null;
      }
      site.nestedEntries++;
    }
    Call call = new Call(site, stack);
    call.delegator = delegator;
    stack.delegator = null;
    stack.isMuted = site.isInitialiser;
    stack.top = call;
    return call;
  }

  public static void begin(Object entered, Object receiver, Object[] arguments) {
    Call call = (Call) entered;
    if (call.site.isInitialiser || call.site.isHidden || call.delegator != null) {
      return;
    }
    call.receiver = receiver;
    call.arguments = arguments;
    call.stack.isMuted = true;
    try {
      journal.begin(call);
    } catch (Throwable ownFailure) {
      // The program may be short of stack or of memory.
      call.arguments = null;
    } finally {
      call.stack.isMuted = false;
    }
  }

  /** No handler sees the other constructor throw, so the call leaves the stack meanwhile. */
  public static void delegate(Object entered, boolean isHooked) {
    if (entered != null) {
      Call call = (Call) entered;
      call.stack.top = call.caller;
      call.stack.delegator = isHooked ? call : null;
    }
  }

  public static void resume(Object entered, Object made) {
    if (entered != null) {
      Call call = (Call) entered;
      call.stack.top = call;
      call.stack.delegator = null;
      call.receiver = made;
    }
  }

  public static void returned(Object result, Object entered) {
    if (entered != null) {
      end((Call) entered, result, null);
    }
  }

  public static void threw(Throwable thrown, Object entered) {
    for (Call call = (Call) entered; call != null; call = call.delegator) {
      end(call, null, thrown);
    }
  }

  private static void end(Call call, Object result, Throwable thrown) {
    Call.Stack stack = call.stack;
    stack.top = call.caller;
    try {
      if (call.arguments != null && !call.hasEnded) {
        call.hasEnded = true;
        stack.isMuted = true;
        journal.end(call, result, thrown);
      }
    } catch (Throwable ownFailure) {
      // The call is lost, and the program goes on.
    } finally {
      stack.isMuted = false;
    }
  }

  /** Takes the value of a static field that has the name of a secret. */
  public static void secret(Object value, String name) {
    try {
      journal.noteSecret(name, value);
    } catch (RuntimeException ownFailure) {
      // The program goes on.
    }
  }

  /** Takes the value of a static final field, as {@code a.B#NAME}. */
  public static void constant(Object value, String field) {
    if (value != null) {
      journal.noteConstant(value, field);
    }
  }
}
