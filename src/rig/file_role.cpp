// Which file is what.
#include <algorithm>

#include "core/text.h"
#include "rig/piece.h"

namespace voxrender {
namespace {

std::size_t count_named(const std::vector<VoxInstance>& objects, const Rig& rig) {
    return std::ranges::count_if(objects, [&](const VoxInstance& object) {
        return find_named(rig.parts, object.name) != nullptr;
    });
}

std::shared_ptr<const Rig> best_built_in_rig(const std::vector<VoxInstance>& objects) {
    std::shared_ptr<const Rig> best = built_in_rig(built_in_rig_names().front());
    std::size_t most = count_named(objects, *best);
    const std::size_t with_names = std::ranges::count_if(
        objects, [](const VoxInstance& object) { return !object.name.empty(); });
    for (const std::string& name : built_in_rig_names()) {
        if (most == with_names) break;  // No other can do better, so none is parsed.
        const std::shared_ptr<const Rig> rig = built_in_rig(name);
        const std::size_t count = count_named(objects, *rig);
        if (count > most && 2 * count > objects.size()) {
            most = count;
            best = rig;
        }
    }
    return best;
}

// "espada", or "espada_solar"; not "espadachim".
std::string item_named(const Rig& rig, const std::string& name) {
    const std::string lower = lower_case(name);
    std::string longest;
    for (const Item& item : rig.items) {
        const std::size_t size = item.name.size();
        if (item.ring || size <= longest.size() || !lower.starts_with(lower_case(item.name)))
            continue;
        if (lower.size() == size ||
            std::string_view("_-. 0123456789").find(lower[size]) != std::string::npos) {
            longest = item.name;
        }
    }
    return longest;
}

// In a set's folder, a file is the item that its name mentions, or else the set's first.
std::string item_by_folder(const Rig& rig, const Path& path) {
    const std::string folder = std::filesystem::absolute(path).lexically_normal().parent_path();
    const std::string stem = lower_case(path.stem().string());
    for (const ItemSet& set : rig.sets) {
        if (set.folder.empty() || set.items.empty()) continue;
        if (!(Path(folder) / "").string().ends_with((Path("/") / set.folder / "").string()))
            continue;
        for (const std::string& item : set.items) {
            if (stem.find(lower_case(item)) != std::string::npos) return item;
        }
        return set.items.front();
    }
    return "";
}

}  // namespace

FileRole classify_file(const ModelFile& file, const Path& path,
                       const std::shared_ptr<const Rig>& rig) {
    std::vector<VoxInstance> objects;
    if (file.vox) objects = visible_objects(*file.vox, 0);
    FileRole role{.rig = rig ? rig : best_built_in_rig(objects)};
    if (objects.empty()) return role;

    role.item = item_named(*role.rig, path.stem());
    if (role.item.empty()) role.item = item_by_folder(*role.rig, path);
    const bool alone = objects.size() == 1;
    if (role.item.empty() && alone && find_named(role.rig->items, objects[0].name) != nullptr) {
        role.item = objects[0].name;
    }
    const Item* item = find_named(role.rig->items, role.item);
    const bool follows = 2 * count_named(objects, *role.rig) > objects.size();
    if (item == nullptr) {
        role.kind = follows ? FileKind::rigged : FileKind::scene;
        return role;
    }
    // What is worn comes both on the canvas and as a small file with a marker.
    const bool on_canvas = role.rig->canvas == file.vox->grids[objects[0].grid].size;
    const bool small_form = alone && !on_canvas && !item->part.empty() && !item->drawn.empty() &&
                            !find_markers(*file.vox, objects, role.rig->marker_slot).empty();
    if (follows && !small_form) {
        role.kind = FileKind::rigged;
    } else if (on_canvas && !item->part.empty()) {
        role.kind = FileKind::rigged;
        role.sole_part = item->part;
    } else if (!item->drawn.empty() || !item->stowed.empty()) {
        role.kind = FileKind::item;
    }
    return role;
}

}  // namespace voxrender
