package dev.inlay.table.folder;

/** The moments between the steps of a scan and a commit, at which tests interfere or crash. */
enum Step {
  LISTED,
  SUMMARIES_RETIRED,
  STAGED,
  JOURNALLED,
  /** The last look at the directory is over; the exchange comes next. */
  CHECKED,
  EXCHANGED,
  CARRIED,
  INPUTS_TAKEN,
  CAUGHT_UP,
  BACK_OUT_CHECKED,
  BACKED_OUT,
  SETTLED,
  EMPTIED
}
