// The rules about where the voxels of a part are.
#include <fmt/core.h>

#include <algorithm>

#include "check/inspection.h"
#include "core/text.h"

namespace voxrender {
namespace {

int neighbours(const Cells& cells, Coord cell) {
    return std::ranges::count_if(cell_sides,
                                 [&](Coord side) { return cells.at(cell + side) != 0; });
}

// Parts may grow into each other's boxes. Within its range, a voxel is another part's only when it
// plugs a hole in that part.
const RigPart* true_owner(const Inspection& inspection, const Object& object, Coord cell,
                          bool in_range) {
    if (object.part->worn) return nullptr;
    for (const RigPart& part : inspection.rig().parts) {
        if (part.box.empty() || part.worn || !holds(inspection.limits_of(part).box, cell)) continue;
        if (!in_range) return &part;
        const Object* other = inspection.object_of(part);
        if (other == nullptr || other->cells.at(cell) != 0) continue;
        if (neighbours(other->cells, cell) > std::max(2, neighbours(object.cells, cell)))
            return &part;
    }
    return nullptr;
}

void report_range(Inspection& inspection, const Object& object, const std::string& whose,
                  const Region& range, const std::vector<Coord>& outside) {
    if (outside.empty()) return;
    const Names boxes = mapped(range, box_text);
    inspection.report("out-of-range", object.name(),
                      fmt::format("{} {} outside {}, which is {}", voxels_text(outside),
                                  outside.size() == 1 ? "is" : "are", whose, join(boxes, "; or ")),
                      outside, range);
}

void check_range(Inspection& inspection, const Object& object) {
    const Rig& rig = inspection.rig();
    const PartLimits& limits = inspection.limits_of(*object.part);
    const Region* range = &limits.range;
    if (const Item* item = find_named(rig.items, inspection.role.item)) {
        const Region& own = inspection.judge.limits.items.at(item->name).range;
        if (item->part == object.part->name && !own.empty()) range = &own;
    }
    std::array<const std::string*, 256> ramp_of{};  // Only those with a range of their own.
    for (const auto& entry : limits.ramp_ranges) {
        const Ramp& ramp = *find_named(rig.ramps, entry.first);
        std::fill(&ramp_of[ramp.first_slot], &ramp_of[ramp.last_slot] + 1, &entry.first);
    }

    std::vector<Coord> outside;
    std::map<std::string, std::vector<Coord>> outside_by_ramp;
    std::map<const RigPart*, std::vector<Coord>> by_owner;
    for (const Coord cell : object.cells.filled) {
        if (holds(limits.box, cell) || holds(limits.cap, cell)) continue;
        const std::string* ramp = ramp_of[object.cells.at(cell)];
        const bool in_range = allows(ramp != nullptr ? limits.ramp_ranges.at(*ramp) : *range, cell);
        if (const RigPart* owner = true_owner(inspection, object, cell, in_range)) {
            by_owner[owner].push_back(cell);
        } else if (!in_range) {
            (ramp != nullptr ? outside_by_ramp[*ramp] : outside).push_back(cell);
        }
    }
    report_range(inspection, object, "its range", *range, outside);
    for (const auto& [ramp, cells] : outside_by_ramp) {
        report_range(inspection, object, "the range for " + ramp, limits.ramp_ranges.at(ramp),
                     cells);
    }
    for (const auto& [owner, cells] : by_owner) {
        inspection.report("wrong-part", object.name(),
                          fmt::format("{} {} in {}, and will not turn with it", voxels_text(cells),
                                      cells.size() == 1 ? "belongs" : "belong", quote(owner->name)),
                          cells, {inspection.limits_of(*owner).box});
    }
}

void check_cap(Inspection& inspection, const Object& object) {
    const CellBox& cap = inspection.limits_of(*object.part).cap;
    std::vector<Coord> missing;
    each_cell(cap, [&](Coord cell) {
        if (object.cells.at(cell) == 0) missing.push_back(cell);
    });
    if (missing.empty()) return;
    inspection.report("joint-cap", object.name(),
                      fmt::format("its cap lacks {}, so a hole opens when the joint bends; fill {}",
                                  voxels_text(missing), box_text(cap)),
                      missing, {cap});
}

// One end of a part, along an axis.
struct End {
    int axis = 2;
    int way = 1;  // +1 for the high end, -1 for the low one.

    [[nodiscard]] int of(const CellBox& box) const { return (way > 0 ? box.high : box.low)[axis]; }
};

// Marks the voxels past `wanted`, or the last layer of a part that stops short of it.
void report_end(Inspection& inspection, const std::string& rule, const Object& object, End end,
                int wanted, const std::string& why) {
    const int found = end.of(object.cells.box);
    const int from = end.way * found > end.way * wanted ? wanted + end.way : found;
    const char axis = "xyz"[end.axis];
    inspection.report(
        rule, object.name(),
        fmt::format("it ends at {} {}, not at {} {}: {}", axis, found, axis, wanted, why),
        object.cells.where([&](Coord cell) { return end.way * (cell[end.axis] - from) >= 0; }),
        {inspection.limits_of(*object.part).box});
}

void check_height(Inspection& inspection, const Object& object, int height) {
    const CellBox& box = inspection.limits_of(*object.part).box;
    const int floor = static_cast<int>(inspection.rig().floor.value_or(glm::dvec3(0.0)).z);
    for (const End end : {End{2, -1}, End{2, 1}}) {
        const int wanted = end.way > 0 ? floor + height - 1 : floor;
        if (end.of(box) != wanted || end.of(object.cells.box) == wanted) continue;
        report_end(inspection, "body-height", object, end, wanted,
                   fmt::format("the body must stand on the floor and be {} voxels tall", height));
    }
}

// Both bones must span their boxes. They may overlap at the joints, but not pass the limb's end.
void check_limb(Inspection& inspection, const Limb& limb) {
    const RigPart& lower = *find_named(inspection.rig().parts, limb.part);
    const RigPart& upper = *find_named(inspection.rig().parts, lower.parent);
    if (!lower.pivot) return;
    const glm::dvec3 bone = limb.end - *lower.pivot;
    const glm::dvec3 length = glm::abs(bone);
    const int axis = length.z >= std::max(length.x, length.y) ? 2 : length.y >= length.x ? 1 : 0;
    const int outward = bone[axis] < 0 ? -1 : 1;
    for (const RigPart* part : {&upper, &lower}) {
        const Object* object = inspection.object_of(*part);
        if (object == nullptr || object->cells.filled.empty() || part->box.empty()) continue;
        for (const End end : {End{axis, -outward}, End{axis, outward}}) {
            const bool is_tip = part == &lower && end.way == outward;
            if (is_tip && !limb.foot.empty() && inspection.judge.limits.height) continue;
            const int wanted = end.of(inspection.limits_of(*part).box);
            const int excess = end.way * (end.of(object->cells.box) - wanted);
            if (excess == 0 || (excess > 0 && !is_tip)) continue;
            report_end(inspection, "limb-length", *object, end, wanted,
                       "poses rely on the length of each limb");
        }
    }
}

}  // namespace

void check_parts(Inspection& inspection) {
    const std::optional<int> height = inspection.judge.limits.height;
    for (const Object& object : inspection.objects) {
        if (object.part == nullptr || object.cells.filled.empty()) continue;
        check_range(inspection, object);
        if (inspection.object_of(*object.part) != &object) continue;
        check_cap(inspection, object);
        if (height && !object.part->worn) check_height(inspection, object, *height);
    }
    for (const Limb& limb : inspection.rig().limbs) check_limb(inspection, limb);
}

}  // namespace voxrender
