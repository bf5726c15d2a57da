package dev.inlay.cli.options;

import dev.inlay.table.InlayException;
import dev.inlay.table.Tables;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.reader.UnicodeReader;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * Reads --options-file. The command line outranks a table's entry, and that the file's top level.
 * Values stay text, and no error quotes one, since it may be a credential.
 */
public final class OptionsFile {
  private static final String TABLES = "tables";
  private static final int MAX_BYTES = 1_000_000;

  /** The launcher or the error path acts on these before the file is read. */
  private static final Set<Option> ONLY_TYPED =
      EnumSet.of(Option.MEMORY, Option.JSON, Option.HELP, Option.VERSION, Option.OPTIONS_FILE);

  private static final Set<Option> ONLY_AT_TOP =
      EnumSet.of(Option.MAX_TIME, Option.REPORT, Option.METRICS_FILE, Option.QUIET);
  private static final Pattern URI = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]*:/");

  /**
   * What to run.
   *
   * @param tables empty if {@code common} names the one table
   */
  public record Contents(Arguments common, List<Arguments> tables) {}

  /** The options that one level of the file sets, and the flags that it turns off. */
  private record Level(Map<Option, List<String>> values, Set<Option> off) {}

  private final Path file;
  private final Arguments typed;

  private OptionsFile(Path file, Arguments typed) {
    this.file = file;
    this.typed = typed;
  }

  public static Contents read(Path file, Arguments typed) {
    Contents contents = new OptionsFile(file, typed).contents();
    if (typed.command() == Command.UNDO && contents.common.has(Option.DRY_RUN)) {
      throw InlayException.refused(
          file + " sets 'dry-run', but undo has no dry run. To undo, remove that line.");
    }
    return contents;
  }

  private Contents contents() {
    Node root = compose();
    Map<String, NodeTuple> entries = entries(root, true);
    NodeTuple listed = entries.remove(TABLES);
    Level top = level(entries, Set.of());
    Arguments common = combine(List.of(top));
    if (listed == null) {
      return new Contents(common, List.of());
    } else if (top.values.containsKey(Option.TABLE)) {
      throw invalid(listed.getKeyNode(), "there is both 'table' and 'tables'. Keep one");
    }
    if (!(listed.getValueNode() instanceof SequenceNode list) || list.getValue().isEmpty()) {
      throw invalid(listed.getKeyNode(), "'tables' needs a list, with lines like '- table: PATH'");
    }
    List<Level> tables = list.getValue().stream().map(this::table).toList();
    if (typed.has(Option.TABLE)) {
      return new Contents(typedTable(top, tables), List.of());
    } else if (typed.command() == Command.UNDO) {
      throw InlayException.refused("undo takes one table at a time. Name it with --table.");
    }
    return new Contents(
        common, tables.stream().map(table -> combine(List.of(top, table))).toList());
  }

  /** A table that is typed gets the options of its entry, if it has one. */
  private Arguments typedTable(Level top, List<Level> tables) {
    Arguments untyped = typed.without(Option.TABLE);
    for (Level table : tables.stream().sorted(Comparator.comparing(this::isElsewhere)).toList()) {
      Arguments listed = new OptionsFile(file, untyped).combine(List.of(top, table));
      if (listed.has(Option.CATALOG)
          ? listed.table().equals(typed.table())
          : isSamePlace(listed.table(), typed.table())) {
        return listed;
      }
    }
    return combine(List.of(top));
  }

  /** Whether an entry names another catalog or branch than the command line. */
  private boolean isElsewhere(Level table) {
    return Stream.of(Option.CATALOG, Option.BRANCH)
        .filter(option -> typed.has(option) && table.values.containsKey(option))
        .anyMatch(option -> !Objects.equals(table.values.get(option), typed.values().get(option)));
  }

  private static boolean isSamePlace(String one, String other) {
    try {
      return Files.isSameFile(Tables.localPath(one), Tables.localPath(other));
    } catch (IOException | InlayException e) {
      return one.replaceFirst("/$", "").equals(other.replaceFirst("/$", ""));
    }
  }

  private Node compose() {
    try (Reader reader = new UnicodeReader(Files.newInputStream(file))) {
      if (Files.size(file) > MAX_BYTES) {
        throw InlayException.refused(file + " is larger than 1 MB. Is it the options file?");
      }
      Node root = composer(reader).getSingleNode();
      if (root == null) {
        throw InlayException.refused(file + " is empty. Give it lines such as 'table: PATH'.");
      }
      return root;
    } catch (MarkedYAMLException e) {
      throw invalid(
          e.getProblemMark().getLine(),
          "this is not one YAML document. Indent with plain spaces, and put quotes around a value that holds ': ' or starts with a sign");
    } catch (NoSuchFileException e) {
      throw InlayException.refused("There is no file " + file + ". Check --options-file.");
    } catch (IOException | YAMLException e) {
      throw InlayException.refused(
          "Cannot read "
              + file
              + ". Check that you may read it, and that it is YAML in UTF-8, nested at most 50 deep and with at most 50 aliases.");
    }
  }

  /** The library would merge a mapping into itself for ever. */
  private Composer composer(Reader reader) {
    LoaderOptions limits = new LoaderOptions();
    limits.setMergeOnCompose(true);
    return new Composer(new ParserImpl(new StreamReader(reader), limits), new Resolver(), limits) {
      @Override
      protected MappingNode asMappingNode(Node merged) {
        if (merged.isTwoStepsConstruction()) {
          throw invalid(merged, "'<<' merges this entry into itself. Name another anchor");
        }
        return super.asMappingNode(merged);
      }
    };
  }

  private Level table(Node node) {
    if (node instanceof ScalarNode) {
      return new Level(Map.of(Option.TABLE, List.of(text(node, TABLES))), Set.of());
    }
    Level level = level(entries(node, true), ONLY_AT_TOP);
    if (!level.values.containsKey(Option.TABLE)) {
      throw invalid(node, "this entry names no table. Add 'table: PATH'");
    }
    return level;
  }

  private Level level(Map<String, NodeTuple> entries, Set<Option> misplaced) {
    Level level = new Level(new EnumMap<>(Option.class), EnumSet.noneOf(Option.class));
    entries.forEach(
        (name, entry) -> {
          Node key = entry.getKeyNode();
          Option option = Option.of("--" + name);
          if (option == null) {
            throw invalid(key, Parser.unknown("--" + name.replaceFirst("(?s)[^\\w-].*", "")));
          } else if (ONLY_TYPED.contains(option)) {
            throw invalid(key, "'" + name + "' works only on the command line. Give it there");
          } else if (misplaced.contains(option)) {
            throw invalid(key, "'" + name + "' applies to all tables. Move it above 'tables'");
          } else if (!option.label().isEmpty()) {
            level.values.put(option, values(option, name, entry.getValueNode()));
          } else if (isOn(entry.getValueNode(), name)) {
            level.values.put(option, List.of());
          } else {
            level.off.add(option);
          }
        });
    return level;
  }

  private List<String> values(Option option, String name, Node node) {
    if (option == Option.CONF && node instanceof MappingNode) {
      return entries(node, false).entrySet().stream()
          .map(entry -> entry.getKey() + "=" + text(entry.getValue().getValueNode(), name))
          .toList();
    } else if (option.repeats()
        && node instanceof SequenceNode list
        && !list.getValue().isEmpty()) {
      List<String> items = list.getValue().stream().map(item -> text(item, name)).toList();
      return option == Option.COLUMNS ? List.of(ColumnList.format(items)) : items;
    }
    return List.of(text(node, name));
  }

  private boolean isOn(Node node, String name) {
    return switch (text(node, name).toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw invalid(node, "'" + name + "' is true or false");
    };
  }

  private String text(Node node, String name) {
    if (node.getTag().equals(Tag.NULL)) {
      throw invalid(node, "'" + name + "' lacks a value. Give one, or remove the line");
    }
    if (!(node instanceof ScalarNode scalar)) {
      throw invalid(node, "'" + name + "' needs one plain value here");
    }
    return scalar.getValue();
  }

  /** An option's name may be spelled as on the command line, or with underscores. */
  private Map<String, NodeTuple> entries(Node node, boolean areOptions) {
    if (!(node instanceof MappingNode mapping)) {
      throw invalid(node, "expected lines of the form 'name: value'");
    }
    Map<String, NodeTuple> entries = new LinkedHashMap<>();
    for (NodeTuple entry : mapping.getValue()) {
      String name = text(entry.getKeyNode(), "name");
      if (areOptions) {
        name = name.toLowerCase(Locale.ROOT).replace('_', '-').replaceFirst("^--", "");
      }
      if (entries.put(name, entry) != null) {
        throw invalid(entry.getKeyNode(), "'" + name + "' is given twice. Keep one");
      }
    }
    return entries;
  }

  /** Paths in the file count from its folder, since a scheduler's own folder is arbitrary. */
  private Arguments combine(List<Level> levels) {
    Map<Option, List<String>> values = new EnumMap<>(Option.class);
    for (Level level : levels) {
      values.keySet().removeAll(level.off);
      level.values.forEach((option, given) -> override(values, option, given));
    }
    boolean named = values.containsKey(Option.CATALOG) || typed.has(Option.CATALOG);
    values.replaceAll(
        (option, given) ->
            option.takesPath() && !(named && option == Option.TABLE)
                ? given.stream().map(path -> place(path)).toList()
                : given);
    typed.values().forEach((option, given) -> override(values, option, given));
    Arguments taken =
        new Arguments(typed.command(), values, List.of())
            .as(typed.command())
            .without(Option.OPTIONS_FILE);
    // A command that writes must not lose the wish that nothing be written.
    return typed.command() == Command.UNDO && values.containsKey(Option.DRY_RUN)
        ? taken.with(Option.DRY_RUN)
        : taken;
  }

  /** Settings add up, and of two with one name the later holds. */
  private static void override(Map<Option, List<String>> values, Option option, List<String> by) {
    List<String> all =
        new ArrayList<>(option == Option.CONF ? values.getOrDefault(option, List.of()) : List.of());
    all.addAll(by);
    values.put(option, all);
  }

  private String place(String path) {
    return path.isBlank() || path.startsWith("/") || URI.matcher(path).lookingAt()
        ? path
        : file.getParent() + "/" + path;
  }

  private InlayException invalid(Node node, String problem) {
    return invalid(node.getStartMark().getLine(), problem);
  }

  private InlayException invalid(int line, String problem) {
    return InlayException.refused(
        file + ", line " + (line + 1) + ": " + problem + (problem.endsWith(".") ? "" : "."));
  }
}
