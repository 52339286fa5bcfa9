#include "rig/dressing/piece.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.h"
#include "model/frames.h"
#include "model/voxels.h"

namespace voxrender {
namespace {

glm::dvec3 voxel_centre(const Part& object, Voxel voxel) {
    return glm::dvec3(lattice_cell(object.lattice, {voxel.x, voxel.y, voxel.z})) + 0.5;
}

// Slot 0 removes them. Grids that have none stay shared with the file.
void repaint_voxels(std::vector<Part>& objects, int old_slot, std::uint8_t new_slot) {
    std::map<std::shared_ptr<const Grid>, std::shared_ptr<const Grid>> repainted;
    for (Part& object : objects) {
        const auto [grid, is_new] = repainted.try_emplace(object.grid, object.grid);
        if (is_new && object.grid && contains(object.grid->voxels, old_slot, &Voxel::slot)) {
            std::vector<Voxel> voxels = object.grid->voxels;
            for (Voxel& voxel : voxels) voxel.slot = voxel.slot == old_slot ? new_slot : voxel.slot;
            std::erase_if(voxels, [](Voxel voxel) { return voxel.slot == 0; });
            grid->second = make_grid(object.grid->size, std::move(voxels));
        }
        object.grid = grid->second;
    }
}

std::string size_text(glm::ivec3 size) {
    return fmt::format("{}x{}x{}", size.x, size.y, size.z);
}

// Objects meet by their own coordinates. Those that were cropped have lost theirs, and keep their
// World place relative to one that is whole.
void move_onto_canvas(const Model& file, std::vector<Part>& objects, const Rig& rig,
                      glm::ivec3 canvas, const Reporter& reporter) {
    const auto size_of = [](const Part& object) { return object.grid->size; };
    const auto odd =
        std::ranges::find_if(objects, [&](auto& one) { return size_of(one) != canvas; });
    if (odd != objects.end()) {
        warn(reporter, file.name,
             fmt::format(
                 "object {} is {}, but the {} rig's canvas is {}, so it may sit out of place",
                 quote(odd->name), size_text(size_of(*odd)), rig.name, size_text(canvas)));
    }
    const auto whole = std::ranges::find(objects, canvas, size_of);
    const bool alike = std::ranges::all_of(
        objects, [&](const Part& object) { return size_of(object) == size_of(objects[0]); });
    Lattice from_world;
    if (whole != objects.end()) {
        from_world.axes = glm::dmat3(glm::transpose(glm::dmat3(whole->lattice.axes)));
        from_world = compose(from_world, {.offset = -whole->lattice.offset});
    } else {
        from_world.offset = glm::floor(bottom_centre({glm::dvec3(0.0), glm::dvec3(canvas)})) -
                            glm::floor(bottom_centre(grids_extent(objects)));
    }
    for (Part& object : objects) {
        const bool in_place = alike || size_of(object) == canvas;
        object.lattice = in_place ? Lattice() : compose(from_world, object.lattice);
    }
}

// A marker that is sunk into a grip would leave a hole, so it takes the slot of its neighbours:
// that of the most, where those along the item count double. One that stands proud takes 0.
std::uint8_t marker_filler(const std::vector<Part>& objects, glm::dvec3 marker, int slot) {
    std::array<int, 256> votes{};
    int neighbours = 0;
    for (const Part& object : objects) {
        const Extent box = grids_extent({&object, 1});
        if (glm::distance(marker, glm::clamp(marker, box.low, box.high)) > 1) continue;
        for (const Voxel voxel : object.grid->voxels) {
            const glm::dvec3 away = glm::abs(voxel_centre(object, voxel) - marker);
            if (voxel.slot == slot || away.x + away.y + away.z > 1) continue;
            if (away == glm::dvec3(0.0)) return 0;
            votes[voxel.slot] += 1 + int(away.y);
            ++neighbours;
        }
    }
    return neighbours < 2 ? 0 : std::ranges::max_element(votes) - votes.begin();
}

}  // namespace

Model with_ramps(Model model, const Rig& rig) {
    for (const Ramp& ramp : rig.ramps) {
        for (Material& material : model.materials) {
            const int step = material.slot - ramp.first_slot;
            if (step < 0 || material.slot > ramp.last_slot || !material.ramp.empty()) continue;
            material.ramp = ramp.name;
            material.ramp_step = step;
            material.ramp_steps = ramp.last_slot - ramp.first_slot + 1;
        }
    }
    return model;
}

std::vector<glm::dvec3> find_markers(const std::vector<Part>& objects, int slot) {
    std::map<const Grid*, std::vector<Voxel>> by_grid;
    std::vector<glm::dvec3> markers;
    for (const Part& object : objects) {
        const auto [found, is_new] = by_grid.try_emplace(object.grid.get());
        if (is_new && object.grid) {
            std::ranges::copy_if(object.grid->voxels, std::back_inserter(found->second),
                                 [&](Voxel voxel) { return voxel.slot == slot; });
        }
        for (const Voxel voxel : found->second) {
            if (markers.size() == max_markers) return markers;
            markers.push_back(voxel_centre(object, voxel));
        }
    }
    return markers;
}

Model scene_model(const Model& file, const Rig& rig, int frame, bool drops_gaps) {
    std::vector<Part> objects = visible_parts(file, frame);
    if (file.has_front) return drawn_model(file, std::move(objects));
    const Rgba color = file.materials[rig.marker_slot].color;
    if (rig.marker_slot != 0 && color.r >= 200 && color.g <= 64 && color.b >= 200) {
        const std::vector<glm::dvec3> markers = find_markers(objects, rig.marker_slot);
        if (markers.size() == 1) {
            repaint_voxels(objects, rig.marker_slot,
                           marker_filler(objects, markers[0], rig.marker_slot));
        }
    }
    std::erase_if(objects, [](const Part& object) { return object.grid->voxels.empty(); });
    // The tracer's floats are exact only near the origin.
    for (Part& object : objects) object.lattice.offset -= glm::ivec3(glm::floor(file.floor_origin));
    if (drops_gaps) close_gaps(objects, file.name);
    Model model = with_ramps(drawn_model(file, std::move(objects)), rig);
    model.floor_origin = glm::fract(file.floor_origin);
    return model;
}

Model rigged_model(const Model& file, const FileRole& role, int frame, const Reporter& reporter) {
    constexpr int most_warnings = 32;
    const Rig& rig = *role.rig;
    std::vector<Part> objects;
    int left_out = 0;
    for (Part& object : parts_at(file, frame)) {
        if (object.empty) continue;
        object.name = role.sole_part.empty() ? name_in_rig(file, object, rig) : role.sole_part;
        const bool known = find_named(rig.parts, object.name) != nullptr;
        if (known && !object.hidden) objects.push_back(object);
        if (known != object.hidden || ++left_out > most_warnings) continue;
        const auto nearest = nearest_name(object.name, names_of(rig.parts));
        warn(reporter, file.name,
             object.name.empty() ? "an object with no name is left out"
             : known ? fmt::format("object {} is hidden, and is left out", quote(object.name))
                     : fmt::format("object {} is no part of the {} rig, and is left out{}",
                                   quote(object.name), rig.name,
                                   nearest ? "; did you mean " + quote(*nearest) + "?" : ""));
    }
    const glm::dvec3 floor = rig.floor.value_or(
        rig.canvas ? bottom_centre({glm::dvec3(0.0), glm::dvec3(*rig.canvas)}) : file.floor_origin);
    if (file.has_front) {
        const Transform onto_floor = translation(glm::floor(floor) - glm::floor(file.floor_origin));
        for (Part& object : objects) object.rest = onto_floor * object.rest;
    } else if (rig.canvas) {
        move_onto_canvas(file, objects, rig, *rig.canvas, reporter);
    }
    repaint_voxels(objects, rig.marker_slot, 0);
    Model model = with_ramps(drawn_model(file, std::move(objects)), rig);
    model.floor_origin = floor;
    if (!file.has_front) model.front_degrees = rig.front_degrees;
    return model;
}

Model item_model(const Model& file, const Rig& rig, int frame, std::optional<double> shows,
                 const Reporter& reporter, const Item* item) {
    std::vector<Part> objects = visible_parts(file, frame);
    const std::optional<glm::dvec3> given = item != nullptr ? item->grip : std::nullopt;
    const std::vector<glm::dvec3> markers =
        given ? std::vector{*given} : find_markers(objects, rig.marker_slot);
    if (file.has_front && markers.empty()) return drawn_model(file, std::move(objects));
    Extent held = markers.empty() ? grids_extent(objects) : Extent();
    for (const glm::dvec3& marker : markers) held.add(marker);
    if (markers.empty() && rig.marker_slot == 0) {
        warn(reporter, file.name, "the rig gives this item no grip, so it hangs by its centre");
    } else if (markers.size() != 1) {
        warn(reporter, file.name,
             fmt::format("an item needs one marker, a voxel of slot {}, or a grip in the rig; this "
                         "has {}, so it hangs by {}",
                         rig.marker_slot, markers.empty() ? "none" : "several",
                         markers.empty() ? "its centre" : "their middle"));
    }
    const glm::dvec3 grip = held.empty() ? glm::dvec3(0.0) : (held.low + held.high) / 2.0;
    const double ahead = file.has_front ? cos_degrees(file.front_degrees) : 1;
    if (!given) repaint_voxels(objects, rig.marker_slot, 0);
    for (Part& object : shows ? std::span(objects) : std::span<Part>()) {
        std::vector<Voxel> voxels = object.grid->voxels;
        std::erase_if(voxels, [&](Voxel voxel) {
            return ahead * (voxel_centre(object, voxel).y - grip.y) > *shows;
        });
        object.grid = make_grid(object.grid->size, std::move(voxels));
    }
    Model model = with_ramps(drawn_model(file, std::move(objects)), rig);
    model.floor_origin = grip;
    if (!file.has_front) model.front_degrees = rig.front_degrees;
    return model;
}

Model ring_model(const Ring& ring, const Rig& rig) {
    Material glow{.color = ring.color, .slot = 1, .ramp = ring.ramp, .emission = 1};
    if (const Ramp* ramp = find_named(rig.ramps, ring.ramp)) {
        glow.slot = ramp->first_slot;
        glow.ramp_steps = ramp->last_slot - ramp->first_slot + 1;
    }
    const int middle = static_cast<int>(std::ceil(ring.radius));
    std::vector<Voxel> voxels;
    for (int y = 0; y < 2 * middle; ++y) {
        for (int x = 0; x < 2 * middle; ++x) {
            const double radius = glm::length(glm::dvec2(x - middle, y - middle) + 0.5);
            if (radius > ring.radius || radius < ring.radius - ring.width) continue;
            voxels.push_back({std::uint8_t(x), std::uint8_t(y), 0, 1});
        }
    }
    Model model{.materials = {Material(), glow}, .floor_origin = {middle, middle, 0.5}};
    model.parts.push_back({.shape = std::make_shared<Shape>(voxel_shape(voxels, model.materials))});
    return model;
}

}  // namespace voxrender
