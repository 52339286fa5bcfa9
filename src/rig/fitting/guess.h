// Guessing a humanoid's rig: by its objects' names, else by where they lie, else by cutting it.
#pragma once

#include "rig/dressing/character.h"
#include "rig/roles.h"

namespace voxrender {

struct RigGuess {
    std::string refusal;  // If not empty, why there is no guess.
    std::string method;   // As in "from the names of its objects".
    Names doubts;
    double front_degrees = 180;
    // Several only where a role is made of several files.
    std::array<std::vector<PartSource>, roles.size()> sources;
};

// Of the first file; and of the others too, if they and it are named after parts of a body.
[[nodiscard]] RigGuess guess_rig(const std::vector<LoadedModel>& files,
                                 const DressOptions& options);

// A rig file for `folder`, with whichever `pivots` there are, by joint.
[[nodiscard]] std::string guess_text(const RigGuess& guess, const Path& folder,
                                     const std::map<std::string, glm::dvec3>& pivots);

// That file, as it is read. `name` is for messages.
[[nodiscard]] Rig guessed_rig(const RigGuess& guess, const std::string& name);

}  // namespace voxrender
