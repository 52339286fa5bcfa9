// What a job is asked to draw. The command line and suites fill this in through the same Options.
#pragma once

#include <array>
#include <map>

#include "job/options/character.h"
#include "render/shot.h"
#include "rig/layer.h"
#include "trace/views.h"

namespace voxrender {

inline constexpr int max_frames = 10000;
inline constexpr int max_image_side = 8192;
inline constexpr int catalogue_cell = 192;

[[nodiscard]] inline bool is_grid_view(const NamedView& view) {
    return view.stretch != NamedView().stretch;
}

// These ramps have an option, a placeholder and an atlas key of their own, and in a cell's name
// they come before any others.
inline constexpr std::array usual_ramps = {"tier", "hair", "skin"};

// Names from the palette for one ramp, and where the user gave them.
struct RampChoice {
    Names names;
    Place where;
};

// A glob, or a folder for every model below it.
struct EachPattern : OptionValue {
    Path match;  // If not empty, the only one that counts.
};

enum class Split : std::uint8_t { none, object, group };

struct SubjectOptions {
    CharacterOptions character;
    std::vector<EachPattern> each;  // Each is one more axis.
    LayerOptions layer;
    std::map<std::string, RampChoice> recolors;  // By ramp.
    bool every_recolor = false;  // As painted, then each swatch of each ramp that a model uses.
    bool in_hand = false;        // An item alone is carried by the default body.
    bool turntable = false;
    bool still = false;  // A turntable that does not turn.
    bool must_move = true;
    Split split = Split::none;  // One more axis: what a file holds.
    bool slices = false;
    bool skips_broken = false;  // A match that fails is reported, and the others are drawn.
};

// The point of a model that lands on the anchor.
struct SpriteOrigin {
    enum class Kind : std::uint8_t { floor, bottom, center } kind = Kind::floor;
    glm::dvec3 offset{0.0};  // In scene space.
};

struct CameraOptions {
    std::vector<NamedView> views;
    std::optional<int> dirs;
    int usual_dirs = 8;  // With neither of those.
    double angle_degrees = 0;
    std::optional<double> elevation_degrees;
    double roll_degrees = 0;
    std::optional<double> fov_degrees;
    Names focus;
    bool must_focus = true;  // Otherwise a model that has no such part is framed whole.
    std::optional<double> scale;
    std::optional<glm::ivec2> size;
    std::optional<glm::ivec2> anchor;  // In the cell.
    std::optional<double> fit_pixels;  // What the model spans, with no scale or size.
    std::optional<int> margin;         // In pixels, around the model.
    std::optional<int> saved;          // Which of the cameras in the model's file.
    bool steady = false;  // For tests, where one voxel must not change the scale of every cell.
    bool angle_chosen = false;
    bool fit_each = false;
    bool snap = false;  // Whole scales, hard edges, and parts that move by whole pixels.
    SpriteOrigin origin;
};

struct LightOptions {
    RenderSettings settings;  // All but the window, the sun and the lighting.
    bool look_chosen = false;
    bool aa_chosen = false;
    Path colors;           // A palette for `pixel` to keep to.
    OptionValue lighting;  // A name or a file.
    std::optional<double> sun_azimuth_degrees;
    std::optional<double> sun_elevation_degrees;
    std::optional<double> sun_softness_degrees;
};

struct LayoutOptions {
    bool sheet = false;
    bool no_labels = false;
    std::optional<Rgba> background;
    std::optional<int> columns;
    std::string across;  // An axis.
    int padding = 0;
    bool trim = false;
    int max_size = max_image_side;
    bool even_cells = false;  // Even a sheet of poses has cells of one size.

    [[nodiscard]] bool labelled() const { return sheet && !no_labels; }
};

enum class AtlasFormat : std::uint8_t { aseprite, pixi, godot };

struct OutputOptions {
    Path picture;  // These two may hold placeholders.
    Path atlas;
    bool named_after_model = false;  // The user did not name it, and may keep another there.
    bool number_frames = false;
    std::optional<int> quality;
    std::optional<AtlasFormat> atlas_format;  // Otherwise by its extension.
    bool bleed = false;

    [[nodiscard]] bool splits_by(const std::string& axis) const {
        return picture.string().find('{' + axis + '}') != std::string::npos;
    }
};

struct JobOptions {
    SubjectOptions subject;
    CameraOptions camera;
    LightOptions light;
    LayoutOptions layout;
    OutputOptions output;
};

enum class JobKind : std::uint8_t { render, sheet, turntable };

// The commands differ only in these defaults.
[[nodiscard]] JobOptions default_job(JobKind kind);

// The options that say what is drawn and how it is laid out; `job` must outlive them.
[[nodiscard]] std::vector<Option> job_options(JobOptions& job);

// Where it goes, which only a command line says.
[[nodiscard]] std::vector<Option> output_options(OutputOptions& output);

// Throws if some of the options cannot be used together, or one lacks another.
void refuse_conflicts(const JobOptions& job);

}  // namespace voxrender
