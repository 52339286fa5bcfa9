// A command of the program. They are defined under commands/.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/error.h"
#include "core/option.h"
#include "trace/isa.h"

namespace voxrender {

inline constexpr int exit_fine = 0;
inline constexpr int exit_findings = 1;  // Differences or findings.
inline constexpr int exit_error = 2;     // Bad usage, unreadable input or unwritable output.

// The options write to state that `run` keeps alive. Every command also has --threads and --isa.
struct Command {
    std::string name;
    std::string summary;
    Names examples;  // Each without the program's name.
    std::vector<Option> options;
    std::function<int(const Reporter&)> run;  // Returns the exit status.
    // Removes what an earlier run left that could pass for this one's. It comes before `run`, and
    // also after bad usage, when only the options that are valid have been set.
    std::function<void()> clear_stale = [] {};
    Isa* isa = nullptr;  // Where --isa goes, if it draws cells.
};

// Writes a file for people to edit, but never over another. With no path, or "-", it is printed.
// `companion` is as for write_file.
void write_new_table(
    const std::filesystem::path& out, std::string_view text,
    const std::function<void()>& companion = [] {});

[[nodiscard]] Command render_command();
[[nodiscard]] Command sheet_command();
[[nodiscard]] Command turntable_command();
[[nodiscard]] Command info_command();
[[nodiscard]] Command check_command();
[[nodiscard]] Command rig_command();
[[nodiscard]] Command list_command();
[[nodiscard]] Command export_command();
[[nodiscard]] Command export_model_command();
[[nodiscard]] Command texture_command();
[[nodiscard]] Command init_command();
[[nodiscard]] Command test_command();
[[nodiscard]] Command approve_command();
[[nodiscard]] Command merge_command();
[[nodiscard]] Command store_command();
[[nodiscard]] Command run_command();
[[nodiscard]] Command diff_command();

}  // namespace voxrender
