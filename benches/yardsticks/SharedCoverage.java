import java.io.File;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.analysis.ICounter;
import org.jacoco.core.tools.ExecFileLoader;

/**
 * Prints the branches of a jar that the first run covered, those that both covered, and all its branches.
 * Arguments: jar, exec file, exec file.
 */
public class SharedCoverage {
  public static void main(String[] args) throws Exception {
    int first = branches(args[0], args[1]).getCoveredCount();
    int second = branches(args[0], args[2]).getCoveredCount();
    ICounter either = branches(args[0], args[1], args[2]);
    System.out.println(first + " " + (first + second - either.getCoveredCount()) + " " + either.getTotalCount());
  }

  private static ICounter branches(String jar, String... runs) throws Exception {
    var exec = new ExecFileLoader();
    for (String run : runs) {
      exec.load(new File(run));
    }
    var builder = new CoverageBuilder();
    new Analyzer(exec.getExecutionDataStore(), builder).analyzeAll(new File(jar));
    return builder.getBundle("library").getBranchCounter();
  }
}
