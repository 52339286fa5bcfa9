// The built-in humanoid, measured anew on a character of any size and build, so that all that is
// written for the one plays on the other.
#pragma once

#include "rig/fitting/gather.h"
#include "rig/moves.h"

namespace voxrender {

struct Fit {
    double size = 1;  // Its height, over the humanoid's.
    Extent torso;     // In scene space, without what sticks out of it.
    // From the humanoid's canvas to scene space, for what is worn on each.
    Transform onto_torso{1.0};
    Transform onto_head{1.0};
    Pose as_modelled;                          // Its arms hang at rest; this puts them back.
    Names laden;                               // But not these, which hold something.
    std::map<std::string, glm::dvec3> pivots;  // Of the roles' joints, in the files' coordinates.
};

// Requires a rig with roles. Moves the body's objects into the coordinates of the rig returned.
[[nodiscard]] std::shared_ptr<const Rig> fit_rig(Rig rig, GatheredBody& body, const Place& where,
                                                 const Reporter& reporter);

// From the humanoid's measure to the skeleton's. Does nothing unless its rig has a fit.
void fit_moves(const Skeleton& skeleton, Moves& moves);

}  // namespace voxrender
