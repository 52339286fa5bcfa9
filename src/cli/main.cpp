// Parses the command line, runs one command, and turns its outcome into an exit status.
#include <CLI/CLI.hpp>

#include <algorithm>
#include <deque>

#include "cli/command.h"
#include "cli/terminal.h"

namespace voxrender {

#define COMMAND(name) Command name();
#include "command_list.inc"
#undef COMMAND

namespace {

std::vector<Command> all_commands() {
#define COMMAND(name) name(),
    return {
#include "command_list.inc"
    };
}

void add_option(CLI::App& app, const Option& option) {
    const std::string where = option.positional ? option.value_name : "--" + option.name;
    const std::string names =
        option.letter == 0 ? where : std::string{'-', option.letter, ','} + where;
    const auto set = [&option, where](const std::string& text) { option.set({text, where, {}}); };
    if (option.value_name.empty()) {
        app.add_flag_callback(
            names, [set] { set("true"); }, option.help);
        return;
    }
    const auto set_each = [set](const CLI::results_t& texts) {
        std::ranges::for_each(texts, set);
        return true;
    };
    CLI::Option* added = app.add_option(names, set_each, option.help)->required(option.required);
    if (!option.positional) added->type_name(option.value_name);
    if (option.repeats && option.positional) added->expected(1, -1)->allow_extra_args();
    added->multi_option_policy(option.repeats ? CLI::MultiOptionPolicy::TakeAll
                                              : CLI::MultiOptionPolicy::TakeLast);
}

int run(std::vector<std::string> words, const Reporter& reporter) {
    std::vector<Command> commands = all_commands();
    auto command = std::ranges::find(commands, words.empty() ? "" : words[0], &Command::name);
    if (command == commands.end()) throw Error("voxrender", "name a command");
    words.erase(words.begin());
    CLI::App app(command->summary, "voxrender " + command->name);
    for (const Option& option : command->options) add_option(app, option);
    try {
        std::ranges::reverse(words);  // CLI11 takes them last first.
        app.parse(words);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? exit_fine : exit_error;
    }
    return command->run(reporter);
}

}  // namespace
}  // namespace voxrender

int main(int argc, char** argv) {
    const voxrender::Reporter reporter = voxrender::terminal_reporter();
    try {
        return voxrender::run({argv + 1, argv + argc}, reporter);
    } catch (const voxrender::Error& error) {
        reporter.print(error.what());
    }
    return voxrender::exit_error;
}
