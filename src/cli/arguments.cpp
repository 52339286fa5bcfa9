#include "cli/arguments.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "core/folders.h"
#include "core/text.h"

namespace voxrender {
namespace {

// Windows' shells leave wildcards to the program.
std::vector<std::string> files_named(const std::string& word, const Option& option) {
    std::vector<std::string> files;
    for (const Path& path : expand_wildcards(word)) files.push_back(path.string());
    if (files.size() > 1 && !option.repeats) {
        throw Error(word, "it matches " + counted(files.size(), "file") + ", but " +
                              option.value_name + " is one");
    }
    return files;
}

void add_option(CLI::App& app, const Option& option) {
    const bool positional = option.name.empty();
    const std::string where = positional ? option.value_name : "--" + option.name;
    const std::string names = positional ? where : flags_of(option);
    const auto set = [&option, where](const std::string& text) {
        option.set({text, where, {}, true});
    };
    if (option.value_name.empty()) {
        app.add_flag_callback(
               names, [set] { set("true"); }, option.help)
            ->group(option.topic);
        return;
    }
    const bool names_files = positional && option.value_name != "GLOB";
    const auto set_each = [=, &option](const CLI::results_t& texts) {
        for (const std::string& text : texts) {
            std::ranges::for_each(names_files ? files_named(text, option) : std::vector{text}, set);
        }
        return true;
    };
    CLI::Option* added = app.add_option(names, set_each, option.help)->required(option.required);
    if (!positional) added->type_name(option.value_name)->group(option.topic);
    if (option.repeats && positional) added->expected(1, -1)->allow_extra_args();
    added->multi_option_policy(option.repeats ? CLI::MultiOptionPolicy::TakeAll
                                              : CLI::MultiOptionPolicy::TakeLast);
}

// Names the first unknown option, if that is what went wrong.
std::string explain(const CLI::App& app, const Command& command, const CLI::ParseError& error) {
    for (const std::string& word : app.remaining()) {
        if (!word.starts_with('-')) continue;
        std::vector<std::string> names;
        for (const Option& option : command.options) {
            if (!option.name.empty()) names.push_back("--" + option.name);
        }
        return unknown_name("option", word.substr(0, word.find('=')), names);
    }
    return error.what() + ("\n  see: " + app.get_name() + " --help");
}

// Parsing stops at the first fault, which may come before --out.
void clear_stale_anyway(CLI::App& app, const Command& command) {
    for (CLI::Option* option : app.get_options()) {
        try {
            if (option->count() > 0) option->run_callback();
        } catch (const std::runtime_error&) {
            continue;  // The first fault is the one to report.
        }
    }
    command.clear_stale();
}

// CLI11 compares each option that it is given with all the others, which would slow every start.
bool may_be_needed(const Option& option, std::span<const std::string> words) {
    const std::string flag = "--" + option.name;
    return option.required || flags_of(option) != flag ||
           std::ranges::any_of(words, [&](const std::string& word) {
               return word.starts_with(flag) || word.starts_with("-h") ||
                      word.starts_with("--help");
           });
}

}  // namespace

std::string flags_of(const Option& option) {
    if (option.name.empty()) return "";
    const bool has_letter = contains(Names{"dirs", "elevation", "out", "scale"}, option.name);
    return (has_letter ? std::string{'-', option.name[0], ','} : "") + "--" + option.name;
}

bool parse_arguments(const Command& command, const std::string& program,
                     std::span<const std::string> words) {
    CLI::App app("", program);
    app.set_help_flag();  // It comes last, and not first.
    app.get_formatter()->column_width(32);
    app.allow_windows_style_options(false);  // /art/hero.vox is a file there too.
    for (const Option& option : command.options) {
        if (may_be_needed(option, words)) add_option(app, option);
    }
    app.set_help_flag("-h,--help", "Show this help")->group(command.options.back().topic);
    try {
        app.parse(
            std::vector<std::string>(words.rbegin(), words.rend()));  // It takes them last first.
    } catch (const CLI::Success& help) {
        fmt::print("{}\n\n", command.summary);
        for (const std::string& example : command.examples) fmt::print("  voxrender {}\n", example);
        if (!command.examples.empty()) fmt::print("\n");
        app.exit(help);
        return false;
    } catch (const CLI::ParseError& error) {
        clear_stale_anyway(app, command);
        throw Error(program, explain(app, command, error));
    } catch (const Error&) {
        clear_stale_anyway(app, command);
        throw;
    }
    command.clear_stale();
    return true;
}

}  // namespace voxrender
