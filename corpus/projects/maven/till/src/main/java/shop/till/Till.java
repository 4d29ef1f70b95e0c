/*
 * Copyright The Shop Authors.
 * SPDX-License-Identifier: MIT
 */
package shop.till;

import shop.stock.Shelf;

/** Sells from one shelf. */
public class Till {
  private static final String CURRENCY = System.getProperty("shop.currency").trim();

  private final Shelf shelf;
  private int sales;

  public Till(Shelf shelf) {
    this.shelf = shelf;
  }

  /** Returns whether the shelf had one. */
  public boolean sell(String kind) {
    boolean isSold = shelf.take(kind);
    sales += isSold ? 1 : 0;
    return isSold;
  }

  public int sales() {
    return sales;
  }

  public String label(int cents) {
    return cents == 0 ? "free" : cents / 100 + " " + CURRENCY;
  }
}
