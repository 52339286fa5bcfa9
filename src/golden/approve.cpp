#include "golden/approve.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/folders.h"
#include "core/text.h"
#include "golden/changes.h"
#include "golden/earlier/temporary.h"
#include "golden/escape.h"
#include "golden/store/sources.h"
#include "golden/suite/cells.h"
#include "golden/suite/sharing.h"
#include "golden/test.h"

namespace voxrender {
namespace {

using Selection = std::set<const CellResult*>;

Selection select_cells(const Results& results, const std::vector<std::string>& globs) {
    std::multimap<std::string, const CellResult*> by_full_name;
    std::multimap<std::string, const CellResult*> by_own_name;
    for (const JobResult& job : results.jobs) {
        for (const CellResult& cell : job.cells) {
            by_full_name.emplace(job.name, &cell);
            by_full_name.emplace(full_name(job, cell), &cell);
            by_own_name.emplace(cell.name, &cell);
        }
    }
    Selection selection;
    const auto select = [&](const auto& by_name, const std::string& glob) {
        // An exact name means that cell alone, even if it holds a wildcard.
        const bool exact = by_name.contains(glob);
        const auto [first, last] =
            exact ? by_name.equal_range(glob) : std::pair(by_name.begin(), by_name.end());
        bool found = false;
        for (auto entry = first; entry != last; ++entry) {
            if (!glob_matches(glob, entry->first)) continue;
            selection.insert(entry->second);
            found = true;
        }
        return found;
    };
    for (const std::string& glob : globs) {
        const std::string name = stored_name(glob);
        std::string as_typed;  // Brackets are first taken for part of a name, as in "art [old]/*".
        for (const char letter : name) as_typed += letter == '[' ? "[[]" : std::string{letter};
        const auto selects = [&](const std::string& pattern) {
            return select(by_full_name, pattern) || select(by_own_name, pattern);
        };
        const bool exact = by_full_name.contains(name) || by_own_name.contains(name);
        if ((!exact && selects(as_typed)) || selects(name)) continue;
        std::vector<std::string> failed;
        for (const auto [job, cell] : failures(results)) failed.push_back(full_name(*job, *cell));
        throw Error("GLOB", unknown_name("cell", glob, failed));
    }
    return selection;
}

// A path may start from the suite's folder, as reports give it, or from the working folder.
std::set<std::string> changed_files_named(const Suite& suite, const Results& results,
                                          const std::vector<std::string>& paths) {
    std::vector<std::string> changed;
    changed.reserve(results.files.size());
    std::map<std::string, std::string> renamed;
    for (const FileResult& file : results.files) {
        changed.push_back(file.path);
        if (file.from.empty()) continue;
        changed.push_back(file.from);
        renamed[file.from] = file.path;
    }
    std::set<std::string> chosen;
    for (const std::string& path : paths) {
        std::string name = input_name(suite, stored_path(suite.file.parent_path(), path));
        if (contains(changed, path)) name = path;
        if (!contains(changed, name)) name = input_name(suite, path);
        if (!contains(changed, name)) {
            std::string cause = changed.empty() ? "that run found no file that has changed"
                                                : unknown_name("changed file", path, changed);
            if (tally(results).broken_jobs > 0) {
                cause += "\n  it could not render every job: mend that, and test again";
            } else if (changed.empty() && tally(results).of(Status::changed) > 0) {
                cause +=
                    "\n  goldens of format 1 record no files: this once, approve by job or "
                    "cell, or all of it";
            }
            throw Error("--file", cause);
        }
        chosen.insert(renamed.contains(name) ? renamed[name] : name);
    }
    return chosen;
}

// Counts in `shared` the failures that the files explain only in part.
Selection choose_cells(const Suite& suite, const Results& results, const ApproveOptions& options,
                       std::size_t& shared) {
    const bool all = options.globs.empty() && options.files.empty();
    const std::set<std::string> files = changed_files_named(suite, results, options.files);
    const auto is_named = [&](const std::string& file) { return files.contains(file); };
    Selection selection = select_cells(results, options.globs);
    for (const JobResult& job : results.jobs) {
        for (const CellResult& cell : job.cells) {
            if (all && (options.accept || cell.status == Status::same)) selection.insert(&cell);
            if (std::ranges::none_of(cell.files, is_named)) continue;
            if (std::ranges::all_of(cell.files, is_named) && !has_other_cause(cell.explanation)) {
                selection.insert(&cell);
            }
            if (cell.status != Status::same && !selection.contains(&cell)) ++shared;
        }
    }
    return selection;
}

Error another_suites_run(const Suite& suite, const Results& results) {
    return {suite.file, "that run tested another suite, " + quote(results.suite) +
                            ": name that one, or test this one"};
}

// Looks at the job as it is now. Says which inputs have changed, and spares what it makes again.
void check_against_suite(const Suite& suite, const Results& results, Revision& revision,
                         const Reporter& reporter) {
    const JobResult& tested = *revision.job;
    const auto job =
        std::ranges::find(suite.jobs, portable_name(tested.name),
                          [](const SuiteJob& each) { return portable_name(each.name); });
    if (job == suite.jobs.end()) {
        if (revision.accepted.empty()) return;
        throw Error(suite.file, fmt::format("it has no job {}, which that run tested: name the "
                                            "suite that was tested, or test again",
                                            quote(tested.name)));
    }
    std::erase_if(revision.relabelled, [&](const CellResult* cell) {
        return cell->origin->known() && cell->origin->job != job->table;
    });
    TestedJob now;
    try {
        now = plan_tested_job(suite, *job, {}, {});
        if (tested.error.empty()) now.require_whole();
    } catch (const Error& error) {
        if (!revision.pruned.empty()) throw;
        return warn(reporter, error.place, "the inputs have changed since that run: " + error.text);
    }
    const auto still_read = [&](const auto& input) { return now.inputs.contains(input.first); };
    if (results.suite_digest != suite.digest && !tested.inputs.empty() &&
        std::ranges::none_of(tested.inputs, still_read)) {
        throw another_suites_run(suite, results);
    }
    for (const std::string& input : differing_keys(tested.inputs, now.inputs)) {
        if (!tested.error.empty() && !tested.inputs.contains(input)) continue;
        warn(reporter, (suite.file.parent_path() / input).lexically_normal(),
             "this input has changed since that run; the goldens will show it as it was then");
    }
    std::vector<std::string> made = names_of(now.cells);
    std::ranges::sort(made);
    const std::size_t spared = std::erase_if(revision.pruned, [&](const CellResult* cell) {
        return std::ranges::binary_search(made, cell->name) || now.may_make(cell->name);
    });
    if (spared == 0) return;
    note(reporter, tested.name,
         "kept " + counted(spared, "golden") + " that the suite makes again");
}

// Looks at the goldens as they are now.
void check_against_goldens(const StoredManifest& stored, bool whole_job, Revision& revision,
                           const Reporter& reporter) {
    if (!stored.damage.empty() && !whole_job) {
        throw Error(revision.job->name, stored.damage +
                                            "\n  restore the manifest, or test and approve the "
                                            "whole job at once to replace it");
    }
    const auto golden_now = [&](const CellResult* cell) {
        const auto found = stored.manifest.cells.find(cell->name);
        return found == stored.manifest.cells.end() ? Digest{0} : found->second.pixels;
    };
    std::erase_if(revision.pruned, [&](const CellResult* cell) { return golden_now(cell) == 0; });
    std::erase_if(revision.relabelled, [&](const CellResult* cell) {
        return golden_now(cell) == 0 || golden_now(cell) != cell->golden;
    });
    const std::size_t newer = std::ranges::count_if(revision.accepted, [&](const CellResult* cell) {
        return golden_now(cell) != cell->golden && golden_now(cell) != cell->rendered;
    });
    if (newer == 0) return;
    warn(reporter, revision.job->name,
         "this replaces " + counted(newer, "golden") + " that changed after that run");
}

// Looks at the other suites that keep goldens in the job's folder, and leaves theirs alone.
void check_against_sharers(const std::vector<Sharer>& sharers, const Manifest& manifest,
                           Revision& revision, const Reporter& reporter) {
    for (const Sharer& sharer : sharers) revision.suites.insert(listed_name(*sharer.suite));
    const auto shared = shared_cells(sharers, manifest);
    for (const CellResult* cell : revision.accepted) {
        const auto [first, last] = shared.equal_range(cell->name);
        for (auto other = first; other != last; ++other) {
            if (same_traits(other->second.traits, cell->traits)) continue;
            throw Error(other->second.suite,
                        fmt::format("this suite keeps its own {} in the same golden folder: give "
                                    "one of the suites another `golden`, or rename its job",
                                    quote(full_name(*revision.job, *cell))));
        }
    }
    const std::size_t spared = std::erase_if(
        revision.pruned, [&](const CellResult* cell) { return shared.contains(cell->name); });
    if (spared == 0) return;
    note(reporter, revision.job->name, "kept " + counted(spared, "golden") + " of another suite");
}

// The files that a passing cell may be brought up to date with; nothing if any may. An edit that
// changed no pixel may be another branch's, and two that recorded it would not merge.
std::optional<std::set<std::string>> files_in_play(const Suite& suite, const Selection& selection) {
    std::optional<std::set<std::string>> files;
    for (const CellResult* cell : selection) {
        if (cell->status == Status::same) continue;
        if (!files) files.emplace().insert(input_name(suite, suite.file));
        files->insert(cell->files.begin(), cell->files.end());
    }
    return files;
}

Revision revision_of(const JobResult& job, const Selection& selection,
                     const std::optional<std::set<std::string>>& in_play,
                     const ApproveOptions& options) {
    Revision revision{&job};
    for (const CellResult& cell : job.cells) {
        if (cell.status == Status::same) {
            // Left as they were, these would blame this edit for the next change too.
            const auto is_in_play = [&](const std::string& file) {
                return in_play->contains(file);
            };
            const bool wanted = options.files.empty()
                                    ? !in_play || std::ranges::all_of(cell.files, is_in_play)
                                    : cell.files.empty() || selection.contains(&cell);
            if (cell.traits.front() && wanted) revision.relabelled.push_back(&cell);
        } else if (selection.contains(&cell) && cell.status != Status::orphaned) {
            revision.accepted.push_back(&cell);
        } else if (selection.contains(&cell) && options.prune) {
            revision.pruned.push_back(&cell);
        }
    }
    return revision;
}

}  // namespace

Approval approve(const Suite& suite, const ApproveOptions& options, const Reporter& reporter) {
    const Results results = read_results(options.from);
    if (!results.against.empty()) {
        throw Error(options.from, "that run was compared with " + quote(results.against) +
                                      ", not with the goldens: test without --against to approve");
    }
    Approval approval;
    const Selection selection = choose_cells(suite, results, options, approval.shared);
    if (results.suite_digest != suite.digest) {
        if (is_file(results.suite) && file_digest(results.suite) == results.suite_digest) {
            throw another_suites_run(suite, results);
        }
        warn(reporter, suite.file, "the suite has changed since that run");
    }
    std::optional<GoldenUpdate> update;
    if (!options.dry_run) update.emplace(suite.golden);

    approval.files.update = update ? &*update : nullptr;
    SourceUpdate sources{suite, options.from, approval.files};
    OtherSuites others(suite.file, suite.golden);
    const auto in_play = files_in_play(suite, selection);
    std::set<std::string> folders;
    for (const JobResult& job : results.jobs) {
        if (!job.error.empty())
            warn(reporter, job.name, "that run could not render all of this job");
        const auto selected = [&](const CellResult& cell) { return selection.contains(&cell); };
        if (std::ranges::none_of(job.cells, selected)) continue;
        const GoldenFolder goldens = job_folder(suite.golden, job.name);
        if (!folders.insert(goldens.folder).second) {
            throw Error(options.from,
                        "damaged results: job " + quote(job.name) + " is there twice");
        }
        Revision revision = revision_of(job, selection, in_play, options);
        revision.store = suite.store;
        revision.suites = {listed_name(suite)};
        check_against_suite(suite, results, revision, reporter);
        const auto is_kept = [&](const CellResult& cell) {
            return !options.prune && cell.status == Status::orphaned && selected(cell);
        };
        const bool idle =
            revision.accepted.empty() && revision.pruned.empty() && revision.relabelled.empty();
        if (idle && std::ranges::none_of(job.cells, is_kept)) continue;
        const StoredManifest stored = load_manifest(goldens);
        approval.orphans_kept += std::ranges::count_if(job.cells, [&](const CellResult& cell) {
            return is_kept(cell) && stored.manifest.cells.contains(cell.name);
        });
        if (idle) continue;
        const bool whole_job = results.shard.count == 1 && job.error.empty() &&
                               revision.accepted.size() == job.cells.size();
        check_against_sharers(others.in_folder(goldens, stored.manifest), stored.manifest, revision,
                              reporter);
        check_against_goldens(stored, whole_job, revision, reporter);

        sources.keep(goldens, stored,
                     revise_goldens(goldens, stored, revision, options.from, approval.files),
                     revision);
        for (const auto* cell : revision.accepted)
            approval.accepted.push_back(full_name(job, *cell));
        for (const auto* cell : revision.pruned) approval.pruned.push_back(full_name(job, *cell));
    }
    sources.drop_unused(!options.accept);
    if (update) update->commit();
    approval.files.update = nullptr;
    std::ranges::sort(approval.files.written);
    return approval;
}

FileChanges change_store(Suite suite, Store store, const Reporter& reporter) {
    const TemporaryFolder run;
    suite.store = store;
    suite.checks.clear();
    const Tally total = tally(test_suite(suite, {.out = run.path, .renew = true}, reporter));
    if (total.broken_jobs > 0 || total.of(Status::same) + total.of(Status::added) < total.cells) {
        throw Error(suite.file, "its goldens do not all pass: test and approve it first");
    }
    // Either store is read whatever the suite says, so a kill between these loses nothing.
    write_store_key(suite.file, store);
    return approve(suite, {.from = run.path, .accept = false}, reporter).files;
}

}  // namespace voxrender
