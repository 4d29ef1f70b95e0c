package callmemaybe.runtime;

import java.io.File;
import java.nio.file.OpenOption;
import java.nio.file.StandardOpenOption;
import java.util.Set;

/**
 * The hooks of the JDK's methods that change or list files. Only the {@link TestFolder} is free.
 */
public final class Paths {
  private static final int READ_ONLY = 1;

  private Paths() {}

  public static void write(Object path, String what) {
    refuseOutside(path, Hazard.WRITE, what);
    if (Guard.watching()) {
      TestFolder.write(path);
    }
  }

  public static void list(Object path, String what) {
    refuseOutside(path, Hazard.LIST_FOLDER, what);
  }

  private static void refuseOutside(Object path, Hazard kind, String what) {
    if (Guard.armed) {
      refuseIfGiven(path instanceof File ? ((File) path).getPath() : String.valueOf(path));
      if (!TestFolder.contains(path)) {
        Guard.refuse(kind, what);
      }
    }
  }

  /** A path that the test spells out would lead into the user's project, or anywhere. */
  static void refuseIfGiven(String path) {
    if (!Guard.watching() || Guard.initialising > 0) {
      return;
    }
    String relative = path.replace(Machine.WORKING_FOLDER + File.separator, "");
    for (String given : Wishes.givenTexts()) {
      String tidy = new File(given).getPath();
      boolean isStart =
          !tidy.isEmpty()
              && (relative.startsWith(tidy + File.separator) || relative.startsWith(tidy + "."));
      if (isStart || relative.equals(tidy)) {
        Wishes.add(Wishes.Kind.PATH, given, "");
        throw Guard.stop(Hazard.GIVEN_PATH, "");
      }
    }
  }

  /** The hook of {@code RandomAccessFile.open}. Returns the path to open. */
  public static Object open(String path, int mode) {
    if ((mode & READ_ONLY) == 0) {
      write(path, "RandomAccessFile");
    }
    return Machine.file(path);
  }

  /** The hook of the file system providers' channels. Returns the path to open. */
  public static Object open(Object path, Set<? extends OpenOption> options) {
    if (options.contains(StandardOpenOption.WRITE)
        || options.contains(StandardOpenOption.APPEND)
        || options.contains(StandardOpenOption.DELETE_ON_CLOSE)) {
      write(path, "a file channel");
    }
    return Machine.file(path);
  }
}
