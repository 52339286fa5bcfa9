#include "rig/asset_cache.h"

#include <algorithm>
#include <set>

#include "model/frames.h"
#include "model/voxels.h"
#include "rig/values.h"

namespace voxrender {
namespace {

constexpr std::size_t max_entries = 96;
constexpr std::size_t max_bytes = std::size_t{16} << 20;
constexpr std::size_t entries_of_any_size = 2;  // One file and its model.

}  // namespace

std::shared_ptr<const TomlValue> AssetCache::table(const Path& path) {
    static std::mutex reading;  // A table that is being read ahead is waited for.
    const std::scoped_lock lock(reading);
    return get<TomlValue>("table " + path.string(), [&] { return read_table(path); });
}

std::shared_ptr<const Rig> AssetCache::rig(const std::string& name) {
    if (name.empty() || name == guessed_rig_name) return nullptr;
    return *get<std::shared_ptr<const Rig>>("rig " + name, [&] { return load_rig(name); });
}

std::size_t AssetCache::bytes_of(const Model& model) {
    std::size_t bytes = model.parts.size() * sizeof(Part);
    std::set<const void*> counted = {nullptr};
    const auto count_grid = [&](const std::shared_ptr<const Grid>& grid) {
        if (counted.insert(grid.get()).second) bytes += grid->voxels.size() * sizeof(Voxel);
    };
    for (const Part& part : model.parts) {
        count_grid(part.grid);
        if (counted.insert(part.shape.get()).second) bytes += shape_bytes(*part.shape);
    }
    if (!model.nodes) return bytes;
    for (const FrameNode& node : *model.nodes) {
        for (const FrameKey& key : node.keys) count_grid(key.grid);
    }
    return bytes + model.nodes->size() * sizeof(FrameNode);
}

std::shared_ptr<const void> AssetCache::find(const std::string& key) {
    const std::scoped_lock lock(mutex);
    const auto found = std::ranges::find(entries, key, &Entry::key);
    if (found == entries.end()) return nullptr;
    entries.splice(entries.begin(), entries, found);
    return found->value;
}

std::shared_ptr<const void> AssetCache::keep(Entry entry) {
    const std::scoped_lock lock(mutex);
    const auto found = std::ranges::find(entries, entry.key, &Entry::key);
    if (found != entries.end()) return found->value;
    entries.push_front(std::move(entry));
    std::size_t count = 0;
    std::size_t bytes = 0;
    entries.remove_if([&](const Entry& kept) {
        const bool full = count >= max_entries || bytes + kept.bytes > max_bytes;
        if (full && count >= entries_of_any_size && (kept.bytes > 0 || count >= max_entries))
            return true;
        ++count;
        bytes += kept.bytes;
        return false;
    });
    return entries.front().value;
}

}  // namespace voxrender
