#include <fmt/core.h>

#include "core/text.h"
#include "job/options/job.h"

namespace voxrender {
namespace {

// The two sides of "NAME=VALUE".
std::pair<std::string, OptionValue> assignment(const OptionValue& value, const std::string& form) {
    const std::size_t equals = value.text.find('=');
    if (equals == 0 || equals == std::string::npos) {
        throw Error(value.where, fmt::format("{} is not of the form {}", quote(value.text), form));
    }
    return {value.text.substr(0, equals),
            {value.text.substr(equals + 1), value.where, value.folder}};
}

void choose_colors(SubjectOptions& subject, const std::string& ramp, const OptionValue& value) {
    RampChoice& choice = subject.recolors[ramp];
    choice.where = value.where;
    list_option(ramp, "", "", choice.names).set(value);
}

glm::ivec2 size_value(const OptionValue& value) {
    const std::vector<std::string> sides = split_list(lower_case(value.text), 'x');
    if (sides.empty() || sides.size() > 2 || value.text.ends_with('x')) {
        throw Error(value.where, quote(value.text) + " is not a size such as 256x256");
    }
    return {whole_value({sides.front(), value.where}, 1, max_image_side),
            whole_value({sides.back(), value.where}, 1, max_image_side)};
}

glm::ivec2 anchor_value(const OptionValue& value) {
    const std::vector<std::string> place = split_list(value.text);
    if (place.size() != 2) {
        throw Error(value.where, quote(value.text) + " is not a pixel X,Y such as 32,60");
    }
    constexpr int far = 100000;
    return {whole_value({place[0], value.where}, -far, far),
            whole_value({place[1], value.where}, -far, far)};
}

SpriteOrigin origin_value(const OptionValue& value) {
    const std::vector<std::string> place = split_list(value.text);
    if (place.size() > 1 && place.size() != 3)
        throw Error(value.where, quote(value.text) + " is not a point X,Y,Z such as 0,0,12");
    if (place.size() != 3) {
        if (lower_case(value.text) == "centre") return {SpriteOrigin::Kind::center};
        return {SpriteOrigin::Kind(choice_value(value, "origin", {"floor", "bottom", "center"}))};
    }
    const auto voxels = [&](int axis) {
        return number_value({place[axis], value.where}, -1e5, 1e5);
    };
    // Seen from the front, scene space has +X on the left and +Y towards the viewer.
    return {.offset = {-voxels(0), -voxels(1), voxels(2)}};
}

// The option, which also notes that it was given.
Option noting(Option option, bool& given) {
    option.set = [set = option.set, &given](const OptionValue& value) {
        set(value);
        given = true;
    };
    return option;
}

Rgba color_value(const OptionValue& value) {
    const std::string name = lower_case(value.text);
    if (name == "none" || name == "transparent") return {};
    if (name == "white") return {255, 255, 255, 255};
    if (name == "black") return {0, 0, 0, 255};
    if (name == "gray" || name == "grey") return {128, 128, 128, 255};
    if (const auto color = parse_hex_color(name)) return *color;
    throw Error(value.where,
                unknown_name("colour", value.text, {"#rrggbb", "white", "black", "gray", "none"}));
}

std::vector<Option> model_options(SubjectOptions& subject) {
    DressOptions& dress = subject.character.dress;
    LayerOptions& layer = subject.layer;
    return {
        repeating({"each", "GLOB",
                   "One more axis: each match, or model in a folder, joins the FILEs",
                   [&](const OptionValue& value) { subject.each.push_back({value}); }}),
        {"split", "object|group", "One more axis: each object or group of a file, alone",
         [&](const OptionValue& value) {
             subject.split = Split(1 + choice_value(value, "split", {"object", "group"}));
         }},
        flag_option("slices", "A sprite stack: one cell for each Z layer", subject.slices),
        list_option("only", "GLOB,...", "Draw only these parts, layers or groups", layer.only),
        list_option("hide", "GLOB,...", "Leave out these parts, layers or groups", layer.hide),
        flag_option("holdout", "What is left out still covers and shades the rest", layer.holdout),
        {"front", "+y|-y|+x|-x", "Which way the model faces (its rig's front, else -y)",
         [&](const OptionValue& value) {
             dress.front_degrees = front_turns[choice_value(value, "front", front_names)];
         }},
        flag_option("overlay", "Also draw the floor's grid, the axes, pivots and targets",
                    dress.overlay),
        flag_option("close-gaps", "Drop every Z layer that holds no voxel", dress.close_gaps),
        {"keep-gaps", "", "Keep those layers (the default)",
         [&](const OptionValue& value) { dress.close_gaps = !flag_value(value); }},
        whole_option("frame", "Which frame of a .vox animation (0)", dress.frame, 0, 1000000),
        flag_option("in-hand", "Show an item on the default body, not alone", subject.in_hand),
        flag_option("own-clips", "Also play every clip that came with the model",
                    subject.character.moves.own_clips),
        flag_option("still", "A turntable plays its clip without turning", subject.still),
    };
}

std::vector<Option> color_options(SubjectOptions& subject) {
    std::vector<Option> options;
    options.reserve(usual_ramps.size() + 2);
    for (const char* ramp : usual_ramps) {
        options.push_back(repeating(
            {ramp, "A,B", fmt::format("Recolor the {}: palette names, #rrggbb or all", ramp),
             [&subject, ramp](const OptionValue& value) { choose_colors(subject, ramp, value); }}));
    }
    const auto recolor = [&](const OptionValue& value) {
        if (lower_case(value.text) == "all") {
            subject.every_recolor = true;
            return;
        }
        const auto [ramp, names] = assignment(value, "RAMP=COLOR,...");
        choose_colors(subject, ramp, names);
    };
    options.push_back(
        repeating({"recolor", "RAMP=A,B",
                   "The same for any ramp or Ashfox role; or all, for every colour", recolor}));
    options.push_back(palette_option(subject.character.palette));
    return options;
}

std::vector<Option> camera_options(CameraOptions& camera) {
    return {
        repeating({"view", "A,B", "Named views: " + join(names_of(views)),
                   [&](const OptionValue& value) {
                       std::vector<std::string> names;
                       list_option("view", "", "", names).set(value);
                       for (const std::string& name : names) {
                           camera.views.push_back(views.at(
                               choice_value({name, value.where}, "view", names_of(views))));
                       }
                   }}),
        whole_option("dirs", "Directions (8 for render without --view, else 1)", camera.dirs, 1,
                     3600),
        noting(number_option("angle", "DEG", "The first direction; 0 shows the front",
                             camera.angle_degrees, -3600, 3600),
               camera.angle_chosen),
        number_option("elevation", "DEG", "90 is straight down (35)", camera.elevation_degrees, -90,
                      90),
        number_option("roll", "DEG", "Turn the picture anticlockwise", camera.roll_degrees, -360,
                      360),
        number_option("fov", "DEG", "Perspective: the angle that the model spans",
                      camera.fov_degrees, 1, 120),
        list_option("focus", "GLOB,...", "Frame only these parts, layers or groups", camera.focus),
        number_option("scale", "PX", "Pixels a voxel (4; a turntable is fitted)", camera.scale,
                      0.01, 1024),
        {"size", "WxH", "A cell's size; without --scale, the model is fitted to it",
         [&](const OptionValue& value) { camera.size = size_value(value); }},
        {"fit", "all|each", "One scale for all models, or each fills its cell (of 192)",
         [&](const OptionValue& value) {
             camera.fit_each = choice_value(value, "fit", {"all", "each"}) == 1;
         }},
        flag_option("snap", "Keep to whole pixels in any look, as --look pixel does", camera.snap),
        {"origin", "NAME|X,Y,Z", "The pivot: floor, bottom, center, or voxels right, back and up",
         [&](const OptionValue& value) { camera.origin = origin_value(value); }},
        {"anchor", "X,Y", "Where the origin lands in a cell of --size (the model is centred)",
         [&](const OptionValue& value) { camera.anchor = anchor_value(value); }},
        whole_option("margin", "Pixels kept free around the model", camera.margin, 0, 2048),
        whole_option("camera", "A camera that the .vox has saved, 0 to 9", camera.saved, 0, 9),
    };
}

std::vector<Option> light_options(LightOptions& light) {
    RenderSettings& settings = light.settings;
    std::vector<std::string> looks;
    for (const Look* look : all_looks()) looks.emplace_back(look->name);
    return {
        {"look", "NAME", join(looks) + " (studio)",
         [&light, looks](const OptionValue& value) {
             light.settings.look = all_looks()[choice_value(value, "look", looks)];
             light.look_chosen = true;
         }},
        {"light", "NAME|FILE", "Path trace by day, sunset, night, product, saved or a light file",
         [&](const OptionValue& value) {
             light.lighting = value;
             if (!light.look_chosen) settings.look = &path_look;
         }},
        noting(whole_option("aa", "N x N samples a pixel (2)", settings.aa, 1, 8), light.aa_chosen),
        {"colors", "FILE", "Pixel art that keeps to the palette in a .png, .gpl or .hex",
         [&](const OptionValue& value) {
             light.colors = path_value(value);
             if (!light.look_chosen) settings.look = &pixel_look;
         }},
        flag_option("flip-green", "Green is down in --look normal, as DirectX has it",
                    settings.green_down),
        whole_option("samples", "Paths a pixel, for --look path (32)", settings.samples, 1, 16384),
        number_option("daylight", "N", "A factor on sun and sky, for --look path (1)",
                      settings.daylight, 0, 10),
        {"ground", "", "Add the shadow on the floor",
         [&](const OptionValue& value) {
             if (settings.ground == Ground::shadow_alone) return;
             settings.ground = flag_value(value) ? Ground::shadow : Ground::none;
         }},
        {"shadow-only", "", "Draw that shadow alone, as a layer of its own",
         [&](const OptionValue& value) {
             if (flag_value(value)) settings.ground = Ground::shadow_alone;
         }},
        number_option(
            "sun-azimuth", "DEG",
            fmt::format("0 is behind the viewer, 90 on the right ({:g})", Sun().azimuth_degrees),
            light.sun_azimuth_degrees, -360, 360),
        number_option("sun-elevation", "DEG",
                      fmt::format("90 is overhead ({:g})", Sun().elevation_degrees),
                      light.sun_elevation_degrees, 1, 90),
        number_option("sun-softness", "DEG",
                      "The radius of the sun's disc (0, or as the light says)",
                      light.sun_softness_degrees, 0, 30),
    };
}

std::vector<Option> outline_options(Outline& outline) {
    return {
        whole_option("outline", "A line around the model, N pixels wide", outline.outer_width, 0,
                     32),
        whole_option("part-outline", "Lines between its parts, N pixels wide", outline.part_width,
                     0, 32),
        flag_option("inner-edges", "Lines wherever it passes in front of itself",
                    outline.inner_edges),
        {"outline-color", "COLOR",
         fmt::format("Their colour ({}; in pixel art, the model's)", hex_color(Outline().color)),
         [&](const OptionValue& value) {
             outline.color = color_value(value);
             outline.color_chosen = true;
             if (outline.color.a == 0)
                 throw Error(value.where, "for no outline, give it a width of 0");
         }},
    };
}

std::vector<Option> layout_options(LayoutOptions& layout) {
    return {
        {"background", "COLOR|none", "Behind the cells (none; a sheet has its own)",
         [&](const OptionValue& value) { layout.background = color_value(value); }},
        flag_option("no-labels", "A sheet without its header and labels", layout.no_labels),
        whole_option("columns", "Cells in a row", layout.columns, 1, max_image_side),
        {"across", "AXIS", "Which axis runs along a row, such as file, pose, view or hair",
         [&](const OptionValue& value) { layout.across = value.text; }},
        whole_option("padding", "Pixels between and around the cells", layout.padding, 0, 32),
        flag_option("trim", "Cut away each cell's empty border, and pack them", layout.trim),
        whole_option("max-size", "Pixels a side, past which a sheet gets more pages (8192)",
                     layout.max_size, 16, max_image_side),
    };
}

}  // namespace

std::vector<Option> character_options(CharacterOptions& character) {
    DressOptions& dress = character.dress;
    MoveOptions& moves = character.moves;
    std::vector<Option> options = {
        path_option("poses", "FILE", "A pose table in place of the built-in one", moves.table),
        list_option("pose", "GLOB,...", "Which poses (rest; all for sheet, check and a pose table)",
                    moves.poses),
        list_option("clip", "GLOB,...", "Which clips to play", moves.clips),
        whole_option("frames", "Frames of each clip or turn", character.frames.frames, 1,
                     max_frames),
        number_option("fps", "N", "Frames a second", character.frames.fps, 0.1, 240),
        repeating({"hold", "SOCKET=FILE", "Put an item in a socket",
                   [&](const OptionValue& value) {
                       const auto [socket, file] = assignment(value, "SOCKET=FILE");
                       character.hold.push_back({socket, path_value(file)});
                   }}),
        path_option("assets", "DIR", "Where the default body and weapons are", dress.assets),
        {"rig", "NAME|FILE", "A built-in rig, your own, or auto for a guess",
         [&](const OptionValue& value) {
             const bool file =
                 Path(value.text).has_extension() || Path(value.text).has_parent_path();
             dress.rig = file ? path_value(value).string() : value.text;
         }},
        path_option("face", "FILE", "The face to wear when no FILE brings one", dress.face)};
    append(options, read_options(dress.read));
    return options;
}

Option palette_option(Path& palette) {
    return path_option("palette", "FILE", "A palette file in place of the built-in one", palette);
}

JobOptions default_job(JobKind kind) {
    JobOptions job;
    job.layout.sheet = job.subject.character.moves.whole_table = kind == JobKind::sheet;
    job.subject.turntable = kind == JobKind::turntable;
    if (job.subject.turntable) job.camera.fit_pixels = 512;
    if (kind != JobKind::render) job.camera.usual_dirs = 1;
    return job;
}

std::vector<Option> job_options(JobOptions& job) {
    std::vector<Option> options = in_topic(
        "Output", {whole_option("quality", "1 to 100, for JPEG, video and WebP (else lossless)",
                                job.output.quality, 1, 100)});
    append(options, in_topic("Camera", camera_options(job.camera)));
    append(options, in_topic("Light", light_options(job.light)));
    append(options, in_topic("Character", character_options(job.subject.character)));
    append(options, in_topic("Models", model_options(job.subject)));
    append(options, in_topic("Recolors", color_options(job.subject)));
    append(options, in_topic("Outlines", outline_options(job.light.settings.outline)));
    append(options, in_topic("Layout", layout_options(job.layout)));
    return options;
}

void refuse_conflicts(const JobOptions& job) {
    const auto& [subject, camera, light, layout, output] = job;
    const auto refuse = [](bool wrong, const char* option, const char* cause) {
        if (wrong) throw Error(option, cause);
    };
    refuse(camera.anchor && !camera.size, "--anchor",
           "it is a place in the cell, so it needs --size");
    refuse(!light.lighting.text.empty() && light.settings.look != &path_look, "--light",
           "it is for --look path; leave out --look");
    refuse(
        camera.saved && (!camera.views.empty() || camera.elevation_degrees || camera.fov_degrees ||
                         camera.scale || camera.anchor || camera.margin || !camera.focus.empty()),
        "--camera",
        "it sets the view, so leave out --view, --elevation, --fov, --scale, --anchor, "
        "--margin and --focus");
    refuse(camera.saved && (camera.origin.kind != SpriteOrigin::Kind::floor ||
                            camera.origin.offset != glm::dvec3(0)),
           "--camera", "it has its own target, so leave out --origin");
    refuse(camera.margin && camera.size && (camera.scale || camera.anchor), "--margin",
           "the model is not fitted when --size comes with --scale or --anchor");
    const glm::ivec2 cell = camera.size.value_or(glm::ivec2(catalogue_cell));
    refuse(camera.margin && (camera.size || camera.fit_each) &&
               2 * *camera.margin >= std::min(cell.x, cell.y),
           "--margin", "it leaves no room in a cell of this --size");
    refuse(subject.layer.holdout && subject.layer.only.empty() && subject.layer.hide.empty(),
           "--holdout", "it needs --only or --hide");
    refuse(subject.every_recolor && !subject.recolors.empty(), "--recolor",
           "all goes through every ramp in turn, so choose no other colours with it");
    refuse(camera.fit_each && (camera.scale || camera.anchor || camera.saved), "--fit",
           "each model gets its own scale and place; leave out --scale, --anchor and --camera");
    refuse(std::ranges::any_of(camera.views, is_grid_view) &&
               (camera.elevation_degrees || camera.fov_degrees),
           "--view",
           "pixel-iso and oblique keep to the pixel grid; leave out --elevation and --fov");
    refuse(subject.slices && subject.turntable, "--slices", "it is not for the turntable command");
    refuse(subject.slices && (!camera.views.empty() || camera.elevation_degrees ||
                              camera.fov_degrees || camera.saved),
           "--slices",
           "they are seen from above; leave out --view, --elevation, --fov and --camera");
    const std::string palette = extension_of(subject.character.palette);
    refuse(palette == ".png" || palette == ".gpl" || palette == ".hex", "--palette",
           "it takes a TOML file of recolors; for pixel art in a list of colours, use --colors");
    refuse(!light.colors.empty() && light.settings.look != &pixel_look, "--colors",
           "it is for --look pixel; leave out --look");
    refuse(light.settings.green_down && light.settings.look != &normal_look, "--flip-green",
           "it is for --look normal");
    refuse(subject.still && !subject.turntable, "--still", "it is for the turntable command");
    refuse(layout.trim && layout.labelled(), "--trim",
           "trimmed cells have no room for labels; add --no-labels");
    refuse(layout.trim && layout.columns, "--trim",
           "trimmed cells are packed, not in columns; leave out --columns");
}

std::vector<Option> output_options(OutputOptions& output) {
    return in_topic(
        "Output",
        {path_option("out", "OUT",
                     "The picture; an axis in it, such as {pose}, makes a file for each value",
                     output.picture),
         path_option("atlas", "FILE.json", "Write where each cell is; a .tres is for Godot",
                     output.atlas),
         {"atlas-format", "NAME", "aseprite, pixi or godot (aseprite)",
          [&](const OptionValue& value) {
              output.atlas_format =
                  AtlasFormat(choice_value(value, "atlas format", {"aseprite", "pixi", "godot"}));
          }},
         flag_option("bleed", "Spread colours under clear pixels, against dark halos",
                     output.bleed),
         flag_option("number-frames", "Name the atlas's frames 0, 1, 2, for Aseprite loaders",
                     output.number_frames)});
}

}  // namespace voxrender
