package dev.inlay.table;

import java.io.IOException;
import java.nio.file.Path;

/** A table that is built aside, and appears at its location on {@link #finish}. */
public interface NewTable extends Transaction {
  String location();

  /** As {@link #create}, in a directory that is given relative to the table's root. */
  NewFile createIn(String directory, String name);

  /** Adds a copy of a file that holds no rows. On S3, these appear last and in this order. */
  void attach(String relative, Path file) throws IOException;
}
