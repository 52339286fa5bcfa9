// Reads a command's arguments into its options.
#pragma once

#include <span>

#include "cli/command.h"

namespace voxrender {

// "-s,--scale"; empty for an argument.
[[nodiscard]] std::string flags_of(const Option& option);

// Returns false if it printed the command's help instead. `program` is how the help names it.
[[nodiscard]] bool parse_arguments(const Command& command, const std::string& program,
                                   std::span<const std::string> words);

}  // namespace voxrender
