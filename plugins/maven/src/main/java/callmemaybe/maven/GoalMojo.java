package callmemaybe.maven;

import callmemaybe.plugin.Binary;
import callmemaybe.plugin.Goal;
import callmemaybe.plugin.Output;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import javax.inject.Inject;
import org.apache.maven.execution.MavenExecutionRequest;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.LifecycleExecutor;
import org.apache.maven.model.Plugin;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.ToolchainManager;
import org.codehaus.plexus.util.cli.CommandLineUtils;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.SessionData;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.ArtifactResolutionException;

/** Describes each module as Maven comes to it. After the last, it runs the program on them all. */
abstract class GoalMojo extends AbstractMojo {
  /** Further flags, as on the command line, such as {@code --install --time-limit 120}. */
  @Parameter(property = "callmemaybe.args")
  private String args;

  /** For {@code check}: the branch, tag or commit that the change has left. */
  @Parameter(property = "callmemaybe.base", defaultValue = Goal.BASE)
  private String base;

  /** Does nothing. */
  @Parameter(property = "callmemaybe.skip")
  private boolean skip;

  @Parameter(defaultValue = "${session}", readonly = true)
  private MavenSession session;

  @Parameter(defaultValue = "${project}", readonly = true)
  private MavenProject project;

  @Parameter(defaultValue = "${mojoExecution}", readonly = true)
  private MojoExecution execution;

  @Inject private LifecycleExecutor lifecycles;
  @Inject private ToolchainManager toolchains;
  @Inject private RepositorySystem repositories;

  private final Goal goal;

  GoalMojo(Goal goal) {
    this.goal = goal;
  }

  @Override
  public final void execute() throws MojoExecutionException, MojoFailureException {
    String failure;
    try {
      List<Path> descriptions = collected(skip ? Optional.empty() : describe());
      failure = descriptions.isEmpty() ? null : goal.failure(run(descriptions), "-Dcallmemaybe.");
    } catch (ArtifactResolutionException missing) {
      throw new MojoExecutionException(
          "cannot fetch callmemaybe for " + Binary.classifier(), missing);
    } catch (Exception failed) {
      throw new MojoExecutionException("cannot run callmemaybe: " + failed.getMessage(), failed);
    }
    if (failure != null) {
      throw new MojoFailureException(failure);
    }
  }

  /** A module that compiles nothing has no description. */
  private Optional<Path> describe() throws Exception {
    for (MojoExecution mojo :
        lifecycles.calculateExecutionPlan(session, "test-compile").getMojoExecutions()) {
      if (ModuleDescription.compilesTests(mojo)) {
        Description description = ModuleDescription.of(session, project, mojo, toolchains);
        description.add("tests-compiled", goal.needsTests());
        Path file = Files.createTempFile("callmemaybe-", ".module");
        file.toFile().deleteOnExit();
        description.write(file);
        return Optional.of(file);
      }
    }
    return Optional.empty();
  }

  /** Returns the descriptions of all modules in the build's order, if this one is the last. */
  @SuppressWarnings("unchecked")
  private List<Path> collected(Optional<Path> own) {
    // Modules may have this plugin in class loaders of their own, so they share only JDK types.
    SessionData data = session.getRepositorySession().getData();
    String key = "callmemaybe:" + goal + "@" + execution.getExecutionId();
    data.set(key, null, new ConcurrentSkipListMap<>());
    Map<Integer, Optional<Path>> modules = (Map<Integer, Optional<Path>>) data.get(key);
    List<Path> descriptions = new ArrayList<>();
    synchronized (modules) {
      modules.put(session.getProjects().indexOf(project), own);
      if (modules.size() == session.getProjects().stream().filter(this::takesPart).count()) {
        modules.values().forEach(file -> file.ifPresent(descriptions::add));
        modules.clear();
      }
    }
    return descriptions;
  }

  private boolean takesPart(MavenProject module) {
    Plugin plugin = module.getPlugin(execution.getPlugin().getKey());
    return execution.getSource() == MojoExecution.Source.CLI
        || plugin != null
            && plugin.getExecutions().stream()
                .filter(bound -> bound.getId().equals(execution.getExecutionId()))
                .anyMatch(bound -> !"none".equals(bound.getPhase()));
  }

  private int run(List<Path> descriptions) throws Exception {
    List<String> arguments = goal.arguments(base, args != null);
    descriptions.forEach(file -> arguments.add("--module-description=" + file));
    buildArguments().forEach(argument -> arguments.add("--build-arg=" + argument));
    arguments.addAll(Arrays.asList(CommandLineUtils.translateCommandline(args)));
    String home = session.getSystemProperties().getProperty("maven.home");
    File folder = new File(session.getRequest().getBaseDirectory());
    Output log = new Output(getLog()::info, getLog()::warn, getLog()::error);
    return binary().run(arguments, folder, home == null ? null : new File(home), log);
  }

  /** The merge base, and the copy in which new tests are checked, are built as this project is. */
  private List<String> buildArguments() throws IOException {
    MavenExecutionRequest request = session.getRequest();
    List<String> arguments = new ArrayList<>();
    session
        .getUserProperties()
        .forEach(
            (key, value) -> {
              if (!key.toString().startsWith("callmemaybe.")) {
                arguments.add("-D" + key + "=" + value);
              }
            });
    arguments.add("-Dcallmemaybe.skip=true");
    request.getActiveProfiles().forEach(profile -> arguments.add("-P" + profile));
    request.getInactiveProfiles().forEach(profile -> arguments.add("-P!" + profile));
    File settings = request.getUserSettingsFile();
    if (settings != null && settings.isFile()) {
      arguments.add("--settings=" + settings.getCanonicalPath());
    }
    if (request.isOffline()) {
      arguments.add("--offline");
    }
    return arguments;
  }

  private Binary binary() throws ArtifactResolutionException {
    DefaultArtifact artifact =
        new DefaultArtifact(
            Binary.NAME,
            Binary.NAME,
            Binary.classifier(),
            Binary.EXTENSION,
            execution.getVersion());
    ArtifactRequest request =
        new ArtifactRequest(artifact, project.getRemotePluginRepositories(), null);
    return new Binary(
        repositories
            .resolveArtifact(session.getRepositorySession(), request)
            .getArtifact()
            .getFile());
  }
}
