package callmemaybe.maven;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.PluginParameterExpressionEvaluator;
import org.codehaus.plexus.component.configurator.expression.ExpressionEvaluationException;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** A plugin's configuration, with its expressions evaluated as the plugin would have them. */
final class Parameters {
  private final PluginParameterExpressionEvaluator evaluator;
  private final Xpp3Dom configuration;

  private Parameters(MavenSession session, MojoExecution mojo, Object configuration) {
    this.evaluator = new PluginParameterExpressionEvaluator(session, mojo);
    this.configuration = configuration == null ? new Xpp3Dom("none") : (Xpp3Dom) configuration;
  }

  static Parameters of(MavenSession session, MojoExecution mojo) {
    return new Parameters(session, mojo, mojo.getConfiguration());
  }

  /** For a plugin that is not run, whose configuration comes from the project's model. */
  static Parameters of(MavenSession session, MojoExecution current, Object configuration) {
    return new Parameters(session, current, configuration);
  }

  /** The value of the first of these parameters that has one, or null. */
  String text(String... names) {
    for (String name : names) {
      String value = valueOf(configuration.getChild(name));
      if (value != null) {
        return value;
      }
    }
    return null;
  }

  String textOrProperty(String name) {
    return textOrProperty(name, name);
  }

  String textOrProperty(String name, String property) {
    String value = text(name);
    return value == null ? evaluate("${" + property + "}") : value;
  }

  /** The value as the POM has it. */
  String unevaluated(String name) {
    Xpp3Dom element = configuration.getChild(name);
    return element == null ? null : element.getValue();
  }

  /** A list can also be written as one text with commas. */
  List<String> listOrProperty(String name, String property) {
    List<String> values = list(name);
    values.removeIf(Objects::isNull);
    String text = textOrProperty(name, property);
    if (values.isEmpty() && text != null) {
      values.addAll(Arrays.asList(text.split("\\s*,\\s*")));
    }
    return values;
  }

  List<String> list(String name) {
    List<String> values = new ArrayList<>();
    for (Xpp3Dom element : children(name)) {
      values.add(valueOf(element));
    }
    return values;
  }

  Map<String, String> map(String name) {
    Map<String, String> values = new LinkedHashMap<>();
    for (Xpp3Dom entry : children(name)) {
      // A table of properties can have <property> elements, each with a name and a value.
      boolean isPair = entry.getChild("name") != null;
      Xpp3Dom element = isPair ? entry.getChild("value") : entry;
      String value = element != null && element.getValue() == null ? "" : valueOf(element);
      if (value != null) {
        values.put(isPair ? valueOf(entry.getChild("name")) : entry.getName(), value);
      }
    }
    return values;
  }

  private Xpp3Dom[] children(String name) {
    Xpp3Dom parent = configuration.getChild(name);
    return parent == null ? new Xpp3Dom[0] : parent.getChildren();
  }

  private String valueOf(Xpp3Dom element) {
    if (element == null) {
      return null;
    }
    String value = evaluate(element.getValue());
    return value == null ? evaluate(element.getAttribute("default-value")) : value;
  }

  private String evaluate(String expression) {
    if (expression == null) {
      return null;
    }
    try {
      // Surefire spells the properties that it replaces late with an at sign.
      Object value = evaluator.evaluate(expression.replace("@{", "${"));
      return value == null || value.toString().trim().isEmpty() ? null : value.toString().trim();
    } catch (ExpressionEvaluationException unknown) {
      return null;
    }
  }
}
