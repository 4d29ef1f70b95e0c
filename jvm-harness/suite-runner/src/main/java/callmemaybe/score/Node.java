package callmemaybe.score;

/** A test, or a group of tests such as a class. */
final class Node {
  /** The same in every run. */
  final String id;

  /** What {@link LeftOut} knows it by. Empty for a test that exists only once its method runs. */
  final String key;

  final String className;

  /** Empty for a group that no method stands for. */
  final String method;

  /** What tells the runs of one method apart, or empty. */
  final String variant;

  final boolean isTest;

  Node(String id, String key, String className, String method, String variant, boolean isTest) {
    this.id = id;
    this.key = key;
    this.className = className;
    this.method = method;
    this.variant = variant;
    this.isTest = isTest;
  }

  static Node ofClass(String name) {
    return new Node(name, name, name, "", "", false);
  }
}
