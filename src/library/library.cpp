// The public calls. Each is a step that the commands take too, with its arguments checked.
#include <fmt/core.h>
#include <voxrender/voxrender.h>

#include <algorithm>
#include <cfenv>
#include <set>

#include "core/parallel.h"
#include "core/text.h"
#include "golden/compare.h"
#include "image/png.h"
#include "job/plan/plan.h"
#include "model/materials.h"
#include "model/voxels.h"
#include "render/render.h"
#include "render/validate.h"

namespace voxrender {
namespace {

// A caller built with -ffast-math flushes tiny numbers to zero, and any caller may round otherwise.
struct UsualRounding {
    UsualRounding() {
        std::fegetenv(&callers);
        std::fesetenv(FE_DFL_ENV);
    }
    ~UsualRounding() { std::fesetenv(&callers); }

    std::fenv_t callers{};
};

template <class Work>
auto run_call(const Work& work, int threads = 0) {
    const UsualRounding rounding;
    decltype(work()) result;
    with_threads(threads, [&] { result = work(); });
    return result;
}

void require(bool holds, const char* what, const char* cause) {
    if (!holds) throw Error(what, cause);
}

const Scene& scene_of(const Frame& frame) {
    require(frame.scene != nullptr, "frame", "it has no scene");
    return *frame.scene;
}

void require_pixels(const Image& image) {
    require(image.width > 0 && image.height > 0 &&
                image.pixels.size() == std::size_t(image.width) * image.height,
            "image", "it needs a width, a height and a pixel for each place");
}

// The option table knows every name and limit.
template <class Value>
void set_option(const std::vector<Option>& table, const std::string& name, const Value& value) {
    find_named(table, name)->set({fmt::format("{}", value), name});
}

JobOptions job_of(const RenderOptions& options) {
    JobOptions job;
    const std::vector<Option> table = job_options(job);
    if (!options.view.empty()) set_option(table, "view", options.view);
    if (!options.look.empty()) set_option(table, "look", options.look);
    if (options.elevation_degrees) set_option(table, "elevation", *options.elevation_degrees);
    if (options.fov_degrees) set_option(table, "fov", *options.fov_degrees);
    if (options.scale) set_option(table, "scale", *options.scale);
    require((options.width == 0) == (options.height == 0), "size", "give a width and a height");
    if (options.width != 0)
        set_option(table, "size", fmt::format("{}x{}", options.width, options.height));
    if (options.outline_pixels != 0) set_option(table, "outline", options.outline_pixels);
    set_option(table, "dirs", options.directions);
    set_option(table, "angle", options.angle_degrees);
    set_option(table, "aa", options.aa);
    set_option(table, "ground", options.ground);
    return job;
}

CharacterOptions with_project_defaults(const LoadedModel& first, CharacterOptions options) {
    options.files = {first.path};
    if (!first.in_memory) apply_project_defaults(options);
    return options;
}

}  // namespace

LoadedModel load_model(const Path& path, const Reporter& reporter) {
    return {path,
            run_call([&] { return std::make_shared<Model>(read_model(path, {}, reporter)); })};
}

LoadedModel load_model_bytes(std::string_view bytes, const std::string& name,
                             const Reporter& reporter) {
    const auto parse = [&] {
        return std::make_shared<Model>(parse_model(bytes, name, {}, reporter));
    };
    return {.path = name, .model = run_call(parse), .in_memory = true};
}

LoadedModel make_model(const std::vector<Voxel>& voxels, const std::vector<Rgba>& colors) {
    require(colors.size() < 256, "model", "it may have up to 255 colours");
    Model model{.name = "model", .materials = std::vector<Material>(256), .front_degrees = 180};
    for (int slot = 1; slot <= std::ssize(colors); ++slot) {
        model.materials[slot] = {.color = colors[slot - 1], .slot = slot};
        model.materials[slot].color.a = 255;
    }
    glm::ivec3 size(1);
    for (const Voxel voxel : voxels) {
        require(voxel.slot > 0 && voxel.slot <= colors.size(), "model",
                "a voxel's slot must be from 1 to the number of colours");
        size = glm::max(size, glm::ivec3(voxel.x, voxel.y, voxel.z) + 1);
    }
    model.parts.push_back({.grid = make_grid(size, voxels)});
    model.floor_origin = bottom_centre(grids_extent(model.parts));
    return {.path = "model", .model = std::make_shared<Model>(std::move(model)), .in_memory = true};
}

std::shared_ptr<const Character> dress(const std::vector<LoadedModel>& models,
                                       const Wardrobe& wardrobe, const Reporter& reporter) {
    require(!models.empty() && !contains(models, nullptr, &LoadedModel::model), "character",
            "it needs one or more models, all loaded");
    return run_call([&] {
        const CharacterOptions options = with_project_defaults(
            models[0], {.dress = {wardrobe.rig, wardrobe.assets, wardrobe.face}});
        AssetCache cache;
        return std::make_shared<Character>(dress(models, options.dress, cache, reporter));
    });
}

std::vector<Frame> pose(const std::shared_ptr<const Character>& character,
                        const PoseOptions& wanted, const Reporter& reporter) {
    require(character != nullptr, "character", "there is none");
    return run_call([&] {
        CharacterOptions options = with_project_defaults(
            character->files[0],
            {.dress = character->options, .moves = {wanted.table, wanted.poses, wanted.clips}});
        if (wanted.frames) set_option(character_options(options), "frames", *wanted.frames);
        AssetCache cache;
        const Moves moves = choose_moves(*character, options.moves, cache);
        return mapped(
            pose_character(*character, moves, options.frames, cache, reporter).scenes,
            [](auto& one) {
                return Frame{one.name, one.seconds, std::make_shared<Scene>(std::move(one.scene))};
            });
    });
}

std::vector<Frame> recolor(std::vector<Frame> frames, const std::string& ramp,
                           const std::string& color, const Path& palette) {
    const Palette offered = load_palette(palette);
    std::set<std::string> ramps;
    for (const Swatch& swatch : offered) ramps.insert(swatch.ramp);
    for (const Frame& frame : frames) {
        for (const Material& material : *scene_of(frame).materials) ramps.insert(material.ramp);
    }
    ramps.erase("");
    if (!ramps.contains(ramp))
        throw Error("ramp", unknown_name("ramp", ramp, {ramps.begin(), ramps.end()}));
    const Recolor swatches = choose_swatches(offered, ramp, {color}, ramp);
    require(swatches.size() == 1, "color", "a frame takes one colour; call again for each");
    std::vector<Scene*> scenes;
    for (Frame& frame : frames) {
        const auto copy = std::make_shared<Scene>(*frame.scene);
        frame.scene = copy;
        scenes.push_back(copy.get());
    }
    change_materials(scenes,
                     [&](Material& material) { material.color = recolored(material, swatches); });
    return frames;
}

Frame arrange(const std::vector<Placement>& placements) {
    const UsualRounding rounding;
    const auto materials = std::make_shared<std::vector<Material>>(1);
    const auto whole = std::make_shared<Scene>(Scene{.materials = materials});
    std::map<const std::vector<Material>*, int> firsts;
    for (const auto& [frame, x, y, z, degrees] : placements) {
        require(std::ranges::all_of(std::array{x, y, z, degrees},
                                    [](double number) { return std::abs(number) <= 1e6; }),
                "placement", "its numbers must be from -1,000,000 to 1,000,000");
        const Scene& scene = scene_of(frame);
        const auto [first, is_new] = firsts.try_emplace(scene.materials.get(), materials->size());
        if (is_new) append(*materials, *scene.materials);
        const Transform place = translation({x, y, z}) * Transform(axis_rotation(2, degrees));
        if (whole->parts.empty()) whole->grid_corner = transform_point(place, scene.grid_corner);
        for (const PlacedPart& placed : scene.parts) {
            const auto part = std::make_shared<Part>(*placed.part);
            part->first_material += first->second;
            whole->parts.push_back({part, place * placed.to_scene});
        }
    }
    validate_scene(*whole);
    return {.name = "scene", .scene = whole};
}

std::vector<Image> render(const std::vector<Frame>& frames, const RenderOptions& options,
                          const Reporter& reporter) {
    require(options.threads >= 0 && options.threads <= 1024, "threads", "it is from 0 to 1024");
    const auto draw = [&] {
        PosedCharacter posed;
        // With no names they count as one clip, which has one camera for each direction.
        for (const Frame& frame : frames) posed.scenes.push_back({.scene = scene_of(frame)});
        const Plan plan = plan_posed(job_of(options), std::move(posed), reporter);
        const std::vector<Shot> shots = mapped(plan.cells, &Cell::shot);
        std::vector<Image> images(shots.size());
        render_shots(shots, plan.settings, [&](std::size_t i, const Sprite& sprite) {
            images[i] = reframe(sprite, plan.settings.window).image;
        });
        return images;
    };
    return frames.empty() ? std::vector<Image>() : run_call(draw, options.threads);
}

Difference compare_images(const Image& before, const Image& after, Tolerance tolerance) {
    require_pixels(before);
    require_pixels(after);
    require(tolerance.levels >= 0 && tolerance.pixels >= 0, "tolerance", "it cannot be negative");
    Difference difference = compare({.image = before}, {.image = after}, tolerance);
    difference.tolerated &= before.width == after.width && before.height == after.height;
    return difference;
}

void save_png(const Path& path, const Image& image) {
    require_pixels(image);
    write_file(path, encode_png(make_canvas(image)));
}

Image load_png(const Path& path) {
    return decode_png(read_file(path), path.string());
}

}  // namespace voxrender
