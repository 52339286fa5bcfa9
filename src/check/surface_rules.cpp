// The rules about what shows: palette slots, faces that share a plane, and the number of quads.
#include <fmt/core.h>

#include <algorithm>
#include <bitset>

#include "check/inspection.h"
#include "core/text.h"

namespace voxrender {
namespace {

using Slots = std::bitset<256>;

Slots slots_of(const Cells& cells) {
    std::array<bool, 256> used{};
    for (const std::uint8_t slot : cells.slots) used[slot] = true;
    Slots slots;
    for (int slot = 1; slot < 256; ++slot) slots[slot] = used[slot];
    return slots;
}

Slots slots_of(const Ramp& ramp) {
    return ~Slots() >> (255 - ramp.last_slot + ramp.first_slot) << ramp.first_slot;
}

std::string ramp_text(const Ramp& ramp) {
    return fmt::format("the {} slots, {}-{}", ramp.name, ramp.first_slot, ramp.last_slot);
}

void check_needs(Inspection& inspection, const std::string& object, const Names& needs,
                 const Slots& used) {
    if (!inspection.has_slots()) return;
    for (const Ramp& ramp : inspection.rig().ramps) {
        if (!contains(needs, ramp.name) || (used & slots_of(ramp)).any()) continue;
        inspection.report("slot-unused", object,
                          fmt::format("no voxel is in {}, so a change of {} will not show on it",
                                      ramp_text(ramp), ramp.name));
    }
}

// The eye cannot tell them apart, as after a picker or a palette's import.
bool looks_like(Rgba first, Rgba second) {
    return std::max({std::abs(first.r - second.r), std::abs(first.g - second.g),
                     std::abs(first.b - second.b)}) <= 2;
}

// The slot of the ramp whose colour a free slot has, or 0.
int mimicked_slot(const Inspection& inspection, const Ramp& ramp, int slot, bool ramp_is_used) {
    constexpr int least_blanks = 6;  // So many slots of one colour were never given one.
    const std::vector<Material>& palette = inspection.file.materials;
    const Rgba color = palette[slot].color;
    // MagicaVoxel's own palette has greys there, and greys are everywhere.
    if (!ramp_is_used && looks_like(color, {color.g, color.g, color.g})) return 0;
    for (int own = ramp.first_slot; own <= ramp.last_slot && own < std::ssize(palette); ++own) {
        if (looks_like(color, palette[own].color) &&
            std::ranges::count(palette, palette[own].color, &Material::color) < least_blanks)
            return own;
    }
    return 0;
}

void check_lookalikes(Inspection& inspection, const Object& object, const Makeup& makeup,
                      const Slots& used) {
    if (!inspection.has_slots()) return;
    Slots free = used;
    for (const Ramp& ramp : inspection.rig().ramps) free &= ~slots_of(ramp);
    for (const Ramp& ramp : inspection.rig().ramps) {
        if (makeup.ramps && !contains(*makeup.ramps, ramp.name)) continue;
        for (int slot = 1; slot < 256; ++slot) {
            const int own =
                free[slot] ? mimicked_slot(inspection, ramp, slot, (used & slots_of(ramp)).any())
                           : 0;
            if (own == 0) continue;
            const auto cells =
                object.cells.where([&](Coord cell) { return object.cells.at(cell) == slot; });
            inspection.report("slot-lookalike", object.name(),
                              fmt::format("{} will not change with the {}: slot {} is free, though "
                                          "it has the colour of slot {}; use that one, or another "
                                          "colour",
                                          voxels_text(cells), ramp.name, slot, own),
                              cells);
        }
    }
}

void check_slots(Inspection& inspection, const Object& object, const Makeup& makeup,
                 const Slots& used) {
    check_needs(inspection, object.name(), makeup.needs, used);
    check_lookalikes(inspection, object, makeup, used);
    for (const Ramp& ramp : inspection.rig().ramps) {
        const Slots own = slots_of(ramp);
        if (!makeup.ramps || contains(*makeup.ramps, ramp.name) || (used & own).none()) continue;
        const auto cells =
            object.cells.where([&](Coord cell) { return own[object.cells.at(cell)]; });
        inspection.report("slot-misused", object.name(),
                          fmt::format("{} will change colour with the {}; {}, are not for this "
                                      "object, so use a free slot",
                                      voxels_text(cells), ramp.name, ramp_text(ramp)),
                          cells);
    }
}

void check_band(Inspection& inspection, const Object& object) {
    const CellBox& box = inspection.limits_of(*object.part).clear_of;
    if (box.empty()) return;
    const auto cells = object.cells.where([&](Coord cell) {
        return holds(box, cell) && std::ranges::any_of(cell_sides, [&](Coord side) {
                   return !holds(box, cell + side) && object.cells.at(cell + side) == 0;
               });
    });
    if (cells.empty()) return;
    inspection.report("hat-band", object.name(),
                      fmt::format("{} will flicker against the faces of {}; make it one voxel "
                                  "wider there",
                                  voxels_text(cells), quote(object.part->parent)),
                      cells, {box});
}

// Two parts fill one cell, and nothing covers one of its faces. Each cell is told once.
void check_coincidence(Inspection& inspection, const std::vector<const Object*>& parts) {
    const auto is_open = [&](Coord cell) {
        return std::ranges::none_of(parts, [&](auto* part) { return part->cells.at(cell) != 0; });
    };
    for (auto later = parts.begin(); later != parts.end(); ++later) {
        const Cells& own = (*later)->cells;
        std::vector<const Object*> near;
        std::copy_if(parts.begin(), later, std::back_inserter(near), [&](const Object* other) {
            const bool worn_together =
                other->part == (*later)->part || other->part->slot != (*later)->part->slot;
            return worn_together && boxes_meet(own.box, other->cells.box);
        });
        if (near.empty()) continue;
        std::map<const Object*, std::vector<Coord>> shared;
        for (const Coord cell : own.filled) {
            const auto other = std::ranges::find_if(
                near, [&](const Object* part) { return part->cells.at(cell) != 0; });
            if (other == near.end()) continue;
            if (std::ranges::any_of(cell_sides, [&](Coord side) {
                    return own.at(cell + side) == 0 && is_open(cell + side);
                })) {
                shared[*other].push_back(cell);
            }
        }
        for (const auto& [other, cells] : shared) {
            inspection.report("coincident-faces", (*later)->name(),
                              fmt::format("it shares {} with {}, where their faces will flicker; "
                                          "keep them in only one of the two",
                                          voxels_text(cells), quote(other->name())),
                              cells);
        }
    }
}

void check_quads(Inspection& inspection, const Object& object, std::size_t budget) {
    if (6 * object.cells.filled.size() <= budget) return;
    const std::size_t quads = count_quads(object.cells);
    if (quads <= budget) return;
    inspection.report("quad-budget", object.name(),
                      fmt::format("it takes {} merged quads, and the budget is {}; use larger "
                                  "patches of one colour",
                                  quads, budget),
                      object.cells.filled);
}

}  // namespace

void check_surfaces(Inspection& inspection) {
    const Limits& limits = inspection.judge.limits;
    const Rig& rig = inspection.rig();
    const bool is_item = inspection.role.kind == FileKind::item;
    std::vector<const Object*> parts;
    Slots used_anywhere;
    bool has_body = false;
    for (const Object& object : inspection.objects) {
        const Slots used = slots_of(object.cells);
        used_anywhere |= used;
        if ((object.part == nullptr && !is_item) || object.cells.filled.empty()) continue;
        if (limits.quads) check_quads(inspection, object, *limits.quads);
        if (is_item) {
            check_slots(inspection, object, limits.items.at(inspection.role.item), used);
            continue;
        }
        check_slots(inspection, object, inspection.limits_of(*object.part), used);
        check_band(inspection, object);
        if (!object.markers.empty()) {
            inspection.report("stray-marker", object.name(),
                              fmt::format("{} will be deleted: slot {} is the marker of held items",
                                          voxels_text(object.markers), rig.marker_slot),
                              object.markers);
        }
        has_body |= is_trunk_or_limb(object.part, rig);
        parts.push_back(&object);
    }
    if (has_body) check_needs(inspection, "", limits.body_needs, used_anywhere);
    if (inspection.judge.severity("coincident-faces") != Severity::off) {
        check_coincidence(inspection, parts);
    }
}

}  // namespace voxrender
