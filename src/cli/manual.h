// The man page, made from the same commands and options as the help.
#pragma once

#include <span>

#include "cli/command.h"

namespace voxrender {

// In roff. `common` are the options that every command has.
[[nodiscard]] std::string manual_page(std::span<const Command> commands,
                                      std::span<const Option> common);

}  // namespace voxrender
