package callmemaybe.harness;

/** The first byte of an argument or a result on the wire. */
final class Tags {
  static final int NULL = 0;
  static final int BOOLEAN = 1;
  static final int BYTE = 2;
  static final int SHORT = 3;
  static final int CHAR = 4;
  static final int INT = 5;
  static final int LONG = 6;
  static final int FLOAT = 7;
  static final int DOUBLE = 8;
  static final int STRING = 9;
  static final int VARIABLE = 10;
  static final int OBJECT = 11;
  static final int THREW = 12;
  static final int STOPPED = 13;
  static final int SKIPPED = 14;
  static final int END = 15;

  private Tags() {}
}
