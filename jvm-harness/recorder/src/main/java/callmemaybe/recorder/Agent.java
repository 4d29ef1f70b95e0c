package callmemaybe.recorder;

import java.io.IOException;
import java.lang.instrument.Instrumentation;

/** Starts the recording. A JVM that loads none of the chosen classes writes nothing. */
public final class Agent {
  private Agent() {}

  /** Takes the path of the file that holds the {@link Settings}. */
  public static void premain(String settingsFile, Instrumentation instrumentation) {
    Settings settings;
    try {
      settings = new Settings(settingsFile);
    } catch (IOException recordingIsOver) {
      // A daemon that the program has left behind may start JVMs long after.
      return;
    }
    Secrets secrets = new Secrets(new SecretNames(settings.redacted));
    Surroundings.watch(secrets, instrumentation);
    Identities identities = new Identities();
    TraceFile trace = new TraceFile(settings, secrets, identities);
    Fields fields = new Fields(instrumentation);
    Recorder.start(new Journal(settings, secrets, identities, fields, trace));
    instrumentation.addTransformer(new Transformer(settings, secrets.names, trace));
  }
}
