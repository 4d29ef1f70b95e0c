/*
 * Copyright The Shop Authors.
 * SPDX-License-Identifier: MIT
 */
package shop.stock;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Counts the items of each kind. */
public class Shelf {
  private final Map<String, Integer> counts = new TreeMap<>();

  /**
   * Puts items on the shelf.
   *
   * @throws IllegalArgumentException if count is less than 1 or greater than 100
   */
  public void add(String kind, int count) {
    if (count < 1 || count > 100) {
      throw new IllegalArgumentException("count");
    }
    counts.merge(kind, count, Integer::sum);
  }

  /** Puts one of each kind on the shelf. */
  public void addAll(List<String> kinds) {
    for (String kind : kinds) {
      add(kind, 1);
    }
  }

  /** Returns whether there was one to take. */
  public boolean take(String kind) {
    if (count(kind) == 0) {
      return false;
    }
    counts.merge(kind, -1, Integer::sum);
    return true;
  }

  public int count(String kind) {
    return counts.getOrDefault(kind, 0);
  }

  public List<String> kinds() {
    return new ArrayList<>(counts.keySet());
  }

  /**
   * @deprecated use {@link #kinds}
   */
  @Deprecated
  public int variety() {
    return counts.size();
  }
}
