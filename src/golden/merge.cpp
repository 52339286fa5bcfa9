// Putting the shards of one test back together.
#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"
#include "core/folders.h"
#include "core/parallel.h"
#include "core/text.h"
#include "golden/report/pictures.h"
#include "golden/report/reports.h"
#include "golden/test.h"

namespace voxrender {
namespace {

struct ShardRun {
    Path folder;
    Results results;
};

void require_same_test(const ShardRun& run, const ShardRun& first) {
    const auto refuse = [&](const std::string& cause) {
        throw Error(run.folder, fmt::format("this is not a shard of the same test as {}: {}",
                                            first.folder.string(), cause));
    };
    const Results& results = run.results;
    if (results.shard.count != first.results.shard.count) {
        refuse(fmt::format("it is one of {}, not of {}", results.shard.count,
                           first.results.shard.count));
    }
    if (results.suite_digest != first.results.suite_digest) refuse("the suite files differ");
    if (results.against != first.results.against)
        refuse("they were tested against other revisions");
    if (names_of(results.jobs) != names_of(first.results.jobs)) refuse("they ran different jobs");
    for (std::size_t i = 0; i < results.jobs.size(); ++i) {
        const JobResult& job = results.jobs[i];
        const JobResult& other = first.results.jobs[i];
        if (job.error == other.error && job.inputs != other.inputs) {
            refuse(fmt::format("the inputs of job {} differ", quote(job.name)));
        }
    }
}

// In order of number.
std::vector<ShardRun> read_shards(const std::vector<Path>& folders, const Path& out) {
    std::vector<ShardRun> runs;
    for (const Path& folder : folders) {
        runs.push_back({folder, read_results(folder)});
        require_same_test(runs.back(), runs.front());
    }
    std::ranges::stable_sort(runs, {},
                             [](const ShardRun& run) { return run.results.shard.number; });
    const std::size_t count = runs.front().results.shard.count;
    for (std::size_t i = 0; i < std::max(count, runs.size()); ++i) {
        if (i == runs.size() || std::size_t(runs[i].results.shard.number) > i + 1) {
            throw Error(out, fmt::format("shard {}/{} is missing: name every shard's folder", i + 1,
                                         count));
        }
        if (std::size_t(runs[i].results.shard.number) == i) {
            throw Error(runs[i].folder, fmt::format("shard {}/{} is also in {}: name it once", i,
                                                    count, runs[i - 1].folder.string()));
        }
    }
    return runs;
}

void copy_pictures(const Path& from, const JobResult& job, const Path& to) {
    for_each_index(job.cells.size(), [&](std::size_t i) {
        if (!job.cells[i].frame) return;
        const std::string& name = job.cells[i].picture;
        write_file(to / name, read_file(spelled_as_on_disk(from / name)));
    });
}

}  // namespace

Results merge_shards(const std::vector<Path>& folders, const Path& out) {
    if (is_one_of(out, folders))
        throw Error(out, "--out is one of the shards: name another folder");
    std::vector<ShardRun> runs = read_shards(folders, out);
    const Results& first = runs.front().results;
    Results merged{.suite = first.suite,
                   .suite_digest = first.suite_digest,
                   .findings = first.findings,
                   .files = first.files,
                   .against = first.against};
    for (std::size_t i = 0; i < first.jobs.size(); ++i) {
        JobResult job{.name = first.jobs[i].name, .inputs = first.jobs[i].inputs};
        bool alike = true;  // An error that some shards alone met leaves the job with no cells.
        for (const ShardRun& run : runs) {
            if (job.error.empty()) job.error = run.results.jobs[i].error;
            alike = alike && run.results.jobs[i].error == first.jobs[i].error;
        }
        for (ShardRun& run : runs) {
            if (!alike) break;
            copy_pictures(run.folder, run.results.jobs[i], out);
            std::ranges::move(run.results.jobs[i].cells, std::back_inserter(job.cells));
        }
        std::ranges::sort(job.cells, {}, &CellResult::index);
        for (std::size_t index = 0; index < job.cells.size(); ++index) {
            if (job.cells[index].index == index) continue;
            throw Error(out, fmt::format("the shards of job {} do not fit together: they were "
                                         "tested against different goldens or releases",
                                         quote(job.name)));
        }
        merged.jobs.push_back(std::move(job));
    }
    for (const ShardRun& run : runs) {
        for (const Path& file : pictures_in(run.folder)) {
            if (file.extension() == ".png") continue;
            write_file(out / pictures_folder / file.filename(), read_file(file));
        }
    }
    for (const FileResult& file : merged.files) {
        if (file.picture.empty()) continue;
        write_file(out / file.picture,
                   read_file(spelled_as_on_disk(runs.front().folder / file.picture)));
    }
    const Path findings = runs.front().folder / findings_picture;
    if (path_exists(findings)) {
        write_file(out / findings_picture, read_file(findings));
    }
    write_reports(merged, out);
    return merged;
}

}  // namespace voxrender
