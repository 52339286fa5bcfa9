// voxrender list: the names that the options accept.
#include <fmt/core.h>

#include "cli/command.h"
#include "cli/terminal.h"
#include "core/text.h"
#include "job/options/character.h"
#include "rig/recolor.h"
#include "rig/rig.h"
#include "shaders/look.h"
#include "trace/views.h"

namespace voxrender {
namespace {

const Names kinds = {"poses", "clips", "palettes", "views", "looks", "rigs", "joints", "sockets"};

struct ListOptions {
    std::string kind;  // Empty for all.
    CharacterOptions character;
};

// "hair/red".
Names swatch_names(const Path& palette) {
    return mapped(load_palette(palette),
                  [](const Swatch& swatch) { return swatch.ramp + "/" + swatch.name; });
}

Names look_names() {
    Names names;
    for (const Look* look : all_looks()) names.emplace_back(look->name);
    return names;
}

// Names that differ only after their last slash go together, as in "hair/ brown, black".
void print_grouped(const Names& names) {
    constexpr std::size_t width = 96;
    Names prefixes;
    std::map<std::string, Names> endings;
    for (const std::string& name : names) {
        const std::string prefix = name.substr(0, name.rfind('/') + 1);
        if (!endings.contains(prefix)) prefixes.push_back(prefix);
        endings[prefix].push_back(name.substr(prefix.size()));
    }
    for (const std::string& prefix : prefixes) {
        Names lines;
        for (const std::string& ending : endings[prefix]) {
            if (lines.empty() || lines.back().size() + ending.size() > width) {
                lines.push_back(prefix.empty() ? ending : fmt::format("{} {}", prefix, ending));
            } else {
                lines.back() += ", " + ending;
            }
        }
        for (const std::string& line : lines) print_line("  " + line);
    }
}

int run_list(ListOptions& options, const Reporter& reporter) {
    CharacterOptions& given = options.character;
    apply_project_defaults(given);
    AssetCache cache;
    const Character character =
        given.files.empty() ? Character{.skeleton = {load_rig(given.dress.rig)}}
                            : dress(load_files(given.files, {}, given.dress.read, cache, reporter),
                                    given.dress, cache, reporter);
    const Rig& rig = *character.skeleton.rig;
    const Moves moves = all_moves(character, given.moves.table, cache);
    const std::vector<Names> lists = {
        moves.poses.empty() ? Names{rest_pose_name} : names_of(moves.poses),
        names_of(moves.clips),
        swatch_names(given.palette),
        names_of(views),
        look_names(),
        built_in_rig_names(),
        joint_names(rig),
        names_of(rig.sockets)};
    for (std::size_t i = 0; i < kinds.size(); ++i) {
        if (lists[i].empty()) continue;
        if (options.kind == kinds[i]) std::ranges::for_each(lists[i], print_line);
        if (!options.kind.empty()) continue;
        if (i > 0) print_line("");
        print_line(fmt::format("{} ({})", kinds[i], lists[i].size()));
        print_grouped(lists[i]);
    }
    return exit_fine;
}

}  // namespace

Command list_command() {
    const auto options = std::make_shared<ListOptions>();
    const auto add_word = [options](const OptionValue& value) {
        const bool names_file =
            value.text == "-" || Path(value.text).has_extension() || is_file(value.text);
        if (names_file) {
            options->character.files.push_back(path_value(value));
        } else if (options->kind.empty()) {
            options->kind = kinds[choice_value(value, "list", kinds)];
        } else {
            throw Error(value.where, "name one list, or none to see them all");
        }
    };
    Command command{
        .name = "list",
        .summary = "Show the poses, clips, palettes, views and looks",
        .examples = {"list", "list poses", "list clips hero.vox"},
        .options = {argument(
            "[WHAT...]",
            "One list, a name a line: " + join(kinds) + ". Model files narrow it to what they have",
            add_word)},
        .run = [options](const Reporter& reporter) { return run_list(*options, reporter); }};
    append(command.options, options_named(character_options(options->character),
                                          {"rig", "poses", "assets", "package", "root"}));
    command.options.push_back(palette_option(options->character.palette));
    return command;
}

}  // namespace voxrender
