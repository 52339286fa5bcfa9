// A job's options, expanded to the cells that it draws.
#pragma once

#include "job/options/job.h"

namespace voxrender {

inline constexpr std::size_t max_cells = 500'000;

// In their order in a plan, which has one axis each of poses, views and frames.
enum class AxisKind : std::uint8_t { file, object, pose, view, recolor, frame };

struct Axis {
    AxisKind kind = AxisKind::file;
    std::string name;  // "file", "file2" and so on for --each; a ramp's own, or that of its kind.
    Names values;
    std::map<std::string, int> places;

    // Adds the value if it is new.
    int place_of(const std::string& value);
};

struct Cell {
    std::vector<int> place;  // Which value of each axis; -1 for a still's frame, or no recolor.
    double seconds = 0;      // How long it shows in an animation.
    Shot shot;
    std::shared_ptr<const std::vector<Path>> files;  // These two as in PosedScene.
    bool once = false;

    [[nodiscard]] int frame() const { return place.back(); }
    void set_frame(int frame) { place.back() = frame; }
};

struct LegendEntry {
    std::string name;
    Rgba color;
};

struct Plan {
    std::vector<Axis> axes;
    std::vector<Cell> cells;  // Character by character, and a clip's frames in a row.
    RenderSettings settings;
    CharacterOptions first;           // Of its first character, with the project's defaults.
    std::vector<Path> files;          // Every model file that was read.
    std::vector<Path> tables;         // Every other input.
    std::vector<LegendEntry> legend;  // For colours that mean something in any look.
    bool whole = true;                // No broken file was skipped.
};

[[nodiscard]] Plan plan_job(const JobOptions& job, AssetCache& cache, const Reporter& reporter);

// The same for a character that is posed already, in place of the job's subject.
[[nodiscard]] Plan plan_posed(const JobOptions& job, PosedCharacter posed,
                              const Reporter& reporter);

// Its values joined with "/". Unique in its plan.
[[nodiscard]] std::string cell_name(const Plan& plan, const Cell& cell);

// Its value on the named axis; empty if it has none.
[[nodiscard]] std::string cell_value(const Plan& plan, const Cell& cell, std::string_view axis);

[[nodiscard]] std::optional<std::size_t> find_axis(const Plan& plan, std::string_view name);

// A value as people read it: a file loses its extension, and the folders that all share.
[[nodiscard]] std::string short_value(const Axis& axis, int place);

// Throws if a job would have this many cells.
void check_cell_count(double count);

// Every way to take one number below each count, the last running fastest.
[[nodiscard]] std::vector<std::vector<int>> combinations(const std::vector<std::size_t>& counts);

}  // namespace voxrender
