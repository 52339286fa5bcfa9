#include "golden/gallery.h"

#include <fmt/core.h>

#include "core/text.h"
#include "golden/escape.h"
#include "golden/reports.h"
#include "job/run.h"

namespace voxrender {
namespace {

// Which job writes each file.
using Writers = std::map<Path, std::string>;

void claim(Writers& writers, const Path& file, const SuiteJob& job) {
    const auto [writer, added] = writers.emplace(file.lexically_normal(), job.name);
    if (added || writer->second == job.name) return;
    throw Error(file, fmt::format("jobs {} and {} both write this file: give one another `out`",
                                  quote(writer->second), quote(job.name)));
}

JobOptions options_in(const Path& out, const SuiteJob& job) {
    JobOptions options = job.options;
    options.out = out / options.out;
    if (!options.atlas.empty()) options.atlas = out / options.atlas;
    return options;
}

std::string files_json(const std::vector<Path>& files, const Path& out) {
    std::vector<std::string> items;
    for (const Path& file : files) {
        const std::string name = file.lexically_normal().lexically_relative(out.lexically_normal());
        items.push_back(json_texts({name, url_path(name)}));
    }
    return '[' + join(items, ",") + ']';
}

}  // namespace

Gallery run_suite(const Suite& suite, const std::vector<std::string>& jobs, const Path& out,
                  const Reporter& reporter) {
    if (suite.jobs.empty()) throw Error(suite.file, "the suite has no jobs: add a [[job]]");
    const std::vector<const SuiteJob*> chosen = choose_jobs(suite, jobs);
    require_outside_goldens(suite, out);
    Writers writers;
    for (const SuiteJob* job : chosen) {
        const JobOptions options = options_in(out, *job);
        for (const Path& file : {options.out, options.atlas}) {
            if (file.empty()) continue;
            require_outside_goldens(suite, file);
            // A pattern's files are known only once they are written.
            if (file.string().find('{') == std::string::npos) claim(writers, file, *job);
        }
    }

    Gallery gallery;
    std::vector<std::string> sections;
    for (const SuiteJob* job : chosen) {
        std::vector<Path> files;
        std::size_t cells = 0;
        std::string failure;
        try {
            const Plan plan = plan_job(options_in(out, *job), reporter);
            cells = plan.cells.size();
            files = run_plan(plan, reporter);
            for (const Path& file : files) claim(writers, file, *job);
        } catch (const Error& error) {
            reporter.print(error.what());
            failure = error.what();
            ++gallery.broken_jobs;
        }
        gallery.files += files.size();
        sections.push_back(fmt::format(R"({{"name":{},"cells":{},"error":{},"files":{}}})",
                                       json_text(job->name), cells, json_text(failure),
                                       files_json(files, out)));
    }
    const std::string json = fmt::format(R"({{"suite":{},"jobs":[{}]}})",
                                         json_text(suite.file.string()), join(sections, ",\n"));
    write_file(out / gallery_file, built_in_page("gallery", {"gallery.js"}, json));
    return gallery;
}

}  // namespace voxrender
