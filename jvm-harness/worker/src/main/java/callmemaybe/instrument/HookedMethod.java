package callmemaybe.instrument;

import callmemaybe.runtime.Hazard;
import callmemaybe.runtime.Sources;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Writes a method of the JDK with its {@link Hook}, or with the refusal of its {@link Hazard}. */
final class HookedMethod extends MethodVisitor implements Opcodes {
  private static final String TEST_FOLDER = "callmemaybe/runtime/TestFolder";

  private final Enum<?> hook;
  private final String what;
  private final Type[] parameters;
  private final String result;

  HookedMethod(MethodVisitor out, Enum<?> hook, String what, String descriptor) {
    super(ASM9, out);
    this.hook = hook;
    this.what = what;
    this.parameters = Type.getArgumentTypes(descriptor);
    this.result = Type.getReturnType(descriptor).getDescriptor();
  }

  @Override
  public void visitCode() {
    super.visitCode();
    if (hook instanceof Hazard) {
      mv.visitIntInsn(BIPUSH, hook.ordinal());
      mv.visitLdcInsn(what);
      call(Code.GUARD, "refuse", "(ILjava/lang/String;)V");
    } else {
      beginEffect((Hook) hook);
    }
  }

  /** Writes what a hook does before the method's own code, which may be nothing. */
  private void beginEffect(Hook effect) {
    switch (effect) {
      case READS_ARGUMENT:
        mv.visitVarInsn(ALOAD, 1);
        call(Code.MACHINE, "file", "(Ljava/lang/Object;)Ljava/lang/Object;");
        replacePath();
        break;
      case AWAITS_TASK:
        mv.visitVarInsn(ALOAD, 0);
        mv.visitVarInsn(LLOAD, 1);
        mv.visitVarInsn(ALOAD, 3);
        call(
            "callmemaybe/runtime/TimeLimit",
            "await",
            "(Ljava/util/concurrent/FutureTask;JLjava/util/concurrent/TimeUnit;)V");
        break;
      case OPENS_RANDOM_ACCESS:
        mv.visitVarInsn(ALOAD, 1);
        mv.visitVarInsn(ILOAD, 2);
        call(Code.PATHS, "open", "(Ljava/lang/String;I)Ljava/lang/Object;");
        replacePath();
        break;
      case OPENS_CHANNEL:
        mv.visitVarInsn(ALOAD, 1);
        mv.visitVarInsn(ALOAD, 2);
        call(Code.PATHS, "open", "(Ljava/lang/Object;Ljava/util/Set;)Ljava/lang/Object;");
        replacePath();
        break;
      case COSTS_ARGUMENT:
        mv.visitVarInsn(ILOAD, 1);
        call(Code.FUEL, "work", "(I)V");
        break;
      case RANDOM_SEEDED:
        mv.visitVarInsn(ALOAD, 0);
        call(Code.SOURCES, "seeded", "(Ljava/util/Random;)V");
        break;
      case TAINTS_RANDOM:
      case TAINTS_ENVIRONMENT:
        mv.visitIntInsn(
            BIPUSH, effect == Hook.TAINTS_RANDOM ? Sources.RANDOM : Sources.ENVIRONMENT);
        call(Code.SOURCES, "taint", "(I)V");
        break;
      case WRITES_THIS:
        checkPath("write", 0);
        checkPathArguments();
        break;
      case WRITES_ARGUMENTS:
        checkPathArguments();
        break;
      case WRITES_IN_FOLDER:
        checkPath("write", 2);
        break;
      case LISTS_THIS:
        checkPath("list", 0);
        break;
      case LISTS_ARGUMENT:
        checkPath("list", 1);
        break;
      case CHANGES_PROPERTY:
        mv.visitVarInsn(ALOAD, 0);
        call(Code.GLOBALS, "changeProperty", "(Ljava/lang/String;)V");
        break;
      case READS_ZONE:
        call(Code.GLOBALS, "readZone", "()V");
        break;
      case CHANGES_OUTPUT:
        call(Code.GLOBALS, "changeOutput", "()V");
        break;
      case CHANGES_ZONE:
        call(Code.GLOBALS, "changeZone", "()V");
        break;
      case STARTS_THREAD:
        mv.visitVarInsn(ALOAD, 0);
        call(Code.THREADS, "starting", "(Ljava/lang/Thread;)V");
        break;
      case RUNS_THREAD:
        call(Code.THREADS, "running", "()V");
        break;
      case UNPARKS:
        mv.visitVarInsn(ALOAD, 0);
        call(Code.THREADS, "unparking", "(Ljava/lang/Thread;)V");
        break;
      case JOINS_THREAD:
        mv.visitVarInsn(ALOAD, 0);
        mv.visitVarInsn(LLOAD, 1);
        call(Code.THREADS, "joining", "(Ljava/lang/Thread;J)V");
        break;
      default:
        break;
    }
  }

  /** The paths come first among the parameters. */
  private void checkPathArguments() {
    for (int i = 0; i < parameters.length && parameters[i].getSort() == Type.OBJECT; i++) {
      checkPath("write", 1 + i);
    }
  }

  private void checkPath(String check, int slot) {
    mv.visitVarInsn(ALOAD, slot);
    mv.visitLdcInsn(what);
    call(Code.PATHS, check, "(Ljava/lang/Object;Ljava/lang/String;)V");
  }

  private void replacePath() {
    mv.visitTypeInsn(CHECKCAST, parameters[0].getInternalName());
    mv.visitVarInsn(ASTORE, 1);
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    mv.visitFieldInsn(opcode, owner, name, descriptor);
    boolean isShuffle = name.startsWith("SALT") || name.equals("REVERSE");
    if (hook == Hook.READS_SET_ORDER && isShuffle) {
      call("callmemaybe/runtime/SetOrder", "filter", filterOf(descriptor, ""));
    }
  }

  private static String filterOf(String type, String more) {
    return "(" + type + more + ")" + type;
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    if (hook == Hook.PARKS && name.equals("park") && descriptor.equals("(ZJ)V")) {
      call(Code.THREADS, "parking", "(J)J");
    }
    boolean readsClock =
        owner.equals("java/lang/System") && name.matches("currentTimeMillis|nanoTime");
    if (hook == Hook.KEEPS_TIME && name.equals("wait")) {
      call(Code.TIMERS, "waitOn", Code.descriptorOfWaitOn(descriptor));
    } else if (readsClock && (hook == Hook.KEEPS_TIME || hook == Hook.READS_CLOCK)) {
      call(hook == Hook.KEEPS_TIME ? Code.TIMERS : Code.SOURCES, name, descriptor);
    } else {
      mv.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    }
  }

  @Override
  public void visitInsn(int opcode) {
    boolean returns = opcode >= IRETURN && opcode <= ARETURN;
    if (hook == Hook.READS_THIS && returns) {
      mv.visitVarInsn(ALOAD, 0);
      call(
          Code.MACHINE,
          what.equals("File.length") ? "fileLength" : "fileFact",
          filterOf(result, "Ljava/io/File;"));
    } else if (hook == Hook.LISTS_THIS && returns) {
      call(TEST_FOLDER, "listed", filterOf("Ljava/lang/Object;", ""));
      mv.visitTypeInsn(CHECKCAST, result);
    } else if (hook == Hook.LISTS_ARGUMENT && returns) {
      call(TEST_FOLDER, "listed", filterOf(result, ""));
    } else if (hook == Hook.READS_VARIABLES && returns) {
      call(Code.MACHINE, parameters.length == 0 ? "variables" : "variable", filterOf(result, ""));
    } else if (hook == Hook.READS_PROPERTY && returns) {
      mv.visitVarInsn(ALOAD, 0);
      if (parameters.length == 1) {
        mv.visitInsn(ACONST_NULL);
      } else {
        mv.visitVarInsn(ALOAD, 1);
      }
      call(Code.MACHINE, "property", filterOf(result, "Ljava/lang/String;Ljava/lang/String;"));
    } else if (hook == Hook.RETURNS_INSTANT && opcode == ARETURN) {
      call(Code.SOURCES, "instant", "(Ljava/time/Instant;)Ljava/time/Instant;");
    } else if (hook == Hook.RANDOM_UNSEEDED && opcode == RETURN) {
      mv.visitVarInsn(ALOAD, 0);
      call(Code.SOURCES, "unseeded", "(Ljava/util/Random;)V");
    } else if (hook == Hook.RANDOM_NEXT && opcode == IRETURN) {
      mv.visitVarInsn(ALOAD, 0);
      mv.visitVarInsn(ILOAD, 1);
      call(Code.SOURCES, "next", "(ILjava/util/Random;I)I");
    } else if (hook == Hook.RANDOM_SEED && opcode == LRETURN) {
      call(Code.SOURCES, "nextSeed", "(J)J");
    } else if (hook == Hook.RANDOM_BYTES && opcode == RETURN) {
      mv.visitVarInsn(ALOAD, 1);
      call(Code.SOURCES, "nextBytes", "([B)V");
    }
    mv.visitInsn(opcode);
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    mv.visitMaxs(maxStack + 4, maxLocals);
  }

  private void call(String owner, String name, String descriptor) {
    mv.visitMethodInsn(INVOKESTATIC, owner, name, descriptor, false);
  }
}
