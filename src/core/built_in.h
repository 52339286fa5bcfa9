// The rigs, tables and pages under assets/ that are compiled into the program.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace voxrender {

struct BuiltInFile {
    std::string_view name;  // Relative to assets/, as in "rigs/humanoid.toml".
    std::string_view bytes;
};

[[nodiscard]] const std::vector<BuiltInFile>& built_in_files();

// Requires a name from built_in_files().
[[nodiscard]] inline std::string_view built_in_file(std::string_view name) {
    const auto found = std::ranges::find(built_in_files(), name, &BuiltInFile::name);
    if (found == built_in_files().end()) throw std::logic_error("no built-in " + std::string(name));
    return found->bytes;
}

}  // namespace voxrender
