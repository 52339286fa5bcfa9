#include "golden/test.h"

#include <algorithm>
#include <set>

#include "check/exhibit.h"
#include "core/folders.h"
#include "core/memory.h"
#include "core/text.h"
#include "core/unicode.h"
#include "formats/model_file.h"
#include "golden/earlier/restore.h"
#include "golden/earlier/revision.h"
#include "golden/earlier/temporary.h"
#include "golden/escape.h"
#include "golden/judge.h"
#include "golden/report/pictures.h"
#include "golden/report/reports.h"
#include "image/image_file.h"

namespace voxrender {
namespace {

namespace fs = std::filesystem;

// A folder is searched for what looks like a model, which a damaged one may not. So a file that is
// still there, and whose cells would be orphans, must be one that can be read.
void add_damaged_files(const JobTest& test, const SuiteJob& job, TestedJob& tested) {
    const std::vector<std::string> names = names_of(tested.cells);
    const std::set<std::string_view> made(names.begin(), names.end());
    std::set<std::string> tried;
    for (const auto& [cell, golden] : test.stored.manifest.cells) {
        if (made.contains(cell) || tested.may_make(cell)) continue;
        std::string name;
        for (const Path& step : Path(cell)) {
            name = (name / step).generic_string();
            const Path file = input_path(test.run.suite, name);
            if (!is_file(file)) continue;
            try {
                if (!tested.inputs.contains(name) && tried.insert(name).second) {
                    std::ignore = read_model(file, job.options.subject.character.dress.read, {});
                }
            } catch (const Error& error) {
                tested.broken.push_back({{name}, std::current_exception(), error});
            }
            name.clear();  // The file of another `each` may follow.
        }
    }
}

// A job says each error once, however many of its characters it stopped.
void add_error(JobResult& result, const Diagnostic& error, const Reporter& reporter) {
    if (result.error.find(placed_text(error)) != std::string::npos) return;
    reporter.report(error);
    result.error += (result.error.empty() ? "" : "\n") + placed_text(error);
}

void warn_of_strays(const JobTest& test, const Reporter& reporter) {
    std::set<std::string> listed;
    for (const auto& [page, seal] : test.stored.manifest.seals) listed.insert(stored_name(page));
    for (const Path& path : entries_of(spelled_as_on_disk(test.folder.root / test.folder.folder))) {
        if (extension_of(path) != ".png" || !test.stored.damage.empty()) continue;
        if (listed.contains(stored_name(path.filename().string()))) continue;
        warn(reporter, path, "no manifest lists this image, so it is not tested");
    }
}

void test_job(const JobTest& test, const SuiteJob& job) {
    const Run& run = test.run;
    TestedJob tested = plan_tested_job(run.suite, job, test.stored.manifest, run.reporter);
    if (!job.options.subject.each.empty()) add_damaged_files(test, job, tested);
    for (const BrokenPart& part : tested.broken) add_error(test.result, part.error, run.reporter);
    test.result.inputs = tested.inputs;
    if (tested.cells.empty() && !tested.broken.empty()) return;
    judge_job(test, tested, job.tolerance, &job - run.suite.jobs.data());
    if (run.options.against.empty()) warn_of_strays(test, run.reporter);
}

// A job that fails has an error in place of its cells, and the others go on.
void attempt_job(JobResult& result, const Reporter& reporter, const std::function<void()>& work) {
    try {
        within_memory(result.name, work);
    } catch (const Error& error) {
        add_error(result, error, reporter);
        result.cells.clear();
    }
}

// The folders of goldens that belong to no job of this suite or of another.
void add_orphaned_jobs(Results& results, Run& run) {
    const Suite& suite = run.suite;
    std::map<std::string, Path> in_use;
    for (const SuiteJob& job : suite.jobs) {
        const std::string folder = job_folder(suite.golden, job.name).folder;
        in_use.emplace(folded(folder), suite.golden / folder);
    }
    for (const GoldenFolder& folder : stored_folders(suite.golden)) {
        const Path path = folder.root / folder.folder;
        const auto used = in_use.find(folded(folder.folder));
        std::error_code absent;  // Where case is ignored, two spellings are one folder.
        if (used != in_use.end() &&
            (used->second == path || fs::equivalent(used->second, path, absent))) {
            continue;
        }
        if (stored_groups(folder).empty()) continue;
        JobResult job{.name = folder.folder};
        bool foreign = false;
        attempt_job(job, run.reporter, [&] {
            const JobTest test{run, job, folder, load_manifest(folder)};
            const Manifest& manifest = test.stored.manifest;
            foreign = !run.others.in_folder(folder, manifest).empty();
            if (foreign) return;
            if (!test.stored.damage.empty()) {
                throw Error(path, "no job uses this folder, so restore it or delete it\n  " +
                                      test.stored.damage);
            }
            if (portable_name(manifest.job) == folder.folder) job.name = manifest.job;
            judge_job(test, {}, {}, 0);
        });
        if (!foreign) results.jobs.push_back(std::move(job));
    }
}

// What the job made at the revision stands for its goldens. `job` is null if it is gone since.
void test_against(Results& results, Run& run, const EarlierSuite& earlier, const std::string& name,
                  const SuiteJob* job) {
    JobResult& result = results.jobs.emplace_back(JobResult{.name = name});
    attempt_job(result, run.reporter, [&] {
        const TestedJob then = plan_at_revision(earlier, name, run.reporter);
        JobTest test{.run = run, .result = result, .then = &then};
        for (const TestedCell& cell : then.cells) {
            test.stored.manifest.cells[cell.name] = {.traits = cell.traits, .origin = cell.origin};
        }
        job != nullptr ? test_job(test, *job) : judge_job(test, {}, {}, 0);
    });
}

// Draws what they find among the pictures in `out`.
std::vector<CheckResult> run_suite_checks(const Suite& suite, const Path& out,
                                          const Reporter& reporter) {
    std::vector<CheckResult> results;
    std::vector<Finding> findings;
    for (CheckOptions options : suite.checks) {
        options.wants_exhibits = true;
        try {
            CheckReport report = within_memory(options.paths.front().string(),
                                               [&] { return run_checks(options, reporter); });
            for (Finding& finding : report.findings) {
                finding.file = Path(finding.file).lexically_normal().generic_string();
                results.push_back({finding.file, finding.object, finding.rule,
                                   severity_name(finding.severity), finding.message,
                                   finding_line(finding), fails(finding, options.strict)});
                findings.push_back(std::move(finding));
            }
        } catch (const Error& error) {
            results.push_back({to_string(error.place), "", broken_check_rule, "error", error.text,
                               error.what(), true});
        }
    }
    if (!findings.empty()) {
        write_image(out / findings_picture, draw_findings(findings, count_findings(findings)));
    }
    return results;
}

}  // namespace

Results test_suite(const Suite& suite, const TestOptions& options, const Reporter& reporter) {
    const std::vector<const SuiteJob*> jobs = choose_jobs(suite, options.jobs);
    require_outside_goldens(suite, options.out);
    Run run{suite, options, reporter, {suite.file, suite.golden}, SourceCopies(suite)};
    Results results{.suite = suite.file.string(),
                    .suite_digest = suite.digest,
                    .shard = options.shard,
                    .against = options.against};
    if (options.against.empty()) {
        for (const SuiteJob* job : jobs) {
            JobResult& result = results.jobs.emplace_back(JobResult{.name = job->name});
            attempt_job(result, reporter, [&] {
                const GoldenFolder folder = job_folder(suite.golden, job->name);
                test_job({run, result, folder, load_manifest(folder)}, *job);
            });
        }
        if (options.jobs.empty()) add_orphaned_jobs(results, run);
        run.changes.report(results, suite, options.out, [&](const Origin& origin, const Path& top) {
            return restore_origin(suite, origin, top);
        });
    } else {
        const TemporaryFolder folder;
        const EarlierSuite earlier =
            suite_at_revision(suite, options.against, folder.path, reporter);
        for (const SuiteJob* job : jobs) test_against(results, run, earlier, job->name, job);
        const std::vector<std::string> names = names_of(suite.jobs);
        for (const SuiteJob& job : earlier.suite.jobs) {
            if (!options.jobs.empty() || contains(names, job.name)) continue;
            test_against(results, run, earlier, job.name, nullptr);
        }
        run.changes.report(results, suite, options.out, [&](const Origin&, const Path&) {
            return earlier.suite.file.parent_path();
        });
    }
    if (options.jobs.empty() && options.shard.number == 1) {
        results.findings = run_suite_checks(suite, options.out, reporter);
    }
    write_reports(results, options.out);
    return results;
}

}  // namespace voxrender
