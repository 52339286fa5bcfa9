#include "rig/fitting/guess.h"

#include <fmt/core.h>

#include <cmath>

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

struct Guessing {
    const std::vector<LoadedModel>& files;
    RigGuess guess;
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

    [[nodiscard]] FilledCells facing_forward(FilledCells cells) const {
        return moved_cells(std::move(cells), quarter_turns(guess.front_degrees));
    }

    [[nodiscard]] Extent in_the_file(const CellBox& box) const {
        return moved_box(Transform(axis_rotation(2, -guess.front_degrees)), {box.low, box.high});
    }

    void open(std::size_t file, const Names& file_names) {
        const Model& model = *files[file].model;
        const std::vector<Part> parts = numbered_objects(model, 0);
        limit_body(parts, model.name);
        int number = 0;
        for (const Part& part : parts) {
            SeenObject object{file, ++number,
                              file_names.empty() ? object_names(model, part) : file_names,
                              object_cells(part, model.name)};
            if (!object.cells.empty()) objects.push_back(std::move(object));
        }
    }

    void open_files() {
        Names stems;
        for (const LoadedModel& file : files) stems.push_back(file.path.stem().string());
        placed_files = place_part_files(files, stems);
        if (placed_files.empty()) open(0, {});
        for (std::size_t i = 0; i < placed_files.size(); ++i) {
            const PartSource& source = placed_files[i];
            const std::size_t first = objects.size();
            open(std::ranges::find(files, source.file, &LoadedModel::path) - files.begin(),
                 source.objects);
            Lattice move{.offset = source.offset};
            if (source.mirror) move.axes[0][0] = -1;
            for (SeenObject& object : std::span(objects).subspan(first)) {
                object.file = i;
                object.cells = moved_cells(object.cells, move);
            }
        }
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
            const CellBox one = box_around(cells_of(uppers[0]));
            const CellBox other = box_around(cells_of(uppers[1]));
            if (!one.empty() && !other.empty())
                right += glm::dvec3(one.low + one.high - other.low - other.high);
        }
        return right;
    }

    void look_from(double front_degrees, const FilledCells& cells) {
        guess.front_degrees = front_degrees;
        VoxelBlock block = make_block(facing_forward(cells));
        fill_hollows(block);
        figure = find_figure(block);
    }

    // Most models face -Y, so it takes some evidence to say otherwise.
    void find_front(const FilledCells& cells, std::optional<double> given) {
        if (given) return look_from(*given, cells);
        const glm::dvec3 right = named_right();
        look_from(std::abs(right.y) > std::abs(right.x) ? 90 : 180, cells);
        if (right == glm::dvec3(0.0) && figure.likeness < 1.4) {
            const FoundFigure usual = figure;
            look_from(90, cells);
            if (figure.likeness <= usual.likeness + 0.2) {
                guess.front_degrees = 180;
                figure = usual;
            }
        }
        const double named = glm::sign((axis_rotation(2, guess.front_degrees) * right).x);
        const double forward = figure.facing + 0.8 * named + (guess.front_degrees == 180 ? 0.6 : 0);
        if (forward < 0) look_from(std::fmod(guess.front_degrees + 180, 360), cells);
        if (std::abs(forward) < 0.4) guess.doubts.emplace_back("it may face the other way");
    }

    // Artists name limbs by their own left and right as often as by the character's.
    void mend_sides() {
        if ((axis_rotation(2, guess.front_degrees) * named_right()).x >= 0) return;
        for (SeenObject& object : objects) {
            if (object.role > head_role) object.role += (object.role - 2) % 4 < 2 ? 2 : -2;
        }
    }

    [[nodiscard]] std::map<int, CellBox> figure_boxes() const {
        std::map<int, CellBox> boxes = {{torso_role, figure.torso}, {head_role, figure.head}};
        for (int side = 0; side < 2; ++side) {
            if (!figure.arms[side].empty()) boxes[arm_roles[side]] = figure.arms[side];
            boxes[leg_roles[side]] = figure.legs[side];
        }
        return boxes;
    }

    // Each object is what most of it lies in. That will do only if every part gets one.
    bool place_roles() {
        const std::map<int, CellBox> boxes = figure_boxes();
        for (SeenObject& object : objects) {
            const FilledCells cells = facing_forward(object.cells);
            std::ptrdiff_t most = std::ssize(cells) / 3;
            for (const auto& box : boxes) {
                const auto count = std::ranges::count_if(
                    cells, [&](FilledCell cell) { return box_holds(box.second, cell.at); });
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
        if (object.names.empty() || std::ranges::any_of(objects, shares_name)) {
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
        for (const auto& [role, found] : figure_boxes()) {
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
        for (const auto& [role, box] : whole) cut_limb(role, box);
    }

    void cut_limb(int upper, const CellBox& box) {
        guess.sources[upper].resize(1);
        guess.sources[upper][0].cuts = {in_the_file(box)};
        const CellBox far = upper > head_role ? far_half(upper, box) : CellBox();
        if (far.empty()) return;
        guess.sources[upper + 1] = guess.sources[upper];
        guess.sources[upper + 1][0].cuts = {in_the_file(far)};
    }
};

}  // namespace

RigGuess guess_rig(const std::vector<LoadedModel>& files, std::optional<double> front_degrees) {
    const auto refusal = [](const std::string& cause) {
        return RigGuess{"no rig is guessed, since it does not look like a person: " + cause};
    };
    Guessing guessing{files};
    RigGuess& guess = guessing.guess;
    guessing.open_files();
    const FilledCells cells = guessing.cells_of(no_role);
    if (cells.empty()) return refusal("it has no voxels");
    if (!fits_a_block(box_around(cells)))
        return refusal(fmt::format("it is more than {} voxels across", max_block_side));
    const Model& first = *files[0].model;
    if (first.has_front && !front_degrees) front_degrees = first.front_degrees;

    const bool named = guessing.name_roles();
    guessing.find_front(cells, front_degrees);
    if (named) {
        guess.method = "from the names of the parts";
        guessing.mend_sides();
        guessing.write_objects();
        return guess;
    }
    if (!guessing.placed_files.empty()) return refusal("its files name no torso with two limbs");
    if (guessing.figure.likeness < 1) return refusal(guessing.figure.lacks);
    if (guessing.place_roles()) {
        guess.method = "from where the objects lie";
        guessing.bend_placed_limbs();
        return guess;
    }
    if (!first.parts[0].grid) return refusal("its parts are not a person's, and cannot be cut");
    guess.method = "by cutting at the neck, the shoulders and the hips";
    append(guess.doubts, guessing.figure.doubts);
    for (const auto& [role, box] : guessing.figure_boxes()) guessing.cut_limb(role, box);
    return guess;
}

}  // namespace voxrender
