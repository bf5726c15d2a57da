package dev.inlay.rewriter;

import dev.inlay.rewriter.read.OpenRowGroup;
import dev.inlay.table.ByteRange;
import dev.inlay.table.FileSource;
import dev.inlay.table.InlayException;
import dev.inlay.table.ParquetFooter;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.io.SeekableInputStream;

/** The files of one split, opened once for all its columns. */
final class OpenFiles implements Closeable {
  private final List<OpenRowGroup> rowGroups = new ArrayList<>();
  private final Map<String, SeekableInputStream> streams = new HashMap<>();

  void open(FileSource table, Split split) {
    for (Split.Unit unit : split.units()) {
      ParquetFooter footer = table.footer(unit.file());
      SeekableInputStream stream =
          streams.computeIfAbsent(
              unit.file().path(),
              path -> {
                try {
                  return ByteRange.expecting(
                          table.open(unit.file()),
                          split.units().stream()
                              .filter(other -> other.file().path().equals(path))
                              .flatMap(
                                  other ->
                                      footer
                                          .rowGroups()
                                          .get(other.rowGroup())
                                          .getColumns()
                                          .stream())
                              .map(ByteRange::of))
                      .newStream();
                } catch (IOException e) {
                  throw InlayException.unreadable(path, String.valueOf(e.getMessage()), e);
                }
              });
      rowGroups.add(
          new OpenRowGroup(
              unit.file(),
              stream,
              unit.file().projection(footer),
              footer.rowGroups().get(unit.rowGroup()),
              unit.firstRow()));
    }
  }

  List<OpenRowGroup> rowGroups() {
    return rowGroups;
  }

  @Override
  public void close() throws IOException {
    for (SeekableInputStream stream : streams.values()) {
      stream.close();
    }
  }
}
