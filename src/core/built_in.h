// The rigs, tables and pages under assets/ that are compiled into the program.
#pragma once

#include <string_view>

#include "core/lists.h"

namespace voxrender {

struct BuiltInFile {
    std::string_view name;  // Relative to assets/, as in "rigs/humanoid.toml".
    std::string_view bytes;
};

[[nodiscard]] const std::vector<BuiltInFile>& built_in_files();

// Requires a name from built_in_files().
[[nodiscard]] inline std::string_view built_in_file(std::string_view name) {
    return built_in_files().at(index_named(built_in_files(), name)).bytes;
}

}  // namespace voxrender
