package callmemaybe.gradle;

import callmemaybe.plugin.Binary;
import callmemaybe.plugin.Goal;
import java.net.URL;
import java.util.Collections;
import java.util.Locale;
import java.util.ResourceBundle;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.artifacts.Configuration;

/** Gives a project a task for each goal, which covers the projects below it too. */
public final class CallmemaybePlugin implements Plugin<Project> {
  /** Gradle makes the instances. */
  public CallmemaybePlugin() {}

  @Override
  public void apply(Project project) {
    URL script = getClass().getResource("describe.gradle");
    project.allprojects(each -> each.apply(Collections.singletonMap("from", script)));
    for (Goal goal : Goal.values()) {
      String rest = goal.name().substring(1).toLowerCase(Locale.ROOT);
      String name = "callmemaybe" + goal.name().charAt(0) + rest;
      project.getTasks().register(name, GoalTask.class, task -> configure(task, goal, project));
    }
  }

  private static void configure(GoalTask task, Goal goal, Project project) {
    task.setGroup("callmemaybe");
    task.setDescription(goal.description());
    task.getGoal().set(goal);
    task.getBase().convention(Goal.BASE);
    task.getBinary().from(binary(project));
    task.getFolder().set(project.getProjectDir());
    task.getGradleHome().set(project.getGradle().getGradleHomeDir());
    String describe = goal.needsTests() ? "callmemaybeDescribeTests" : "callmemaybeDescribeMain";
    project.allprojects(each -> task.getDescriptions().from(each.getTasks().named(describe)));
    // The merge base, and the copy in which new tests are checked, are built as this project is.
    project
        .getGradle()
        .getStartParameter()
        .getProjectProperties()
        .forEach((key, value) -> task.getBuildArguments().add("-P" + key + "=" + value));
    if (project.getGradle().getStartParameter().isOffline()) {
      task.getBuildArguments().add("--offline");
    }
  }

  private static Configuration binary(Project project) {
    String version = ResourceBundle.getBundle("callmemaybe.gradle.plugin").getString("version");
    String artifact = String.join(":", Binary.NAME, Binary.NAME, version, Binary.classifier());
    return project
        .getConfigurations()
        .detachedConfiguration(project.getDependencies().create(artifact + "@" + Binary.EXTENSION));
  }
}
