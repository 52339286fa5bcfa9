#include "render/render.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include "core/parallel.h"
#include "render/outline.h"
#include "render/painted.h"
#include "render/pixel_art.h"
#include "render/sampling.h"
#include "render/validate.h"

namespace voxrender {
namespace {

using Indices = std::vector<std::size_t>;

// Recolors share a view's rays, either as sprites that are filled together or as samples that are
// kept. Past these bytes, the view is traced again.
constexpr double most_sprite_bytes = 1 << 28;
constexpr double most_sample_bytes = 1 << 30;

auto ray_key(const Shot& shot) {
    const Camera& camera = shot.camera;
    return std::tuple(shot.scene.get(), camera.angle_degrees, camera.elevation_degrees,
                      camera.roll_degrees, camera.distance, camera.scale, camera.target.x,
                      camera.target.y, camera.target.z, camera.shift.x, camera.shift.y,
                      camera.origin.x, camera.origin.y, camera.origin.z, camera.stretch.x,
                      camera.stretch.y);
}

// The numbers below `count`, grouped by key_of(number), in order of first appearance.
template <class KeyOf>
std::vector<Indices> group_by(std::size_t count, KeyOf key_of) {
    std::map<decltype(key_of(0)), std::size_t> group_of;
    std::vector<Indices> groups;
    for (std::size_t index = 0; index < count; ++index) {
        const auto [found, added] = group_of.try_emplace(key_of(index), groups.size());
        if (added) groups.emplace_back();
        groups[found->second].push_back(index);
    }
    return groups;
}

// Work that is large keeps every core busy, and several at once would only take more memory.
void each_task(std::size_t count, bool large, const std::function<void(std::size_t)>& work) {
    if (!large) return for_each_index(count, work);
    for (std::size_t task = 0; task < count; ++task) work(task);
}

bool has_large_scene(std::span<const Shot> shots, const RenderSettings& settings) {
    constexpr std::size_t many_boxes = 1'000'000;
    const Scene* last = nullptr;
    return std::ranges::any_of(shots, [&](const Shot& shot) {
        return std::exchange(last, shot.scene.get()) != shot.scene.get() &&
               count_boxes(*shot.scene) * count_beams(settings.sun) > many_boxes;
    });
}

// Calls visit(stage, shots) in parallel, for each set of shots that share their rays.
void each_view(std::span<const Shot> shots, const RenderSettings& settings,
               const std::function<void(const Stage&, const Indices&)>& visit) {
    for (const Shot& shot : shots) validate_view(shot.camera, settings);
    const auto views = group_by(shots.size(), [&](std::size_t i) { return ray_key(shots[i]); });
    const auto scene_of = [&](std::size_t view) { return shots[views[view][0]].scene.get(); };
    const auto scenes = group_by(views.size(), scene_of);
    for_each_index(scenes.size(), [&](std::size_t i) { validate_scene(*scene_of(scenes[i][0])); });
    const bool large = has_large_scene(shots, settings);
    each_task(scenes.size(), large, [&](std::size_t scene) {
        const Indices& own = scenes[scene];
        const auto stage = make_stage(*scene_of(own[0]), settings.isa);
        each_task(own.size(), large, [&](std::size_t view) { visit(*stage, views[own[view]]); });
    });
}

// Calls visit(some) in turn, with as many of `all` as have room for their sprites.
void in_turns(const Indices& all, double pixels_each,
              const std::function<void(std::span<const std::size_t>)>& visit) {
    const std::size_t at_once = 1 + most_sprite_bytes / (sizeof(Rgba) * pixels_each + 1);
    for (std::size_t first = 0; first < all.size(); first += at_once) {
        visit(std::span(all).subspan(first, std::min(at_once, all.size() - first)));
    }
}

double count_pixels(Rect area) {
    return double(area.width) * area.height;
}

Sprite blank_sprite(Rect area) {
    // Quicker than make_image, whose colour could be any.
    const std::size_t pixels = std::size_t(area.width) * area.height;
    return {area.x, area.y, {area.width, area.height, std::vector<Rgba>(pixels)}};
}

// A sprite for each palette, all filled from each block of samples as it is traced.
std::vector<Sprite> render_palettes(const Stage& stage, const Camera& camera, Rect area,
                                    std::span<const std::vector<Rgba>> palettes,
                                    const RenderSettings& settings) {
    std::vector<Sprite> sprites(palettes.size());
    for (Sprite& sprite : sprites) sprite = blank_sprite(area);
    sample_view(stage, camera, settings, area, [&](const Samples& block) {
        for (std::size_t i = 0; i < sprites.size(); ++i) {
            resolve(block, palettes[i], settings, sprites[i]);
        }
    });
    return sprites;
}

OutlinePasses trace_outline(const Stage& stage, const Shot& shot, const RenderSettings& settings) {
    return outline_passes(settings, stage.has_glass, [&](const RenderSettings& pass) {
        const std::array palette = {shot_colors(shot, *pass.look)};
        return std::move(
            render_palettes(stage, shot.camera, drawn_area(shot, pass), palette, pass)[0]);
    });
}

Sprite finished_sprite(Sprite sprite, const OutlinePasses& outline, const Shot& shot,
                       const RenderSettings& settings) {
    sprite = outlined(std::move(sprite), outline, settings);
    if (settings.look == &pixel_look) color_codes(sprite, outline.behind_glass, shot, settings);
    return sprite;
}

// A view's samples, kept for several palettes.
struct Trace {
    Rect area;
    OutlinePasses outline;
    std::vector<Samples> blocks;
};

Trace trace_view(const Stage& stage, const Shot& shot, const RenderSettings& settings) {
    Trace trace{drawn_area(shot, settings), trace_outline(stage, shot, settings)};
    std::mutex mutex;
    sample_view(stage, shot.camera, settings, trace.area, [&](Samples samples) {
        const std::scoped_lock lock(mutex);
        trace.blocks.push_back(std::move(samples));
    });
    return trace;
}

Sprite resolve_trace(const Trace& trace, const Shot& shot, const RenderSettings& settings) {
    const std::vector<Rgba> colors = shot_colors(shot, *settings.look);
    Sprite sprite = blank_sprite(trace.area);
    for (const Samples& block : trace.blocks) resolve(block, colors, settings, sprite);
    return finished_sprite(std::move(sprite), trace.outline, shot, settings);
}

// Whether a list's samples take less room than its sprites do in so many recolors.
bool keeps_samples(double pixels, std::size_t recolors, const RenderSettings& settings) {
    const double each = settings.aa * settings.aa * (sizeof(std::uint16_t) + sizeof(Rgba));
    return recolors > 1 && each < recolors * sizeof(Rgba) && each * pixels <= most_sample_bytes;
}

}  // namespace

void render_shots(std::span<const Shot> shots, const RenderSettings& settings,
                  const std::function<void(std::size_t, Sprite)>& take) {
    each_view(shots, settings, [&](const Stage& stage, const Indices& alike) {
        const Shot& first = shots[alike[0]];
        const OutlinePasses outline = trace_outline(stage, first, settings);
        if (settings.look->paint != nullptr) {
            for (const std::size_t shot : alike) {
                take(shot, outlined(paint_sprite(stage, shots[shot], settings), outline, settings));
            }
            return;
        }
        const Rect area = drawn_area(first, settings);
        in_turns(alike, count_pixels(area), [&](std::span<const std::size_t> some) {
            std::vector<std::vector<Rgba>> palettes;
            for (const std::size_t shot : some) {
                palettes.push_back(shot_colors(shots[shot], *settings.look));
            }
            auto sprites = render_palettes(stage, first.camera, area, palettes, settings);
            for_each_index(some.size(), [&](std::size_t i) {
                take(some[i],
                     finished_sprite(std::move(sprites[i]), outline, shots[some[i]], settings));
            });
        });
    });
}

void render_lists(std::span<const std::vector<Shot>> lists, const RenderSettings& settings,
                  const std::function<void(std::size_t, std::vector<Sprite>)>& take,
                  const std::function<void()>& finished) {
    const auto groups = group_by(lists.size(), [&](std::size_t list) {
        std::vector<decltype(ray_key({}))> keys;
        for (const Shot& shot : lists[list]) keys.push_back(ray_key(shot));
        return std::pair(keys, settings.look->paint != nullptr ? list : 0);
    });
    const bool large = std::ranges::any_of(groups, [&](const Indices& alike) {
        constexpr std::size_t long_list = 128;
        return lists[alike[0]].size() >= long_list || has_large_scene(lists[alike[0]], settings);
    });
    each_task(groups.size(), large, [&](std::size_t group) {
        const Indices& alike = groups[group];
        const std::vector<Shot>& first = lists[alike[0]];
        double pixels = 0;
        if (alike.size() > 1) {
            for (const Shot& shot : first) pixels += count_pixels(drawn_area(shot, settings));
        }
        if (!keeps_samples(pixels, alike.size(), settings)) {
            return in_turns(alike, pixels, [&](std::span<const std::size_t> some) {
                std::vector<Shot> shots;
                for (const std::size_t list : some) {
                    shots.insert(shots.end(), lists[list].begin(), lists[list].end());
                }
                std::vector sprites(some.size(), std::vector<Sprite>(first.size()));
                render_shots(shots, settings, [&](std::size_t shot, Sprite sprite) {
                    sprites[shot / first.size()][shot % first.size()] = std::move(sprite);
                    finished();
                });
                each_task(some.size(), large,
                          [&](std::size_t i) { take(some[i], std::move(sprites[i])); });
            });
        }

        std::vector<std::shared_ptr<const Trace>> traces(first.size());
        each_view(first, settings, [&](const Stage& stage, const Indices& shots) {
            const auto trace =
                std::make_shared<Trace>(trace_view(stage, first[shots[0]], settings));
            for (const std::size_t shot : shots) traces[shot] = trace;
        });
        each_task(alike.size(), large, [&](std::size_t i) {
            std::vector<Sprite> sprites(first.size());
            for_each_index(first.size(), [&](std::size_t shot) {
                sprites[shot] = resolve_trace(*traces[shot], lists[alike[i]][shot], settings);
                finished();
            });
            take(alike[i], std::move(sprites));
        });
    });
}

}  // namespace voxrender
