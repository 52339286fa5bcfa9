#include "job/plan/catalogue.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/parallel.h"
#include "core/unicode.h"
#include "model/voxels.h"
#include "render/framing.h"

namespace voxrender {
namespace {

// Outermost first.
std::vector<const Group*> groups_of(const Part& part) {
    std::vector<const Group*> groups;
    for (const Group* group = part.group.get(); group != nullptr; group = group->parent.get())
        groups.insert(groups.begin(), group);
    return groups;
}

// How many groups, one inside the other, hold the whole scene. They tell nothing apart.
std::size_t wrapping_groups(const Scene& scene) {
    if (scene.parts.empty()) return 0;
    std::vector<const Group*> shared = groups_of(*scene.parts[0].part);
    std::size_t deepest = 0;
    for (const PlacedPart& placed : scene.parts) {
        const std::vector<const Group*> own = groups_of(*placed.part);
        shared.erase(std::ranges::mismatch(shared, own).in1, shared.end());
        deepest = std::max(deepest, own.size());
    }
    return deepest > 0 && shared.size() == deepest ? deepest - 1 : shared.size();
}

// For each part, the name of its picture. Names that a disk would confuse get numbers.
Names picture_names(const Scene& scene, Split split) {
    const std::size_t level = split == Split::group ? wrapping_groups(scene) : 0;
    std::set<std::string> taken;
    std::map<std::string, int> uses;
    const auto unique = [&](const std::string& wanted) {
        const std::string stem = wanted.empty() ? "object" : wanted;
        for (int& number = uses[stem];;) {
            std::string name = ++number == 1 ? stem : fmt::format("{}-{}", stem, number);
            if (taken.insert(folded(safe_file_name(name))).second) return name;
        }
    };
    std::map<const Group*, std::string> by_group;
    Names names;
    for (const PlacedPart& placed : scene.parts) {
        const std::vector<const Group*> groups = groups_of(*placed.part);
        if (split == Split::object || groups.size() <= level) {
            names.push_back(unique(placed.part->name));
            continue;
        }
        std::string& name = by_group[groups[level]];
        if (name.empty()) name = unique(groups[level]->name);
        names.push_back(name);
    }
    return names;
}

void stand_on_origin(std::vector<PosedScene>& scenes) {
    Bounds<glm::dvec3> bounds;
    for (std::size_t i = 0; bounds.empty() && i < scenes.size(); ++i)
        bounds = scene_bounds(scenes[i].scene);
    const glm::dvec3 step = -bottom_centre(bounds);
    for (PosedScene& one : scenes) {
        one.scene.grid_corner += step;
        for (PlacedPart& placed : one.scene.parts)
            placed.to_scene = translation(step) * placed.to_scene;
    }
}

}  // namespace

std::vector<Subject> split_subjects(Plan& plan, const std::vector<Subject>& subjects,
                                    const SubjectOptions& options) {
    const Split split = options.split;
    Axis axis{AxisKind::object, split == Split::group ? "group" : "object"};
    std::vector<Subject> all;
    std::size_t cells = 0;
    for (const Subject& subject : subjects) {
        const std::vector<PosedScene>& scenes = subject.posed->scenes;
        PosedCharacter blank = *subject.posed;
        for (PosedScene& one : blank.scenes) one.scene.parts = {};
        std::map<std::string, std::shared_ptr<PosedCharacter>> by_name;
        for (std::size_t scene = 0; scene < scenes.size(); ++scene) {
            const std::vector<PlacedPart>& parts = scenes[scene].scene.parts;
            const Names names = picture_names(scenes[scene].scene, split);
            LayerOptions marking = options.layer;
            marking.holdout = true;
            const Scene marked = layer_scene(scenes[scene].scene, marking);
            std::set<std::string> shown;
            for (std::size_t part = 0; part < parts.size(); ++part) {
                if (!marked.parts[part].held_out) shown.insert(names[part]);
            }
            for (std::size_t part = 0; part < parts.size(); ++part) {
                if (parts[part].part->shape->boxes.empty() || !shown.contains(names[part]))
                    continue;
                std::shared_ptr<PosedCharacter>& posed = by_name[names[part]];
                if (!posed) {
                    check_cell_count(double(cells += scenes.size()));
                    posed = std::make_shared<PosedCharacter>(blank);
                    all.push_back({subject.place, subject.options, subject.turn, posed});
                    all.back().place.push_back(axis.place_of(names[part]));
                }
                posed->scenes[scene].scene.parts.push_back(parts[part]);
            }
        }
    }
    if (all.empty()) throw Error(subjects[0].options.files[0], "it has no object to draw");
    for (const Subject& subject : all) stand_on_origin(subject.posed->scenes);
    plan.axes.push_back(std::move(axis));
    return all;
}

bool has_catalogue_view(const JobOptions& job) {
    const CameraOptions& camera = job.camera;
    return camera.fit_each && camera.views.empty() && !camera.angle_chosen &&
           !job.subject.turntable && camera.dirs.value_or(camera.usual_dirs) == 1;
}

bool has_front_on_right(const JobOptions& job) {
    if (!job.camera.fit_each || job.subject.turntable) return false;
    const std::vector<NamedCamera> cameras = job_cameras(job.camera);
    return cameras.size() == 1 && sin_degrees(cameras[0].camera.angle_degrees) > 0.1;
}

void choose_elevations(std::span<Figure> figures) {
    for_each_index(figures.size(), [&](std::size_t i) {
        const Bounds<glm::dvec3> bounds = scene_bounds(*figures[i].cells[0].shot.scene);
        const glm::dvec3 size = bounds.high - bounds.low;
        const bool flat = !bounds.empty() && 4 * size.z < std::min(size.x, size.y);
        for (Cell& cell : figures[i].cells) cell.shot.camera.elevation_degrees = flat ? 40 : 24;
    });
}

void frame_each(Plan& plan, std::span<Figure> figures, const CameraOptions& options,
                const Reporter& reporter) {
    std::vector<Rect> windows(figures.size());
    for_each_index(figures.size(), [&](std::size_t i) {
        const std::span<Cell> cells = figures[i].cells;
        Plan own{.cells = {cells.begin(), cells.end()},
                 .settings = plan.settings,
                 .files = {figures[i].file}};
        std::array figure = {Figure{figures[i].file, own.cells}};
        CameraOptions alone = options;
        alone.must_focus = options.must_focus && figures.size() == 1;
        frame_cells(own, figure, alone, 0, reporter);
        std::ranges::move(own.cells, cells.begin());
        windows[i] = own.settings.window;
    });
    const Rect window = plan.settings.window = windows[0];
    plan.settings.border = {window, grown(window, -std::min(window.width, window.height) / 12)};
    for (std::size_t i = 0; i < figures.size(); ++i) {
        for (Cell& cell : figures[i].cells)
            cell.shot.camera.shift += glm::dvec2(window.x - windows[i].x, window.y - windows[i].y);
    }
}

}  // namespace voxrender
