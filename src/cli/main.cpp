// Picks a command, runs it, and turns its outcome into an exit status.
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "cli/arguments.h"
#include "cli/manual.h"
#include "cli/terminal.h"
#include "core/parallel.h"
#include "core/text.h"
#include "platform/process.h"

namespace voxrender {
namespace {

std::vector<Command> all_commands() {
    return {render_command(),       sheet_command(),   turntable_command(), info_command(),
            check_command(),        rig_command(),     list_command(),      export_command(),
            export_model_command(), texture_command(), init_command(),      test_command(),
            approve_command(),      merge_command(),   store_command(),     run_command(),
            diff_command()};
}

// An example of each of the three commands that draw, and then every command.
void print_commands(const std::vector<Command>& commands) {
    fmt::print(
        "voxrender turns voxel models into pictures, and tests them against golden images.\n\n");
    for (const Command& command : std::span(commands).first(3))
        fmt::print("  voxrender {}\n", command.examples[0]);
    fmt::print("\nCommands, each with its own --help:\n");
    for (const Command& command : commands)
        fmt::print("  {:<14}{}\n", command.name, command.summary);
}

// A first word that names no file, and is a slip away from a command, was meant as that command.
void check_first_word(const std::string& word, const std::vector<Command>& commands) {
    if (word.find_first_of("-./") != std::string::npos || path_exists(word)) return;
    if (nearest_name(word, names_of(commands))) {
        throw Error("voxrender", unknown_name("command", word, names_of(commands)));
    }
}

std::vector<Option> machine_options(int& threads, Isa* isa) {
    const auto set_isa = [isa](const OptionValue& value) {
        const Isa cap = isas[choice_value(value, "instruction set", names_of(isas))].isa;
        if (isa != nullptr) *isa = cap;
    };
    return in_topic(
        "Every command",
        {whole_option("threads", "How many cores to use (all)", threads, 1, 1024),
         {"isa", join(names_of(isas), "|"), "The best instruction set to use", set_isa}});
}

int execute(Command command, const std::string& program, std::span<const std::string> words,
            const Reporter& reporter) {
    int threads = 0;
    append(command.options, machine_options(threads, command.isa));
    if (!parse_arguments(command, program, words)) return exit_fine;
    int status = exit_fine;
    with_threads(threads, [&] { status = command.run(reporter); });
    return status;
}

int run(std::vector<std::string> words, const Reporter& reporter) {
    if (words.empty()) {
        throw Error("voxrender", "nothing to do; try: voxrender model.vox, or --help");
    }
    if (words[0] == "help") {
        words.erase(words.begin());
        words.emplace_back("--help");
    }
    if (words[0] == "--version") {
        fmt::print("voxrender {}\n", VOXRENDER_VERSION);
        return exit_fine;
    }
    const std::vector<Command> commands = all_commands();
    if (words[0] == "--man") {
        int threads = 0;
        fmt::print("{}", manual_page(commands, machine_options(threads, nullptr)));
        return exit_fine;
    }
    if (words.size() > 1 && find_named(commands, words[0] + ' ' + words[1]) != nullptr) {
        words[1] = words[0] + ' ' + words[1];
        words.erase(words.begin());
    }
    if (const Command* named = find_named(commands, words[0])) {
        return execute(*named, "voxrender " + words[0], std::span(words).subspan(1), reporter);
    }
    check_first_word(words[0], commands);
    if (words[0] == "--help" || words[0] == "-h") print_commands(commands);
    Command usual = commands[0];
    usual.summary =
        "\n--version prints the version, and --man the manual page. With no command, it is render.";
    usual.examples.clear();
    return execute(usual, "voxrender", words, reporter);
}

}  // namespace
}  // namespace voxrender

int main(int argc, char** argv) {
    voxrender::prepare_process();
    const voxrender::Reporter reporter = voxrender::terminal_reporter();
    try {
        const int status = voxrender::run({argv + 1, argv + argc}, reporter);
        voxrender::finish_output();
        return status;
    } catch (const voxrender::Error& error) {
        reporter.report(error);
    } catch (const std::bad_alloc&) {
        reporter.report(
            voxrender::Error("voxrender", "out of memory; try a smaller scale, or fewer threads"));
    } catch (const std::exception& error) {
        reporter.report(voxrender::Error("voxrender", error.what()));
    }
    if (voxrender::window_closes_on_exit()) {
        voxrender::print_status("Press Enter to close this window.");
        std::getchar();
    }
    return voxrender::exit_error;
}
