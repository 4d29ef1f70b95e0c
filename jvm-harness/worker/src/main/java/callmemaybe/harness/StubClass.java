package callmemaybe.harness;

import java.lang.reflect.Constructor;
import java.util.List;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;

/** Makes the class that stands for a test's lambda or anonymous subclass. */
final class StubClass implements Opcodes {
  private static final Type OBJECT = Type.getType(Object.class);
  private static final Type INPUTS = Type.getType(Object[].class);
  private static final Type FAILURE = Type.getType(IllegalStateException.class);

  // What an answer may have in the place of a position.
  private static final int NONE = 255;
  private static final int THROWS = 254;

  private static int serial;

  /**
   * What one abstract method returns: nothing, an input of the statement, one of its own
   * parameters, or, given both, whether they are equal or else their difference. Or it throws.
   */
  static final class Answer {
    final Method method;
    final int parameter;
    final int input;

    Answer(WireReader in) {
      method = new Method(in.text(), in.text());
      parameter = in.u8();
      input = in.u8();
    }
  }

  private final ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
  private final Type self;

  private StubClass(Type self) {
    this.self = self;
  }

  /** Returns a constructor that takes all inputs in one array, those for {@code super} first. */
  static Constructor<?> define(
      SubjectLoader loader, Class<?> base, String superDescriptor, List<Answer> answers) {
    // Only a class of the same package can implement what is package-private.
    String prefix = base.getClassLoader() == loader ? base.getName() : "stubs.Jdk";
    String name = prefix + "$$Stub" + serial++;
    StubClass stub = new StubClass(Type.getObjectType(name.replace('.', '/')));
    stub.declare(base, superDescriptor);
    for (Answer answer : answers) {
      stub.implement(answer);
    }
    return loader.define(name, stub.writer.toByteArray()).getConstructors()[0];
  }

  private void declare(Class<?> base, String superDescriptor) {
    Type parent = base.isInterface() ? OBJECT : Type.getType(base);
    String[] interfaces = base.isInterface() ? new String[] {Type.getInternalName(base)} : null;
    writer.visit(
        V1_8, ACC_PUBLIC, self.getInternalName(), null, parent.getInternalName(), interfaces);
    writer.visitField(ACC_PRIVATE, "inputs", INPUTS.getDescriptor(), null, null);
    GeneratorAdapter code = begin(new Method("<init>", Type.VOID_TYPE, new Type[] {INPUTS}));
    // Set first, as javac does for captured variables: the super constructor may call back.
    code.loadThis();
    code.loadArg(0);
    code.putField(self, "inputs", INPUTS);
    code.loadThis();
    Method superConstructor = new Method("<init>", superDescriptor);
    Type[] parameters = superConstructor.getArgumentTypes();
    for (int i = 0; i < parameters.length; i++) {
      code.loadArg(0);
      code.push(i);
      code.arrayLoad(OBJECT);
      code.unbox(parameters[i]);
    }
    code.invokeConstructor(parent, superConstructor);
    code.returnValue();
    code.endMethod();
  }

  private GeneratorAdapter begin(Method method) {
    return new GeneratorAdapter(ACC_PUBLIC, method, null, null, writer);
  }

  private void implement(Answer answer) {
    GeneratorAdapter code = begin(answer.method);
    if (answer.parameter == THROWS) {
      code.newInstance(FAILURE);
      code.dup();
      code.invokeConstructor(FAILURE, Method.getMethod("void <init>()"));
      code.throwException();
    } else {
      loadResult(answer, code);
      code.returnValue();
    }
    code.endMethod();
  }

  private void loadResult(Answer answer, GeneratorAdapter code) {
    Type result = answer.method.getReturnType();
    if (answer.parameter == NONE || answer.input == NONE) {
      if (answer.parameter != NONE) {
        loadParameter(answer, code);
      } else if (answer.input != NONE) {
        loadInput(answer, code);
      }
      // For void this adds nothing.
      code.unbox(result);
    } else if (result.getSort() == Type.BOOLEAN) {
      loadInput(answer, code);
      loadParameter(answer, code);
      code.invokeVirtual(OBJECT, new Method("equals", "(Ljava/lang/Object;)Z"));
    } else {
      loadParameter(answer, code);
      code.unbox(result);
      loadInput(answer, code);
      code.unbox(result);
      code.math(GeneratorAdapter.SUB, result);
    }
  }

  private static void loadParameter(Answer answer, GeneratorAdapter code) {
    code.loadArg(answer.parameter);
    code.valueOf(answer.method.getArgumentTypes()[answer.parameter]);
  }

  private void loadInput(Answer answer, GeneratorAdapter code) {
    code.loadThis();
    code.getField(self, "inputs", INPUTS);
    code.push(answer.input);
    code.arrayLoad(OBJECT);
  }
}
