package callmemaybe.harness;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;

/** What {@code Proxy} does for an interface, for a class: a subclass that hands every call on. */
final class MockClass implements Opcodes {
  private static final String HANDLER = "callmemaybe$handler";
  private static final String METHODS = "callmemaybe$methods";
  private static final Type HANDLER_TYPE = Type.getType(InvocationHandler.class);
  private static final Type METHODS_TYPE = Type.getType(Method[].class);
  private static final org.objectweb.asm.commons.Method INVOKE =
      org.objectweb.asm.commons.Method.getMethod(
          "Object invoke(Object, java.lang.reflect.Method, Object[])");

  private MockClass() {}

  /** As with Mockito, no constructor runs. */
  static Object instantiate(Class<?> type, InvocationHandler handler)
      throws ReflectiveOperationException {
    SubjectLoader loader = (SubjectLoader) type.getClassLoader();
    if (!loader.madeClasses.containsKey(type)) {
      loader.madeClasses.put(type, define(loader, type));
    }
    Class<?> subclass = loader.madeClasses.get(type);
    Field unsafe = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
    unsafe.setAccessible(true);
    Method allocate = unsafe.getType().getMethod("allocateInstance", Class.class);
    Object mock = allocate.invoke(unsafe.get(null), subclass);
    subclass.getDeclaredField(HANDLER).set(mock, handler);
    return mock;
  }

  static Object handlerOf(Object mock) throws ReflectiveOperationException {
    return mock.getClass().getDeclaredField(HANDLER).get(mock);
  }

  private static Class<?> define(SubjectLoader loader, Class<?> base)
      throws ReflectiveOperationException {
    Type self = Type.getObjectType(Type.getInternalName(base) + "$Proxy");
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    writer.visit(V1_8, ACC_PUBLIC, self.getInternalName(), null, Type.getInternalName(base), null);
    writer.visitField(ACC_PUBLIC, HANDLER, HANDLER_TYPE.getDescriptor(), null, null);
    writer.visitField(ACC_PUBLIC | ACC_STATIC, METHODS, METHODS_TYPE.getDescriptor(), null, null);
    List<Method> methods = overridable(base);
    for (int index = 0; index < methods.size(); index++) {
      override(writer, self, methods.get(index), index);
    }
    Class<?> subclass = loader.define(self.getClassName(), writer.toByteArray());
    subclass.getDeclaredField(METHODS).set(null, methods.toArray(new Method[0]));
    return subclass;
  }

  /** A bridge is left to call the method that it stands for. */
  private static List<Method> overridable(Class<?> base) {
    List<Method> all = new ArrayList<>();
    for (String name : List.of("equals", "hashCode", "toString")) {
      for (Method method : Object.class.getMethods()) {
        if (method.getName().equals(name)) {
          all.add(method);
        }
      }
    }
    for (Class<?> type = base; type != Object.class; type = type.getSuperclass()) {
      all.addAll(List.of(type.getDeclaredMethods()));
    }
    all.addAll(List.of(base.getMethods()));
    Map<String, Method> nearest = new LinkedHashMap<>();
    for (Method method : all) {
      nearest.putIfAbsent(method.getName() + Type.getMethodDescriptor(method), method);
    }
    List<Method> methods = new ArrayList<>(nearest.values());
    int closed = Modifier.STATIC | Modifier.PRIVATE | Modifier.FINAL;
    methods.removeIf(method -> (method.getModifiers() & closed) != 0 || method.isBridge());
    return methods;
  }

  private static void override(ClassWriter writer, Type self, Method method, int index) {
    org.objectweb.asm.commons.Method signature = org.objectweb.asm.commons.Method.getMethod(method);
    GeneratorAdapter code = new GeneratorAdapter(ACC_PUBLIC, signature, null, null, writer);
    code.loadThis();
    code.getField(self, HANDLER, HANDLER_TYPE);
    code.loadThis();
    code.getStatic(self, METHODS, METHODS_TYPE);
    code.push(index);
    code.arrayLoad(Type.getType(Method.class));
    code.loadArgArray();
    code.invokeInterface(HANDLER_TYPE, INVOKE);
    code.unbox(signature.getReturnType());
    code.returnValue();
    code.endMethod();
  }
}
