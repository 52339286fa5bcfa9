#include "job/plan/lights.h"

#include "formats/vox_views.h"
#include "job/plan/catalogue.h"
#include "job/plan/light_file.h"
#include "model/materials.h"

namespace voxrender {
namespace {

constexpr glm::ivec2 saved_camera_cell{1024, 768};

struct SavedIn {
    Path file;
    Transform to_scene{1.0};

    // The angle of a camera that stands there.
    [[nodiscard]] double angle_degrees(const Bearing& bearing) const {
        const glm::dvec4 level = to_scene * glm::dvec4(bearing.level, 0, 0);
        return atan2_degrees(level.x, level.y);
    }
};

SavedIn saved_in(const std::vector<Subject>& subjects, const Place& where) {
    if (subjects.size() > 1) {
        throw Error(where,
                    "it is saved for one whole file, so draw one model at a time, without --split");
    }
    const PosedScene& posed = subjects[0].posed->scenes.at(0);
    SavedIn source{subjects[0].options.files[0]};
    if (posed.scene.parts.empty()) return source;
    const PlacedPart& first = posed.scene.parts[0];
    const Transform pose =
        posed.pose ? posed.pose->joints.at(first.part->joint.value_or(0)) : Transform(1.0);
    source.to_scene = glm::inverse(pose) * first.to_scene;
    return source;
}

Lighting with_saved_light(Lighting light, const SavedIn& source, const Reporter& reporter) {
    const SavedLight saved = read_saved_light(source.file);
    if (!saved.plain_sky) {
        warn(reporter, source.file,
             "its sky is a picture or an atmosphere; the plain sky that it also saved is used");
    }
    light.sun = {-source.angle_degrees(saved.sun), saved.sun.elevation_degrees,
                 saved.sun_radius_degrees, true};
    light.sunlight = {linear_color(saved.sun_color), float(saved.sun_strength)};
    light.sky = {linear_color(saved.sky_color), float(saved.sky_strength)};
    light.below = light.sky.color;
    light.fill.strength = 0;
    if (saved.floor) light.floor = linear_color(*saved.floor);
    light.exposure = float(saved.exposure);
    light.vignette = float(saved.vignette);
    if (saved.grid_voxels > 0) {
        light.edges = 1;
        light.edge_voxels = float(saved.grid_voxels);
    }
    return light;
}

void set_materials(const std::vector<Subject>& subjects, const std::map<int, Material>& by_slot) {
    std::vector<Scene*> scenes;
    for (const Subject& subject : subjects) {
        for (PosedScene& one : subject.posed->scenes) scenes.push_back(&one.scene);
    }
    change_materials(scenes, [&](Material& material) {
        if (const auto found = by_slot.find(material.slot); found != by_slot.end()) {
            Material given = found->second;
            given.color = material.color;
            given.slot = material.slot;
            given.ramp = material.ramp;
            given.ramp_step = material.ramp_step;
            given.ramp_steps = material.ramp_steps;
            material = given;
        }
        // Other looks draw a cloud solid. Here it fills a glass that has no surface.
        if (material.density > 0 && material.transparency == 0) {
            material.transparency = material.refractive_index = 1;
            material.roughness = 0;
        }
    });
}

}  // namespace

void plan_light(Plan& plan, const std::vector<Subject>& subjects, const JobOptions& job,
                const Reporter& reporter) {
    const LightOptions& options = job.light;
    RenderSettings& settings = plan.settings = options.settings;
    if (settings.look == &path_look) {
        LightFile light =
            load_light(options.lighting, [&](const Lighting& base, const Place& where) {
                return with_saved_light(base, saved_in(subjects, where), reporter);
            });
        if (!light.path.empty()) plan.tables.push_back(light.path);
        if (job.layout.background || settings.ground == Ground::shadow_alone) {
            light.lighting.floor.reset();
        }
        if (light.lighting.floor) settings.ground = Ground::shadow;
        settings.sun = light.lighting.sun;
        settings.lighting = std::make_shared<Lighting>(light.lighting);
        set_materials(subjects, light.materials);
    }
    Sun& sun = settings.sun;
    sun.fixed = sun.fixed && !options.sun_azimuth_degrees;
    if (!sun.fixed && has_front_on_right(job)) sun.azimuth_degrees = std::abs(sun.azimuth_degrees);
    sun.azimuth_degrees = options.sun_azimuth_degrees.value_or(sun.azimuth_degrees);
    sun.elevation_degrees = options.sun_elevation_degrees.value_or(sun.elevation_degrees);
    sun.softness_degrees = options.sun_softness_degrees.value_or(sun.softness_degrees);
}

void frame_as_saved(Plan& plan, const std::vector<Subject>& subjects,
                    const CameraOptions& options) {
    const SavedIn source = saved_in(subjects, "--camera");
    const SavedCamera saved = read_saved_camera(source.file, options.saved.value_or(0));
    const glm::ivec2 size = options.size.value_or(saved_camera_cell);
    for (Cell& cell : plan.cells) {
        Camera& camera = cell.shot.camera;
        camera = {.angle_degrees = camera.angle_degrees + source.angle_degrees(saved.bearing),
                  .elevation_degrees = saved.bearing.elevation_degrees,
                  .roll_degrees = camera.roll_degrees + saved.roll_degrees,
                  .distance = saved.distance,
                  .scale = size.y / saved.height_voxels,
                  .target = transform_point(source.to_scene, saved.target)};
        camera.shift = -make_view(camera).target_pixel;
    }
    plan.settings.window = {-size.x / 2, -size.y / 2, size.x, size.y};
    plan.settings.border = {plan.settings.window};
}

}  // namespace voxrender
