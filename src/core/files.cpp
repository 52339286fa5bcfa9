#include "core/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <iostream>

#include "core/error.h"
#include "core/memory.h"
#include "core/text.h"
#include "platform/files.h"
#include "platform/machine.h"

namespace voxrender {
namespace {

namespace fs = std::filesystem;

std::string last_failure() {
    return std::generic_category().message(errno);
}

void write_stream(const Path& path, std::string_view bytes, const Path& name) {
    std::ofstream stream(path, std::ios::binary);
    stream << bytes << std::flush;
    if (!stream) throw Error(name, "cannot write it: " + last_failure());
}

fs::file_status status_of(const Path& path) {
    std::error_code absent;
    return fs::status(path, absent);
}

std::string read_stream(std::istream& stream, const Path& path) {
    std::error_code unsized;  // Pipes have no size, and are read in growing steps.
    const std::size_t size = fs::file_size(path, unsized);
    std::string bytes;
    for (std::size_t room = unsized ? 1 << 16 : size + 1; stream; room *= 2) {
        const std::size_t filled = bytes.size();
        if (std::max(filled, unsized ? 0 : size) >= max_file_bytes) {
            throw Error(path, fmt::format("too large: the limit is {} MiB", max_file_bytes >> 20));
        }
        within_memory(path, [&] { reserve_in_large_pages(bytes, room); });
        bytes.resize(room);
        bytes.resize(filled + stream.read(bytes.data() + filled, room - filled).gcount());
    }
    if (!stream.eof()) throw Error(path, "cannot read it: " + last_failure());
    if (bytes.starts_with("version https://git-lfs")) {
        throw LfsPointer(path,
                         "this is a Git LFS pointer, not the file itself: run `git lfs pull`");
    }
    return bytes;
}

}  // namespace

std::string read_file(const Path& path) {
    if (path == "-") {
        static const std::string input = read_stream(std::cin, path);  // It can be read only once.
        return input;
    }
    if (is_folder(path)) {
        throw Error(path, "cannot read it: it is a folder, not a file");
    }
    std::ifstream stream(path, std::ios::binary);
    if (!stream) throw Error(path, "cannot read it: " + last_failure());
    return read_stream(stream, path);
}

void write_file(const Path& path, std::string_view bytes, const std::function<void()>& companion) {
    try {
        // A rename would replace a device or a pipe with a file.
        if (path_exists(path) && !is_file(path)) {
            write_stream(path, bytes, path);
            if (companion) companion();
            return;
        }
        const Path target = fs::weakly_canonical(fs::absolute(path));  // Keeps a link a link.
        fs::create_directories(target.parent_path());
        DraftFile draft(target.parent_path());
        if (companion) {
            write_stream(draft.path(), bytes, path);
            companion();
        }
        draft.save_as(target, bytes);
    } catch (const std::system_error& error) {
        throw Error(path, "cannot write it: " + error.code().message());
    }
}

void sync_to_disk(const Path& path) {
    try {
        flush_to_disk(path.empty() ? "." : path);
    } catch (const std::system_error& error) {
        throw Error(path, "cannot write it: " + error.code().message());
    }
}

Path real_path(const Path& path) {
    std::error_code unreachable;  // Reading or writing it will say why.
    const Path real = fs::weakly_canonical(fs::absolute(path), unreachable);
    return unreachable ? path : real;
}

bool path_exists(const Path& path) {
    return fs::exists(status_of(path));
}

bool is_file(const Path& path) {
    return fs::is_regular_file(status_of(path));
}

bool is_folder(const Path& path) {
    return fs::is_directory(status_of(path));
}

bool is_one_of(const Path& path, std::span<const Path> files) {
    return std::ranges::any_of(files, [&](const Path& file) {
        std::error_code absent;
        return fs::equivalent(file, path, absent);
    });
}

void protect_inputs(const Path& out, std::span<const Path> inputs) {
    if (is_one_of(out, inputs))
        throw Error(out, "it is an input, and is not overwritten; choose another name");
}

std::string extension_of(const Path& path) {
    return lower_case(path.extension().string());
}

bool is_windows_device(std::string_view name) {
    const std::string lower = lower_case(name);
    const bool port = lower.size() == 4 && (lower.starts_with("com") || lower.starts_with("lpt")) &&
                      lower[3] >= '0' && lower[3] <= '9';
    return port || lower == "con" || lower == "prn" || lower == "aux" || lower == "nul";
}

std::string safe_file_name(std::string_view name) {
    constexpr std::string_view forbidden = on_windows ? R"(/\<>:"|?*)" : R"(/\)";
    std::string safe(name);
    const bool only_dots = safe.find_first_not_of('.') == std::string::npos;
    for (char& letter : safe) {
        const bool control = static_cast<unsigned char>(letter) < ' ';
        if (only_dots || control || forbidden.find(letter) != forbidden.npos) letter = '_';
    }
    if (on_windows && is_windows_device(safe.substr(0, safe.find('.')))) safe.insert(0, "_");
    return safe.empty() ? "_" : safe;
}

}  // namespace voxrender
