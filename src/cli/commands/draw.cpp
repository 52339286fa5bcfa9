// voxrender render, sheet and turntable: one job, with different defaults.
#include <algorithm>

#include "cli/command.h"
#include "cli/terminal.h"
#include "cli/watch.h"
#include "job/output/folder.h"
#include "job/output/marks.h"
#include "job/plan/subjects.h"

namespace voxrender {
namespace {

void name_after_model(JobOptions& job) {
    const std::vector<Path>& files = job.subject.character.files;
    std::error_code absent;
    if (files.empty() || files[0] == "-" || std::filesystem::is_directory(files[0], absent)) {
        throw Error("--out",
                    "it is required, unless there is a model file to name the picture after");
    }
    std::string name = files[0].stem().string();
    std::ranges::replace(name, '{', '_');  // It would open a placeholder.
    job.output.picture = name + ".png";
    job.output.named_after_model = true;
}

int draw(JobOptions job, bool watching, const Reporter& reporter) {
    if (job.output.picture.empty()) name_after_model(job);
    settle_output(job);
    if (!watching) {
        if (!run_job(job, reporter, [](const Path&) {})) return exit_error;
        const Path& picture = job.output.picture;
        // One that became pages has been reported.
        if (job.output.named_after_model && marks_of(picture).preview) {
            print_status("wrote " + picture.string());
        }
        return exit_fine;
    }
    const std::vector<Path> inputs = named_inputs(job.subject);
    if (std::ranges::count(inputs, Path("-")) > 0 ||
        (job.subject.character.files.empty() && job.subject.each.empty())) {
        throw Error("--watch",
                    "it needs a FILE or a folder to watch; standard input cannot be read twice");
    }
    watch(job);
}

Command job_command(std::string name, std::string summary, JobKind kind) {
    const auto job = std::make_shared<JobOptions>(default_job(kind));
    const auto watching = std::make_shared<bool>();
    std::vector<Option> options = command_options(*job);
    std::ranges::find(options, "out", &Option::name)->required = kind != JobKind::render;
    options.push_back(flag_option("watch", "Draw again whenever an input is saved", *watching));
    return {.name = std::move(name),
            .summary = std::move(summary),
            .options = std::move(options),
            .run = [job,
                    watching](const Reporter& reporter) { return draw(*job, *watching, reporter); },
            .isa = &job->light.settings.isa};
}

}  // namespace

Command render_command() {
    return job_command("render",
                       "Draw a strip of directions or views, or one for each model in a folder",
                       JobKind::render);
}

Command sheet_command() {
    return job_command("sheet",
                       "Draw a labelled contact sheet, of every pose unless told otherwise",
                       JobKind::sheet);
}

Command turntable_command() {
    return job_command(
        "turntable", "Turn a model: .webp, .gif, .png, .mp4, .webm, or numbered frames in a folder",
        JobKind::turntable);
}

}  // namespace voxrender
