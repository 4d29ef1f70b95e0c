package targets;

import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;

/** An interface whose objects are proxies that can be serialised. */
public interface Proxied {
  static Object make() {
    InvocationHandler handler = (InvocationHandler & Serializable) (proxy, method, args) -> null;
    return Proxy.newProxyInstance(
        Proxied.class.getClassLoader(), new Class<?>[] {Proxied.class}, handler);
  }
}
