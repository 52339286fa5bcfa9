// The rule that a character faces its rig's way. Its feet, its face, or its head and tail tell.
#include <fmt/core.h>

#include <algorithm>

#include "check/inspection.h"

namespace voxrender {
namespace {

// Signs that it faces backwards, of one kind. Any that says otherwise clears them.
struct FacingSigns {
    std::string words;
    const Object* object = nullptr;
    std::vector<Coord> marked;
    bool denied = false;

    void add(const Object& from, bool backwards, const std::vector<Coord>& cells) {
        denied |= !backwards;
        if (object == nullptr) object = &from;
        append(marked, cells);
    }
};

double mean_y(const std::vector<Coord>& cells) {
    double sum = 0;
    for (const Coord cell : cells) sum += cell.y;
    return sum / double(cells.size());
}

// `ahead` is 1 if the rig's files face +Y, and otherwise -1.
FacingSigns signs_of_feet(const Inspection& inspection, int ahead) {
    constexpr double least_offset = 0.3;  // Of a foot's middle from its leg's.
    FacingSigns signs{"its toes point"};
    for (const Limb& limb : inspection.rig().limbs) {
        const Object* shin = inspection.object_of(*find_named(inspection.rig().parts, limb.part));
        if (shin == nullptr || limb.foot.empty()) continue;
        const double toes = ahead * ((limb.foot.low.y + limb.foot.high.y) / 2 - limb.end.y);
        const auto foot = shin->cells.where([&](Coord cell) { return cell.z < limb.foot.high.z; });
        const auto leg = shin->cells.where([&](Coord cell) { return cell.z >= limb.foot.high.z; });
        if (toes < least_offset || foot.empty() || leg.empty()) continue;
        signs.add(*shin, ahead * (mean_y(foot) - mean_y(leg)) < -least_offset, foot);
    }
    return signs;
}

// Eyes and a mouth are what a head has in no ramp, with skin to their left and their right.
FacingSigns signs_of_face(const Inspection& inspection, int ahead) {
    FacingSigns signs{"its face looks"};
    const Rig& rig = inspection.rig();
    const RigPart* part = find_named(rig.parts, rig.face);
    const Object* head = part != nullptr ? inspection.object_of(*part) : nullptr;
    if (head == nullptr || !inspection.has_slots()) return signs;
    const Cells& cells = head->cells;
    const auto ramp_of = [&](Coord cell) {
        return std::ranges::find_if(rig.ramps, [slot = cells.at(cell)](const Ramp& ramp) {
            return slot >= ramp.first_slot && slot <= ramp.last_slot;
        });
    };
    const auto is_skin = [&](Coord cell) {
        const auto ramp = ramp_of(cell);
        return ramp != rig.ramps.end() && contains(inspection.limits_of(*part).needs, ramp->name);
    };
    const auto features = [&](int way) {
        std::vector<Coord> found;
        for (int z = cells.box.low.z; z <= cells.box.high.z; ++z) {
            std::vector<Coord> since_skin;
            bool after_skin = false;
            for (int x = cells.box.low.x; x <= cells.box.high.x; ++x) {
                Coord cell(x, (way > 0 ? cells.box.high : cells.box.low).y, z);
                while (holds(cells.box, cell) && cells.at(cell) == 0) cell.y -= way;
                if (is_skin(cell)) {
                    if (after_skin) append(found, since_skin);
                    after_skin = true;
                    since_skin.clear();
                } else if (cells.at(cell) != 0 && ramp_of(cell) == rig.ramps.end()) {
                    since_skin.push_back(cell);
                }
            }
        }
        return found;
    };
    const std::vector<Coord> behind = features(-ahead);
    signs.add(*head, behind.size() >= 2 && features(ahead).empty(), behind);
    return signs;
}

// A part that hangs by its back belongs in front of the trunk, and the other way round.
FacingSigns signs_of_ends(const Inspection& inspection, int ahead) {
    FacingSigns signs{"its front end points"};
    const Object* trunk = inspection.object_of(inspection.rig().parts.front());
    if (trunk == nullptr || trunk->cells.filled.empty()) return signs;
    for (const Object& object : inspection.objects) {
        if (object.part == nullptr || !object.part->pivot_share || &object == trunk) continue;
        const double belongs = 0.5 - object.part->pivot_share->y;
        if (belongs == 0 || object.cells.filled.empty()) continue;
        const double offset = ahead * (mean_y(object.cells.filled) - mean_y(trunk->cells.filled));
        if (std::abs(offset) < size_of(trunk->cells.box).y / 4.0) continue;
        signs.add(object, belongs * offset < 0, object.cells.filled);
    }
    return signs;
}

}  // namespace

void check_facing(Inspection& inspection) {
    const int ahead = inspection.rig().front_degrees == 0 ? 1 : -1;
    for (const auto find_signs : {signs_of_feet, signs_of_face, signs_of_ends}) {
        FacingSigns signs = find_signs(inspection, ahead);
        if (signs.object == nullptr || signs.denied) continue;
        return inspection.report(
            "built-backwards", signs.object->name(),
            fmt::format("{} to {}Y, and the front is {}Y; flip the voxels along Y", signs.words,
                        ahead > 0 ? '-' : '+', ahead > 0 ? '+' : '-'),
            std::move(signs.marked));
    }
}

}  // namespace voxrender
