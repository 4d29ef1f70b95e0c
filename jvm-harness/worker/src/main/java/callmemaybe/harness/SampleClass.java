package callmemaybe.harness;

import callmemaybe.runtime.Sources;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;

/**
 * A small annotated class of the test's own. {@code crates/jvm/src/workers/wire/samples.rs} sends
 * it, and {@code crates/junit/src/emit/samples.rs} prints the same.
 */
final class SampleClass implements Opcodes {
  private enum Place {
    FIELD,
    GETTER,
    SETTER
  }

  private static final Method CONSTRUCTOR = Method.getMethod("void <init>()");

  private final long digest;
  private final List<Mark> marks = new ArrayList<>();
  private final List<Property> properties = new ArrayList<>();

  SampleClass(WireReader in) {
    digest = in.i64();
    for (int left = in.i32(); left > 0; left--) {
      marks.add(new Mark(in));
    }
    for (int left = in.i32(); left > 0; left--) {
      properties.add(new Property(in));
    }
  }

  /** The test's class has another name. This one's varies, so that no text with it is asserted. */
  Class<?> define(SubjectLoader loader) {
    String name = "samples/Sample" + Long.toHexString(digest) + Sources.variation().suffix();
    Type self = Type.getObjectType(name);
    return loader.samples.computeIfAbsent(
        digest, unused -> loader.define(self.getClassName(), write(self)));
  }

  private byte[] write(Type self) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    writer.visit(V1_8, ACC_PUBLIC, self.getInternalName(), null, "java/lang/Object", null);
    for (Mark mark : marks) {
      mark.write(writer::visitAnnotation);
    }
    GeneratorAdapter constructor =
        new GeneratorAdapter(ACC_PUBLIC, CONSTRUCTOR, null, null, writer);
    constructor.loadThis();
    constructor.invokeConstructor(Type.getType(Object.class), CONSTRUCTOR);
    for (Property property : properties) {
      property.write(self, writer, constructor);
    }
    constructor.returnValue();
    constructor.endMethod();
    return writer.toByteArray();
  }

  private static final class Property {
    // The kinds of first value on the wire. The last is a new object.
    private static final int DEFAULT = 0;
    private static final int LITERAL = 1;

    private final String name;
    private final Type type;
    private final String signature;

    /** Pushes the field's first value. Null leaves it the default. */
    private final Consumer<GeneratorAdapter> start;

    private Place place;
    private Mark mark;

    Property(WireReader in) {
      name = in.text();
      type = Type.getType(in.text());
      signature = in.text();
      start = start(in);
      if (in.flag()) {
        place = Place.values()[in.u8()];
        mark = new Mark(in);
      }
    }

    private static Consumer<GeneratorAdapter> start(WireReader in) {
      switch (in.u8()) {
        case DEFAULT:
          return null;
        case LITERAL:
          Object value = in.literal(in.u8());
          return code -> code.visitLdcInsn(value);
        default:
          Type made = Type.getType(in.text());
          return code -> {
            code.newInstance(made);
            code.dup();
            code.invokeConstructor(made, CONSTRUCTOR);
          };
      }
    }

    void write(Type self, ClassWriter writer, GeneratorAdapter constructor) {
      FieldVisitor field =
          writer.visitField(ACC_PUBLIC, name, type.getDescriptor(), signature, null);
      if (start != null) {
        constructor.loadThis();
        start.accept(constructor);
        constructor.putField(self, name, type);
      }
      if (place == Place.FIELD) {
        mark.write(field::visitAnnotation);
      } else if (place != null) {
        writeAccessor(self, writer);
      }
    }

    private void writeAccessor(Type self, ClassWriter writer) {
      boolean gets = place == Place.GETTER;
      String suffix = Character.toUpperCase(name.charAt(0)) + name.substring(1);
      String shape = gets ? "()%s" : "(%s)V";
      Method method = new Method((gets ? "get" : "set") + suffix, String.format(shape, type));
      GeneratorAdapter code =
          new GeneratorAdapter(ACC_PUBLIC, method, String.format(shape, signature), null, writer);
      mark.write(code::visitAnnotation);
      code.loadThis();
      if (gets) {
        code.getField(self, name, type);
      } else {
        code.loadArg(0);
        code.putField(self, name, type);
      }
      code.returnValue();
      code.endMethod();
    }
  }

  /** An annotation. */
  private static final class Mark {
    // The kinds of element on the wire. The last is a list.
    private static final int LITERAL = 0;
    private static final int CONSTANT = 1;
    private static final int CLASS = 2;

    private final String descriptor;
    private final List<Consumer<AnnotationVisitor>> elements = new ArrayList<>();

    Mark(WireReader in) {
      descriptor = in.text();
      for (int left = in.i32(); left > 0; left--) {
        String name = in.text();
        BiConsumer<AnnotationVisitor, String> value = element(in);
        elements.add(values -> value.accept(values, name));
      }
    }

    private static BiConsumer<AnnotationVisitor, String> element(WireReader in) {
      switch (in.u8()) {
        case LITERAL:
          Object literal = in.literal(in.u8());
          return (values, name) -> values.visit(name, literal);
        case CONSTANT:
          String owner = in.text();
          String constant = in.text();
          return (values, name) -> values.visitEnum(name, owner, constant);
        case CLASS:
          Type type = Type.getType(in.text());
          return (values, name) -> values.visit(name, type);
        default:
          List<BiConsumer<AnnotationVisitor, String>> items = new ArrayList<>();
          for (int left = in.i32(); left > 0; left--) {
            items.add(element(in));
          }
          return (values, name) -> {
            AnnotationVisitor array = values.visitArray(name);
            items.forEach(item -> item.accept(array, null));
            array.visitEnd();
          };
      }
    }

    void write(BiFunction<String, Boolean, AnnotationVisitor> begin) {
      AnnotationVisitor values = begin.apply(descriptor, true);
      elements.forEach(element -> element.accept(values));
      values.visitEnd();
    }
  }
}
