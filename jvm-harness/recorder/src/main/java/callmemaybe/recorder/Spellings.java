package callmemaybe.recorder;

import java.io.UnsupportedEncodingException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Pattern;

/** The shapes that a secret takes when a program encodes it, splits it or cuts it short. */
final class Spellings {
  private static final Pattern ORDINARY_WORD = Pattern.compile("\\p{Lu}?\\p{Ll}*+");
  private static final Pattern BETWEEN_PARTS = Pattern.compile("[\\s,;:&=|@/\\\\\"']++");

  /** A shorter piece of a secret, or of its encoding, may turn up by chance. */
  private static final int SHORTEST_PIECE = 8;

  private static final int SHORTEST_PART = 6;
  private static final int LONGEST_CUT = 256;

  private Spellings() {}

  static boolean isOrdinaryWord(String word) {
    return ORDINARY_WORD.matcher(word).matches();
  }

  static Set<String> of(String secret) {
    Set<String> all = new LinkedHashSet<>();
    all.add(secret.trim());
    addEncodings(secret, all);
    for (String part : BETWEEN_PARTS.split(secret.trim())) {
      if (part.length() >= SHORTEST_PART && !isOrdinaryWord(part)) {
        all.add(part);
        addPieces(part, all);
      }
    }
    return all;
  }

  private static void addEncodings(String secret, Set<String> all) {
    byte[] bytes = secret.getBytes(StandardCharsets.UTF_8);
    // The trace has a character for each byte.
    all.add(Contents.latin(bytes));
    String decoded =
        new String(secret.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
    if (Contents.latin(decoded.getBytes(StandardCharsets.UTF_8)).equals(secret)) {
      all.add(decoded);
    }
    all.add(secret.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n"));
    all.add(secret.replaceAll("\\\\(.)", "$1"));
    all.add(secret.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"));
    all.add(secret.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"));
    try {
      all.add(URLEncoder.encode(secret, "UTF-8"));
      all.add(URLDecoder.decode(secret, "UTF-8"));
    } catch (UnsupportedEncodingException | IllegalArgumentException notEncoded) {
      // Then no program can have decoded it either.
    }
    StringBuilder hex = new StringBuilder();
    for (byte next : bytes) {
      hex.append(Character.forDigit(next >> 4 & 15, 16)).append(Character.forDigit(next & 15, 16));
    }
    all.add(hex.toString());
    for (int offset = 0; offset < 3; offset++) {
      String middle = base64(bytes, offset);
      if (middle.length() >= SHORTEST_PIECE) {
        all.add(middle);
        all.add(middle.replace('+', '-').replace('/', '_'));
      }
    }
  }

  /** The characters that depend on these bytes alone, when so many others come before them. */
  private static String base64(byte[] bytes, int offset) {
    byte[] shifted = new byte[offset + bytes.length];
    System.arraycopy(bytes, 0, shifted, offset, bytes.length);
    String encoded = Base64.getEncoder().encodeToString(shifted);
    int end = shifted.length * 8 / 6;
    return encoded.substring(Math.min((offset * 8 + 5) / 6, end), end);
  }

  /** Pieces overlap, so that together they cover any longer one. */
  private static void addPieces(String part, Set<String> all) {
    for (int end = SHORTEST_PIECE; end <= Math.min(part.length(), LONGEST_CUT); end++) {
      String piece = part.substring(end - SHORTEST_PIECE, end);
      if (!isOrdinaryWord(piece)) {
        all.add(piece);
      }
    }
  }
}
