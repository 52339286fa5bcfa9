#include "core/option.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/folders.h"
#include "core/text.h"

namespace voxrender {

bool flag_value(const OptionValue& value) {
    return choice_value(value, "value", {"false", "true"}) == 1;
}

double number_value(const OptionValue& value, double least, double most) {
    const auto number = parse_number(value.text);
    if (!number || *number < least || *number > most) {
        const bool comma = value.text.find(',') != std::string::npos;
        throw Error(value.where,
                    fmt::format("{} is not a number from {} to {}{}", quote(value.text), least,
                                most, comma ? "; decimals are written with a point" : ""));
    }
    return *number;
}

int whole_value(const OptionValue& value, int least, int most) {
    const auto number = parse_number(value.text);
    if (!number || *number < least || *number > most || *number != std::floor(*number)) {
        throw Error(value.where, fmt::format("{} is not a whole number from {} to {}",
                                             quote(value.text), least, most));
    }
    return static_cast<int>(*number);
}

Path path_value(const OptionValue& value) {
    if (value.text.empty()) throw Error(value.where, "the path is empty");
    return value.from_shell ? spelled_as_on_disk(value.text)
                            : stored_path(value.folder, value.text);
}

std::size_t choice_value(const OptionValue& value, const std::string& kind,
                         const std::vector<std::string>& choices) {
    const auto found = std::ranges::find(choices, lower_case(value.text));
    if (found == choices.end()) throw Error(value.where, unknown_name(kind, value.text, choices));
    return found - choices.begin();
}

Option flag_option(std::string name, std::string help, bool& target) {
    return {std::move(name), "", std::move(help),
            [&target](const OptionValue& value) { target = flag_value(value); }};
}

Option path_option(std::string name, std::string value_name, std::string help, Path& target) {
    return {std::move(name), std::move(value_name), std::move(help),
            [&target](const OptionValue& value) { target = path_value(value); }};
}

Option list_option(std::string name, std::string value_name, std::string help,
                   std::vector<std::string>& target) {
    const auto add_items = [&target](const OptionValue& value) {
        const std::vector<std::string> items = split_list(value.text);
        if (items.empty()) throw Error(value.where, "the list is empty");
        append(target, items);
    };
    return repeating({std::move(name), std::move(value_name), std::move(help), add_items});
}

Option argument(std::string_view usage, std::string help, SetOption set) {
    const bool optional = usage.starts_with('[');
    const std::size_t dots = usage.find("...");
    return {.value_name = std::string(usage.substr(0, dots).substr(optional ? 1 : 0)),
            .help = std::move(help),
            .set = std::move(set),
            .repeats = dots != std::string_view::npos,
            .required = !optional};
}

Option argument(std::string_view usage, std::string help, Path& target) {
    return argument(usage, std::move(help), path_option("", "", "", target).set);
}

Option argument(std::string_view usage, std::string help, std::vector<Path>& target) {
    return argument(usage, std::move(help),
                    [&target](const OptionValue& value) { target.push_back(path_value(value)); });
}

Option repeating(Option option) {
    option.repeats = true;
    return option;
}

Option required(Option option) {
    option.required = true;
    return option;
}

std::vector<Option> in_topic(const char* topic, std::vector<Option> options) {
    for (Option& option : options) option.topic = topic;
    return options;
}

std::vector<Option> options_named(std::vector<Option> options, const Names& names) {
    std::erase_if(options, [&](const Option& option) { return !contains(names, option.name); });
    return options;
}

}  // namespace voxrender
