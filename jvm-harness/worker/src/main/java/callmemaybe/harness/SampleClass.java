package callmemaybe.harness;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;
import java.lang.reflect.Method;
import java.util.List;
import java.util.function.BiFunction;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;

/**
 * A small class that has one annotation wherever that may stand. {@code
 * crates/junit/src/emit/samples.rs} prints the same.
 */
final class SampleClass implements Opcodes {
  private static final Type TEXT = Type.getType(String.class);

  private final Class<?> annotation;
  private final Type self;
  private final ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);

  private SampleClass(Class<?> annotation) {
    this.annotation = annotation;
    self = Type.getObjectType("samples/" + annotation.getSimpleName() + "Sample");
  }

  static Class<?> of(Class<?> annotation) {
    SubjectLoader loader = (SubjectLoader) Thread.currentThread().getContextClassLoader();
    if (!annotation.isAnnotation()) {
      throw new IllegalArgumentException("no annotation");
    }
    if (!loader.madeClasses.containsKey(annotation)) {
      SampleClass sample = new SampleClass(annotation);
      loader.madeClasses.put(annotation, loader.define(sample.self.getClassName(), sample.write()));
    }
    return loader.madeClasses.get(annotation);
  }

  private byte[] write() {
    writer.visit(V1_8, ACC_PUBLIC, self.getInternalName(), null, "java/lang/Object", null);
    annotate(ElementType.TYPE, writer::visitAnnotation, true);
    annotate(
        ElementType.FIELD,
        writer.visitField(ACC_PUBLIC, "name", TEXT.getDescriptor(), null, null)::visitAnnotation,
        true);
    annotate(
        ElementType.FIELD,
        writer.visitField(ACC_PUBLIC, "count", "I", null, null)::visitAnnotation,
        false);
    writer.visitField(ACC_PUBLIC, "note", TEXT.getDescriptor(), null, null);

    GeneratorAdapter constructor = method("void <init>()");
    constructor.loadThis();
    constructor.visitMethodInsn(INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
    constructor.loadThis();
    constructor.push("b");
    constructor.putField(self, "name", TEXT);
    constructor.returnValue();
    constructor.endMethod();

    GeneratorAdapter getter = method("String getName()");
    annotate(ElementType.METHOD, getter::visitAnnotation, true);
    getter.loadThis();
    getter.getField(self, "name", TEXT);
    getter.returnValue();
    getter.endMethod();
    return writer.toByteArray();
  }

  private GeneratorAdapter method(String declaration) {
    return new GeneratorAdapter(
        ACC_PUBLIC, org.objectweb.asm.commons.Method.getMethod(declaration), null, null, writer);
  }

  /** The elements without a default get a value, and with {@code hasTexts} all strings do. */
  private void annotate(
      ElementType place, BiFunction<String, Boolean, AnnotationVisitor> begin, boolean hasTexts) {
    Target target = annotation.getAnnotation(Target.class);
    if (target != null && !List.of(target.value()).contains(place)) {
      return;
    }
    AnnotationVisitor values = begin.apply(Type.getDescriptor(annotation), true);
    for (Method element : annotation.getDeclaredMethods()) {
      if (element.getDefaultValue() == null
          || (hasTexts && element.getReturnType() == String.class)) {
        give(values, element.getName(), element.getReturnType());
      }
    }
    values.visitEnd();
  }

  private static void give(AnnotationVisitor values, String name, Class<?> type) {
    if (type.isArray()) {
      values.visitArray(name).visitEnd();
    } else if (type.isEnum()) {
      values.visitEnum(
          name, Type.getDescriptor(type), ((Enum<?>) type.getEnumConstants()[0]).name());
    } else if (type == String.class || type == boolean.class) {
      values.visit(name, type == String.class ? "a" : true);
    } else if (type == int.class || type == long.class) {
      values.visit(name, type == int.class ? (Object) 1 : (Object) 1L);
    } else {
      throw new IllegalArgumentException("no value is known for " + name);
    }
  }
}
