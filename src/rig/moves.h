// The poses and clips that a character has, and choosing among them. Nothing is posed here.
#pragma once

#include "rig/dressing/character.h"

namespace voxrender {

struct Moves {
    std::vector<Pose> poses;
    std::vector<Clip> clips;
    std::vector<Path> tables;            // The files that were read.
    std::map<std::string, Error> lacks;  // By what was asked for in vain, if it `may_lack` that.
};

// The poses of `table`, else of the rig's own table, else the built-in ones for a rig of that
// name. The table's clips join the built-in clips whose poses exist and the character's own, and
// replace their namesakes. Of a glTF file's clips there are only the names.
[[nodiscard]] Moves all_moves(const Character& character, const Path& table, AssetCache& cache);

struct MoveOptions {
    Path table;
    Names poses;  // Globs, as are the clips. Each must match.
    Names clips;
    bool whole_table = false;  // With no globs: every pose, instead of "rest".
    bool own_clips = false;    // Also every clip that came with the files.
    bool may_lack = false;     // A glob may match nothing. If none matches, it is "rest".
};

// Sets the globs to the poses and the clips that the table has.
void choose_all_of_table(MoveOptions& options, AssetCache& cache);

// The same character; but one with no rig, asked for a pose or a clip that it lacks, gets a guess.
[[nodiscard]] Character rigged_for(Character character, const MoveOptions& options,
                                   AssetCache& cache, const Reporter& reporter);

// In the order of the globs, and fitted to the character.
[[nodiscard]] Moves choose_moves(const Character& character, const MoveOptions& options,
                                 AssetCache& cache);

}  // namespace voxrender
