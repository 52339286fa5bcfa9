#include "rig/fitting/guess.h"

#include <fmt/core.h>

#include <cmath>

#include "core/unicode.h"
#include "rig/fitting/figure.h"
#include "rig/fitting/gather.h"
#include "rig/fitting/stacking.h"
#include "rig/rotation.h"

namespace voxrender {
namespace {

constexpr int no_role = -1;

struct SeenObject {
    std::size_t file = 0;
    int number = 0;
    Names names;
    FilledCells cells;
    CellBox box;
    int role = no_role;
};

int upper_role(int role) {
    return role > head_role ? role / 2 * 2 : role;
}

// A hand belongs to the forearm if there is one, and else to the arm.
int role_of(const Bone& bone, const std::vector<std::optional<Bone>>& all) {
    if (bone.kind <= BoneKind::chest) return torso_role;
    if (bone.kind <= BoneKind::head) return head_role;
    const auto& uppers = bone.kind <= BoneKind::hand ? arm_roles : leg_roles;
    const int upper = uppers[bone.side == Side::right ? 0 : 1];
    const Bone& lower = roles[upper + 1].bone;
    return bone.kind >= lower.kind && contains(all, lower) ? upper + 1 : upper;
}

CellBox whole_box(const CellBoxes& boxes) {
    CellBox whole;
    for (const CellBox& box : boxes) whole.add(box);
    return whole;
}

struct Sighting {
    double front_degrees = 0;
    FoundFigure figure;
    bool unsure = false;
};

struct Guessing {
    const std::vector<LoadedModel>& files;
    int frame = 0;
    RigGuess guess;
    Tones tones;
    std::vector<SeenObject> objects;
    std::vector<PartSource> placed_files;  // Only if each file is a part.
    FoundFigure figure;                    // In the character's axes.

    [[nodiscard]] bool has(int role) const { return contains(objects, role, &SeenObject::role); }

    [[nodiscard]] FilledCells cells_of(int role) const {
        FilledCells cells;
        for (const SeenObject& object : objects) {
            if (role == no_role || upper_role(object.role) == role) append(cells, object.cells);
        }
        return cells;
    }

    [[nodiscard]] CellBox box_of(int role) const {
        CellBox box;
        for (const SeenObject& object : objects) {
            if (upper_role(object.role) == role) box.add(object.box);
        }
        return box;
    }

    [[nodiscard]] FilledCells facing_forward(FilledCells cells) const {
        return moved_cells(std::move(cells), quarter_turns(guess.front_degrees));
    }

    [[nodiscard]] Extent in_the_file(const CellBox& box) const {
        return moved_box(Transform(axis_rotation(2, -guess.front_degrees)), {box.low, box.high});
    }

    void open(std::size_t file, const Names& file_names) {
        const Model& model = *files[file].model;
        const std::vector<Part> parts = numbered_objects(model, frame);
        limit_body(parts, model.name);
        int number = 0;
        for (const Part& part : parts) {
            SeenObject object{file, ++number,
                              file_names.empty() ? object_names(model, part) : file_names,
                              object_cells(part, model.name)};
            if (!object.cells.empty()) objects.push_back(std::move(object));
        }
    }

    void open_files(double front_degrees) {
        Names stems;
        for (const LoadedModel& file : files) stems.push_back(file.path.stem().string());
        placed_files = place_part_files(files, stems, front_degrees, frame);
        if (placed_files.empty()) {
            open(0, {});
            tones = find_tones(files[0].model->materials);
        }
        for (std::size_t i = 0; i < placed_files.size(); ++i) {
            const PartSource& source = placed_files[i];
            const std::size_t first = objects.size();
            open(std::ranges::find(files, source.file, &LoadedModel::path) - files.begin(),
                 source.objects);
            for (SeenObject& object : std::span(objects).subspan(first)) {
                object.file = i;
                object.cells = moved_cells(object.cells, source_move(source, front_degrees));
            }
        }
        for (SeenObject& object : objects) object.box = box_around(object.cells);
    }

    bool name_roles() {
        Names names;
        for (const SeenObject& object : objects) append(names, object.names);
        const std::vector<std::optional<Bone>> bones = name_bones(names);
        auto bone = bones.begin();
        for (SeenObject& object : objects) {
            for (std::size_t i = 0; i < object.names.size(); ++i, ++bone) {
                if (*bone && object.role == no_role) object.role = role_of(**bone, bones);
            }
        }
        const auto has_both = [&](const auto& uppers) {
            return std::ranges::all_of(uppers,
                                       [&](int role) { return has(role) || has(role + 1); });
        };
        if (has(torso_role) && (has_both(arm_roles) || has_both(leg_roles))) return true;
        for (SeenObject& object : objects) object.role = no_role;
        return false;
    }

    // From the limbs named left to those named right.
    [[nodiscard]] glm::dvec3 named_right() const {
        glm::dvec3 right(0.0);
        for (const auto& uppers : {arm_roles, leg_roles}) {
            const CellBox one = box_of(uppers[0]);
            const CellBox other = box_of(uppers[1]);
            if (!one.empty() && !other.empty())
                right += glm::dvec3(one.low + one.high - other.low - other.high);
        }
        return right;
    }

    // What speaks for a front, apart from its looks. Most models face -Y.
    [[nodiscard]] double bias_for(double front_degrees) const {
        return 0.8 * glm::sign((axis_rotation(2, front_degrees) * named_right()).x) +
               (front_degrees == 180 ? 0.6 : 0);
    }

    // Along X or Y, from whichever end is its front.
    [[nodiscard]] Sighting look_along(double degrees, const VoxelBlock& block) const {
        const double forward = facing_of(turned_block(block, degrees), tones) + bias_for(degrees);
        if (forward < 0) degrees = std::fmod(degrees + 180, 360);
        Sighting seen{degrees, find_figure(turned_block(block, degrees), tones)};
        seen.unsure = std::abs(forward) < 0.5;
        return seen;
    }

    [[nodiscard]] Sighting find_front(const VoxelBlock& block) const {
        const glm::dvec3 right = named_right();
        Sighting seen = look_along(std::abs(right.y) > std::abs(right.x) ? 90 : 180, block);
        if (right != glm::dvec3(0.0) || seen.figure.likeness >= 1.4) return seen;
        Sighting other = look_along(90, block);
        const bool better = other.figure.likeness > seen.figure.likeness + 0.2 &&
                            other.figure.mirrored >= seen.figure.mirrored - 0.02;
        return better ? other : seen;
    }

    void look(VoxelBlock block, std::optional<double> given) {
        fill_hollows(block);
        const Sighting seen =
            given ? Sighting{*given, find_figure(turned_block(block, *given), tones)}
                  : find_front(block);
        guess.front_degrees = seen.front_degrees;
        figure = seen.figure;
        if (seen.unsure) guess.doubts.emplace_back("it may face the other way");
    }

    // Artists name limbs by their own left and right as often as by the character's.
    void mend_sides() {
        if ((axis_rotation(2, guess.front_degrees) * named_right()).x >= 0) return;
        guess.doubts.emplace_back(
            "its limbs are named as they are seen, so left and right are swapped");
        for (SeenObject& object : objects) {
            if (object.role > head_role) object.role += (object.role - 2) % 4 < 2 ? 2 : -2;
        }
    }

    // Each object is what most of it lies in. That will do only if every part gets one.
    bool place_roles() {
        const std::map<int, CellBoxes>& boxes = figure.parts;
        if (objects.size() < boxes.size()) return false;
        for (SeenObject& object : objects) {
            const FilledCells cells = facing_forward(object.cells);
            std::ptrdiff_t most = std::ssize(cells) / 3;
            for (const auto& box : boxes) {
                const CellBox whole = whole_box(box.second);
                const auto count = std::ranges::count_if(
                    cells, [&](FilledCell cell) { return box_holds(whole, cell.at); });
                if (count <= most) continue;
                most = count;
                object.role = box.first;
            }
        }
        return std::ranges::all_of(boxes, [&](const auto& box) { return has(box.first); });
    }

    // The half of a limb that is further from the body; empty if it is too short to bend.
    [[nodiscard]] CellBox far_half(int upper, CellBox box) const {
        constexpr int shortest_to_bend = 8;
        const glm::ivec3 size = box.high - box.low;
        int axis = 2;
        if (upper < leg_roles[0])
            axis = size.z * 5 >= std::max(size.x, size.y) * 4 ? 2 : size.x >= size.y ? 0 : 1;
        if (size[axis] < shortest_to_bend) return {};
        const int near = size[axis] / 2;
        const bool rises = axis == 1 || (axis == 0 && upper == arm_roles[0]);
        if (rises) {
            box.low[axis] += near;
        } else {
            box.high[axis] -= near;
        }
        return box;
    }

    void add_object(const SeenObject& object, PartSource& source) const {
        const auto shares_name = [&](const SeenObject& other) {
            return other.role != object.role && contains(other.names, object.names[0]);
        };
        if (object.names.empty() || printable(object.names[0]) != object.names[0] ||
            std::ranges::any_of(objects, shares_name)) {
            source.numbers.push_back(object.number);
        } else if (!contains(source.objects, object.names[0])) {
            source.objects.push_back(object.names[0]);
        }
    }

    void write_objects() {
        for (const SeenObject& object : objects) {
            if (object.role == no_role) continue;
            std::vector<PartSource>& sources = guess.sources[object.role];
            if (placed_files.empty()) {
                sources.resize(1);
                add_object(object, sources[0]);
            } else if (sources.empty() || sources.back().file != placed_files[object.file].file) {
                sources.push_back(placed_files[object.file]);
                sources.back().objects.clear();
            }
        }
    }

    // The objects in the far half of a limb are its lower part. With none there, it is cut.
    void bend_placed_limbs() {
        std::map<int, CellBox> whole;
        for (const auto& [role, found] : figure.parts) {
            if (role <= head_role) continue;
            const CellBox box = box_around(facing_forward(cells_of(role)));
            const CellBox far = far_half(role, box);
            for (SeenObject& object : objects) {
                if (object.role != role) continue;
                const auto count =
                    std::ranges::count_if(facing_forward(object.cells),
                                          [&](auto cell) { return box_holds(far, cell.at); });
                if (4 * count > 3 * std::ssize(object.cells)) ++object.role;
            }
            if (!has(role + 1) && !far.empty()) whole[role] = box;
        }
        write_objects();
        if (!files[0].model->parts[0].grid) return;
        for (const auto& [role, box] : whole) cut_limb(role, {box});
    }

    void cut_limb(int upper, const CellBoxes& boxes) {
        guess.sources[upper].resize(1);
        PartSource& whole = guess.sources[upper][0];
        PartSource lower = whole;
        const CellBox far = upper > head_role ? far_half(upper, whole_box(boxes)) : CellBox();
        for (const CellBox& box : boxes) {
            whole.cuts.push_back(in_the_file(box));
            if (boxes_overlap(box, far)) lower.cuts.push_back(in_the_file(shared_box(box, far)));
        }
        if (!lower.cuts.empty()) guess.sources[upper + 1] = {lower};
    }
};

}  // namespace

RigGuess guess_rig(const std::vector<LoadedModel>& files, const DressOptions& options) {
    const auto refusal = [](const std::string& cause) {
        return RigGuess{"no rig is guessed, since it does not look like a person: " + cause};
    };
    Guessing guessing{files, options.frame};
    std::optional<double> front_degrees = options.front_degrees;
    RigGuess& guess = guessing.guess;
    guessing.open_files(front_degrees.value_or(guess.front_degrees));
    const FilledCells cells = guessing.cells_of(no_role);
    if (cells.empty()) return refusal("it has no voxels");
    if (!fits_a_block(box_around(cells)))
        return refusal(fmt::format("it is more than {} voxels across", max_block_side));
    const Model& first = *files[0].model;
    if (first.has_front && !front_degrees) front_degrees = first.front_degrees;

    const bool named = guessing.name_roles();
    guessing.look(make_block(cells), front_degrees);
    if (named) {
        guess.method = "from the names of the parts";
        guessing.mend_sides();
        guessing.write_objects();
        for (const int role : {head_role, arm_roles[0], arm_roles[1], leg_roles[0], leg_roles[1]}) {
            if (guessing.box_of(role).empty())
                guess.doubts.push_back(fmt::format("nothing is named as its {}", roles[role].name));
        }
        return guess;
    }
    if (!guessing.placed_files.empty()) return refusal("its files name no torso with two limbs");
    if (guessing.figure.likeness < 1) return refusal(guessing.figure.lacks);
    append(guess.doubts, guessing.figure.doubts);
    if (guessing.place_roles()) {
        guess.method = "from where the objects lie";
        guessing.bend_placed_limbs();
        return guess;
    }
    if (!first.parts[0].grid) return refusal("its parts are not a person's, and cannot be cut");
    guess.method = "by cutting at the neck, the shoulders and the hips";
    for (const auto& [role, boxes] : guessing.figure.parts) guessing.cut_limb(role, boxes);
    return guess;
}

}  // namespace voxrender
