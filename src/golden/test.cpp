#include "golden/test.h"

#include <fmt/core.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <set>

#include "core/text.h"
#include "golden/checks.h"
#include "golden/escape.h"
#include "golden/fingerprint.h"
#include "golden/pages.h"
#include "golden/pictures.h"
#include "golden/reports.h"
#include "render/render.h"

namespace voxrender {
namespace {

namespace fs = std::filesystem;

// One job's side of a test.
struct Bench {
    const TestOptions& options;
    GoldenFolder folder;
    StoredManifest stored;
    JobResult& result;
};

bool in_shard(Shard shard, std::size_t number) {
    return int(number % shard.count) == shard.number - 1;
}

// The recolors of a view stay together, since they share its rays.
std::vector<std::size_t> cells_of_shard(const Plan& plan, Shard shard, std::size_t first_number) {
    std::map<std::tuple<const Scene*, double, double>, std::size_t> views;
    std::vector<std::size_t> cells;
    for (std::size_t index = 0; index < plan.cells.size(); ++index) {
        const Shot& shot = plan.cells[index].shot;
        const std::tuple key(shot.scene.get(), shot.camera.angle_degrees,
                             shot.camera.elevation_degrees);
        const std::size_t view = views.try_emplace(key, views.size()).first->second;
        if (in_shard(shard, first_number + view)) cells.push_back(index);
    }
    return cells;
}

std::optional<double> approved_scale(const Manifest& manifest, const std::string& settings) {
    for (const auto& [name, cell] : manifest.cells) {
        Hashes setup = *cell.traits[setup_aspect];
        if (setup[setting::options] == settings) return parse_number(setup[setting::fitted_scale]);
    }
    return std::nullopt;
}

bool crops_on_purpose(const JobOptions& options) {
    return options.anchor || !options.focus.empty();
}

// A window that is only centred on all the cells moves when any of them grows, so it must not crop.
RenderSettings uncropped_settings(const Plan& plan) {
    RenderSettings settings = plan.settings;
    if (!plan.options.size || crops_on_purpose(plan.options)) return settings;
    Rect& window = settings.window;
    window = {window.x - (max_image_side - window.width) / 2,
              window.y - (max_image_side - window.height) / 2, max_image_side, max_image_side};
    return settings;
}

// A job whose scale is fitted to the model keeps the scale of its goldens: otherwise one voxel on a
// hat would shrink every cell. `setup` takes what the next run needs to do the same.
Plan plan_at_steady_scale(const SuiteJob& job, const Manifest& manifest, Hashes& setup,
                          const Reporter& reporter) {
    JobOptions options = job.options;
    options.may_lower_scale = false;
    const std::shared_ptr<AssetCache> cache = make_asset_cache();
    Plan plan = plan_job(options, *cache, reporter);
    options = plan.options;
    const bool fitted = !options.scale && (options.size || !options.focus.empty());
    if (!fitted || plan.cells.empty()) return plan;

    const std::optional<double> approved = approved_scale(manifest, setup.at(setting::options));
    options.scale = approved > 0.0 ? *approved : plan.cells.front().shot.camera.scale;
    if (!crops_on_purpose(options)) options.size.reset();

    setup[setting::fitted_scale] = fmt::format("{}", *options.scale);
    return plan_job(options, *cache, reporter);
}

void explain_change(CellResult& cell, const GoldenCell& golden, const Sprite& stored) {
    cell.explanation = explain(golden.traits, cell.traits);
    if (digest(stored) == golden.pixels) return;
    if (cell.rendered == golden.pixels) cell.explanation = {};
    cell.explanation.causes.emplace_back("golden image");
}

void judge_cell(const Bench& bench, GoldenReader& reader, Tolerance tolerance, CellResult& cell,
                const Sprite& rendered) {
    const auto fail = [&](Status status, const Sprite* golden) {
        cell.status = status;
        write_picture(bench.options.out, bench.result, cell, golden, &rendered);
    };
    const auto found = bench.stored.manifest.cells.find(cell.name);
    if (found == bench.stored.manifest.cells.end()) {
        cell.message = bench.stored.damage;
        return fail(cell.message.empty() ? Status::added : Status::unreadable, nullptr);
    }
    const GoldenCell& golden = found->second;
    cell.golden = golden.pixels;
    std::optional<Sprite> stored;
    try {
        stored = reader.visit(golden, digest(rendered));
    } catch (const Error& error) {
        cell.message = error.where + ": " + error.cause;
        return fail(Status::unreadable, nullptr);
    }
    if (stored) cell.difference = compare(*stored, rendered, tolerance);
    if (stored && !cell.difference.tolerated) {
        fail(Status::changed, &*stored);
        explain_change(cell, golden, *stored);
    } else if (cell.difference.pixels > 0 || same_traits(golden.traits, cell.traits)) {
        cell.traits = {};
        cell.golden = 0;
    }
}

// Adds this shard's share of the goldens that are not among `made`, the whole job's cells.
void add_orphans(const Bench& bench, const std::vector<std::string>& made) {
    const Manifest& manifest = bench.stored.manifest;
    const std::set<std::string_view> names(made.begin(), made.end());
    std::vector<CellResult> orphans;
    std::size_t index = made.size();
    for (const auto& [name, golden] : manifest.cells) {
        if (names.contains(name)) continue;
        if (in_shard(bench.options.shard, index)) {
            orphans.push_back({.name = name,
                               .index = index,
                               .status = Status::orphaned,
                               .golden = golden.pixels});
        }
        ++index;
    }
    if (orphans.empty()) return;
    GoldenReader reader(bench.folder, manifest, names_of(orphans));
    for (CellResult& cell : orphans) {
        std::optional<Sprite> golden;
        try {
            golden = reader.visit(manifest.cells.at(cell.name), std::nullopt);
        } catch (const Error& error) {
            cell.message = error.where + ": " + error.cause;
        }
        if (golden) write_picture(bench.options.out, bench.result, cell, &*golden, nullptr);
        bench.result.cells.push_back(std::move(cell));
    }
}

void warn_of_strays(const Bench& bench, const Reporter& reporter) {
    std::error_code absent;
    for (const auto& entry :
         fs::directory_iterator(bench.folder.root / bench.folder.folder, absent)) {
        const Path& path = entry.path();
        if (extension_of(path) != ".png" || !bench.stored.damage.empty()) continue;
        if (bench.stored.manifest.seals.contains(path.filename())) continue;
        warn(reporter, path, "no manifest lists this image, so it is not tested");
    }
}

void test_job(const Bench& bench, const Suite& suite, const SuiteJob& job,
              const Reporter& reporter) {
    Hashes setup = {{setting::options, to_hex(job.settings, 8)}};
    const Plan plan = plan_at_steady_scale(job, bench.stored.manifest, setup, reporter);
    bench.result.inputs = input_hashes(suite, plan);
    const std::vector<std::string> names = stored_names(plan);
    const std::vector<std::size_t> mine =
        cells_of_shard(plan, bench.options.shard, &job - suite.jobs.data());
    std::vector<Traits> traits = fingerprint(plan, mine, setup);

    std::vector<CellResult>& cells = bench.result.cells;
    std::vector<Shot> shots;
    cells.reserve(mine.size());
    shots.reserve(mine.size());
    for (std::size_t i = 0; i < mine.size(); ++i) {
        cells.push_back({.name = names[mine[i]], .index = mine[i], .traits = std::move(traits[i])});
        shots.push_back(plan.cells[mine[i]].shot);
    }
    GoldenReader reader(bench.folder, bench.stored.manifest, names_of(cells));
    std::atomic<std::size_t> done = 0;
    render_shots(shots, uncropped_settings(plan), [&](std::size_t shot, const Sprite& sprite) {
        // A thread that holds a page's lock must not take up another cell while it waits.
        tbb::this_task_arena::isolate(
            [&] { judge_cell(bench, reader, job.tolerance, cells[shot], trim(sprite)); });
        reporter.progress(++done, shots.size());
    });
    add_orphans(bench, names);
    warn_of_strays(bench, reporter);
}

// The folders of goldens that belong to no job of the suite.
void add_orphaned_jobs(Results& results, const Suite& suite, const TestOptions& options,
                       const Reporter& reporter) {
    std::map<std::string, Path> in_use;
    for (const SuiteJob& job : suite.jobs) {
        const std::string folder = job_folder(suite.golden, job.name).folder;
        in_use.emplace(lower_case(folder), suite.golden / folder);
    }
    for (const GoldenFolder& folder : stored_folders(suite.golden)) {
        const Path path = folder.root / folder.folder;
        const auto used = in_use.find(lower_case(folder.folder));
        std::error_code absent;  // Where case is ignored, two spellings are one folder.
        if (used != in_use.end() &&
            (used->second == path || fs::equivalent(used->second, path, absent))) {
            continue;
        }
        JobResult& job = results.jobs.emplace_back();
        const Bench bench{options, folder, load_manifest(folder), job};
        const std::string& name = bench.stored.manifest.job;
        job.name = portable_name(name) == folder.folder ? name : folder.folder;
        add_orphans(bench, {});
        if (bench.stored.damage.empty()) continue;
        job.error = bench.stored.damage + "; no job uses its folder, so restore it or delete it";
        reporter.print(job.error);
    }
}

}  // namespace

Results test_suite(const Suite& suite, const TestOptions& options, const Reporter& reporter) {
    const std::vector<const SuiteJob*> jobs = choose_jobs(suite, options.jobs);
    require_outside_goldens(suite, options.out);
    clear_reports(options.out);
    Results results{.suite = suite.file, .suite_digest = suite.digest, .shard = options.shard};
    for (const SuiteJob* job : jobs) {
        JobResult& result = results.jobs.emplace_back(JobResult{.name = job->name});
        try {
            const GoldenFolder folder = job_folder(suite.golden, job->name);
            test_job({options, folder, load_manifest(folder), result}, suite, *job, reporter);
        } catch (const Error& error) {
            reporter.print(error.what());
            result.error = error.where + ": " + error.cause;
            result.cells.clear();
        }
    }
    if (options.jobs.empty()) add_orphaned_jobs(results, suite, options, reporter);
    if (options.jobs.empty() && options.shard.number == 1) {
        results.findings = run_suite_checks(suite, options.out, reporter);
    }
    write_reports(results, options.out);
    return results;
}

}  // namespace voxrender
