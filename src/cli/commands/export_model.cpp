// voxrender export model: a character and its motion, for a game or another tool.
#include "cli/command.h"
#include "core/text.h"
#include "export/export.h"
#include "job/plan/recolors.h"

namespace voxrender {
namespace {

constexpr double usual_metres_a_voxel = 0.04;  // The built-in humanoid is then 1.68 m tall.

struct ModelFormat {
    std::string name;
    std::string (*encode)(const Exported&);
    bool poses_only = false;
};

const std::vector<ModelFormat> model_formats = {{".glb", encode_glb},
                                                {".gltf", encode_gltf},
                                                {".json", encode_pose_json, true},
                                                {".toml", encode_pose_toml, true}};

struct ExportModelOptions {
    JobOptions job;  // Only its subject counts.
    Path out;
    std::optional<double> metres_a_voxel;
};

Recolor one_recolor(const SubjectOptions& options, const Subject& subject,
                    const Reporter& reporter) {
    Plan plan;
    const Recolors recolors = plan_recolors(plan, {subject}, options, reporter)[0];
    if (recolors->size() == 1) return *recolors->front().recolor;
    throw Error("--recolor", "a file holds one colour for each ramp; export once for each recolor");
}

int run_export_model(ExportModelOptions& options, const Reporter& reporter) {
    const ModelFormat* format = find_named(model_formats, extension_of(options.out));
    if (format == nullptr) {
        throw Error(options.out,
                    unknown_name("format", extension_of(options.out), names_of(model_formats)));
    }
    const SubjectOptions& subject = options.job.subject;
    CharacterOptions given = subject.character;
    AssetCache cache;
    given.moves.whole_table = format->poses_only;
    if (!given.moves.table.empty() && given.moves.poses.empty() && given.moves.clips.empty())
        choose_all_of_table(given.moves, cache);
    std::vector<Path> inputs = {apply_project_defaults(given).value_or(""), given.palette,
                                given.moves.table};
    const Character character =
        rigged_for(dress(load_files(given.files, given.hold, given.dress.read, cache, reporter),
                         given.dress, cache, reporter),
                   given.moves, cache, reporter);
    const Moves moves = choose_moves(character, given.moves, cache);
    const auto posed = std::make_shared<PosedCharacter>(
        pose_character(character, moves, given.frames, cache, reporter));
    check_layer(subject.layer, character, *posed, reporter);

    append(inputs, posed->files);
    append(inputs, posed->tables);
    protect_inputs(options.out, inputs);
    if (is_file(options.out) && !is_exported(read_file(options.out))) {
        throw Error(
            options.out,
            "it exists, and this command did not write it; remove it or choose another name");
    }
    const double own_scale = character.pieces[0].file->voxel_scale.value_or(usual_metres_a_voxel);
    const std::string bytes =
        format->encode({character,
                        {character.options, cache, reporter},
                        posed->scenes,
                        list_takes(moves, *posed, given.frames),
                        subject.layer,
                        one_recolor(subject, {.options = given, .posed = posed}, reporter),
                        options.metres_a_voxel.value_or(own_scale)});
    write_file(options.out, bytes);
    return exit_fine;
}

}  // namespace

Command export_model_command() {
    const auto options = std::make_shared<ExportModelOptions>();
    Command command{
        .name = "export model",
        .summary = "Write a character and its clips as glTF, or its poses as quaternions",
        .examples = {"export model hero.vox -o hero.glb",
                     "export model hero.vox --clip walk,run -o hero.glb",
                     "export model hero.vox -o poses.json"},
        .options = {argument("FILE...", "Models; several dress one character",
                             options->job.subject.character.files),
                    required(path_option("out", "OUT",
                                         "A .glb or .gltf file; .json or .toml for poses",
                                         options->out)),
                    number_option("voxel-size", "METRES",
                                  "The side of a voxel (the model's scale, else 0.04)",
                                  options->metres_a_voxel, 1e-4, 1000)},
        .run = [options](const Reporter& reporter) {
            return run_export_model(*options, reporter);
        }};
    CharacterOptions unused;
    Names wanted = names_of(character_options(unused));
    append(wanted, usual_ramps);
    wanted.insert(wanted.end(), {"recolor", "palette", "only", "hide", "front", "close-gaps",
                                 "frame", "own-clips"});
    append(command.options, options_named(job_options(options->job), wanted));
    return command;
}

}  // namespace voxrender
