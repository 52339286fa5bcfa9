// voxrender rig: a guess at a humanoid's rig, as a file to use or to edit.
#include "cli/command.h"
#include "cli/terminal.h"
#include "job/output/folder.h"
#include "job/output/run.h"
#include "rig/fitting/fit.h"
#include "rig/fitting/guess.h"
#include "rig/overlay.h"

namespace voxrender {
namespace {

struct RigOptions {
    JobOptions picture = default_job(JobKind::sheet);
    Path out;
};

// By role: warm on the right and cool on the left, and lighter below an elbow or a knee.
constexpr std::array<Rgba, roles.size()> role_colors = {{{235, 235, 235, 255},
                                                         {150, 105, 60, 255},
                                                         {225, 35, 35, 255},
                                                         {255, 160, 170, 255},
                                                         {30, 80, 240, 255},
                                                         {140, 220, 255, 255},
                                                         {255, 130, 0, 255},
                                                         {255, 220, 130, 255},
                                                         {20, 140, 60, 255},
                                                         {165, 240, 120, 255}}};

// Each part in one colour, which keeps a little of the model's light and dark so that a face shows.
// The overlay keeps its own, but loses the axes, which would pass for parts.
std::shared_ptr<const Scene> tinted(Scene scene, std::vector<LegendEntry>& legend) {
    const auto materials = std::make_shared<std::vector<Material>>();
    std::map<std::pair<std::string, int>, int> firsts;
    std::erase_if(scene.parts, [](const PlacedPart& placed) {
        return placed.part->layer == overlay_layer && placed.part->name.ends_with(" axis");
    });
    for (PlacedPart& placed : scene.parts) {
        const auto part = std::make_shared<Part>(*placed.part);
        const bool is_guide = part->layer == overlay_layer;
        const auto* role = std::ranges::find(roles, part->name, &Role::name);
        Rgba color =
            role != roles.end() ? role_colors[role - roles.begin()] : part_color(part->name);
        if (is_guide)
            color = (*scene.materials)[part->first_material + part->shape->texels[0]].color;
        if (find_named(legend, part->name) == nullptr) legend.push_back({part->name, color});
        const auto [first, is_new] =
            firsts.try_emplace({part->name, part->first_material}, materials->size());
        for (const Material& own : std::span(*scene.materials).subspan(part->first_material)) {
            if (!is_new) break;
            const int light = 160 + (own.color.r + own.color.g + own.color.b) / 8;
            const auto lit = [&](int level) { return std::uint8_t(level * light / 255); };
            Material& material = materials->emplace_back(own);
            if (!is_guide) material.color = {lit(color.r), lit(color.g), lit(color.b), 255};
        }
        part->first_material = first->second;
        placed.part = part;
    }
    scene.materials = materials;
    return std::make_shared<Scene>(std::move(scene));
}

// As it was modelled, and in a pose that bends every joint.
void draw_parts(JobOptions job, const Reporter& reporter) {
    CharacterOptions& character = job.subject.character;
    character.dress.overlay = true;
    character.moves.poses = {rest_pose_name, "sword_shield/combo3/windup"};
    for (const char* view : {"front", "right", "iso"})
        job.camera.views.push_back(*find_named(views, view));
    job.camera.fit_pixels = 560;
    job.light.settings.outline.part_width = 1;
    settle_output(job);
    AssetCache cache;
    Plan plan = plan_job(job, cache, reporter);
    for (Cell& cell : plan.cells) cell.shot.scene = tinted(*cell.shot.scene, plan.legend);
    OutputFiles files;
    run_plan(plan, job, files, "", reporter);
}

int run_rig(RigOptions options, const Reporter& reporter) {
    CharacterOptions& character = options.picture.subject.character;
    const bool draws = !options.picture.output.picture.empty();
    if (!character.dress.rig.empty() && character.dress.rig != guessed_rig_name) {
        if (!draws || !options.out.empty())
            throw Error("--rig", "it draws a rig that you have: give --picture, and no --out");
        if (!load_rig(character.dress.rig)->has_roles)
            throw Error(character.dress.rig,
                        "it has no [role]; draw it with --look parts --overlay");
        draw_parts(options.picture, reporter);
        return exit_fine;
    }
    AssetCache cache;
    const auto files = load_files(character.files, {}, character.dress.read, cache, reporter);
    const std::string& name = files[0].model->name;
    const RigGuess guess = guess_rig(files, character.dress);
    if (!guess.refusal.empty())
        throw Error(
            name,
            guess.refusal +
                "\n  --front may help; or write a [role] or [part] table, as docs/rigs.md shows");
    for (const std::string& doubt : guess.doubts) warn(reporter, name, doubt);

    const Rig rig = guessed_rig(guess, name);
    const bool by_files = !guess.sources[torso_role][0].file.empty();
    GatheredBody body =
        gather_body({character.dress, cache, reporter}, rig, by_files ? nullptr : files.data());
    const std::string text = guess_text(guess, options.out.parent_path(),
                                        fit_rig(rig, body, name, reporter)->fit->pivots);
    character.dress.rig = guessed_rig_name;
    write_new_table(options.out, text, [&] {
        if (draws) draw_parts(options.picture, {});
    });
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
           options_named(job_options(options->picture), {"rig", "front", "package", "root"}));
    return command;
}

}  // namespace voxrender
