package callmemaybe.harness;

import java.util.HashMap;
import java.util.Map;

/**
 * What a mock returns without an answer, by result type. The supervisor sends the table, which is
 * in {@code crates/model/src/sequence/default_answers.rs}.
 */
final class DefaultAnswers {
  static final int LITERAL = 0;
  static final int NEW = 1;
  static final int FACTORY = 2;
  static final int CONSTANT = 3;

  private final Map<String, Recipe> recipes = new HashMap<>();

  private static final class Recipe {
    final int kind;

    /** A literal, or the name of a class or member. */
    final Object operand;

    Recipe(WireReader in) {
      kind = in.u8();
      operand = kind == LITERAL ? in.literal(in.u8()) : in.text();
    }
  }

  DefaultAnswers(WireReader in) {
    for (int left = in.i32(); left > 0; left--) {
      recipes.put(in.text(), new Recipe(in));
    }
  }

  /** Null for a type that the table lacks. */
  Object of(Class<?> type) throws ReflectiveOperationException {
    Recipe recipe = recipes.get(type.getName());
    if (recipe == null) {
      return null;
    }
    switch (recipe.kind) {
      case NEW:
        return Class.forName((String) recipe.operand).getConstructor().newInstance();
      case FACTORY:
        return type.getMethod((String) recipe.operand).invoke(null);
      case CONSTANT:
        return type.getField((String) recipe.operand).get(null);
      default:
        return recipe.operand;
    }
  }
}
