package callmemaybe.harness;

import callmemaybe.runtime.Sources;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;

/** Stands for a test's mock. It answers as Mockito and the generated stub both do. */
final class Mock implements InvocationHandler {
  private final Map<String, Object> answers = new HashMap<>();
  private final Map<String, Integer> calls = new HashMap<>();

  private final DefaultAnswers defaults;

  private Mock(DefaultAnswers defaults) {
    this.defaults = defaults;
  }

  static Object of(Class<?> type, DefaultAnswers defaults) {
    return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, new Mock(defaults));
  }

  /** A method is known by its name and its number of parameters, which its bridges share. */
  static String key(String name, int parameters) {
    return name + "/" + parameters;
  }

  static Mock behind(Object proxy) {
    return (Mock) Proxy.getInvocationHandler(proxy);
  }

  void answer(String key, Object value) {
    answers.put(key, value);
  }

  int calls(String key) {
    return calls.getOrDefault(key, 0);
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] args)
      throws ReflectiveOperationException {
    if (method.getDeclaringClass() == Object.class) {
      return method.getName().equals("equals")
          ? (Object) (proxy == args[0])
          : describe(proxy, method);
    }
    String key = key(method.getName(), method.getParameterCount());
    calls.merge(key, 1, Integer::sum);
    Object answer = answers.get(key);
    Class<?> type = method.getReturnType();
    if (type.isPrimitive()) {
      Object zero = type == void.class ? null : Array.get(Array.newInstance(type, 1), 0);
      return zero != null && zero.getClass().isInstance(answer) ? answer : zero;
    }
    boolean isAnswered = answer == null ? answers.containsKey(key) : type.isInstance(answer);
    Object result = isAnswered ? answer : defaults.of(type);
    if (result == null) {
      Sources.taint(Sources.UNANSWERED);
    }
    return result;
  }

  private static Object describe(Object proxy, Method method) {
    Sources.taint(Sources.ENVIRONMENT);
    return method.getName().equals("hashCode") ? (Object) Sources.identityHashCode(proxy) : "mock";
  }
}
