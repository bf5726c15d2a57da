/** Objects on S3, through hadoop-aws. Start at {@link dev.inlay.table.s3.S3Store}. */
@NullMarked
package dev.inlay.table.s3;

import org.jspecify.annotations.NullMarked;
