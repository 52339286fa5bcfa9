#include "golden/judge.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <utility>

#include "core/parallel.h"
#include "core/text.h"
#include "golden/earlier/restore.h"
#include "golden/report/pictures.h"
#include "golden/store/pages.h"

namespace voxrender {
namespace {

bool in_shard(Shard shard, std::size_t number) {
    return int(number % shard.count) == shard.number - 1;
}

// The recolors of a view stay together, since they share its rays.
std::vector<std::size_t> cells_of_shard(const TestedJob& job, Shard shard,
                                        std::size_t first_number) {
    std::map<std::tuple<const Scene*, double, double>, std::size_t> views;
    std::vector<std::size_t> cells;
    for (std::size_t index = 0; index < job.cells.size(); ++index) {
        const Shot& shot = job.cells[index].shot;
        const std::tuple key(shot.scene.get(), shot.camera.angle_degrees,
                             shot.camera.elevation_degrees);
        const std::size_t view = views.try_emplace(key, views.size()).first->second;
        if (in_shard(shard, first_number + view)) cells.push_back(index);
    }
    return cells;
}

const GoldenCell* golden_of(const JobTest& test, const std::string& name) {
    const auto found = test.stored.manifest.cells.find(name);
    return found == test.stored.manifest.cells.end() ? nullptr : &found->second;
}

bool is_retimed(const GoldenCell& golden, const CellResult& cell) {
    return setting_changed(golden.traits, cell.traits, setting::frame_time);
}

// `before` are the golden's traits in full.
void compare_cell(const JobTest& test, Tolerance tolerance, CellResult& cell, const Traits& before,
                  const Sprite& stored, const Sprite& rendered) {
    cell.difference = compare(stored, rendered, tolerance);
    const bool retimed = setting_changed(before, cell.traits, setting::frame_time);
    cell.status = cell.difference.tolerated && !retimed ? Status::same : Status::changed;
    if (cell.status == Status::same) return;
    if (retimed) {
        cell.message = fmt::format("it shows for {}, not {}",
                                   cell.traits[setup_aspect]->at(setting::frame_time),
                                   before[setup_aspect]->at(setting::frame_time));
    }
    write_picture(test.run.options.out, test.result, cell, &stored, &rendered);
    cell.explanation = explain(before, cell.traits);
}

void judge_by_page(const JobTest& test, GoldenReader& reader, Tolerance tolerance, CellResult& cell,
                   const GoldenCell& golden, const Sprite& rendered) {
    std::optional<Sprite> stored;
    try {
        stored = reader.visit(
            golden, is_retimed(golden, cell) ? std::nullopt : std::optional(cell.rendered));
    } catch (const Damaged& error) {
        cell.message = placed_text(error);
        cell.status = Status::unreadable;
        return write_picture(test.run.options.out, test.result, cell, nullptr, &rendered);
    }
    if (stored) compare_cell(test, tolerance, cell, golden.traits, *stored, rendered);
    if (!stored || cell.status == Status::same || digest(*stored) == golden.pixels) return;
    if (cell.rendered == golden.pixels && cell.message.empty()) cell.explanation = {};
    cell.explanation.causes.emplace_back("golden image");
}

// A cell whose hash differs from one in the source store is left as new, for judge_by_sources. Its
// pixels wait in its picture, so that they need no memory.
void judge_cell(const JobTest& test, GoldenReader& reader, Tolerance tolerance, CellResult& cell,
                const Sprite& rendered) {
    const GoldenCell* golden = golden_of(test, cell.name);
    cell.rendered = digest(rendered);
    if (golden == nullptr) {
        cell.message = test.stored.damage;
        cell.status = cell.message.empty() ? Status::added : Status::unreadable;
    } else if (!golden->page.empty()) {
        return judge_by_page(test, reader, tolerance, cell, *golden, rendered);
    } else if (cell.rendered != golden->pixels || is_retimed(*golden, cell)) {
        cell.status = Status::added;
    } else if (test.run.suite.store == Store::sources) {
        return;
    }
    write_picture(test.run.options.out, test.result, cell, nullptr, &rendered);
}

// The golden's setup, with the parts of `parts`.
Traits traits_of(const GoldenCell& golden, Traits parts) {
    parts[setup_aspect] = golden.traits[setup_aspect];
    return parts;
}

// Its hash differs, and there is no picture to show how.
void fail_unseen(const JobTest& test, CellResult& cell, const Traits& parts,
                 const std::string& why) {
    cell.message = why;
    if (cell.status == Status::orphaned) return;
    const Sprite rendered = read_rendered(test.run.options.out, cell);
    const Sprite nothing;
    cell.status = Status::changed;
    cell.golden_unknown = true;
    cell.explanation = explain(traits_of(*golden_of(test, cell.name), parts), cell.traits);
    write_picture(test.run.options.out, test.result, cell, &nothing, &rendered);
}

// The approved sources no longer give the approved pixels, which only another release can cause.
std::vector<std::string> release_causes(const GoldenCell& golden, const Traits& again) {
    std::vector<std::string> causes;
    for (const std::string& table :
         {setting::built_in_palette, setting::built_in_poses, setting::built_in_rig}) {
        if (setting_changed(golden.traits, again, table)) causes.push_back(table);
    }
    if (causes.empty() || setting_changed(golden.traits, again, setting::look_version)) {
        causes.emplace_back("renderer");
    }
    return causes;
}

bool release_changed(const Traits& before, const Traits& after) {
    return std::ranges::any_of(
        std::array{setting::look_version, setting::placement_version, setting::built_in_palette,
                   setting::built_in_poses, setting::built_in_rig},
        [&](const std::string& key) { return setting_changed(before, after, key); });
}

using Doubts = std::map<std::string, std::vector<std::string>>;  // Causes, by cell.

// A merged golden is a picture that nobody has seen. It stands only while this release draws the
// versions that were seen as they were approved. Returns the cells for which that fails.
Doubts doubt_merged_goldens(const JobTest& test, const std::vector<CellResult>& cells) {
    std::map<const Origin*, Manifest, ByContent> by_origin;
    std::map<std::string_view, const Traits*> now;
    for (const CellResult& cell : cells) {
        const GoldenCell* golden = golden_of(test, cell.name);
        if (golden == nullptr || golden->merged.empty()) continue;
        now[cell.name] = &cell.traits;
        for (const GoldenCell& seen : golden->merged) {
            by_origin[seen.origin.get()].cells[cell.name] = seen;
        }
    }
    const std::vector<std::pair<const Origin*, Manifest>> lists(by_origin.begin(), by_origin.end());
    Doubts doubts;
    std::set<std::string> proven;
    std::mutex mutex;
    for_each_index(lists.size(), [&](std::size_t list) {
        std::map<std::string, GoldenCell> unproven = lists[list].second.cells;
        const auto doubt = [&](const std::string& name) {
            doubts[name] = release_causes(unproven.at(name), *now.at(name));
        };
        TestedJob then;
        try {
            then = plan_origin(test.run.suite, *lists[list].first, lists[list].second);
        } catch (const Damaged&) {
            // The other branch let go of a copy. Then the release must say that it draws alike.
            const std::scoped_lock lock(mutex);
            for (const auto& [name, seen] : unproven) {
                if (release_changed(seen.traits, *now.at(name))) doubt(name);
            }
            return;
        } catch (const Error&) {
            then = {};  // It proves no cell.
        }
        std::vector<std::size_t> chosen;
        for (std::size_t i = 0; i < then.cells.size(); ++i) {
            if (unproven.contains(then.cells[i].name)) chosen.push_back(i);
        }
        draw_cells(then, chosen, [&](std::size_t i, const Sprite& sprite) {
            const Digest pixels = digest(sprite);
            const std::scoped_lock lock(mutex);
            const TestedCell& again = then.cells[chosen[i]];
            const auto seen = unproven.find(again.name);
            if (seen->second.pixels != pixels ||
                setting_changed(seen->second.traits, again.traits, setting::frame_time)) {
                return;
            }
            proven.insert(again.name);
            unproven.erase(seen);
        });
        const std::scoped_lock lock(mutex);
        for (const auto& [name, seen] : unproven) doubt(name);
    });
    // A new model has one version, whose copy of a body the other branch may have let go of. The
    // job's other cells then vouch for the renderer, unless the copies are not kept at all.
    const bool vouched =
        !proven.empty() || std::ranges::any_of(test.stored.manifest.cells, [](const auto& cell) {
            return cell.second.merged.empty();
        });
    for (const auto& [view, traits] : now) {
        const std::string name(view);
        if (proven.contains(name)) continue;
        if (vouched && test.run.copies.all_whole(*golden_of(test, name)->origin, {})) continue;
        doubts.try_emplace(name);
    }
    return doubts;
}

using ReleaseCauses = std::vector<std::vector<std::string>>;  // For each cell of the result.

// The goldens of `cells` are drawn from `then`.
void judge_by_plan(const JobTest& test, Tolerance tolerance, const TestedJob& then,
                   const std::vector<CellResult*>& cells, ReleaseCauses& by_release) {
    const Path& out = test.run.options.out;
    std::map<std::string_view, std::size_t> places;
    for (std::size_t i = 0; i < then.cells.size(); ++i) places[then.cells[i].name] = i;
    std::vector<CellResult*> found;
    std::vector<std::size_t> chosen;
    for (CellResult* cell : cells) {
        const auto place = places.find(cell->name);
        if (place == places.end()) {
            fail_unseen(test, *cell, cell->traits, "the approved sources no longer make this cell");
            continue;
        }
        found.push_back(cell);
        chosen.push_back(place->second);
    }
    draw_cells(then, chosen, [&](std::size_t i, const Sprite& stored) {
        CellResult& cell = *found[i];
        const TestedCell& again = then.cells[chosen[i]];
        const GoldenCell& golden = *golden_of(test, cell.name);
        const bool merged = !golden.merged.empty();
        if (test.then == nullptr && !merged && digest(stored) != golden.pixels) {
            fail_unseen(test, cell, again.traits, "the approved sources now give another picture");
            if (again.origin->files != golden.origin->files) return;
            by_release[&cell - test.result.cells.data()] = release_causes(golden, again.traits);
        } else if (cell.status == Status::orphaned) {
            write_picture(out, test.result, cell, &stored, nullptr);
        } else {
            // This release draws the golden as it was approved, so none of its tables is to blame.
            const bool retimed =
                !merged && setting_changed(golden.traits, again.traits, setting::frame_time);
            compare_cell(test, tolerance, cell,
                         retimed ? traits_of(golden, again.traits) : again.traits, stored,
                         read_rendered(out, cell));
        }
        // Only the image store has a use for the picture of a cell that passes.
        if (cell.status != Status::same) return;
        if (test.then == nullptr && test.run.suite.store == Store::images) return;
        std::error_code ignored;
        std::filesystem::remove(out / std::exchange(cell.picture, ""), ignored);
        cell.frame.reset();
    });
}

// Draws the goldens of the cells that judge_cell left, and of the orphans, that have no page.
ReleaseCauses judge_by_sources(const JobTest& test, Tolerance tolerance, const Doubts& doubts) {
    ReleaseCauses by_release(test.result.cells.size());
    std::map<const Origin*, std::vector<CellResult*>, ByContent> by_origin;
    std::vector<CellResult*> all;
    for (CellResult& cell : test.result.cells) {
        const GoldenCell* golden = golden_of(test, cell.name);
        if (golden == nullptr || !golden->page.empty() || cell.status == Status::same) continue;
        if (const auto doubt = doubts.find(cell.name); doubt != doubts.end()) {
            fail_unseen(test, cell, cell.traits,
                        doubt->second.empty()
                            ? "it shows two merged edits, and the copies to vouch for it are gone"
                            : "the sources of a merge now give other pictures");
            by_release[&cell - test.result.cells.data()] =
                doubt->second.empty() ? Names{"art"} : doubt->second;
            continue;
        }
        by_origin[golden->origin.get()].push_back(&cell);
        all.push_back(&cell);
    }
    if (test.then != nullptr) {
        judge_by_plan(test, tolerance, *test.then, all, by_release);
        return by_release;
    }
    const std::vector<std::pair<const Origin*, std::vector<CellResult*>>> lists(by_origin.begin(),
                                                                                by_origin.end());
    for_each_index(lists.size(), [&](std::size_t i) {
        TestedJob then;
        try {
            then = plan_origin(test.run.suite, *lists[i].first, test.stored.manifest);
        } catch (const Error& error) {
            const std::string why = "its golden cannot be drawn: " + error.text;
            for (CellResult* cell : lists[i].second) fail_unseen(test, *cell, cell->traits, why);
            return;
        }
        judge_by_plan(test, tolerance, then, lists[i].second, by_release);
    });
    return by_release;
}

// Adds this shard's share of the goldens that are neither the job's cells nor another suite's.
// Returns those of all shards.
std::vector<const GoldenCell*> add_orphans(const JobTest& test, const TestedJob& job) {
    const Manifest& manifest = test.stored.manifest;
    std::set<std::string_view> names;
    for (const TestedCell& cell : job.cells) names.insert(cell.name);
    const auto is_made = [&](const auto& golden) {
        return names.contains(golden.first) || job.may_make(golden.first);
    };
    if (std::ranges::all_of(manifest.cells, is_made)) return {};
    std::multimap<std::string, SharedCell> shared;
    if (test.then == nullptr) {
        shared = shared_cells(test.run.others.in_folder(test.folder, manifest), manifest);
    }
    std::vector<const GoldenCell*> all;
    std::vector<CellResult> orphans;
    for (const auto& [name, golden] : manifest.cells) {
        if (names.contains(name) || job.may_make(name) || shared.contains(name)) continue;
        const std::size_t index = job.cells.size() + all.size();
        all.push_back(&golden);
        if (!in_shard(test.run.options.shard, index)) continue;
        orphans.push_back(
            {.name = name, .index = index, .status = Status::orphaned, .golden = golden.pixels});
    }
    GoldenReader reader(test.folder, test.stored, names_of(orphans));
    for (CellResult& cell : orphans) {
        const GoldenCell& golden = manifest.cells.at(cell.name);
        std::optional<Sprite> stored;
        try {
            if (!golden.page.empty()) stored = reader.visit(golden, std::nullopt);
        } catch (const Damaged& error) {
            cell.message = placed_text(error);
        }
        if (stored) write_picture(test.run.options.out, test.result, cell, &*stored, nullptr);
        test.result.cells.push_back(std::move(cell));
    }
    return all;
}

// The origins of the goldens in the source store that lack a copy.
std::set<const Origin*> origins_with_losses(const JobTest& test) {
    std::set<const Origin*> origins;
    for (const auto& [name, golden] : test.stored.manifest.cells) {
        if (test.then == nullptr && golden.store() == Store::sources) {
            origins.insert(golden.origin.get());
        }
    }
    std::vector<const Origin*> in_order(origins.begin(), origins.end());
    std::ranges::sort(in_order, ByContent());
    for (const Origin* origin : in_order) {
        if (test.run.copies.all_whole(*origin, test.run.reporter)) origins.erase(origin);
    }
    return origins;
}

void blame_cells(const JobTest& test, const TestedJob& job,
                 const std::vector<const GoldenCell*>& orphans, const ReleaseCauses& by_release) {
    // What a damaged manifest approved is as unknown as in format 1.
    const auto unknown = test.stored.damage.empty() ? nullptr : std::make_shared<const Origin>();
    bool job_changed = false;
    const auto note = [&](const GoldenCell* golden, const std::shared_ptr<const Origin>& after) {
        test.run.changes.note(golden != nullptr ? golden->origin : unknown, after, job);
        if (job_changed || golden == nullptr || !golden->origin->known() || job.cells.empty())
            return;
        job_changed = golden->origin->job != job.cells[0].origin->job;
    };
    for (const TestedCell& cell : job.cells) note(golden_of(test, cell.name), cell.origin);
    for (const GoldenCell* golden : orphans) note(golden, nullptr);

    const std::string suite_name = input_name(test.run.suite, test.run.suite.file);
    for (std::size_t i = 0; i < by_release.size(); ++i) {
        CellResult& cell = test.result.cells[i];
        const GoldenCell* golden = golden_of(test, cell.name);
        blame_files(cell, (golden != nullptr ? golden->origin : unknown).get(), cell.origin.get(),
                    job, suite_name, job_changed);
        if (by_release[i].empty() || cell.status != Status::changed) continue;
        std::vector<std::string>& causes = cell.explanation.causes;
        std::erase_if(causes, [&](const std::string& cause) {
            return cause == "renderer" || contains(by_release[i], cause);
        });
        append(causes, by_release[i]);
    }
}

// A cell that passes keeps its traits and origin only if its golden should take them.
void keep_what_is_news(CellResult& cell, const GoldenCell& golden, Store store, bool renew) {
    const bool merged = !golden.merged.empty();
    const bool in_place =
        golden.store() == store && (store == Store::sources || merged || !golden.page.empty());
    if (in_place && cell.difference.pixels > 0) {
        // Its golden shows what it was drawn from, and not this. It can still leave format 1's
        // file.
        cell.rendered = 0;
        if (!golden.origin->known() && !cell.origin->each.empty()) {
            cell.traits = golden.traits;
            cell.origin = std::make_shared<const Origin>(
                Origin{.each = cell.origin->each, .lead = cell.origin->lead});
            return;
        }
    } else if (!in_place || renew || *golden.origin != *cell.origin ||
               (!merged && (store == Store::images
                                ? !same_traits(golden.traits, cell.traits)
                                : *golden.traits[setup_aspect] != *cell.traits[setup_aspect]))) {
        return;
    }
    cell.traits = {};
    cell.origin = {};
    cell.golden = cell.rendered = 0;
}

}  // namespace

void judge_job(const JobTest& test, const TestedJob& job, Tolerance tolerance,
               std::size_t job_number) {
    Run& run = test.run;
    const std::set<const Origin*> with_losses = origins_with_losses(test);
    const auto to_renew = [&](const GoldenCell& golden) {
        return run.options.renew || with_losses.contains(golden.origin.get());
    };
    std::vector<CellResult>& cells = test.result.cells;
    for (const std::size_t index : cells_of_shard(job, run.options.shard, job_number)) {
        const TestedCell& cell = job.cells[index];
        const GoldenCell* golden = golden_of(test, cell.name);
        cells.push_back({.name = cell.name,
                         .index = index,
                         .golden = golden != nullptr ? golden->pixels : 0,
                         .traits = cell.traits,
                         .origin = cell.origin});
    }
    const Doubts doubts = doubt_merged_goldens(test, cells);
    // Where this program would draw the golden too, the same inputs give the same pixels.
    const auto must_match = [&](const CellResult& cell) {
        const GoldenCell* golden = golden_of(test, cell.name);
        if (golden == nullptr || golden->origin->files != cell.origin->files) return false;
        if (test.then != nullptr) return same_traits(golden->traits, cell.traits);
        return !golden->merged.empty() && *golden->origin == *cell.origin && !to_renew(*golden) &&
               golden->store() == run.suite.store && !doubts.contains(cell.name);
    };
    std::vector<std::size_t> to_draw;  // In the job.
    std::vector<std::size_t> drawn;    // In the result.
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (must_match(cells[i])) continue;
        to_draw.push_back(cells[i].index);
        drawn.push_back(i);
    }
    GoldenReader reader(test.folder, test.stored, names_of(cells));
    std::atomic<std::size_t> done = 0;
    draw_cells(job, to_draw, [&](std::size_t i, const Sprite& sprite) {
        judge_cell(test, reader, tolerance, cells[drawn[i]], sprite);
        run.reporter.progress(++done, drawn.size());
    });
    const std::vector<const GoldenCell*> orphans = add_orphans(test, job);
    blame_cells(test, job, orphans, judge_by_sources(test, tolerance, doubts));

    for (CellResult& cell : cells) {
        if (cell.status == Status::same && test.then != nullptr) {
            cell.traits = {};
            cell.origin = {};
        } else if (cell.status == Status::same) {
            const GoldenCell& golden = *golden_of(test, cell.name);
            keep_what_is_news(cell, golden, run.suite.store, to_renew(golden));
        }
        if (cell.origin && test.then == nullptr &&
            (run.suite.store == Store::sources || cell.status != Status::same)) {
            run.copies.leave(*cell.origin, job.paths, run.options.out);
        }
    }
}

}  // namespace voxrender
