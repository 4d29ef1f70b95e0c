package runs;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Reads each document as a tree, as objects and as a stream, and writes it again. */
public class GsonRun {
  /** What a package.json says of its package. */
  public static class Manifest {
    public String name;
    public String version;
    public String description;
    public List<String> keywords;
    public Map<String, String> dependencies;
  }

  public static void main(String[] files) throws Exception {
    Gson plain = new Gson();
    Gson pretty = new GsonBuilder().setPrettyPrinting().serializeNulls().disableHtmlEscaping().create();
    for (String file : files) {
      String text = Files.readString(Path.of(file));
      try {
        JsonElement tree = JsonParser.parseString(text);
        System.out.println(leaves(tree) + " leaves, " + pretty.toJson(tree).length() + " characters");
        System.out.println(tree.equals(tree.deepCopy()));
        System.out.println(plain.toJson(plain.fromJson(text, Object.class)).length());
        System.out.println(plain.toJson(plain.fromJson(text, Manifest.class)));
      } catch (JsonParseException unfit) {
        System.out.println(unfit.getMessage());
      }
      try (Reader in = Files.newBufferedReader(Path.of(file)); JsonReader reader = new JsonReader(in)) {
        if (reader.peek() == JsonToken.BEGIN_OBJECT) {
          for (reader.beginObject(); reader.hasNext(); reader.skipValue()) {
            System.out.println(reader.nextName());
          }
          reader.endObject();
        }
      }
    }
  }

  private static int leaves(JsonElement element) {
    int count = 0;
    if (element.isJsonObject()) {
      for (Map.Entry<String, JsonElement> member : element.getAsJsonObject().entrySet()) {
        count += leaves(member.getValue());
      }
    } else if (element.isJsonArray()) {
      for (JsonElement item : element.getAsJsonArray()) {
        count += leaves(item);
      }
    } else if (!element.isJsonNull() && !element.getAsString().isEmpty()) {
      count++;
    }
    return count;
  }
}
