package callmemaybe.recorder;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Makes one method tell the {@link Recorder} of its calls. It adds no member and no stack frame, so
 * reflection and stack traces stay as they were.
 */
final class Hooks implements Opcodes {
  private static final String RECORDER = Type.getInternalName(Recorder.class);
  private static final String OBJECT = "java/lang/Object";
  private static final String ANY = "Ljava/lang/Object;";

  /** By {@link Type#getSort}. */
  private static final String[] BOXES = {
    null, "Boolean", "Character", "Byte", "Short", "Integer", "Float", "Long", "Double"
  };

  private final ClassNode owner;
  private final MethodNode method;
  private final InsnList code;
  private final Type[] parameters;
  private final boolean isConstructor;
  private final boolean isStatic;

  /** A new local variable, which holds the {@link Call} or null. */
  private final int callSlot;

  Hooks(ClassNode owner, MethodNode method) {
    this.owner = owner;
    this.method = method;
    code = method.instructions;
    parameters = Type.getArgumentTypes(method.desc);
    isConstructor = method.name.equals("<init>");
    isStatic = (method.access & ACC_STATIC) != 0;
    callSlot = method.maxLocals;
  }

  void insert(Settings settings, SecretNames names) {
    boolean isInitialiser = method.name.equals("<clinit>");
    noteSecretFields(names);
    if (isInitialiser) {
      noteConstants();
    } else {
      probeBlocks();
    }
    boolean isHidden = (method.access & (ACC_PRIVATE | ACC_SYNTHETIC)) != 0;
    List<MethodInsnNode> delegations = delegations();
    // Hidden constructors and initialisers are followed too, for the sake of the calls in them.
    boolean isFollowed = isConstructor ? delegations.size() == 1 : isInitialiser || !isHidden;
    if (!isFollowed) {
      return;
    }
    Site site = new Site(owner.name.replace('/', '.'), method.name, method.desc, isHidden);
    site.markSecrets(parameterNames(), names);
    hookReturns();
    LabelNode start = new LabelNode();
    LabelNode end = new LabelNode();
    code.insert(start);
    code.insert(entry(Recorder.register(site)));
    code.add(end);
    if (isConstructor) {
      start = hookDelegation(delegations.get(0), start, settings);
    }
    catchAll(start, end, new ArrayList<>());
  }

  /** Tells of each block that runs, so that a call which does something new can be kept. */
  private void probeBlocks() {
    code.insert(probe());
    for (AbstractInsnNode node : code.toArray()) {
      if (node instanceof JumpInsnNode && node.getOpcode() != GOTO && node.getOpcode() != JSR) {
        code.insert(node, probe());
      } else if (node instanceof FrameNode) {
        AbstractInsnNode first = node;
        while (first.getOpcode() < 0) {
          first = first.getNext();
        }
        // Frames name an object under construction by the position of its NEW.
        code.insert(first.getOpcode() == NEW ? first : node, probe());
      }
    }
  }

  private static InsnList probe() {
    return list(new LdcInsnNode(Recorder.newBlock()), recorder("reach", "(I)V"));
  }

  private void noteConstants() {
    for (AbstractInsnNode node : code.toArray()) {
      if (node.getOpcode() == PUTSTATIC && isConstant((FieldInsnNode) node)) {
        String name = owner.name.replace('/', '.') + "#" + ((FieldInsnNode) node).name;
        String descriptor = "(" + ANY + "Ljava/lang/String;)V";
        code.insertBefore(
            node, list(new InsnNode(DUP), new LdcInsnNode(name), recorder("constant", descriptor)));
      }
    }
  }

  /** No snapshot shows a static field, so a secret is noted as it goes into one. */
  private void noteSecretFields(SecretNames names) {
    for (AbstractInsnNode node : code.toArray()) {
      FieldInsnNode write = node.getOpcode() == PUTSTATIC ? (FieldInsnNode) node : null;
      if (write != null
          && Type.getType(write.desc).getSort() >= Type.ARRAY
          && names.secretOf(write.owner.replace('/', '.'), write.name) != null) {
        AbstractInsnNode note = recorder("secret", "(" + ANY + "Ljava/lang/String;)V");
        code.insertBefore(node, list(new InsnNode(DUP), new LdcInsnNode(write.name), note));
      }
    }
  }

  private boolean isConstant(FieldInsnNode write) {
    for (FieldNode field : owner.fields) {
      if (write.owner.equals(owner.name) && field.name.equals(write.name)) {
        return field.desc.startsWith("L")
            && (field.access & (ACC_FINAL | ACC_PRIVATE | ACC_ENUM)) == ACC_FINAL;
      }
    }
    return false;
  }

  /** The calls of {@code this(...)} and {@code super(...)}. Groovy makes several. */
  private List<MethodInsnNode> delegations() {
    List<MethodInsnNode> found = new ArrayList<>();
    int unfinished = 0;
    for (AbstractInsnNode node : code) {
      if (node.getOpcode() == NEW) {
        unfinished++;
      } else if (node.getOpcode() == INVOKESPECIAL
          && ((MethodInsnNode) node).name.equals("<init>")) {
        if (unfinished == 0) {
          found.add((MethodInsnNode) node);
        } else {
          unfinished--;
        }
      }
    }
    return found;
  }

  /** A name is null if the class file does not have it. */
  private String[] parameterNames() {
    String[] names = new String[parameters.length];
    int slot = isStatic ? 0 : 1;
    for (int i = 0; i < names.length; slot += parameters[i++].getSize()) {
      if (method.parameters != null && method.parameters.size() == names.length) {
        names[i] = method.parameters.get(i).name;
      }
      if (method.localVariables != null) {
        for (LocalVariableNode variable : method.localVariables) {
          if (variable.index == slot && names[i] == null) {
            names[i] = variable.name;
          }
        }
      }
    }
    return names;
  }

  /** {@code call = enter(site); if (call != null) begin(call, this, arguments);} */
  private InsnList entry(int site) {
    LabelNode body = new LabelNode();
    InsnList entry =
        list(
            new LdcInsnNode(site),
            recorder("enter", "(I)" + ANY),
            new VarInsnNode(ASTORE, callSlot),
            loadCall(),
            new JumpInsnNode(IFNULL, body),
            loadCall(),
            isStatic || isConstructor ? new InsnNode(ACONST_NULL) : new VarInsnNode(ALOAD, 0),
            new LdcInsnNode(parameters.length),
            new TypeInsnNode(ANEWARRAY, OBJECT));
    List<Object> locals = new ArrayList<>();
    if (!isStatic) {
      locals.add(isConstructor ? UNINITIALIZED_THIS : owner.name);
    }
    int slot = locals.size();
    for (int i = 0; i < parameters.length; slot += parameters[i++].getSize()) {
      AbstractInsnNode load = new VarInsnNode(parameters[i].getOpcode(ILOAD), slot);
      entry.add(list(new InsnNode(DUP), new LdcInsnNode(i), load));
      entry.add(box(parameters[i]));
      entry.add(new InsnNode(AASTORE));
      locals.add(frameType(parameters[i]));
    }
    entry.add(list(recorder("begin", "(" + ANY + ANY + "[" + ANY + ")V"), body));
    entry.add(frame(locals));
    // The method may start with a frame of its own, and two cannot share a position.
    entry.add(new InsnNode(NOP));
    return entry;
  }

  private void hookReturns() {
    Type result = Type.getReturnType(method.desc);
    for (AbstractInsnNode node : code.toArray()) {
      if (node instanceof FrameNode) {
        ((FrameNode) node).local = withCall(((FrameNode) node).local);
      } else if (node.getOpcode() >= IRETURN && node.getOpcode() <= RETURN) {
        InsnList exit = new InsnList();
        if (node.getOpcode() == RETURN) {
          exit.add(new InsnNode(ACONST_NULL));
        } else {
          exit.add(new InsnNode(result.getSize() == 2 ? DUP2 : DUP));
          exit.add(box(result));
        }
        exit.add(list(loadCall(), recorder("returned", "(" + ANY + ANY + ")V")));
        code.insertBefore(node, exit);
      }
    }
  }

  /**
   * The verifier lets no handler cover the call of the other constructor, so the code before it
   * gets one of its own. Returns where the code after it starts.
   */
  private LabelNode hookDelegation(MethodInsnNode delegation, LabelNode start, Settings settings) {
    LabelNode before = new LabelNode();
    LabelNode after = new LabelNode();
    boolean isHooked = settings.chooses(delegation.owner.replace('/', '.'));
    AbstractInsnNode flag = new InsnNode(isHooked ? ICONST_1 : ICONST_0);
    code.insertBefore(
        delegation, list(loadCall(), flag, recorder("delegate", "(" + ANY + "Z)V"), before));
    AbstractInsnNode self = new VarInsnNode(ALOAD, 0);
    code.insert(
        delegation, list(after, loadCall(), self, recorder("resume", "(" + ANY + ANY + ")V")));
    List<Object> locals = new ArrayList<>();
    locals.add(UNINITIALIZED_THIS);
    catchAll(start, before, locals);
    return after;
  }

  private void catchAll(LabelNode start, LabelNode end, List<Object> locals) {
    LabelNode handler = new LabelNode();
    code.add(handler);
    code.add(frame(locals, "java/lang/Throwable"));
    AbstractInsnNode threw = recorder("threw", "(Ljava/lang/Throwable;" + ANY + ")V");
    code.add(list(new InsnNode(DUP), loadCall(), threw, new InsnNode(ATHROW)));
    method.tryCatchBlocks.add(new TryCatchBlockNode(start, end, handler, null));
  }

  private InsnList frame(List<Object> locals, Object... stack) {
    Object[] all = withCall(locals).toArray();
    boolean hasFrames = (owner.version & 0xFFFF) >= V1_6;
    return hasFrames ? list(new FrameNode(F_NEW, all.length, all, stack.length, stack)) : list();
  }

  private List<Object> withCall(List<Object> locals) {
    List<Object> all = new ArrayList<>(locals);
    int slots = 0;
    for (Object local : locals) {
      slots += LONG.equals(local) || DOUBLE.equals(local) ? 2 : 1;
    }
    for (; slots < callSlot; slots++) {
      all.add(TOP);
    }
    all.add(OBJECT);
    return all;
  }

  private static Object frameType(Type type) {
    switch (type.getSort()) {
      case Type.OBJECT:
      case Type.ARRAY:
        return type.getInternalName();
      case Type.LONG:
        return LONG;
      case Type.DOUBLE:
        return DOUBLE;
      case Type.FLOAT:
        return FLOAT;
      default:
        return INTEGER;
    }
  }

  private static InsnList box(Type type) {
    if (type.getSort() >= BOXES.length) {
      return list();
    }
    String box = "java/lang/" + BOXES[type.getSort()];
    String descriptor = "(" + type.getDescriptor() + ")L" + box + ";";
    return list(new MethodInsnNode(INVOKESTATIC, box, "valueOf", descriptor, false));
  }

  private AbstractInsnNode loadCall() {
    return new VarInsnNode(ALOAD, callSlot);
  }

  private static AbstractInsnNode recorder(String name, String descriptor) {
    return new MethodInsnNode(INVOKESTATIC, RECORDER, name, descriptor, false);
  }

  private static InsnList list(AbstractInsnNode... nodes) {
    InsnList list = new InsnList();
    for (AbstractInsnNode node : nodes) {
      list.add(node);
    }
    return list;
  }
}
