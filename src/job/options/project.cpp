#include "formats/toml.h"
#include "job/options/character.h"

namespace voxrender {

std::optional<Path> apply_project_defaults(CharacterOptions& character) {
    // Models that follow no rig have no assets folder; theirs is the one that they are in.
    const Path first = character.files.empty() ? "./model.vox" : character.files[0];
    const Path folder = assets_folder(first, character.dress).value_or(first.parent_path());
    const Path file = folder / "voxrender.toml";
    if (!path_exists(file)) return std::nullopt;

    const TomlValue table = read_toml(file);
    table.allow_keys({"face", "palette", "poses", "rig"});
    CharacterOptions project;
    std::vector<Option> keys = character_options(project);
    keys.push_back(palette_option(project.palette));
    apply_options(table, keys, folder);
    if (character.dress.face.empty()) character.dress.face = project.dress.face;
    if (character.dress.rig.empty()) character.dress.rig = project.dress.rig;
    if (character.moves.table.empty()) character.moves.table = project.moves.table;
    if (character.palette.empty()) character.palette = project.palette;
    return file;
}

}  // namespace voxrender
