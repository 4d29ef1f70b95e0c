package callmemaybe.gradle;

import callmemaybe.plugin.Binary;
import callmemaybe.plugin.Goal;
import callmemaybe.plugin.Output;
import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.tools.ant.types.Commandline;
import org.gradle.api.DefaultTask;
import org.gradle.api.GradleException;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.options.Option;

/** Runs the program on the projects that have described themselves. */
@UntrackedTask(because = "it reads the sources and Git's history, and may write tests")
public abstract class GoalTask extends DefaultTask {
  /** Gradle makes the instances. */
  public GoalTask() {}

  /** Returns further flags. */
  @Internal
  @Option(option = "args", description = "Flags as on the command line, such as --install.")
  public abstract Property<String> getArgs();

  /** Returns what a check compares with. */
  @Internal
  @Option(option = "base", description = "For a check: the branch that the change has left.")
  public abstract Property<String> getBase();

  /** Returns what is to be done. */
  @Internal
  public abstract Property<Goal> getGoal();

  /** Returns the one file of the program. */
  @InputFiles
  public abstract ConfigurableFileCollection getBinary();

  /** Returns a file for each Java project. */
  @InputFiles
  public abstract ConfigurableFileCollection getDescriptions();

  /** Returns where the program runs. */
  @Internal
  public abstract DirectoryProperty getFolder();

  /** Returns the installation that builds a copy of the project. */
  @Internal
  public abstract DirectoryProperty getGradleHome();

  /** Returns the arguments of that build. */
  @Internal
  public abstract ListProperty<String> getBuildArguments();

  /** Fails the build as the goal says. */
  @TaskAction
  public void run() throws IOException, InterruptedException {
    Goal goal = getGoal().get();
    List<String> arguments = goal.arguments(getBase().get(), getArgs().isPresent());
    getDescriptions().forEach(file -> arguments.add("--module-description=" + file));
    getBuildArguments().get().forEach(argument -> arguments.add("--build-arg=" + argument));
    arguments.addAll(Arrays.asList(Commandline.translateCommandline(getArgs().getOrElse(""))));
    File folder = getFolder().getAsFile().get();
    File home = getGradleHome().getAsFile().getOrNull();
    Binary binary = new Binary(getBinary().getSingleFile());
    Output log = new Output(getLogger()::lifecycle, getLogger()::warn, getLogger()::error);
    int status = binary.run(arguments, folder, home, log);
    String failure = goal.failure(status, "--");
    if (failure != null) {
      throw new GradleException(failure);
    }
  }
}
