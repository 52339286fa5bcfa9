// A named setting, described once for the command line, suites and project files.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/files.h"

namespace voxrender {

// A value as the user gave it.
struct OptionValue {
    std::string text;         // "true" or "false" for a flag.
    Place where;              // "--scale", or its place in a file.
    Path folder;              // What a relative path starts from; empty on the command line.
    bool from_shell = false;  // Otherwise it is from a file, which every system reads alike.
};

// Throws an Error that says what is accepted.
using SetOption = std::function<void(const OptionValue&)>;

struct Option {
    std::string name;        // "scale" is --scale, and a key in a suite. Empty for an argument.
    std::string value_name;  // "PX" in the help. Empty for a flag.
    std::string help;
    SetOption set;
    bool repeats = false;  // `set` is called once for each value.
    bool required = false;
    std::string topic = "Options";  // Its heading in the help.
};

[[nodiscard]] bool flag_value(const OptionValue& value);
[[nodiscard]] double number_value(const OptionValue& value, double least, double most);
[[nodiscard]] int whole_value(const OptionValue& value, int least, int most);
[[nodiscard]] Path path_value(const OptionValue& value);

// The position of the value among `choices`; `kind` names them in the error.
[[nodiscard]] std::size_t choice_value(const OptionValue& value, const std::string& kind,
                                       const std::vector<std::string>& choices);

// Each of these writes to `target`, which must outlive the option.
[[nodiscard]] Option flag_option(std::string name, std::string help, bool& target);
[[nodiscard]] Option path_option(std::string name, std::string value_name, std::string help,
                                 Path& target);
// A comma list, which may also be given several times.
[[nodiscard]] Option list_option(std::string name, std::string value_name, std::string help,
                                 std::vector<std::string>& target);

[[nodiscard]] Option number_option(std::string name, std::string value_name, std::string help,
                                   auto& target, double least, double most) {
    return {
        std::move(name), std::move(value_name), std::move(help),
        [&target, least, most](const OptionValue& v) { target = number_value(v, least, most); }};
}

[[nodiscard]] Option whole_option(std::string name, std::string help, auto& target, int least,
                                  int most) {
    return {std::move(name), "N", std::move(help),
            [&target, least, most](const OptionValue& v) { target = whole_value(v, least, most); }};
}

// A word with no flag before it. `usage` is as in "SUITE", "FILE..." or "[GLOB...]".
[[nodiscard]] Option argument(std::string_view usage, std::string help, SetOption set);
[[nodiscard]] Option argument(std::string_view usage, std::string help, Path& target);
[[nodiscard]] Option argument(std::string_view usage, std::string help, std::vector<Path>& target);

[[nodiscard]] Option repeating(Option option);
[[nodiscard]] Option required(Option option);
[[nodiscard]] std::vector<Option> in_topic(const char* topic, std::vector<Option> options);
[[nodiscard]] std::vector<Option> options_named(std::vector<Option> options, const Names& names);

}  // namespace voxrender
