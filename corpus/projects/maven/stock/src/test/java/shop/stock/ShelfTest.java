/*
 * Copyright The Shop Authors.
 * SPDX-License-Identifier: MIT
 */
package shop.stock;

import java.util.Collections;

import org.junit.Test;

import static org.junit.Assert.assertEquals;

public class ShelfTest {
  @Test
  public void countsWhatWasAdded() {
    Shelf shelf = new Shelf();
    shelf.add("tea", 2);
    assertEquals(2, shelf.count("tea"));
    assertEquals(Collections.singletonList("tea"), shelf.kinds());
  }
}
