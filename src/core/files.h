// Reading and writing whole files. Failures are Errors that name the file and the cause.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"

namespace voxrender {

using Path = std::filesystem::path;

inline constexpr std::size_t max_file_bytes = std::size_t{1} << 30;

// What read_file throws for a file that Git LFS has not fetched.
struct LfsPointer : Error {
    using Error::Error;
};

// "-" is standard input.
[[nodiscard]] std::string read_file(const Path& path);

// Creates the folders above it. The file holds its old bytes or all of the new ones, never a mix.
// `companion` writes a file that goes with it, once this one is known to fit; if either fails, both
// stay as they were.
void write_file(const Path& path, std::string_view bytes,
                const std::function<void()>& companion = {});

// Returns once a file's bytes, or the names in a folder, would outlast a loss of power. To replace
// a file for good: write a draft, sync it, rename it, and sync the folder.
void sync_to_disk(const Path& path);

// Absolute, with its links followed as far as it exists; as given if that cannot be done.
[[nodiscard]] Path real_path(const Path& path);

// These follow links, and are false for what cannot be reached.
[[nodiscard]] bool path_exists(const Path& path);
[[nodiscard]] bool is_file(const Path& path);
[[nodiscard]] bool is_folder(const Path& path);

// Whether it exists and is one of `files`, under any name.
[[nodiscard]] bool is_one_of(const Path& path, std::span<const Path> files);

// Throws if `out` is one of them.
void protect_inputs(const Path& out, std::span<const Path> inputs);

// In lower case, with its dot.
[[nodiscard]] std::string extension_of(const Path& path);

// Whether Windows keeps the name for a device, as it does "nul" and "com1".
[[nodiscard]] bool is_windows_device(std::string_view name);

// A pose, job or object name as one path component that cannot leave its folder.
[[nodiscard]] std::string safe_file_name(std::string_view name);

}  // namespace voxrender
