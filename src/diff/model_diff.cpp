// Objects compared voxel by voxel, in every frame that has a key.
#include "diff/model_diff.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/text.h"
#include "diff/settings.h"
#include "model/frames.h"
#include "rig/rig.h"

namespace voxrender {
namespace {

constexpr std::size_t max_frames_listed = 8;

using CellList = std::vector<Coord>;

// Of two objects' voxels. Each pair of lists is in the old one's cells and in the new one's.
struct VoxelChanges {
    CellList added;
    CellList removed;
    std::array<CellList, 2> recolored;
    std::array<CellList, 2> refinished;  // Of the same colour, in another material.
    std::array<CellList, 2> reslotted;   // They look the same, from another slot.
    std::array<CellList, 2> markers;     // Those that the other object lacks.

    [[nodiscard]] std::size_t count() const {
        return added.size() + removed.size() + recolored[0].size() + refinished[0].size() +
               reslotted[0].size();
    }
};

// The slots of a ramp or of the marker mean something, whatever their colour.
bool is_reserved(int slot) {
    static const auto rig = load_rig("");
    return slot == rig->marker_slot || std::ranges::any_of(rig->ramps, [slot](const Ramp& ramp) {
               return slot >= ramp.first_slot && slot <= ramp.last_slot;
           });
}

bool nearly_equal(const Transform& first, const Transform& second, int columns = 4) {
    for (int column = 0; column < columns; ++column) {
        if (glm::distance(first[column], second[column]) > 1e-6) return false;
    }
    return true;
}

// Takes the old object's cells to those of the new one that are at the same places in the model.
std::optional<Lattice> lattice_between(const Part& before, const Part& after) {
    const Transform between = glm::inverse(object_place(after)) * object_place(before);
    Transform whole = between;
    for (int column = 0; column < 4; ++column) whole[column] = glm::round(whole[column]);
    const bool rigid = nearly_equal(
        Transform(glm::transpose(glm::dmat3(whole)) * glm::dmat3(whole)), Transform(1.0));
    if (!rigid || !nearly_equal(whole, between) || glm::length(whole[3]) > 4 * max_box_side)
        return std::nullopt;
    return Lattice{glm::mat<3, 3, int>(glm::dmat3(whole)), Coord(whole[3])};
}

std::string placement_text(const Part& before, const Part& after) {
    const Transform from = object_place(before);
    const Transform to = object_place(after);
    if (nearly_equal(from, to, 3)) return "moved by " + point_text(to[3] - from[3]);
    const glm::dmat3 change = glm::inverse(glm::dmat3(from)) * glm::dmat3(to);
    const bool rigid = nearly_equal(Transform(glm::transpose(change) * change), Transform(1.0));
    const std::string text = !rigid                         ? "scaled"
                             : glm::determinant(change) < 0 ? "mirrored"
                                                            : "turned";
    const glm::dvec3 shift = object_centre(after) - object_centre(before);
    return glm::length(shift) < 1.8 ? text : text + " and moved by " + point_text(shift);
}

struct Comparison {
    std::array<const Model*, 2> models;
    ModelDiff diff;
    // By the two stored objects and the way that they are laid on each other.
    std::map<std::tuple<const void*, const void*, std::array<int, 12>>,
             std::shared_ptr<const VoxelChanges>>
        known;

    // A part that is null has no voxels.
    [[nodiscard]] VoxelChanges compare_voxels(std::array<const Part*, 2> parts,
                                              const Lattice& onto) const {
        std::array<std::vector<PaintedCell>, 2> cells;
        for (const int side : {0, 1}) {
            if (parts[side] != nullptr) cells[side] = painted_cells(*models[side], *parts[side]);
        }
        const bool turned = onto.axes != Lattice().axes;
        for (PaintedCell& cell : cells[0]) {
            cell.at = turned ? lattice_cell(onto, cell.at) : cell.at + onto.offset;
        }
        if (turned) std::ranges::sort(cells[0], cell_order, &PaintedCell::at);
        Lattice back{glm::mat<3, 3, int>(glm::transpose(glm::dmat3(onto.axes)))};
        back.offset = -(back.axes * onto.offset);
        const bool slots_compare = models[0]->format == models[1]->format;
        const int marker_slot = load_rig("")->marker_slot;
        std::size_t marker_count = 0;
        VoxelChanges changes;
        each_cell_of_both(cells[0], cells[1], [&](const auto* before, const auto* after) {
            const bool was_marker = before && before->material == marker_slot;
            const bool is_marker = after && after->material == marker_slot;
            marker_count += was_marker || is_marker ? 1 : 0;
            if (was_marker && !is_marker)
                changes.markers[0].push_back(lattice_cell(back, before->at));
            if (is_marker && !was_marker) changes.markers[1].push_back(after->at);
            if (!before) return changes.added.push_back(after->at);
            if (!after) return changes.removed.push_back(lattice_cell(back, before->at));
            if (before->paint == no_paint || after->paint == no_paint) return;
            const auto add_to = [&](std::array<CellList, 2>& lists) {
                lists[0].push_back(lattice_cell(back, before->at));
                lists[1].push_back(after->at);
            };
            const bool reslotted = slots_compare && before->material != after->material;
            if (before->paint != after->paint ||
                (reslotted && (is_reserved(before->material) || is_reserved(after->material)))) {
                add_to(changes.recolored);
            } else if (!same_finish(models[0]->materials[before->material],
                                    models[1]->materials[after->material])) {
                add_to(changes.refinished);
            } else if (reslotted) {
                add_to(changes.reslotted);
            }
        });
        if (marker_count > max_object_markers) changes.markers = {};
        return changes;
    }

    std::shared_ptr<const VoxelChanges> voxel_changes(std::array<const Part*, 2> parts,
                                                      const Lattice& onto = {}) {
        std::array<int, 12> way{};
        for (int i = 0; i < 12; ++i) way[i] = i < 9 ? onto.axes[i / 3][i % 3] : onto.offset[i - 9];
        auto& changes = known[{parts[0] != nullptr ? stored_voxels(*parts[0]) : nullptr,
                               parts[1] != nullptr ? stored_voxels(*parts[1]) : nullptr, way}];
        if (!changes) changes = std::make_shared<VoxelChanges>(compare_voxels(parts, onto));
        return changes;
    }
};

// What one frame shows of an object's difference.
struct FrameChanges {
    std::shared_ptr<const VoxelChanges> voxels;
    std::string placement;
    std::string size;
};

FrameChanges frame_changes(Comparison& comparison, std::array<const Part*, 2> parts) {
    FrameChanges changes{comparison.voxel_changes(parts)};
    if (parts[0] == nullptr || parts[1] == nullptr) return changes;
    const Part& before = *parts[0];
    const Part& after = *parts[1];
    if (object_size(before) != object_size(after)) {
        changes.size = fmt::format("resized from {} to {}", dimensions_text(object_size(before)),
                                   dimensions_text(object_size(after)));
    }
    if (nearly_equal(object_place(before), object_place(after))) return changes;
    // An editor that resizes a grid renumbers its cells, and leaves the voxels where they were.
    const auto onto = changes.voxels->count() > 0 ? lattice_between(before, after) : std::nullopt;
    const auto in_place = onto ? comparison.voxel_changes(parts, *onto) : changes.voxels;
    if (in_place->count() < changes.voxels->count()) {
        changes.voxels = in_place;
        if (changes.size.empty()) changes.size = "its grid moved, and its voxels stayed";
    } else {
        changes.placement = placement_text(before, after);
    }
    return changes;
}

std::string change_text(std::string_view what, const std::string& from, const std::string& to) {
    if (from.empty()) return fmt::format("put in {} {}", what, quote(to));
    if (to.empty()) return fmt::format("taken out of {} {}", what, quote(from));
    return fmt::format("moved from {} {} to {}", what, quote(from), quote(to));
}

std::string group_path(const Part& part) {
    std::string path;
    for (const Group* group = part.group.get(); group != nullptr; group = group->parent.get()) {
        path.insert(0, path.empty() ? group->name : group->name + "/");
    }
    return path;
}

// What is the same in every frame.
std::vector<std::string> standing_changes(const Part& before, const Part& after) {
    std::vector<std::string> changes;
    if (before.name != after.name) changes.push_back("renamed from " + quote(before.name));
    if (before.hidden != after.hidden) changes.emplace_back(after.hidden ? "hidden" : "shown");
    if (before.layer != after.layer)
        changes.push_back(change_text("layer", before.layer, after.layer));
    if (group_path(before) != group_path(after))
        changes.push_back(change_text("group", group_path(before), group_path(after)));
    return changes;
}

// An object's difference, gathered over the frames.
struct ObjectRecord {
    ObjectPair pair;
    ObjectDiff diff;
    std::set<const VoxelChanges*> counted;  // Frames that share their voxels count once.
    std::size_t refinished = 0;
    std::size_t reslotted = 0;
    std::string placement;
    std::string size;
    std::array<CellList, 2> markers;
    std::vector<int> frames;  // Those in which it differs.
};

void add_frame(ObjectRecord& record, const FrameChanges& changes, int frame) {
    const VoxelChanges& voxels = *changes.voxels;
    if (voxels.count() == 0 && changes.placement.empty() && changes.size.empty()) return;
    record.frames.push_back(frame);
    if (record.placement.empty()) record.placement = changes.placement;
    if (record.size.empty()) record.size = changes.size;
    if (!record.counted.insert(&voxels).second) return;
    if (record.counted.size() == 1) record.markers = voxels.markers;
    record.diff.added += std::ssize(voxels.added);
    record.diff.removed += std::ssize(voxels.removed);
    record.diff.recolored += std::ssize(voxels.recolored[0]);
    record.refinished += voxels.refinished[0].size();
    record.reslotted += voxels.reslotted[0].size();
}

void add_marks(ModelDiff& diff, const ObjectPair& pair, std::array<const Part*, 2> parts,
               const FrameChanges& changes) {
    const VoxelChanges& voxels = *changes.voxels;
    for (const int side : {0, 1}) {
        if (!pair[side]) continue;
        const Part* other = parts[1 - side];
        const bool other_hidden = other != nullptr && other->hidden;
        if (parts[side]->hidden && other != nullptr && !other_hidden) continue;
        const auto mark = [&](MarkKind kind, const CellList* cells) {
            if (cells != nullptr && cells->empty()) return;
            diff.marks[side].push_back({*pair[side], kind, {changes.voxels, cells}});
        };
        const MarkKind lone = side == 0 ? MarkKind::removed : MarkKind::added;
        if (other == nullptr || other_hidden != parts[side]->hidden) {
            mark(lone, nullptr);
            continue;
        }
        if (!changes.placement.empty()) mark(MarkKind::altered, nullptr);
        mark(MarkKind::altered, &voxels.refinished[side]);
        mark(MarkKind::recolored, &voxels.recolored[side]);
        mark(lone, side == 0 ? &voxels.removed : &voxels.added);
    }
}

std::string frames_text(const std::vector<int>& frames) {
    std::vector<std::string> numbers;
    for (const int frame : frames) {
        if (numbers.size() < max_frames_listed) numbers.push_back(std::to_string(frame));
    }
    const std::size_t more = frames.size() - numbers.size();
    return fmt::format("{} {}{}", frames.size() == 1 ? "frame" : "frames", join(numbers),
                       more > 0 ? fmt::format(" and {} more", more) : "");
}

// `frames` is the number that were compared.
void finish_object(ObjectRecord record, std::size_t frames, ModelDiff& diff) {
    ObjectDiff& object = record.diff;
    if (!record.size.empty()) object.changes.push_back(record.size);
    if (!record.placement.empty()) object.changes.push_back(record.placement);
    if (record.refinished > 0)
        object.changes.push_back(counted(record.refinished, "voxel") + " in another material");
    if (record.reslotted > 0) {
        object.changes.push_back(counted(record.reslotted, "voxel") +
                                 " in another slot of the same colour");
    }
    if (object.presence == Presence::kept && record.frames.empty() && object.changes.empty())
        return;
    if (!record.frames.empty() && record.frames.size() < frames) {
        diff.animation.push_back(
            fmt::format("{} differs in {}", object.label, frames_text(record.frames)));
    }
    const auto& [lost, gained] = record.markers;
    if (lost.size() == 1 && gained.size() == 1) {
        diff.markers.push_back(fmt::format("moved from {} to {} in {}", cell_text(lost[0]),
                                           cell_text(gained[0]), object.label));
    } else {
        for (const Coord cell : lost)
            diff.markers.push_back(
                fmt::format("removed at {} in {}", cell_text(cell), object.label));
        for (const Coord cell : gained)
            diff.markers.push_back(fmt::format("added at {} in {}", cell_text(cell), object.label));
    }
    diff.objects.push_back(std::move(object));
}

std::vector<ObjectRecord> start_records(const Model& before, const Model& after,
                                        const std::vector<ObjectPair>& pairs) {
    const std::array labels = {object_labels(before), object_labels(after)};
    std::vector<ObjectRecord> records;
    for (const ObjectPair& pair : pairs) {
        const int side = pair[1] ? 1 : 0;
        const std::size_t part = pair[side].value_or(0);
        ObjectDiff object{(side == 0 ? before : after).parts[part].name, labels[side][part]};
        if (pair[0] && pair[1]) {
            object.changes = standing_changes(before.parts[*pair[0]], after.parts[*pair[1]]);
        } else {
            object.presence = side == 0 ? Presence::removed : Presence::added;
        }
        records.push_back({pair, object});
    }
    std::ranges::stable_sort(records, {}, [](const ObjectRecord& record) {
        return std::tie(record.diff.name, record.diff.label);
    });
    return records;
}

// Marking every object as moved would hide the voxels that changed.
void unmark_common_move(const Model& before, const Model& after,
                        const std::vector<ObjectPair>& pairs, ModelDiff& diff) {
    std::optional<glm::dvec3> move;
    for (const auto& [from, to] : pairs) {
        if (!from || !to) continue;
        const Transform old_place = object_place(before.parts[*from]);
        const Transform new_place = object_place(after.parts[*to]);
        if (!move) move = new_place[3] - old_place[3];
        if (!nearly_equal(translation(*move) * old_place, new_place)) return;
    }
    const auto is_move = [](const Mark& mark) {
        return mark.kind == MarkKind::altered && !mark.cells;
    };
    const auto only_moves = [&](const auto& marks) { return std::ranges::all_of(marks, is_move); };
    if (!move || std::ranges::none_of(diff.marks[1], is_move) ||
        std::ranges::all_of(diff.marks, only_moves))
        return;
    for (std::vector<Mark>& marks : diff.marks) std::erase_if(marks, is_move);
    diff.unmarked_move = *move;
}

}  // namespace

ModelDiff diff_models(const Model& before, const Model& after) {
    Comparison comparison{{&before, &after}};
    ModelDiff& diff = comparison.diff;
    const std::vector<ObjectPair> pairs = pair_objects(before, after);
    std::vector<ObjectRecord> records = start_records(before, after, pairs);
    const std::set<int> frames = key_frames(before, after);
    for (const int frame : frames) {
        const std::array shown = {parts_at(before, frame), parts_at(after, frame)};
        const bool marking = diff.marks[0].empty() && diff.marks[1].empty();
        for (ObjectRecord& record : records) {
            std::array<const Part*, 2> parts{};
            for (const int side : {0, 1}) {
                if (const auto part = record.pair[side]) parts[side] = &shown[side][*part];
            }
            const FrameChanges changes = frame_changes(comparison, parts);
            add_frame(record, changes, frame);
            if (marking) add_marks(diff, record.pair, parts, changes);
        }
        if (marking && !(diff.marks[0].empty() && diff.marks[1].empty())) diff.frame = frame;
    }
    if (diff.frame == 0) unmark_common_move(before, after, pairs, diff);
    for (ObjectRecord& record : records) finish_object(std::move(record), frames.size(), diff);
    if (!before.format.empty() && !after.format.empty()) diff_settings(before, after, pairs, diff);
    return std::move(diff);
}

}  // namespace voxrender
