package dev.inlay.planner;

import dev.inlay.zorder.Demand;
import dev.inlay.zorder.KeySample;
import java.util.List;

/** How a table is read: by a workload, or by the narrow filters that are assumed without one. */
interface Usage {
  /** The rows that one filter reads of these boxes, on average. */
  double rowsRead(List<Box> boxes);

  /** What is asked of the rows of some files, given a sample of their keys. */
  Demand demand(List<FileFacts> files, KeySample sample);
}
