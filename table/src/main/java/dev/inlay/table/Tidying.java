package dev.inlay.table;

/** What a run did to the files that describe a table, as counted before and after it. */
public record Tidying(
    int manifestsBefore,
    int manifestsAfter,
    long deleteFilesBefore,
    long deleteFilesAfter,
    boolean committed) {}
