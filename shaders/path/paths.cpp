#include "shaders/path/paths.h"

#include <algorithm>
#include <cmath>

#include "shaders/path/clouds.h"
#include "shaders/path/optics.h"
#include "shaders/path/steps.h"
#include "shaders/path/tone.h"

namespace voxrender {
namespace {

constexpr int most_turns = 48;
// A path that weighs more than this in its pixel takes every branch, and not one at random.
constexpr float splitting_weight = 0.3F;
// A path that weighs less goes on only by chance, and then weighs this much.
constexpr float roulette_weight = 0.7F;
constexpr float blurry_roughness = 0.25F;
constexpr float brightest_lamp = 1.2F;
constexpr float palest_lamp = 0.65F;

inline void go_on(LightPath& path, Queues& queues) {
    const float chance = largest(path.weight) / roulette_weight;
    if (path.sight == Sight::bounced && chance < 1) {
        if (draw(path, for_luck).y >= chance) return;
        path.weight /= chance;
    }
    ++path.steps;
    if (++path.turns < most_turns) queues.paths.push_back(path);
}

inline void probe_disc(const LightPath& path, glm::vec3 towards, glm::vec4 light, glm::vec4* sum,
                       std::vector<Probe>& probes) {
    if (largest(light) <= 0) return;
    probes.emplace_back(path.origin, towards, unlimited, light * glm::vec4(path.weight, 1), sum,
                        path.glass, path.glass_box);
}

// Rare paths that find a lamp's brightest surroundings would show as specks. The limit rises with
// the number of samples, so the picture still converges on the truth.
glm::vec4 without_specks(glm::vec3 light, float limit) {
    return {light * (limit / std::max(largest(light), limit)), 0};
}

glm::vec4 lamp_light(const World& world, const LightPath& path, glm::vec3 light) {
    return without_specks(path.weight * light,
                          path.bounces < 2 ? world.brightest_direct : world.brightest_stray);
}

void add_glow(const World& world, const LightPath& path, const Spot& spot, int material) {
    const glm::vec3 glow = path.weight * world.glows[material];
    if (path.sight == Sight::bounced) {
        const bool sampled = !world.emitters.lamps.empty();
        const float share = sampled ? share_of_bounces(path.last_bounce, spot) : 1;
        *sum_of(path) += lamp_light(world, path, world.glows[material] * share);
    } else if (path.patch != nullptr) {
        path.patch->light += without_specks(glow, 4 * world.brightest_stray);
    } else {
        // Little brighter than white, so that it has smooth edges; its heat shows as paleness.
        const float heat = std::max(largest(glow) - brightest_lamp, 0.0F);
        const glm::vec3 shown =
            paled(without_specks(glow, brightest_lamp), palest_lamp * heat / (heat + 6));
        path.pixel->sharp += glm::vec4(shown, 0);
        path.pixel->glare += glow - shown;
        // Deeper in colour, or the faint edge of a pale lamp's halo would look grey.
        const float whiteness = std::sqrt(-largest(-glow) / std::max(largest(glow), 1e-9F));
        path.pixel->halo += paled(glow, -whiteness) / std::sqrt(std::max(largest(glow), 1.0F));
    }
}

// `path` is at the surface, and its weight includes the reflectance.
void mirror(const World& world, LightPath& path, glm::vec3 normal, glm::vec3 facet, float roughness,
            Queues& queues) {
    if (path.sight != Sight::bounced) {
        const glm::vec3 to_sun = sample_sun(world, path);
        const float shine = highlight(path.direction, to_sun, normal, roughness);
        probe_disc(path, to_sun, {world.daylight.sun.light * shine, 0}, sum_of(path),
                   queues.sun_probes);
        path.sight = Sight::mirrored;
    }
    path.route = mix_bits(path.route, for_facet);
    if (roughness >= blurry_roughness) open_patch(path);
    path.direction = reflected(path.direction, facet, normal);
    go_on(path, queues);
}

// Calls take(branch, path) for one branch, picked by `shares`, or for each with its share.
template <std::size_t Count, class Take>
void branch(const LightPath& path, const std::array<float, Count>& shares, Take take) {
    const bool splits = path.patch == nullptr && path.sight != Sight::bounced &&
                        largest(path.weight) > splitting_weight;
    float choice = splits ? 0 : draw(path, for_branch).x;
    for (std::size_t i = 0; i < Count; ++i) {
        if (shares[i] <= 0) continue;
        if (splits) {
            LightPath part = path;
            part.weight *= shares[i];
            take(i, part);
        } else if ((choice -= shares[i]) < 0) {
            return take(i, path);
        }
    }
}

// What a matt surface sends on. The rim of each voxel may be darker.
glm::vec3 matt_color(const World& world, const LightPath& path, const Face& face, glm::vec3 place) {
    if (path.sight == Sight::bounced) return world.bounce_colors[face.material];
    const glm::vec3 color = world.colors[face.material];
    if (world.lighting.edges == 0) return color;
    const Body& body = world.painting.stage.bodies[face.body];
    glm::vec3 outward =
        glm::abs(glm::fract(glm::vec3(body.from_scene * glm::vec4(place, 1))) - 0.5F);
    outward[face.side / 2] = 0;
    const bool on_rim = largest(outward) > 0.5F - world.lighting.edge_voxels / 2;
    return on_rim ? color * (1 - world.lighting.edges) : color;
}

// A surface with metal or glass in it.
void meet_shiny(const World& world, const LightPath& path, const Landing& landing,
                glm::vec3 on_surface, Queues& queues) {
    const Face& face = landing.face;
    const Material& material = (*world.painting.stage.scene.materials)[face.material];
    const glm::vec3 color = world.colors[face.material];
    const glm::vec3 facet =
        sample_facet(path.direction, face.normal, material.roughness, draw(path, for_facet));
    const float cosine = std::clamp(-glm::dot(path.direction, facet), 0.0F, 1.0F);
    const float glass = material.transparency;
    // After a bounce, metal is taken as matt: the light that it focuses would only be speckle.
    const float metal = path.sight == Sight::bounced ? 0 : (1 - glass) * material.metalness;
    const float glint = glass * glass_reflectance(cosine, material.refractive_index);

    enum : std::uint8_t { matt, metallic, glinting, entering };
    const std::array shares = {1 - glass - metal, metal, glint, glass - glint};
    branch(path, shares, [&](int kind, LightPath next) {
        if (kind == matt) {
            next.weight *= matt_color(world, next, face, on_surface);
            return scatter(world, next, face.normal, queues);
        }
        if (kind != entering) {
            if (kind == metallic) next.weight *= metal_reflectance(cosine, color);
            return mirror(world, next, face.normal, facet, material.roughness, queues);
        }
        next.route = mix_bits(next.route, entering);
        if (material.roughness >= blurry_roughness) open_patch(next);
        next.weight *= world.tints[face.material];
        next.origin = on_surface - face.normal * skin;
        next.direction = refracted(path.direction, facet, face.normal, material.refractive_index);
        next.glass = face.material;
        next.medium = medium_of(world.painting.stage, face.material);
        next.met = world.glass_bits[face.material];
        next.glass_box = landing.box;
        go_on(next, queues);
    });
}

// Glass of another material, within a body of glass. It tints as a pane does, and bends nothing.
void meet_inner_glass(const World& world, const LightPath& path, const Landing& landing,
                      glm::vec3 on_surface, Queues& queues) {
    const Face& face = landing.face;
    const float glass = (*world.painting.stage.scene.materials)[face.material].transparency;
    branch(path, std::array{1 - glass, glass}, [&](int enters, LightPath next) {
        if (enters == 0) {
            next.weight *= matt_color(world, next, face, on_surface);
            return scatter(world, next, face.normal, queues);
        }
        next.weight *= world.tints[face.material] * world.tints[face.material];
        next.origin = on_surface - face.normal * skin;
        next.glass_box = landing.box;
        next.medium = medium_of(world.painting.stage, face.material);
        next.met |= world.glass_bits[face.material];
        ++next.steps;
        queues.paths.push_back(next);
    });
}

// Leaves the path's weight, as a colour, in the patch of its route. False if it gets none.
bool join_patch(LightPath& path) {
    if (path.patch != nullptr || path.sight == Sight::bounced) return false;
    path.patch = patch_on(*path.pixel, path.route);
    if (path.patch == nullptr) return false;
    path.patch->color += glm::vec4(path.weight, largest(-path.weight));
    path.weight = glm::vec3(1);
    return true;
}

}  // namespace

void open_patch(LightPath& path) {
    if (join_patch(path)) ++path.patch->paths;
}

[[gnu::flatten]] void scatter(const World& world, LightPath& path, glm::vec3 normal,
                              Queues& queues) {
    const Daylight& daylight = world.daylight;
    const auto take_sun = [&](glm::vec4* sum, float shade) {
        const glm::vec3 towards = sample_sun(world, path);
        // A small sun strikes at the angle of its centre, or open ground would be grainy.
        const float cosine = glm::dot(normal, world.broad_sun ? towards : daylight.sun.towards);
        probe_disc(path, towards, {daylight.sun.light * cosine, shade}, sum, queues.sun_probes);
    };
    const bool joins = join_patch(path);
    const bool sun_apart = joins && !world.broad_sun;
    if (sun_apart && joins_sun_rays(world, path, *path.patch)) {
        take_sun(&path.patch->sun, 1);
    }
    if (joins && !joins_paths(world, path, *path.patch)) return;
    if (!sun_apart) take_sun(sum_of(path), 0);
    const glm::vec3 to_fill = world.fill_points[draw_point(path, for_fill)];
    probe_disc(path, to_fill, {daylight.fill.light * glm::dot(normal, to_fill), 0}, sum_of(path),
               queues.other_probes);
    path.direction = cosine_direction(normal, draw(path, for_bounce));
    path.sight = Sight::bounced;
    ++path.bounces;
    path.last_bounce = {path.origin, normal};
    if (!world.emitters.lamps.empty()) {
        const auto lamp = sample_emitters(world.emitters, path.last_bounce, draw(path, for_luck).x,
                                          draw(path, for_lamp));
        if (lamp) {
            queues.other_probes.emplace_back(path.origin, lamp->direction, lamp->distance,
                                             lamp_light(world, path, lamp->light), sum_of(path),
                                             path.glass, path.glass_box);
        }
    }
    go_on(path, queues);
}

void meet_surface(const World& world, LightPath& path, const Landing& landing, Queues& queues) {
    const Stage& stage = world.painting.stage;
    const Face& face = landing.face;
    const Material& material = (*stage.scene.materials)[face.material];
    const float distance = landing.distance - stage.bodies[face.body].bias;
    const glm::vec3 place = path.origin + path.direction * distance;
    if (path.sight == Sight::clear && stage.scene.parts[face.part].held_out) {
        show_backdrop(path);
        return;
    }
    const bool inner_glass = path.glass != 0 && material.transparency > 0;
    if (inner_glass && has_met(world, path, face.material)) {
        path.origin = place - face.normal * skin;
        path.glass_box = landing.box;
        path.medium = medium_of(stage, face.material);
        return queues.paths.push_back(path);
    }
    if (material.emission > 0) add_glow(world, path, {place, face.normal}, face.material);

    // Back along the ray, clear of any surface that a bias passed over.
    const float back = path.steps == 0 ? max_bias : std::min(max_bias, distance / 2);
    path.origin = place - path.direction * back + face.normal * skin;
    if (!material.scatters) path.route = route_by(path.route, face);
    if (inner_glass) return meet_inner_glass(world, path, landing, place, queues);
    if (material.metalness > 0 || material.transparency > 0) {
        return meet_shiny(world, path, landing, place, queues);
    }
    path.weight *= matt_color(world, path, face, place);
    scatter(world, path, face.normal, queues);
}

void leave_glass(const World& world, const LightPath& path, const Spot& exit, Queues& queues) {
    const Material& material = (*world.painting.stage.scene.materials)[path.glass];
    const float ratio = 1 / material.refractive_index;
    const glm::vec3 facet =
        sample_facet(path.direction, exit.normal, material.roughness, draw(path, for_facet));
    const float kept =
        glass_reflectance(std::clamp(-glm::dot(path.direction, facet), 0.0F, 1.0F), ratio);
    branch(path, std::array{kept, 1 - kept}, [&](int leaves, LightPath next) {
        if (leaves == 1) {
            next.origin = exit.place - exit.normal * skin;
            next.direction = refracted(path.direction, facet, exit.normal, ratio);
            next.weight *= world.tints[path.glass];
            next.glass = next.medium = 0;
        } else {
            // Total reflection only redirects the view of the backdrop, as a prism does.
            if (kept < 1 && next.sight == Sight::clear) next.sight = Sight::mirrored;
            next.origin = exit.place + exit.normal * skin;
            next.direction = reflected(path.direction, facet, exit.normal);
        }
        go_on(next, queues);
    });
}

}  // namespace voxrender
