#include "job/plan/sprites.h"

#include <algorithm>

#include "job/plan/catalogue.h"
#include "render/framing.h"

namespace voxrender {
namespace {

constexpr NamedView slice_view{"top", 0, 90, 0, 1};

// Parts that move as one, which must stay together.
struct RigidGroup {
    std::vector<std::size_t> parts;
    Bounds<glm::dvec3> bounds;  // Before it is placed.
    Transform held{1.0};
};

std::vector<RigidGroup> rigid_groups(const Scene& first, const Scene& later) {
    std::vector<RigidGroup> groups;
    for (std::size_t i = 0; i < first.parts.size(); ++i) {
        auto group = std::ranges::find_if(groups, [&](const RigidGroup& other) {
            return first.parts[other.parts[0]].to_scene == first.parts[i].to_scene &&
                   later.parts[other.parts[0]].to_scene == later.parts[i].to_scene;
        });
        if (group == groups.end()) group = groups.insert(group, {.held = first.parts[i].to_scene});
        group->parts.push_back(i);
        group->bounds.add(scene_bounds({.parts = {{first.parts[i].part}}}));
    }
    return groups;
}

// Where the group is drawn, if it is really at `placed`.
Transform snapped(const RigidGroup& group, const Transform& placed, const View& view) {
    if (group.bounds.empty()) return placed;
    const glm::dvec2 pixels = view.camera.stretch * view.camera.scale;
    const auto moved = [&](glm::dvec3 point) {
        return transform_point(placed, point) - transform_point(group.held, point);
    };
    const auto seen = [&](glm::dvec3 step) {
        return glm::dvec2(glm::dot(step, view.right), glm::dot(step, view.down)) * pixels;
    };
    const glm::dvec3 step = moved((group.bounds.low + group.bounds.high) / 2.0);
    for (int corner = 0; corner < 8; ++corner) {
        const glm::dvec3 turned =
            moved(box_corner(group.bounds.low, group.bounds.high, corner)) - step;
        if (glm::length(seen(turned)) >= 0.5) return placed;
    }
    const glm::dvec2 rest = (glm::floor(seen(step) + 0.5) - seen(step)) / pixels;
    return translation(step + view.right * rest.x + view.down * rest.y) * group.held;
}

void snap_clip(std::span<Cell> frames, const LayerOptions& layer,
               std::map<const Scene*, std::shared_ptr<const Scene>>& made) {
    const Shot& first = frames[0].shot;
    const auto comparable = [&](const Cell& cell) {
        return cell.shot.camera == first.camera &&
               std::ranges::equal(cell.shot.scene->parts, first.scene->parts, {}, &PlacedPart::part,
                                  &PlacedPart::part);
    };
    constexpr std::size_t most_parts = 1024;  // More are a landscape, and slow to group.
    if (first.camera.distance != 0 || first.scene->parts.size() > most_parts ||
        !std::ranges::all_of(frames, comparable))
        return;
    const View view = make_view(first.camera);
    Scene keys = *first.scene;  // Each part as it was when it last turned.
    for (Cell& cell : frames.subspan(1)) {
        std::shared_ptr<const Scene>& drawn = made[cell.shot.scene.get()];
        if (!drawn) {
            Scene scene = *cell.shot.scene;
            for (const RigidGroup& group : rigid_groups(keys, scene)) {
                const Transform placed = scene.parts[group.parts[0]].to_scene;
                const Transform shown = snapped(group, placed, view);
                for (const std::size_t part : group.parts) {
                    scene.parts[part].to_scene = shown;
                    if (shown == placed) keys.parts[part].to_scene = placed;
                }
            }
            drawn = std::make_shared<Scene>(layer_scene(std::move(scene), layer));
        }
        cell.shot.scene = drawn;
    }
}

}  // namespace

JobOptions with_implied(JobOptions job) {
    CameraOptions& camera = job.camera;
    RenderSettings& settings = job.light.settings;
    if (job.subject.slices) {
        camera.views = {slice_view};
        if (!camera.fit_each && !camera.size && !camera.margin) camera.margin = 0;
        if (!job.light.look_chosen && settings.look == &studio_look) settings.look = &flat_look;
    }
    if (camera.fit_each || job.subject.slices || job.subject.split != Split::none)
        job.subject.character.moves.whole_table = false;
    if (camera.fit_each && !camera.size) camera.size = glm::ivec2(catalogue_cell);
    // The front is then turned towards the sun, and one side shows.
    if (has_catalogue_view(job)) camera.angle_degrees = 330;
    if (settings.look == &pixel_look) camera.snap = true;
    const bool on_grid = job.subject.slices ||
                         (!camera.views.empty() && std::ranges::all_of(camera.views, is_grid_view));
    if (on_grid && !job.light.aa_chosen) camera.snap = true;
    if (camera.snap) settings.aa = 1;
    return job;
}

void place_origins(std::span<Figure> figures, const SpriteOrigin& origin, bool sliced) {
    for (const Figure& figure : figures) {
        glm::dvec3 point = origin.offset;
        if (origin.kind != SpriteOrigin::Kind::floor) {
            Bounds<glm::dvec3> bounds = scene_bounds(*figure.cells[0].shot.scene);
            for (std::size_t i = 1;
                 sliced && i < figure.cells.size() && figure.cells[i].frame() > 0; ++i)
                bounds.add(scene_bounds(*figure.cells[i].shot.scene));
            if (!bounds.empty()) point += (bounds.low + bounds.high) / 2.0;
            if (!bounds.empty() && origin.kind == SpriteOrigin::Kind::bottom)
                point.z = bounds.low.z;
        }
        for (Cell& cell : figure.cells) cell.shot.camera.origin = point;
    }
}

void snap_clips(std::span<Cell> cells, const LayerOptions& layer) {
    // Recolors follow each other, and go on sharing their scenes, and so their rays.
    std::map<const Scene*, std::shared_ptr<const Scene>> made;
    for (std::size_t first = 0, end = 1; first < cells.size(); first = end++) {
        while (end < cells.size() && cells[end].frame() > 0) ++end;
        const auto scene_and_view = [&](std::size_t cell) {
            return std::pair(cells[cell].shot.scene.get(), cells[cell].shot.camera);
        };
        if (first < end - first || scene_and_view(first) != scene_and_view(first - (end - first)))
            made.clear();
        if (end - first > 1) snap_clip(cells.subspan(first, end - first), layer, made);
    }
}

}  // namespace voxrender
