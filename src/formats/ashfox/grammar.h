// The statements of the Ashfox dialect that is read, as a table for the parser.
#pragma once

#include <span>
#include <string_view>

namespace voxrender::ashfox {

struct Rule {
    std::string_view within;  // The kinds of statement whose blocks may hold it.
    std::string_view kind;
    // Its heading, ending in "{" or ";". N is a name, S a string, E an expression and T a type.
    // "a|b" is either word. Names, strings and such choices go to Statement::names.
    std::string_view form;
    std::string_view properties;  // Those that its block accepts; "*" for any name.
};

[[nodiscard]] std::span<const Rule> grammar();

}  // namespace voxrender::ashfox
