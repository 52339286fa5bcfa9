#include "rig/fitting/stacking.h"

#include "rig/fitting/gather.h"
#include "rig/roles.h"

namespace voxrender {
namespace {

struct PartFile {
    PartSource source;
    Bone bone;
    CellBox box;  // Once it is mirrored, and turned to face -Y.
};

std::vector<PartFile> name_part_files(const std::vector<LoadedModel>& files, const Names& stems,
                                      const Lattice& to_front, int frame) {
    const std::vector<std::optional<Bone>> as_named = name_bones(stems);
    Names names;
    std::vector<PartFile> parts;
    for (std::size_t i = 0; i < files.size(); ++i) {
        CellBox box;
        for (const Part& object : numbered_objects(*files[i].model, frame))
            box.add(box_around(moved_cells(object_cells(object, files[i].model->name), to_front)));
        if (box.empty()) continue;
        names.push_back(as_named[i] ? stems[i] : stems[i] + " right");
        parts.push_back({{.objects = {names.back()}, .file = files[i].path}, {}, box});
        if (as_named[i]) continue;
        names.push_back(stems[i] + " left");
        parts.push_back(
            {{.objects = {names.back()}, .file = files[i].path, .mirror = true},
             {},
             {{-box.high.x, box.low.y, box.low.z}, {-box.low.x, box.high.y, box.high.z}}});
    }
    std::vector<PartFile> known;
    const std::vector<std::optional<Bone>> bones = name_bones(names);
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (const auto& bone = bones[i]) known.push_back({parts[i].source, *bone, parts[i].box});
    }
    return known;
}

// As files that are each about their own centre do.
bool lie_in_a_heap(const std::vector<PartFile>& parts) {
    CellBox all;
    int tallest = 0;
    for (const PartFile& part : parts) {
        all.add(part.box);
        tallest = std::max(tallest, part.box.high.z - part.box.low.z);
    }
    return 4 * (all.high.z - all.low.z) < 5 * tallest + 4;
}

// The trunk rises from z = 0 and the legs hang from there. The arms hang beside the trunk's top.
void stack_parts(std::vector<PartFile>& parts) {
    int trunk_top = 0;
    int shoulders = 0;
    CellBox trunk{glm::ivec3(0), glm::ivec3(0)};
    std::map<std::pair<bool, Side>, glm::ivec2> limbs;  // Twice the middle X, and the lowest Z.
    for (PartFile& part : parts) {
        const glm::ivec3 size = part.box.high - part.box.low;
        glm::ivec3 low(-size.x / 2, -size.y / 2, trunk_top);
        if (part.bone.side == Side::middle) {
            trunk_top += size.z;
            if (part.bone.kind <= BoneKind::chest) {
                shoulders = trunk_top;
                trunk.add({low, low + size});
            }
        } else {
            const bool is_arm = part.bone.kind <= BoneKind::hand;
            const int way = part.bone.side == Side::right ? -1 : 1;
            const int width = trunk.high.x - trunk.low.x;
            const int out = is_arm ? width + size.x : std::max(size.x, width - size.x);
            const glm::ivec2 start(trunk.low.x + trunk.high.x + way * out, is_arm ? shoulders : 0);
            glm::ivec2& limb = limbs.try_emplace({is_arm, part.bone.side}, start).first->second;
            limb.y -= size.z;
            low.x = (limb.x - size.x) / 2;
            low.z = limb.y;
        }
        part.source.offset = low - part.box.low;
    }
}

}  // namespace

std::vector<PartSource> place_part_files(const std::vector<LoadedModel>& files, const Names& stems,
                                         double front_degrees, int frame) {
    if (files.size() < 2) return {};
    std::vector<PartFile> parts =
        name_part_files(files, stems, quarter_turns(front_degrees - 180), frame);
    const auto is_part = [&](const LoadedModel& file) {
        return std::ranges::any_of(parts,
                                   [&](auto& part) { return part.source.file == file.path; });
    };
    if (!is_part(files[0]) || !is_part(files[1])) return {};
    std::ranges::stable_sort(parts, {}, [](const PartFile& part) { return part.bone.kind; });
    if (lie_in_a_heap(parts)) stack_parts(parts);
    std::vector<PartSource> sources;
    sources.reserve(parts.size());
    for (PartFile& part : parts) {
        part.source.offset = quarter_turns(180 - front_degrees).axes * part.source.offset;
        sources.push_back(part.source);
    }
    return sources;
}

}  // namespace voxrender
