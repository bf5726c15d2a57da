/** Runs the command line against catalogs and object stores that the tests start on loopback. */
@NullMarked
package dev.inlay.cli.remote;

import org.jspecify.annotations.NullMarked;
