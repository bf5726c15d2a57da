package dev.inlay.table.catalog;

import dev.inlay.table.InlayException;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** The catalogs in the first {@code .pyiceberg.yaml} and in {@code PYICEBERG_CATALOG__*}. */
final class PyIcebergConfig {
  static final String FILE = ".pyiceberg.yaml";
  private static final String VARIABLE = "pyiceberg_catalog__";

  /** An alias can make a mapping contain itself. */
  private static final int MAX_DEPTH = 8;

  private PyIcebergConfig() {}

  /** Properties by catalog. All names are in lower case, and nested ones are joined by dots. */
  static Map<String, Map<String, String>> read(
      Map<String, String> environment, Path workingDirectory) {
    Map<String, Map<String, String>> catalogs = new TreeMap<>();
    String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
    for (String folder :
        List.of(
            environment.getOrDefault("PYICEBERG_HOME", ""), home, workingDirectory.toString())) {
      Path file = Path.of(folder, FILE);
      if (!folder.isEmpty() && Files.isRegularFile(file) && readFile(file, catalogs)) {
        break;
      }
    }
    environment.forEach(
        (variable, value) -> {
          String lower = variable.toLowerCase(Locale.ROOT);
          String[] parts =
              lower.startsWith(VARIABLE)
                  ? lower.substring(VARIABLE.length()).split("__", 2)
                  : new String[0];
          if (parts.length == 2) {
            catalogs
                .computeIfAbsent(parts[0].replace('_', '-'), name -> new HashMap<>())
                .put(parts[1].replace("__", ".").replace('_', '-'), value);
          }
        });
    return catalogs;
  }

  /** Returns false for an empty file. Values stay text: a key such as 0123 is not a number. */
  private static boolean readFile(Path file, Map<String, Map<String, String>> catalogs) {
    try (Reader reader = new UnicodeReader(Files.newInputStream(file))) {
      Node root = new Yaml().compose(reader);
      if (root == null) {
        return false;
      }
      Node section = entries(file, root).get("catalog");
      if (section != null) {
        entries(file, section)
            .forEach(
                (name, node) ->
                    flatten(
                        file, node, "", 0, catalogs.computeIfAbsent(name, key -> new HashMap<>())));
      }
      return true;
    } catch (MarkedYAMLException e) {
      // Its message quotes the line, which may hold a password.
      throw invalid(file, e.getProblemMark().getLine(), "is not valid YAML");
    } catch (IOException | YAMLException e) {
      throw InlayException.refused(
          "Cannot read " + file + ". Check that you may read it and that it is text in UTF-8.");
    }
  }

  private static void flatten(
      Path file, Node node, String prefix, int depth, Map<String, String> properties) {
    if (depth > MAX_DEPTH) {
      throw invalid(file, node.getStartMark().getLine(), "nests too deeply");
    }
    entries(file, node)
        .forEach(
            (name, value) -> {
              if (value instanceof ScalarNode scalar) {
                properties.put(prefix + name, scalar.getValue());
              } else {
                flatten(file, value, prefix + name + ".", depth + 1, properties);
              }
            });
  }

  private static Map<String, Node> entries(Path file, Node node) {
    if (!(node instanceof MappingNode mapping)) {
      throw invalid(
          file, node.getStartMark().getLine(), "should hold entries of the form 'name: value'");
    }
    Map<String, Node> entries = new HashMap<>();
    for (NodeTuple entry : mapping.getValue()) {
      if (!(entry.getKeyNode() instanceof ScalarNode key)
          || key.getValue().equals("<<")
          || entries.put(key.getValue().toLowerCase(Locale.ROOT), entry.getValueNode()) != null) {
        throw invalid(
            file,
            entry.getKeyNode().getStartMark().getLine(),
            "repeats a name, or has one that is not plain text");
      }
    }
    return entries;
  }

  private static InlayException invalid(Path file, int lineFromZero, String finding) {
    return InlayException.refused(
        "Line " + (lineFromZero + 1) + " of " + file + " " + finding + ". Correct it.");
  }
}
