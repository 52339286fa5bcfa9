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
    if (files.empty() || files[0] == "-" || is_folder(files[0])) {
        throw Error("--out",
                    "it is required: name the picture, or a folder for a folder of models");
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
    if (contains(inputs, Path("-")) ||
        (job.subject.character.files.empty() && job.subject.each.empty())) {
        throw Error("--watch",
                    "it needs a FILE or a folder to watch; standard input cannot be read twice");
    }
    watch(job);
}

Command job_command(JobKind kind, Command command) {
    const auto job = std::make_shared<JobOptions>(default_job(kind));
    const auto watching = std::make_shared<bool>();
    std::vector<Option>& options = command.options;
    options = output_options(job->output);
    find_named(options, "out")->required = kind != JobKind::render;
    options.push_back(
        argument("[FILE...]", "Models; several dress one character", job->subject.character.files));
    append(options,
           in_topic("Output",
                    {flag_option("watch", "Draw again whenever an input is saved", *watching)}));
    append(options, job_options(*job));
    command.run = [job, watching](const Reporter& reporter) {
        return draw(*job, *watching, reporter);
    };
    command.isa = &job->light.settings.isa;
    return command;
}

}  // namespace

Command render_command() {
    return job_command(
        JobKind::render,
        {"render",
         "Draw a strip of directions or views, or one for each model in a folder",
         {"hero.vox -o hero.png", "hero.vox --view iso --look path --ground -o cover.png",
          "hero.vox --clip walk --look pixel -s 1 -o walk.png --atlas walk.json"}});
}

Command sheet_command() {
    return job_command(
        JobKind::sheet,
        {"sheet",
         "Draw a labelled contact sheet, of every pose unless told otherwise",
         {"sheet hero.vox -o poses.png", "sheet hero.vox --pose rest --skin all -o skins.png",
          "sheet --each art --fit each -o catalogue.png"}});
}

Command turntable_command() {
    return job_command(
        JobKind::turntable,
        {"turntable",
         "Turn a model: .webp, .gif, .png, .mp4, .webm, or numbered frames in a folder",
         {"turntable hero.vox -o hero.webp", "turntable hero.vox --clip walk --still -o walk.gif",
          "turntable hero.vox --frames 8 -o frames"}});
}

}  // namespace voxrender
