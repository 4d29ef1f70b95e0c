package callmemaybe.harness;

import callmemaybe.runtime.Sources;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Stands for a test's mock. It answers as Mockito and the generated stub both do. */
final class Mock implements InvocationHandler {
  private final Map<String, Object> answers = new HashMap<>();
  private final Map<String, Integer> calls = new HashMap<>();

  private Mock() {}

  static Object of(Class<?> type) {
    return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, new Mock());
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
  public Object invoke(Object proxy, Method method, Object[] args) {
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
    return type.isInstance(answer) ? answer : empty(type);
  }

  private static Object describe(Object proxy, Method method) {
    Sources.taint(Sources.ENVIRONMENT);
    return method.getName().equals("hashCode") ? (Object) Sources.identityHashCode(proxy) : "mock";
  }

  private static Object empty(Class<?> type) {
    if (type == List.class || type == Collection.class || type == Iterable.class) {
      return new ArrayList<>();
    }
    if (type == Set.class || type == Map.class) {
      return type == Set.class ? new HashSet<>() : new HashMap<>();
    }
    if (type == Optional.class) {
      return Optional.empty();
    }
    Sources.taint(Sources.UNANSWERED);
    return null;
  }
}
