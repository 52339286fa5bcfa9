#include "cli/job_command.h"

#include <fmt/core.h>

#include "job/folder.h"
#include "job/run.h"

namespace voxrender {
namespace {

int draw(const JobOptions& job, const Reporter& reporter) {
    const std::vector<Path>& files = job.actor.files;
    std::error_code absent;
    if (files.size() == 1 && std::filesystem::is_directory(files[0], absent)) {
        return run_folder(job, reporter) == 0 ? exit_fine : exit_error;
    }
    const std::vector<Path> pictures = run_job(job, reporter);
    if (pictures.size() > 1 && job.out.string().find('{') == std::string::npos) {
        note(reporter, job.out,
             fmt::format("too large for one picture, so it is in {} pages, {} to {}",
                         pictures.size(), pictures.front().filename().string(),
                         pictures.back().filename().string()));
    }
    return exit_fine;
}

}  // namespace

Command job_command(std::string name, std::string summary, JobKind kind) {
    const auto job = std::make_shared<JobOptions>();
    job->kind = kind;
    return {std::move(name), std::move(summary), command_options(*job),
            [job](const Reporter& reporter) { return draw(*job, reporter); }};
}

}  // namespace voxrender
