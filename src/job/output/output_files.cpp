#include "job/output/output_files.h"

#include <fmt/core.h>

#include <utility>

#include "core/text.h"
#include "core/unicode.h"

namespace voxrender {
namespace {

std::string name_key(const Path& path) {
    return folded(real_path(path).string());
}

}  // namespace

void OutputFiles::protect(std::span<const Path> inputs) {
    const std::scoped_lock lock(mutex);
    for (const Path& input : inputs) input_keys.insert(name_key(input));
}

void OutputFiles::protect_goldens(const Path& folder) {
    folder_key = name_key(folder / "x");
    folder_key.pop_back();
}

void OutputFiles::claim(std::span<const Path> paths, const std::string& owner) {
    const std::scoped_lock lock(mutex);
    std::map<std::string, std::string> claimed;
    for (const Path& path : paths) {
        const std::string key = name_key(path);
        if (input_keys.contains(key)) {
            throw Error(path, "this is one of the inputs; choose another name for the output");
        }
        if (!folder_key.empty() && key.starts_with(folder_key))
            throw Error(path, "only `approve` writes in the golden folder: choose another name");
        if (const auto other = owners.find(key); other != owners.end() && other->second != owner) {
            throw Error(path, fmt::format("{} and {} both write this file; rename one of them",
                                          other->second, owner));
        }
        if (!claimed.emplace(key, owner).second) {
            throw Error(path,
                        "two outputs would get this name; --atlas needs the placeholders of --out, "
                        "and names that differ only in case, in their extension or in \"/\" and "
                        "\"_\" need renaming");
        }
    }
    owners.merge(claimed);
}

void OutputFiles::add_stale(std::vector<Path> paths) {
    const std::scoped_lock lock(mutex);
    stale.insert(std::move(paths));
}

void OutputFiles::set_aside_stale(const Reporter& reporter) {
    const std::scoped_lock lock(mutex);
    for (std::vector<Path> paths : std::exchange(stale, {})) {
        std::erase_if(paths, [&](const Path& path) {
            return !is_file(path) || owners.contains(name_key(path)) ||
                   input_keys.contains(name_key(path));
        });
        for (const Path& path : paths) {
            std::error_code failure;
            std::filesystem::rename(path, Path(path) += ".stale", failure);
            if (failure) {
                throw Error(path, "it is left from an earlier run, and cannot be renamed: " +
                                      failure.message());
            }
        }
        if (paths.empty()) continue;
        const std::string more =
            paths.size() == 1 ? "" : " (with " + counted(paths.size() - 1, "more file") + ")";
        warn(reporter, paths[0], "left from an earlier run, so renamed to end in .stale" + more);
    }
}

}  // namespace voxrender
