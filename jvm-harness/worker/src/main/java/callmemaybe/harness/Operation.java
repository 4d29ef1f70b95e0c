package callmemaybe.harness;

import callmemaybe.runtime.Guard;
import callmemaybe.runtime.IdentityHashes;
import callmemaybe.runtime.Logging;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.objectweb.asm.Type;

/** What a statement does. It finds its member on first use, and again after a new loader. */
final class Operation {
  /** The ordinals are on the wire. */
  enum Kind {
    CONSTRUCTOR,
    STATIC_METHOD,
    INSTANCE_METHOD,
    READ_FIELD,
    WRITE_FIELD,
    ARRAY,
    CLASS_LITERAL,
    STUB,
    LOOK,
    SERIAL_COPY,
    CAST,
    ELEMENT,
    MOCK,
    ANSWER,
    CALLS,
    ARGUMENT,
    FIXTURE,
    SAMPLE
  }

  /** The arguments do not fit the member, which is no fault of the subject's. */
  static final class Misfit extends Exception {
    private static final long serialVersionUID = 1;

    Misfit() {
      super(null, null, false, false);
    }
  }

  final Kind kind;
  private final String owner;
  private final String name;
  private final String descriptor;
  private final List<StubClass.Answer> answers = new ArrayList<>();

  /** Null unless it makes a mock. */
  private final DefaultAnswers defaults;

  /** Null unless it is about a call of a mock. */
  private final MockCall mockCall;

  /** Null unless it gives an annotated class, or an object of one. */
  private final SampleClass sample;

  /** The class that declares its member. */
  final String className;

  /** The method that undoes it after the test, or the empty string. */
  private final String tearDown;

  /** It calls a logging framework, as for a logger to hand over. */
  private final boolean logs;

  private SubjectLoader boundTo;
  private Object target;

  Operation(WireReader in) {
    kind = Kind.values()[in.u8()];
    owner = in.text();
    name = in.text();
    descriptor = in.text();
    for (int left = in.i32(); left > 0; left--) {
      answers.add(new StubClass.Answer(in));
    }
    tearDown = in.text();
    defaults = kind == Kind.MOCK ? new DefaultAnswers(in) : null;
    boolean isOnMock = kind == Kind.ANSWER || kind == Kind.CALLS || kind == Kind.ARGUMENT;
    mockCall = isOnMock ? new MockCall(name, in) : null;
    sample = kind == Kind.SAMPLE ? new SampleClass(in) : null;
    className = Type.getType(owner).getClassName();
    logs =
        kind != Kind.CONSTRUCTOR
            && owner.length() > 1
            && Logging.isShared(owner.substring(1).replace('/', '.'))
            && !owner.startsWith("Ljava/");
  }

  /** Whether it may give a constant or a singleton. */
  boolean mayShare() {
    return !logs
        && (kind == Kind.READ_FIELD || (kind == Kind.STATIC_METHOD && descriptor.endsWith(owner)));
  }

  /** Lets go of the last loader, so that its classes can be collected. */
  void unbind() {
    boundTo = null;
    target = null;
  }

  void bind(SubjectLoader loader) throws ReflectiveOperationException {
    if (loader != boundTo) {
      Object known = loader.targets.get(this);
      target = known == null ? resolve(loader) : known;
      loader.targets.put(this, target);
      boundTo = loader;
    }
  }

  private Object resolve(SubjectLoader loader) throws ReflectiveOperationException {
    if (kind == Kind.LOOK || kind == Kind.SERIAL_COPY || kind == Kind.FIXTURE) {
      return loader;
    }
    Class<?> type = methodType("()" + owner, loader).returnType();
    switch (kind) {
      case CONSTRUCTOR:
      case STATIC_METHOD:
      case INSTANCE_METHOD:
        return executable(type, methodType(descriptor, loader));
      case READ_FIELD:
      case WRITE_FIELD:
        Field field = type.getDeclaredField(name);
        field.trySetAccessible();
        return field;
      case SAMPLE:
        Class<?> made = sample.define(loader);
        return type == Class.class ? made : made.getConstructor();
      case STUB:
        return StubClass.define(loader, type, descriptor, answers);
      case ANSWER:
      case CALLS:
      case ARGUMENT:
        return mockCall.resolve(loader);
      default:
        return type;
    }
  }

  static MethodType methodType(String descriptor, ClassLoader loader)
      throws ClassNotFoundException {
    try {
      return MethodType.fromMethodDescriptorString(descriptor, loader);
    } catch (TypeNotPresentException missing) {
      throw new ClassNotFoundException(missing.typeName(), missing);
    }
  }

  private Object executable(Class<?> type, MethodType signature)
      throws ReflectiveOperationException {
    try {
      if (kind == Kind.CONSTRUCTOR) {
        Constructor<?> constructor = type.getDeclaredConstructor(signature.parameterArray());
        constructor.trySetAccessible();
        return constructor;
      }
      Method method = type.getDeclaredMethod(name, signature.parameterArray());
      if (method.trySetAccessible()) {
        return method;
      }
      throw new IllegalAccessException(type.getName() + "." + name);
    } catch (NoClassDefFoundError inAnotherSignature) {
      // Reflection loads the types of all the class's members; a method handle only its own.
      MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(type, MethodHandles.lookup());
      if (kind == Kind.CONSTRUCTOR) {
        return lookup.findConstructor(type, signature).asFixedArity();
      }
      return kind == Kind.STATIC_METHOD
          ? lookup.findStatic(type, name, signature).asFixedArity()
          : lookup.findVirtual(type, name, signature).asFixedArity();
    }
  }

  /** Runs the operation, receiver first, and throws whatever the subject throws. */
  Object apply(Object[] inputs) throws Throwable {
    if (logs) {
      Guard.beginExemption();
    }
    Object result = perform(inputs);
    if (logs) {
      Guard.endExemption();
    }
    try {
      if (!tearDown.isEmpty()) {
        arrangeTearDown(result);
      }
    } catch (ReflectiveOperationException missing) {
      throw new Misfit();
    }
    return result;
  }

  /** A call without a result is undone by a static method of its class. */
  private void arrangeTearDown(Object result) throws ReflectiveOperationException {
    boolean isStatic = descriptor.endsWith(")V") && kind != Kind.CONSTRUCTOR;
    if (!isStatic && result == null) {
      return;
    }
    String type = isStatic || kind == Kind.CONSTRUCTOR ? "()" + owner : descriptor;
    Class<?> declared = methodType(type, boundTo).returnType();
    // A generic method declares less than the test knows.
    Method step =
        (isStatic || declared != Object.class ? declared : result.getClass()).getMethod(tearDown);
    step.trySetAccessible();
    FixtureRunner.afterTest(() -> step.invoke(result));
  }

  private Object perform(Object[] inputs) throws Throwable {
    if (kind == Kind.FIXTURE) {
      return FixtureRunner.run(name, inputs);
    }
    if (target instanceof MethodHandle) {
      return ((MethodHandle) target).invokeWithArguments(inputs);
    }
    if (kind == Kind.LOOK) {
      return Builtins.look(inputs[0]);
    }
    if (kind == Kind.SERIAL_COPY) {
      return Builtins.serialCopy(inputs[0], (ClassLoader) target);
    }
    // A real identity hash differs from run to run, and would be taken to come from the machine.
    if (kind == Kind.INSTANCE_METHOD && name.equals("hashCode") && descriptor.equals("()I")) {
      return IdentityHashes.hashOf(inputs[0]);
    }
    try {
      return reflect(inputs);
    } catch (InvocationTargetException wrapper) {
      throw wrapper.getCause();
    } catch (ReflectiveOperationException | RuntimeException refusedByReflection) {
      throw new Misfit();
    }
  }

  private Object reflect(Object[] inputs) throws ReflectiveOperationException {
    switch (kind) {
      case CONSTRUCTOR:
        return ((Constructor<?>) target).newInstance(inputs);
      case STATIC_METHOD:
        return ((Method) target).invoke(null, inputs);
      case INSTANCE_METHOD:
        return ((Method) target).invoke(inputs[0], Arrays.copyOfRange(inputs, 1, inputs.length));
      case READ_FIELD:
        return ((Field) target).get(inputs.length == 0 ? null : inputs[0]);
      case WRITE_FIELD:
        ((Field) target).set(inputs[0], inputs[1]);
        return null;
      case ARRAY:
        return Builtins.arrayOf((Class<?>) target, inputs);
      case STUB:
        return ((Constructor<?>) target).newInstance((Object) inputs);
      case SAMPLE:
        return target instanceof Class ? target : ((Constructor<?>) target).newInstance();
      case CAST:
        return Builtins.cast((Class<?>) target, inputs[0]);
      case ELEMENT:
        if (inputs.length == 2) {
          return Array.get(inputs[0], (Integer) inputs[1]);
        }
        Array.set(inputs[0], (Integer) inputs[1], inputs[2]);
        return null;
      case MOCK:
        return Mock.of((Class<?>) target, defaults);
      case ANSWER:
      case CALLS:
      case ARGUMENT:
        return mockCall.apply(kind, (List<?>) target, inputs);
      default:
        return target;
    }
  }
}
