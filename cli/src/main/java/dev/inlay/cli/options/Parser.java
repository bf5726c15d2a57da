package dev.inlay.cli.options;

import dev.inlay.table.InlayException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParseResult;

/**
 * Splits a command line into a command, options and operands. Commands are operands to picocli, not
 * subcommands, so that options may come first and a table may be called "scan". Its programmatic
 * API starts faster than its annotations.
 */
final class Parser {
  private static final String SEE_HELP = " See --help.";

  private Parser() {}

  static Arguments parse(List<String> words) {
    ParseResult result = split(joinColumnLists(words));
    Map<Option, List<String>> values = new EnumMap<>(Option.class);
    for (Option option : Option.values()) {
      if (result.hasMatchedOption(option.flag())) {
        values.put(
            option,
            option.label().isEmpty()
                ? List.of()
                : result.matchedOption(option.flag()).stringValues());
      }
    }
    List<String> operands = new ArrayList<>(result.matchedPositionalValue(0, List.<String>of()));
    if (words.isEmpty() || (!operands.isEmpty() && operands.get(0).equals("help"))) {
      values.put(Option.HELP, List.of());
      operands.remove("help");
    }
    Command command = takeCommand(operands);
    if (!values.containsKey(Option.HELP) && !values.containsKey(Option.VERSION)) {
      check(command, values.keySet(), operands);
    }
    return new Arguments(command, values, operands);
  }

  private static ParseResult split(List<String> words) {
    CommandSpec spec = CommandSpec.create();
    spec.addPositional(
        PositionalParamSpec.builder()
            .index("0..*")
            .type(List.class)
            .auxiliaryTypes(String.class)
            .build());
    for (Option option : Option.values()) {
      OptionSpec.Builder builder =
          option == Option.HELP
              ? OptionSpec.builder("-h", option.flag())
              : OptionSpec.builder(option.flag());
      if (option.label().isEmpty()) {
        builder.arity("0").type(boolean.class);
      } else if (option.repeats()) {
        builder.arity("1").paramLabel(option.label()).type(List.class).auxiliaryTypes(String.class);
      } else {
        builder.arity("1").paramLabel(option.label()).type(String.class);
      }
      spec.addOption(builder.build());
    }
    try {
      return new CommandLine(spec)
          .setExpandAtFiles(false)
          .setInterpolateVariables(false)
          .setPosixClusteredShortOptionsAllowed(false)
          .parseArgs(words.toArray(String[]::new));
    } catch (CommandLine.UnmatchedArgumentException e) {
      throw InlayException.refused(unknown(e.getUnmatched().get(0).replaceFirst("=.*", "")));
    } catch (CommandLine.MissingParameterException e) {
      OptionSpec option = (OptionSpec) e.getMissing().get(0);
      throw InlayException.refused(
          option.longestName()
              + " needs a value: "
              + option.longestName()
              + " "
              + option.paramLabel()
              + "."
              + SEE_HELP);
    } catch (CommandLine.OverwrittenOptionException e) {
      throw InlayException.refused(
          ((OptionSpec) e.getOverwritten()).longestName() + " is given more than once. Keep one.");
    } catch (CommandLine.ParameterException e) {
      throw InlayException.refused(e.getMessage() + "." + SEE_HELP);
    }
  }

  /** The shell cuts {@code --columns a, b} into two values. */
  private static List<String> joinColumnLists(List<String> words) {
    List<String> joined = new ArrayList<>();
    boolean inList = false;
    String last = "";
    for (String word : words) {
      if (inList && !word.startsWith("-") && (last.endsWith(",") || word.startsWith(","))) {
        last += word;
        joined.set(joined.size() - 1, last);
      } else {
        inList = last.equals(Option.COLUMNS.flag()) || word.startsWith(Option.COLUMNS.flag() + "=");
        last = word;
        joined.add(word);
      }
    }
    return joined;
  }

  private static Command takeCommand(List<String> operands) {
    String word = operands.isEmpty() ? "" : operands.get(0);
    for (Command command : Command.values()) {
      if (command.word().equals(word)) {
        operands.remove(0);
        return command;
      }
    }
    return Command.OPTIMIZE;
  }

  private static void check(Command command, Set<Option> options, List<String> operands) {
    for (Option option : options) {
      if (!command.takes(option)) {
        throw InlayException.refused(
            "The "
                + command.word()
                + " command does not take "
                + option.flag()
                + ". See "
                + command.word()
                + " --help.");
      }
    }
    if (command == Command.COMPLETION && !List.of("bash", "zsh").containsAll(operands)) {
      throw InlayException.refused("There is completion for bash and zsh. Name one, or none.");
    }
    int allowed = command == Command.DEMO || command == Command.COMPLETION ? 1 : 0;
    if (operands.size() > allowed) {
      throw InlayException.refused(
          "'"
              + operands.get(allowed)
              + "' is neither a command nor an option's value."
              + " Name the table with --table, put commas between columns, and quote a path that holds spaces."
              + SEE_HELP);
    }
  }

  static String unknown(String flag) {
    List<String> flags = Arrays.stream(Option.values()).map(Option::flag).toList();
    String letters = flag.toLowerCase(Locale.ROOT).replaceAll("[-_]", "");
    String start = letters.substring(0, Math.min(3, letters.length()));
    return "There is no option "
        + flag
        + "."
        + flags.stream()
            .filter(known -> !start.isEmpty() && known.startsWith("--" + start))
            .findFirst()
            .map(known -> " Did you mean " + known + "?")
            .orElse("")
        + SEE_HELP;
  }
}
