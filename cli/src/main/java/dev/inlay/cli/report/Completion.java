package dev.inlay.cli.report;

import dev.inlay.cli.options.Command;
import dev.inlay.cli.options.Option;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A script that makes bash or zsh complete commands, options and their values.
 *
 * @param program what the user types to start Inlay
 */
public record Completion(String program) implements Report {
  private static final String SCRIPT =
      """
      # Completion for Inlay, in bash and zsh.
      if [ -n "${ZSH_VERSION:-}" ]; then
        type compdef >/dev/null || { autoload -U compinit && compinit; }
        autoload -U bashcompinit && bashcompinit
      fi
      _inlay() {
        local typed=${COMP_WORDS[COMP_CWORD]} offered='%s %s' at
        for ((at = 1; at < COMP_CWORD; at++)); do
          case ${COMP_WORDS[at]} in
      %s
          esac
        done
        case ${COMP_WORDS[COMP_CWORD-1]} in
          --strategy) offered='zorder sort' ;;
          --output-format) offered='parquet iceberg' ;;
          %s) offered= ;;
        esac
        # With no offer, the shell completes file names.
        COMPREPLY=($(compgen -W "$offered" -- "$typed"))
        return 0
      }
      complete -o default -F _inlay optimize inlay %s
      """;

  private String script() {
    List<Command> named =
        Arrays.stream(Command.values()).filter(command -> command != Command.OPTIMIZE).toList();
    return SCRIPT.formatted(
        named.stream().map(Command::word).collect(Collectors.joining(" ")),
        flags(Command.OPTIMIZE::takes, " "),
        named.stream()
            .map(
                command ->
                    "      " + command.word() + ") offered='" + flags(command::takes, " ") + "' ;;")
            .collect(Collectors.joining("\n")),
        flags(option -> !option.label().isEmpty(), "|"),
        Printable.shellCommand(List.of(program)));
  }

  private static String flags(Predicate<Option> wanted, String between) {
    return Arrays.stream(Option.values())
        .filter(wanted)
        .map(Option::flag)
        .collect(Collectors.joining(between));
  }

  @Override
  public void writeText(Page page) {
    script().lines().forEach(line -> page.line(Page.Tone.PLAIN, line));
  }

  @Override
  public void writeJson(Json json) {
    json.put("script", script());
  }
}
