package dev.inlay.table;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How the user reaches a table.
 *
 * @param catalog the catalog that knows the table's name, or null if the table is named by location
 * @param settings catalog, storage and Hadoop properties, which outrank configuration files
 * @param offline the user's word that nothing else reads or writes the table meanwhile
 */
public record Access(@Nullable String catalog, Map<String, String> settings, boolean offline) {
  public static final Access DEFAULT = new Access(null, Map.of(), false);
  private static final String CONDITIONAL = "inlay.conditional-commits";

  /** Why a table on S3 may not be committed to by its path; empty if the user allows it. */
  public List<String> pathCommitRefusals() {
    return offline || Boolean.parseBoolean(settings.get(CONDITIONAL))
        ? List.of()
        : List.of(
            "Without a catalog, another writer on S3 can overwrite a commit. Stop all writers and add --offline; or, if every writer commits conditionally, add --conf "
                + CONDITIONAL
                + "=true.");
  }

  /** Leaves the settings out, since they may hold credentials. */
  @Override
  public String toString() {
    return "Access[catalog=" + catalog + ", offline=" + offline + "]";
  }
}
