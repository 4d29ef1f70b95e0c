package callmemaybe.harness;

import callmemaybe.runtime.IdentityHashes;
import callmemaybe.runtime.Sources;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;

/** Stands for a test's mock. It answers as Mockito and the generated fake both do. */
final class Mock implements InvocationHandler {
  /** The ordinals are on the wire. */
  enum Reply {
    /** The values in turn, and then the last for ever. */
    RETURNS,
    THROWS,
    /** An argument of the call. */
    ECHOES
  }

  private static final class Answer {
    MockCall.Matcher calls;
    Reply reply;
    Object[] values;
    int turn;
  }

  private static final class Invocation {
    Method method;
    Object[] args;
  }

  private final List<Answer> answers = new ArrayList<>();
  private final List<Invocation> invocations = new ArrayList<>();
  private final DefaultAnswers defaults;

  private Mock(DefaultAnswers defaults) {
    this.defaults = defaults;
  }

  static Object of(Class<?> type, DefaultAnswers defaults) throws ReflectiveOperationException {
    Mock handler = new Mock(defaults);
    if (!type.isInterface()) {
      return MockClass.instantiate(type, handler);
    }
    return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler);
  }

  static Mock behind(Object mock) throws ReflectiveOperationException {
    return (Mock)
        (mock instanceof Proxy ? Proxy.getInvocationHandler(mock) : MockClass.handlerOf(mock));
  }

  /** The latest answer for a call wins. */
  void answer(MockCall.Matcher calls, Reply reply, Object... values) {
    Answer answer = new Answer();
    answer.calls = calls;
    answer.reply = reply;
    answer.values = values;
    answers.add(0, answer);
  }

  /** The arguments of each such call so far. */
  List<Object[]> calls(MockCall.Matcher calls) {
    List<Object[]> found = new ArrayList<>();
    for (Invocation invocation : invocations) {
      if (calls.matches(invocation.method, invocation.args)) {
        found.add(invocation.args);
      }
    }
    return found;
  }

  @Override
  public Object invoke(Object mock, Method method, Object[] args) throws Throwable {
    if (method.getDeclaringClass() == Object.class) {
      return method.getName().equals("equals")
          ? (Object) (mock == args[0])
          : describe(mock, method);
    }
    Invocation invocation = new Invocation();
    invocation.method = method;
    invocation.args = args;
    invocations.add(invocation);
    for (Answer answer : answers) {
      if (answer.calls.matches(method, args)) {
        return replied(answer, args);
      }
    }
    return unanswered(method.getReturnType());
  }

  private static Object replied(Answer answer, Object[] args) throws Throwable {
    Object value = answer.values[Math.min(answer.turn++, answer.values.length - 1)];
    if (answer.reply == Reply.THROWS) {
      throw (Throwable) value;
    }
    Object result = answer.reply == Reply.ECHOES ? args[(Integer) value] : value;
    if (result == null) {
      Sources.taint(Sources.UNANSWERED);
    }
    return result;
  }

  private Object unanswered(Class<?> type) throws ReflectiveOperationException {
    if (type.isPrimitive()) {
      return type == void.class ? null : Array.get(Array.newInstance(type, 1), 0);
    }
    Object result = defaults.of(type);
    if (result == null) {
      Sources.taint(Sources.UNANSWERED);
    }
    return result;
  }

  private static Object describe(Object mock, Method method) {
    if (method.getName().equals("hashCode")) {
      return IdentityHashes.identityHashCode(mock);
    }
    Sources.taint(Sources.ENVIRONMENT);
    return "mock";
  }
}
