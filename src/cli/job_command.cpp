#include "cli/job_command.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/watch.h"
#include "core/text.h"
#include "job/cast.h"
#include "job/folder.h"
#include "job/run.h"

namespace voxrender {
namespace {

// A turntable's frames are numbered when --out is a folder.
bool names_frames_folder(const JobOptions& job) {
    std::error_code absent;
    return job.kind == JobKind::turntable && !is_folder_job(job) &&
           job.out.string().find("{frame}") == std::string::npos &&
           (!job.out.has_extension() || std::filesystem::is_directory(job.out, absent));
}

// They are not ours to delete, but they would spoil a video made from the folder.
void warn_of_later_frames(const JobOptions& job, const std::vector<Path>& pictures,
                          const Reporter& reporter) {
    if (job.kind != JobKind::turntable || job.out.stem() != "{frame}") return;
    const Path& last = pictures.back();
    const auto number = parse_number(last.stem().string());
    const Path next = last.parent_path() / fmt::format("{:03}{}", int(number.value_or(0)) + 1,
                                                       last.extension().string());
    std::error_code absent;
    if (std::filesystem::exists(next, absent)) {
        warn(reporter, next, "this frame and any after it are left from a longer turn");
    }
}

bool draw(const JobOptions& job, const Reporter& reporter, const InputsFound& found) {
    if (is_folder_job(job)) return run_folder(job, reporter, found) == 0;
    const std::vector<Path> pictures = run_job(job, *make_asset_cache(), reporter, found);
    if (pictures.size() > 1 && job.out.string().find('{') == std::string::npos) {
        note(reporter, job.out,
             fmt::format("too large for one picture, so it is in {} pages, {} to {}",
                         pictures.size(), pictures.front().filename().string(),
                         pictures.back().filename().string()));
    }
    warn_of_later_frames(job, pictures, reporter);
    return true;
}

int run(JobOptions job, bool watching, const Reporter& reporter) {
    if (names_frames_folder(job)) job.out /= "{frame}.png";
    is_folder_job(job) ? check_folder_job(job) : check_job(job);
    if (!watching) return draw(job, reporter, [](const Path&) {}) ? exit_fine : exit_error;
    const std::vector<Path> inputs = named_inputs(job);
    if (std::ranges::count(inputs, Path("-")) > 0 ||
        (job.actor.files.empty() && job.each.empty())) {
        throw Error("--watch",
                    "it needs a FILE or a folder to watch; standard input cannot be read twice");
    }
    watch(job,
          [&](const Reporter& fresh, const InputsFound& found) { return draw(job, fresh, found); });
}

}  // namespace

Command job_command(std::string name, std::string summary, JobKind kind) {
    const auto job = std::make_shared<JobOptions>();
    job->kind = kind;
    const auto watching = std::make_shared<bool>();
    std::vector<Option> options = command_options(*job);
    options.push_back(flag_option("watch", "Draw again whenever an input is saved", *watching));
    return {std::move(name), std::move(summary), std::move(options),
            [job, watching](const Reporter& reporter) { return run(*job, *watching, reporter); }};
}

}  // namespace voxrender
