package callmemaybe.harness;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** What an operation on a mock says about it. See {@code crates/model/src/sequence/mocks.rs}. */
final class MockCall {
  /** Picks some of the calls of a mock. */
  interface Matcher {
    boolean matches(Method method, Object[] args);
  }

  private final String name;

  /** Those of all declarations that count as this method. */
  private final List<String> descriptors;

  /** A bit for each parameter whose argument is given. Those follow the mock among the inputs. */
  private final int keys;

  private final Mock.Reply reply;

  /** The argument that is echoed, or asked for. */
  private final int position;

  MockCall(String name, WireReader in) {
    this.name = name;
    descriptors = in.texts();
    keys = in.i32();
    reply = Mock.Reply.values()[in.u8()];
    position = in.u8();
  }

  /** The parameters of each declaration. */
  List<Class<?>[]> resolve(ClassLoader loader) throws ClassNotFoundException {
    List<Class<?>[]> signatures = new ArrayList<>();
    for (String descriptor : descriptors) {
      signatures.add(Operation.methodType(descriptor, loader).parameterArray());
    }
    return signatures;
  }

  Object apply(Operation.Kind kind, List<?> signatures, Object[] inputs)
      throws ReflectiveOperationException {
    Mock mock = Mock.behind(inputs[0]);
    Matcher matcher = (method, args) -> isMethod(signatures, method) && hasKeys(inputs, args);
    if (kind == Operation.Kind.ANSWER) {
      Object[] values = Arrays.copyOfRange(inputs, 1 + Integer.bitCount(keys), inputs.length);
      mock.answer(matcher, reply, reply == Mock.Reply.ECHOES ? new Object[] {position} : values);
      return null;
    }
    List<Object[]> calls = mock.calls(matcher);
    return kind == Operation.Kind.CALLS ? calls.size() : calls.get(calls.size() - 1)[position];
  }

  private boolean isMethod(List<?> signatures, Method method) {
    if (!method.getName().equals(name)) {
      return false;
    }
    for (Object signature : signatures) {
      if (Arrays.equals((Object[]) signature, method.getParameterTypes())) {
        return true;
      }
    }
    return false;
  }

  private boolean hasKeys(Object[] inputs, Object[] args) {
    int next = 1;
    for (int parameter = 0; keys >> parameter != 0; parameter++) {
      if ((keys >> parameter & 1) == 1 && !Objects.deepEquals(inputs[next++], args[parameter])) {
        return false;
      }
    }
    return true;
  }
}
