#include "job/plan/plan.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/parallel.h"
#include "core/text.h"
#include "job/plan/cameras.h"
#include "job/plan/catalogue.h"
#include "job/plan/color_list.h"
#include "job/plan/lights.h"
#include "job/plan/recolors.h"
#include "job/plan/slices.h"
#include "job/plan/sprites.h"
#include "render/framing.h"

namespace voxrender {
namespace {

// A pose, or the frames of a clip.
using Move = std::span<const PosedScene>;

std::vector<Move> moves_of(Move scenes) {
    std::vector<Move> moves;
    for (; !scenes.empty(); scenes = scenes.subspan(moves.back().size())) {
        const auto differs = [&](const PosedScene& other) { return other.name != scenes[0].name; };
        moves.emplace_back(scenes.begin(), std::ranges::find_if(scenes, differs));
    }
    return moves;
}

// A cell for each frame, with no place but that, and a camera that holds only the turn.
std::vector<Cell> frames_of(const Subject& subject, Move move) {
    std::vector<Cell> frames;
    const std::optional<Turn>& turn = subject.turn;
    for (int frame = 0; frame < (turn ? turn->frames : std::ssize(move)); ++frame) {
        const PosedScene& shown =
            move[turn ? clip_frame(*turn, move[0].seconds * move.size(), frame) % move.size()
                      : frame];
        frames.push_back({{turn ? frame : shown.frame.value_or(-1)},
                          turn ? turn->frame_seconds : shown.seconds,
                          {{subject.posed, &shown.scene},
                           {.angle_degrees = turn ? turn->degrees * frame / turn->frames : 0}},
                          shown.files,
                          shown.once && (!turn || turn->degrees == 0)});
    }
    return frames;
}

void add_cells(Plan& plan, const Subject& subject, const std::vector<PlacedRecolor>& recolors,
               const CameraOptions& options) {
    const std::vector<NamedCamera> cameras = job_cameras(options);
    Axis& poses = plan.axes[*find_axis(plan, "pose")];
    for (const Move move : moves_of(subject.posed->scenes)) {
        const std::vector<Cell> frames = frames_of(subject, move);
        const int pose = poses.place_of(move[0].name);
        Bounds<glm::dvec3> whole;
        Bounds<glm::dvec3> focus;
        for (std::size_t i = 0; options.fov_degrees && i < frames.size(); ++i) {
            whole.add(scene_bounds(*frames[i].shot.scene));
            focus.add(scene_bounds(*frames[i].shot.scene, options.focus));
        }
        for (int view = 0; view < std::ssize(cameras); ++view) {
            const Camera camera = with_perspective(cameras[view].camera, options, whole, focus);
            for (const auto& [colors, recolor] : recolors) {
                for (const Cell& frame : frames) {
                    Cell cell{subject.place,
                              frame.seconds,
                              {frame.shot.scene, camera, recolor},
                              frame.files,
                              frame.once};
                    cell.place.insert(cell.place.end(), {pose, view});
                    append(cell.place, colors);
                    cell.place.push_back(frame.frame());
                    cell.shot.camera.angle_degrees += frame.shot.camera.angle_degrees;
                    plan.cells.push_back(std::move(cell));
                }
            }
        }
    }
}

// After framing: a layer has the cameras and the cell of the whole character, so that layers stack.
void keep_layer(const std::vector<Subject>& subjects, const LayerOptions& layer,
                const Reporter& reporter) {
    if (layer.only.empty() && layer.hide.empty()) return;
    bool shows = false;
    for (const Subject& subject : subjects) {
        for (PosedScene& one : subject.posed->scenes) {
            one.scene = layer_scene(std::move(one.scene), layer);
            shows = shows || contains(one.scene.parts, false, &PlacedPart::held_out);
        }
    }
    if (shows) return;
    warn(reporter, subjects[0].options.files[0],
         "--only and --hide leave nothing to draw, so the picture is empty");
}

// `plan` has the subjects' files and their axes.
Plan plan_cells(Plan plan, const std::vector<Subject>& subjects, const JobOptions& job,
                const Reporter& reporter) {
    plan_light(plan, subjects, job, reporter);
    if (!job.light.colors.empty()) {
        plan.settings.palette = read_color_list(job.light.colors);
        plan.tables.push_back(job.light.colors);
    }
    const Names view_names = names_of(job_cameras(job.camera));
    plan.axes.push_back({AxisKind::pose, "pose"});
    plan.axes.push_back({AxisKind::view, "view", view_names});
    const std::vector<Recolors> recolors = plan_recolors(plan, subjects, job.subject, reporter);

    std::vector<std::size_t> counts;
    std::size_t total = 0;
    for (std::size_t i = 0; i < subjects.size(); ++i) {
        const Move scenes = subjects[i].posed->scenes;
        const std::optional<Turn>& turn = subjects[i].turn;
        const std::size_t frames = turn ? moves_of(scenes).size() * turn->frames : scenes.size();
        counts.push_back(frames * view_names.size() * recolors[i]->size());
        check_cell_count(double(total += counts.back()));
    }
    plan.cells.reserve(total);
    std::vector<Figure> figures;
    for (std::size_t i = 0; i < subjects.size(); ++i) {
        add_cells(plan, subjects[i], *recolors[i], job.camera);
        const std::vector<Path>& files = subjects[i].options.files;
        figures.push_back({job.subject.each.empty() ? files[0] : files.back(),
                           std::span(plan.cells).last(counts[i])});
    }
    Axis& frames = plan.axes.emplace_back(Axis{AxisKind::frame, "frame"});
    const int last = std::ranges::max_element(plan.cells, {}, &Cell::frame)->frame();
    for (int frame = 0; frame <= last; ++frame)
        frames.values.push_back(fmt::format("{:03}", frame));

    place_origins(figures, job.camera.origin, job.subject.slices);
    // Room for the margins, and for a sheet's header and labels.
    const int border = (job.layout.sheet ? 640 : 64) + 2 * job.layout.padding;
    if (job.camera.saved) {
        frame_as_saved(plan, subjects, job.camera);
    } else if (job.camera.fit_each) {
        if (has_catalogue_view(job) && !job.camera.elevation_degrees) choose_elevations(figures);
        frame_each(plan, figures, job.camera, reporter);
    } else {
        frame_cells(plan, figures, job.camera, border, reporter);
    }
    if (job.camera.snap) snap_clips(plan.cells, job.subject.layer);
    keep_layer(subjects, job.subject.layer, reporter);
    return plan;
}

void read_ahead(const Path& table, AssetCache& cache) {
    try {
        std::ignore = cache.table(table);
    } catch (const Error&) {
        return;  // Whoever needs the table will report it.
    }
}

}  // namespace

int Axis::place_of(const std::string& value) {
    const auto [found, added] = places.try_emplace(value, values.size());
    if (added) values.push_back(value);
    return found->second;
}

Plan plan_job(const JobOptions& job, AssetCache& cache, const Reporter& reporter) {
    refuse_conflicts(job);
    const JobOptions implied = with_implied(job);
    Plan plan;
    std::vector<Subject> subjects;
    // Parsing a table of poses takes as long as dressing a character, so the two go side by side.
    const Path& table = implied.subject.character.moves.table;
    const bool ahead = extension_of(table) == ".toml" && is_file(table);
    for_each_index(ahead ? 2 : 1, [&](std::size_t task) {
        if (ahead && task == 0) return read_ahead(table, cache);
        subjects = pose_subjects(plan, implied.subject, job.output, cache, reporter);
    });
    if (job.subject.split != Split::none) subjects = split_subjects(plan, subjects, job.subject);
    for_each_index(job.subject.slices ? subjects.size() : 0, [&](std::size_t i) {
        slice_scenes(*subjects[i].posed, subjects[i].options.files[0]);
    });
    return plan_cells(std::move(plan), subjects, implied, reporter);
}

Plan plan_posed(const JobOptions& job, PosedCharacter posed, const Reporter& reporter) {
    const Subject subject{.options = {.files = {"scene"}},
                          .posed = std::make_shared<PosedCharacter>(std::move(posed))};
    return plan_cells({.files = {"scene"}}, {subject}, with_implied(job), reporter);
}

std::string cell_name(const Plan& plan, const Cell& cell) {
    std::vector<std::string> values;
    for (std::size_t axis = 0; axis < plan.axes.size(); ++axis) {
        if (cell.place[axis] >= 0) values.push_back(plan.axes[axis].values[cell.place[axis]]);
    }
    return join(values, "/");
}

std::string cell_value(const Plan& plan, const Cell& cell, std::string_view axis) {
    const auto found = find_axis(plan, axis);
    return found && cell.place[*found] >= 0 ? plan.axes[*found].values[cell.place[*found]] : "";
}

std::optional<std::size_t> find_axis(const Plan& plan, std::string_view name) {
    const auto found = std::ranges::find(plan.axes, name, &Axis::name);
    if (found == plan.axes.end()) return std::nullopt;
    return found - plan.axes.begin();
}

std::string short_value(const Axis& axis, int place) {
    if (axis.kind != AxisKind::file) return axis.values[place];
    // The values are sorted, so what the first and the last share, all do.
    const std::string& first = axis.values.front();
    const std::size_t shared = std::ranges::mismatch(first, axis.values.back()).in1 - first.begin();
    const std::size_t folders = std::string_view(first).substr(0, shared).rfind('/') + 1;
    return Path(axis.values[place].substr(folders)).replace_extension().generic_string();
}

void check_cell_count(double count) {
    if (count <= max_cells) return;
    throw Error("voxrender", fmt::format("the job has at least {:.0f} cells, and the limit is {}; "
                                         "ask for fewer files, poses, views, frames or colours",
                                         count, max_cells));
}

std::vector<std::vector<int>> combinations(const std::vector<std::size_t>& counts) {
    std::size_t total = 1;
    for (const std::size_t count : counts) check_cell_count(double(total *= count));
    std::vector places(total, std::vector<int>(counts.size()));
    for (std::size_t number = 0; number < total; ++number) {
        for (std::size_t axis = counts.size(), rest = number; axis-- > 0; rest /= counts[axis])
            places[number][axis] = int(rest % counts[axis]);
    }
    return places;
}

}  // namespace voxrender
