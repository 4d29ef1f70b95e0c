package callmemaybe.runtime;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;

/** The temporary folder of one sequence, in which the subject may do as it likes. */
public final class TestFolder {
  private static final String SCRATCH = System.getProperty("java.io.tmpdir") + File.separator;

  /** On Linux it has a name that is the same in every run, so that the search repeats. */
  private static final String SHOWN_SCRATCH =
      new File("/proc/self/cwd").exists() ? "/proc/self/cwd/" : SCRATCH;

  /** How the folders of both JUnits start. */
  private static final String PREFIX = "junit";

  private static final int DEEPEST = 10;
  private static final int MOST_WRITES = 200;

  /** Below the scratch folder, and with a separator at its end. Null until a fixture needs it. */
  private static String name;

  private static File first;
  private static int folders;
  private static int writes;

  private TestFolder() {}

  /** Each imagined machine has other names, so that no test asserts one. */
  public static Path newFolder() throws IOException {
    String suffix = Sources.variation().suffix();
    if (name == null) {
      name = PREFIX + suffix + File.separator;
      first = new File(SCRATCH + name + 1 + suffix);
    }
    Path folder = Path.of(SHOWN_SCRATCH + name + ++folders + suffix);
    return folders == 1 && first.isDirectory() ? folder : Files.createDirectories(folder);
  }

  /** The first folder is only emptied, since to make and remove one costs more than most tests. */
  public static void delete() {
    if (name != null) {
      for (File entry : entriesOf(first.getParentFile())) {
        if (entry.equals(first) && entry.isDirectory()) {
          entriesOf(entry).forEach(TestFolder::delete);
        } else {
          delete(entry);
        }
      }
      name = null;
      folders = 0;
      writes = 0;
    }
  }

  /** The subject cannot make links, so none leads out of the folder. */
  private static void delete(File file) {
    if (!file.delete()) {
      entriesOf(file).forEach(TestFolder::delete);
      file.delete();
    }
  }

  private static List<File> entriesOf(File folder) {
    File[] entries = folder.listFiles();
    return entries == null ? List.of() : Arrays.asList(entries);
  }

  /** In a worker that runs JUnit, any folder of JUnit's counts. */
  public static boolean contains(Object path) {
    return inside(path) != null;
  }

  /** The rest of the path after the folder, or null if it leads elsewhere. */
  private static String inside(Object path) {
    String folder = Guard.runner == null ? PREFIX : name;
    if (folder == null) {
      return null;
    }
    String text = path instanceof File ? ((File) path).getPath() : String.valueOf(path);
    if (text.contains("..")) {
      text = text.indexOf(0) < 0 ? Path.of(text).normalize().toString() : "";
    }
    for (String scratch : new String[] {SHOWN_SCRATCH, SCRATCH}) {
      if ((text + File.separator).startsWith(scratch + folder)) {
        return text.substring(Math.min(text.length(), (scratch + folder).length()));
      }
    }
    return null;
  }

  /** Called for a path that is about to be changed. Fuel does not tell what files cost. */
  static void write(Object path) {
    String rest = inside(path);
    if (rest == null) {
      return;
    }
    if (rest.chars().filter(letter -> letter == File.separatorChar).count() > DEEPEST) {
      // The test has had a folder copied into itself.
      throw Guard.stop(Hazard.GIVEN_PATH, "");
    }
    if (++writes > MOST_WRITES) {
      throw Guard.stop(Hazard.WRITE, "hundreds of them");
    }
  }

  /** Called for a path inside that is about to be looked at. */
  static void read(Object path) {
    if (Wishes.areHeard()) {
      Guard.beginExemption();
      boolean exists = new File(String.valueOf(path)).exists();
      Guard.endExemption();
      if (!exists) {
        Wishes.add(Wishes.Kind.FILE, "", inside(path).replace(File.separatorChar, '/'));
      }
    }
  }

  /** A canonical path, under the name that the subject has been given. */
  static String shown(String path) {
    return path.replace(SCRATCH, SHOWN_SCRATCH);
  }

  /** The text without the part of any path that no test knows. */
  public static String without(String text) {
    if (name == null) {
      return text;
    }
    return text.replace(SHOWN_SCRATCH + name, "").replace(SCRATCH + name, "");
  }

  /** Filters what {@code File} lists. Each file system has an order of its own. */
  public static Object listed(Object entries) {
    if (entries != null && Guard.watching() && Guard.initialising == 0) {
      Arrays.sort((Object[]) entries);
      shuffle(Arrays.asList((Object[]) entries));
    }
    return entries;
  }

  /** Filters what a file system provider lists. */
  public static DirectoryStream<Path> listed(DirectoryStream<Path> real) throws IOException {
    if (!Guard.watching() || Guard.initialising > 0) {
      return real;
    }
    List<Path> entries = new ArrayList<>();
    try (real) {
      real.forEach(entries::add);
    }
    Collections.sort(entries);
    shuffle(entries);
    return new DirectoryStream<>() {
      @Override
      public Iterator<Path> iterator() {
        return entries.iterator();
      }

      @Override
      public void close() {}
    };
  }

  private static void shuffle(List<?> entries) {
    if (entries.size() > 1) {
      Sources.taint(Sources.IDENTITY);
      Sources.variation().shuffle(entries);
    }
  }
}
