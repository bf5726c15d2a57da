package dev.inlay.rewriter.write;

import dev.inlay.rewriter.column.TextPool;
import org.apache.parquet.column.statistics.geospatial.BoundingBox;
import org.apache.parquet.column.statistics.geospatial.GeospatialStatistics;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Types;

/** The bounding box of a chunk of geometries, which takes the place of a minimum and a maximum. */
final class GeometryBounds {
  private GeometryBounds() {}

  /** Leaves the statistics out if a value is no valid geometry. */
  static void addTo(ColumnMetaData chunk, TextPool geometries) {
    GeospatialStatistics.Builder builder =
        GeospatialStatistics.newBuilder(
            Types.required(PrimitiveTypeName.BINARY)
                .as(LogicalTypeAnnotation.geometryType(null))
                .named("value"));
    for (int id = 0; id < geometries.count(); id++) {
      builder.update(Binary.fromConstantByteArray(geometries.copy(id)));
    }
    GeospatialStatistics statistics = builder.build();
    BoundingBox box = statistics.getBoundingBox();
    if (box == null || !box.isValid() || !box.isXYValid() || box.isXYEmpty()) {
      return;
    }
    var bounds =
        new org.apache.parquet.format.BoundingBox(
            box.getXMin(), box.getXMax(), box.getYMin(), box.getYMax());
    if (box.isZValid() && !box.isZEmpty()) {
      bounds.setZmin(box.getZMin()).setZmax(box.getZMax());
    }
    if (box.isMValid() && !box.isMEmpty()) {
      bounds.setMmin(box.getMMin()).setMmax(box.getMMax());
    }
    chunk.setGeospatial_statistics(
        new org.apache.parquet.format.GeospatialStatistics()
            .setBbox(bounds)
            .setGeospatial_types(
                statistics.getGeospatialTypes().getTypes().stream().sorted().toList()));
  }
}
