package callmemaybe.recorder;

import java.util.concurrent.atomic.AtomicInteger;

/** A hooked method or constructor, and how many of its calls have been kept. */
final class Site {
  final String owner;
  final String name;
  final String descriptor;
  final boolean isConstructor;
  final boolean isInitialiser;

  /** No test can call it. */
  final boolean isHidden;

  final AtomicInteger outerCalls = new AtomicInteger();
  final AtomicInteger nestedCalls = new AtomicInteger();
  final AtomicInteger lateCalls = new AtomicInteger();

  /** Threads may lose each other's counts, which does no harm. */
  int nestedEntries;

  /** For each parameter, its name if that marks a secret, else null. */
  String[] secretParameters;

  /** The method's own name, if it marks the result as a secret, as {@code getPassword} does. */
  String secretResult;

  boolean isOfParser;

  Site(String owner, String name, String descriptor, boolean isHidden) {
    this.owner = owner;
    this.name = name;
    this.descriptor = descriptor;
    this.isHidden = isHidden;
    isConstructor = name.equals("<init>");
    isInitialiser = name.equals("<clinit>");
  }

  /** The only parameter of {@code setPassword} is a secret, whatever its own name. */
  void markSecrets(String[] parameterNames, SecretNames names) {
    isOfParser = names.isParser(owner);
    secretResult = names.secretOf(owner, name);
    secretParameters = new String[parameterNames.length];
    for (int i = 0; i < parameterNames.length; i++) {
      String own = parameterNames[i];
      secretParameters[i] = own == null ? null : names.secretOf(owner, own);
      if (secretParameters[i] == null && (own == null || parameterNames.length == 1)) {
        secretParameters[i] = secretResult;
      }
    }
  }
}
