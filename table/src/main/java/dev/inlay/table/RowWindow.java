package dev.inlay.table;

/** The first rows of one row group, of which {@code picks} are wanted, evenly spread. */
public record RowWindow(DataFile file, int rowGroup, long rows, int picks) {}
