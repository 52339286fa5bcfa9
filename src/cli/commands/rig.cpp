// voxrender rig: a guess at a humanoid's rig, as a file to use or to edit.
#include <fmt/core.h>

#include "cli/command.h"
#include "cli/terminal.h"
#include "job/output/folder.h"
#include "rig/fitting/fit.h"
#include "rig/fitting/guess.h"

namespace voxrender {
namespace {

struct RigOptions {
    JobOptions picture = default_job(JobKind::sheet);
    Path out;
};

// The parts, each in a colour of its own, as they were modelled and in two poses that bend them.
void draw_parts(JobOptions job, const Reporter& reporter) {
    CharacterOptions& character = job.subject.character;
    character.dress.overlay = true;
    character.moves.poses = {rest_pose_name, "sword_shield/combo3/windup"};
    for (const char* view : {"front", "right", "iso"})
        job.camera.views.push_back(*find_named(views, view));
    job.camera.fit_pixels = 400;
    job.light.settings.look = &parts_look;
    job.light.settings.outline.part_width = 1;
    settle_output(job);
    std::ignore = run_job(job, reporter, [](const Path&) {});
}

int run_rig(RigOptions options, const Reporter& reporter) {
    CharacterOptions& character = options.picture.subject.character;
    const Path& out = options.out;
    const bool prints = out.empty() || out == "-";
    AssetCache cache;
    const auto files = load_files(character.files, {}, character.dress.read, cache, reporter);
    const std::string& name = files[0].model->name;
    const RigGuess guess = guess_rig(files, character.dress.front_degrees);
    if (!guess.refusal.empty()) throw Error(name, guess.refusal);
    for (const std::string& doubt : guess.doubts) warn(reporter, name, doubt);

    const Rig rig = guessed_rig(guess, name);
    const bool by_files = !guess.sources[torso_role][0].file.empty();
    GatheredBody body =
        gather_body({character.dress, cache, reporter}, rig, by_files ? nullptr : files.data());
    const std::string text =
        guess_text(guess, out.parent_path(), fit_rig(rig, body, name)->fit->pivots);
    write_new_table(out, text);
    if (options.picture.output.picture.empty()) return exit_fine;
    character.dress.rig = prints ? guessed_rig_name : (Path(".") / out).lexically_normal().string();
    const Reporter errors_only{[&](const Diagnostic& diagnostic) {
        if (diagnostic.severity == Severity::error) reporter.report(diagnostic);
    }};
    draw_parts(options.picture, errors_only);
    return exit_fine;
}

}  // namespace

Command rig_command() {
    const auto options = std::make_shared<RigOptions>();
    Command command{
        .name = "rig",
        .summary = "Guess the rig of a humanoid, to use with --rig or to edit",
        .examples = {"rig hero.vox", "rig hero.vox -o rig.toml --picture parts.png"},
        .options = {argument("FILE...", "A model, or one file for each of its parts",
                             options->picture.subject.character.files),
                    path_option("out", "RIG.toml", "A new file (default: standard output)",
                                options->out),
                    path_option("picture", "FILE", "Also draw the parts and their pivots",
                                options->picture.output.picture)},
        .run = [options](const Reporter& reporter) { return run_rig(*options, reporter); },
        .isa = &options->picture.light.settings.isa};
    append(command.options,
           options_named(job_options(options->picture), {"front", "package", "root"}));
    return command;
}

}  // namespace voxrender
