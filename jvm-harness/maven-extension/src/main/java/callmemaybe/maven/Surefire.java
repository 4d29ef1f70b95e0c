package callmemaybe.maven;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Dependency;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.project.MavenProject;

/** Which tests {@code mvn test} would run in a module, and how. */
final class Surefire {
  private static final String KEY = "org.apache.maven.plugins:maven-surefire-plugin";
  private static final String SKIP = "maven.test.skip";

  private static final List<String> PHASES_OF_MVN_TEST =
      Arrays.asList(null, "test-compile", "process-test-classes", "test");

  private final MavenSession session;
  private final MavenProject project;
  private final Plugin plugin;
  private final boolean skipsTests;

  /** Those that run. If none does, the usual one stands in, since it tells how to name tests. */
  private final List<Parameters> executions = new ArrayList<>();

  Surefire(MavenSession session, MavenProject project, MojoExecution current) {
    this.session = session;
    this.project = project;
    plugin = project.getPlugin(KEY);
    Parameters usual = Parameters.of(session, current, null);
    for (PluginExecution execution :
        plugin == null ? new ArrayList<PluginExecution>() : plugin.getExecutions()) {
      Object own = execution.getConfiguration();
      Parameters parameters =
          Parameters.of(session, current, own == null ? plugin.getConfiguration() : own);
      if (execution.getId().equals("default-test")) {
        usual = parameters;
      }
      boolean isBound =
          execution.getGoals().contains("test")
              && PHASES_OF_MVN_TEST.contains(execution.getPhase());
      if (isBound && !isSkipped(parameters)) {
        executions.add(parameters);
      }
    }
    skipsTests = executions.isEmpty();
    if (skipsTests) {
      executions.add(usual);
    }
  }

  Parameters first() {
    return executions.get(0);
  }

  void describe(Description out) throws IOException {
    if (plugin != null) {
      out.add("surefire", plugin.getVersion());
      for (Dependency dependency : plugin.getDependencies()) {
        out.add("provider", dependency.getArtifactId());
      }
    }
    out.add("skips-tests", skipsTests);
    for (Parameters execution : executions) {
      if (execution != first()) {
        out.add("next-task", "");
      }
      describeJvm(execution, out);
      describeChoice(execution, out);
    }
  }

  private boolean isSkipped(Parameters execution) {
    // The command line has overridden this property, to say whether tests are to be compiled.
    String skip = execution.unevaluated("skip");
    boolean isProperty = skip == null || skip.contains(SKIP);
    skip = isProperty ? project.getProperties().getProperty(SKIP) : execution.text("skip");
    return Boolean.parseBoolean(skip)
        || Boolean.parseBoolean(execution.textOrProperty("skipTests"))
        || Boolean.parseBoolean(execution.textOrProperty("skipExec", SKIP + ".exec"));
  }

  private void describeJvm(Parameters execution, Description out) throws IOException {
    out.add("jvm-line", execution.textOrProperty("argLine"));
    for (String table : new String[] {"systemProperties", "systemPropertyVariables"}) {
      for (Map.Entry<String, String> entry : execution.map(table).entrySet()) {
        String value = session.getUserProperties().getProperty(entry.getKey(), entry.getValue());
        out.add("jvm-option", "-D" + entry.getKey() + "=" + value);
      }
    }
    Properties further = new Properties();
    File file = fileOf(execution, "systemPropertiesFile");
    if (file != null) {
      try (InputStream in = Files.newInputStream(file.toPath())) {
        further.load(in);
      }
    }
    String forJunit = execution.map("properties").get("configurationParameters");
    further.load(new StringReader(forJunit == null ? "" : forJunit));
    further.putAll(session.getUserProperties());
    further.keySet().removeIf(key -> key.toString().startsWith("callmemaybe."));
    further.forEach((key, value) -> out.add("suite-option", "-D" + key + "=" + value));
    if ("false".equals(execution.textOrProperty("enableAssertions"))) {
      out.add("suite-option", "-da");
    }
    for (Map.Entry<String, String> entry : execution.map("environmentVariables").entrySet()) {
      out.add("variable", entry.getKey() + "=" + entry.getValue());
    }
    out.add("hidden-variable", listOf(execution, "excludedEnvironmentVariables"));
    String folder = execution.text("workingDirectory");
    out.add("test-folder", folder == null ? null : resolved(folder));
  }

  private void describeChoice(Parameters execution, Description out) throws IOException {
    out.add("group", execution.textOrProperty("groups"));
    out.add("group", execution.map("properties").get("includeTags"));
    out.add("excluded-group", execution.textOrProperty("excludedGroups"));
    out.add("excluded-group", execution.map("properties").get("excludeTags"));
    out.add("engine", listOf(execution, "includeJUnit5Engines"));
    out.add("excluded-engine", listOf(execution, "excludeJUnit5Engines"));
    String only = execution.textOrProperty("test");
    if (only != null) {
      out.add("only", only);
      return;
    }
    for (String kind : new String[] {"include", "exclude"}) {
      out.add(kind, listOf(execution, kind + "s"));
      File file = fileOf(execution, kind + "sFile");
      if (file != null) {
        List<String> lines = Files.readAllLines(file.toPath(), StandardCharsets.UTF_8);
        lines.removeIf(line -> line.trim().startsWith("#"));
        out.add(kind, lines);
      }
    }
  }

  private static List<String> listOf(Parameters execution, String name) {
    return execution.listOrProperty(name, "surefire." + name);
  }

  /** Null unless the parameter names a file that is there. */
  private File fileOf(Parameters execution, String name) {
    String path = execution.textOrProperty(name, "surefire." + name);
    return path != null && resolved(path).isFile() ? resolved(path) : null;
  }

  private File resolved(String path) {
    return project.getBasedir().toPath().resolve(path).toFile();
  }
}
