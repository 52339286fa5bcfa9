#include "golden/suite/cells.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <set>
#include <sstream>

#include "core/parallel.h"
#include "core/text.h"
#include "golden/escape.h"
#include "golden/suite/fingerprint.h"
#include "job/plan/subjects.h"
#include "render/framing.h"
#include "render/render.h"

namespace voxrender {
namespace {

constexpr double least_telling_scale = 2;  // Below it, a voxel can fall between the samples.
constexpr double noticeably_larger = 1.25;
constexpr int most_growth = 4;  // How many times its `size` a cell may grow at one scale.
constexpr Rect no_crop{-(1 << 28), -(1 << 28), 1 << 29, 1 << 29};

struct Framing {
    double scale = 0;
    Rect window;
};

bool is_fitted(const CameraOptions& job) {
    return !job.scale && !job.saved && ((job.size && !job.anchor) || !job.focus.empty());
}

bool window_follows_model(const CameraOptions& job) {
    return !job.focus.empty() && !job.anchor;
}

// A window that is only centred on all the cells moves when any of them grows, so it must not crop.
Rect tested_window(const Plan& plan, const CameraOptions& job) {
    const Rect window = plan.settings.window;
    if (!job.size || job.anchor || job.saved || !job.focus.empty()) return window;
    if (!job.scale) return no_crop;
    return {window.x - (max_image_side - window.width) / 2,
            window.y - (max_image_side - window.height) / 2, max_image_side, max_image_side};
}

// How `run` frames the job, with all its files together. Planned only if it is asked for.
struct WholeJob {
    const JobOptions& options;
    AssetCache& cache;
    std::map<std::optional<double>, Framing> by_scale;

    Framing at(std::optional<double> scale) {
        if (const auto known = by_scale.find(scale); known != by_scale.end()) return known->second;
        JobOptions scaled = options;
        scaled.camera.scale = scale;
        const Plan plan = plan_job(scaled, cache, {});
        return by_scale[scale] = {plan.cells.at(0).shot.camera.scale, plan.settings.window};
    }
};

std::optional<Rect> parse_window(std::string_view text) {
    std::istringstream numbers{std::string(text)};
    Rect window;
    numbers >> window.x >> window.y >> window.width >> window.height;
    const bool usable = numbers && std::max(window.width, window.height) <= max_image_side &&
                        intersection(window, no_crop) == window;
    return usable ? std::optional(window) : std::nullopt;
}

// The framing of the cell's golden, unless that would now hide an edit or take a vast picture.
// Otherwise one voxel on a hat, or one new pose, would change every cell.
std::optional<Framing> kept_framing(const Plan& plan, Shot shot, const Hashes& setup,
                                    WholeJob& whole) {
    const CameraOptions& job = whole.options.camera;
    const double fresh = shot.camera.scale;
    double& scale = shot.camera.scale;
    if (is_fitted(job)) {
        scale = parse_number(value_of(setup, setting::fitted_scale)).value_or(0);
        const double telling = scale * noticeably_larger;
        if (scale <= 0) return std::nullopt;
        if (scale < least_telling_scale && fresh > telling && whole.at({}).scale > telling) {
            return std::nullopt;
        }
    }
    const Framing kept{scale, tested_window(plan, job)};
    if (job.anchor || (job.focus.empty() && scale <= fresh)) return kept;

    Rect content =
        covering_pixels(picture_bounds(*shot.scene, shot.camera, plan.settings, job.focus));
    if (job.focus.empty()) {
        const glm::ivec2 most = glm::min(*job.size * most_growth, max_image_side);
        if (content.width > most.x || content.height > most.y) return std::nullopt;
        return kept;
    }
    // A golden that records no window was cropped as the whole job is.
    const std::optional<Rect> recorded = parse_window(value_of(setup, setting::window));
    const Rect window = recorded ? *recorded : whole.at(scale).window;
    if (job.scale && job.size) {  // These may crop the focus itself.
        content = intersection(intersection(content, kept.window), whole.at(scale).window);
    }
    if (enclosing(window, content) != window) return std::nullopt;
    return Framing{scale, window};
}

// Frames the plan's cells, and returns them.
std::vector<TestedCell> frame_as_approved(Plan& plan, const Manifest& approved,
                                          const std::string& options_hash, WholeJob& whole) {
    const CameraOptions& job = whole.options.camera;
    const bool follows = is_fitted(job) || window_follows_model(job);
    std::vector<TestedCell> cells;
    cells.reserve(plan.cells.size());
    for (Cell& cell : plan.cells) {
        std::string name = stored_name(cell_name(plan, cell));
        Framing framing{cell.shot.camera.scale, tested_window(plan, job)};
        const auto golden = follows ? approved.cells.find(name) : approved.cells.end();
        if (golden != approved.cells.end()) {
            const Hashes& setup = *golden->second.traits[setup_aspect];
            if (value_of(setup, setting::options) == options_hash) {
                framing = kept_framing(plan, cell.shot, setup, whole).value_or(framing);
            }
        }
        cell.shot.camera.scale = framing.scale;
        cells.push_back({std::move(name), cell.shot, framing.window});
    }
    return cells;
}

// What the next test needs to know of a cell, besides its pixels.
Hashes cell_settings(const CameraOptions& job, const Cell& cell, Rect window) {
    Hashes setup;
    if (is_fitted(job)) {
        setup[setting::fitted_scale] = fmt::format("{}", cell.shot.camera.scale);
    }
    if (window_follows_model(job)) {
        setup[setting::window] =
            fmt::format("{} {} {} {}", window.x, window.y, window.width, window.height);
    }
    if (cell.frame() >= 0) {
        setup[setting::frame_time] = fmt::format("{:.6g} ms", 1000 * cell.seconds);
    }
    return setup;
}

std::vector<std::string> each_names(const Suite& suite, const JobOptions& part) {
    return mapped(part.subject.each,
                  [&](const EachPattern& each) { return input_name(suite, each.match); });
}

// Gives the cells of one character their origins, and adds what it read to the job's inputs.
void trace_origins(const Suite& suite, const SuiteJob& job, const JobOptions& part,
                   const Plan& plan, std::span<TestedCell> cells, TestedJob& tested) {
    Hashes names;  // By path: naming a file asks the system where it is.
    const auto add_input = [&](Hashes& files, const Path& file) {
        const auto [name, unmet] = names.try_emplace(file.string());
        if (unmet) name->second = input_name(suite, file);
        const auto [input, is_new] = tested.inputs.try_emplace(name->second);
        if (is_new) input->second = to_hex(file_digest(tested.paths[input->first] = file));
        files.insert(*input);
    };
    Hashes read;
    for (const Path& file : plan.files) add_input(read, file);
    Origin common{.job = job.table};
    for (const Path& table : plan.tables) add_input(common.files, table);
    common.each = each_names(suite, part);
    common.lead = common.each.empty() ? input_name(suite, plan.first.files[0]) : common.each[0];
    if (const auto assets = assets_folder(plan.first.files[0], plan.first.dress)) {
        common.assets = input_name(suite, *assets / "");
    }
    if (!plan.first.palette.empty()) tested.palettes.insert(input_name(suite, plan.first.palette));
    const Path& poses = plan.first.moves.table;
    if (!poses.empty()) tested.pose_tables.insert(input_name(suite, poses));
    for (const Path& file : part.subject.character.files) add_input(read, file);

    std::map<const std::vector<Path>*, std::shared_ptr<const Origin>> origins;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        const std::vector<Path>& files = *plan.cells[i].files;
        std::shared_ptr<const Origin>& known = origins[&files];
        if (!known) {
            Origin origin = common;
            for (const Path& file : files) add_input(origin.files, file);
            known = std::make_shared<const Origin>(std::move(origin));
        }
        cells[i].origin = known;
    }
}

void require_distinct_names(std::span<const TestedCell> cells) {
    std::vector<std::string> names = names_of(cells);
    std::ranges::sort(names);
    if (const auto twin = std::ranges::adjacent_find(names); twin != names.end()) {
        throw Error(*twin, "two cells of one job have this name: rename a file or pose");
    }
}

}  // namespace

bool TestedJob::may_make(const std::string& cell) const {
    // A cell's name starts with its `each` files, which the suite may spell in its own way.
    return std::ranges::any_of(broken, [&](const BrokenPart& part) {
        return std::ranges::all_of(part.each, [&](const std::string& file) {
            return ('/' + cell).find('/' + Path(file).filename().string() + '/') !=
                   std::string::npos;
        });
    });
}

void TestedJob::require_whole() const {
    if (!broken.empty()) std::rethrow_exception(broken[0].failure);
}

TestedJob plan_tested_job(const Suite& suite, const SuiteJob& job, const Manifest& approved,
                          const Reporter& reporter) {
    JobOptions options = job.options;
    options.camera.steady = true;
    AssetCache cache;
    std::vector<JobOptions> parts = split_job(options);
    for (JobOptions& part : parts) {
        part.subject.must_move &= options.subject.must_move;
        part.camera.must_focus &= options.camera.must_focus;
    }
    std::vector<Plan> plans(parts.size());
    std::vector<BrokenPart> failures(parts.size());
    std::atomic<std::size_t> count = 0;
    for_each_index(parts.size(), [&](std::size_t i) {
        try {
            plans[i] = plan_job(parts[i], cache, reporter);
        } catch (const Error& error) {
            failures[i] = {each_names(suite, parts[i]), std::current_exception(), error};
        }
        check_cell_count(double(count += plans[i].cells.size()));
    });

    const std::string options_hash = to_hex(job.settings, 8);
    WholeJob whole{options, cache};
    std::vector<std::vector<TestedCell>> cells = mapped(
        plans, [&](Plan& plan) { return frame_as_approved(plan, approved, options_hash, whole); });
    for_each_index(plans.size(), [&](std::size_t i) {
        if (failures[i].failure) return;
        std::vector<Traits> traits = fingerprint(plans[i], options_hash, [&](std::size_t cell) {
            return cell_settings(options.camera, plans[i].cells[cell], cells[i][cell].window);
        });
        for (std::size_t cell = 0; cell < traits.size(); ++cell) {
            cells[i][cell].traits = std::move(traits[cell]);
        }
    });

    TestedJob tested;
    for (std::size_t i = 0; i < plans.size(); ++i) {
        if (failures[i].failure) {
            tested.broken.push_back(std::move(failures[i]));
            continue;
        }
        if (tested.inputs.empty()) tested.settings = plans[i].settings;
        trace_origins(suite, job, parts[i], plans[i], cells[i], tested);
    }
    tested.cells.reserve(count);
    for (auto& some : cells) std::ranges::move(some, std::back_inserter(tested.cells));
    require_distinct_names(tested.cells);
    return tested;
}

void draw_cells(const TestedJob& job, const std::vector<std::size_t>& chosen,
                const std::function<void(std::size_t, const Sprite&)>& take) {
    // The cells that share a window are rendered together.
    struct Batch {
        RenderSettings settings;
        std::size_t first = 0;
        std::vector<Shot> shots;
    };
    std::vector<Batch> batches;
    for (std::size_t i = 0; i < chosen.size(); ++i) {
        const TestedCell& cell = job.cells[chosen[i]];
        if (batches.empty() || batches.back().settings.window != cell.window) {
            batches.emplace_back(Batch{job.settings, i}).settings.window = cell.window;
        }
        batches.back().shots.push_back(cell.shot);
    }
    for_each_index(batches.size(), [&](std::size_t number) {
        const Batch& batch = batches[number];
        render_shots(batch.shots, batch.settings, [&](std::size_t shot, const Sprite& sprite) {
            // A thread that holds a page's lock must not take up another cell while it waits.
            isolated([&] { take(batch.first + shot, trim(sprite)); });
        });
    });
}

}  // namespace voxrender
