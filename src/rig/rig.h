// A rig: which objects of a file make a character, how they are jointed, and what it can carry.
// Points are in the coordinates of the rig's files. Directions and turns are in the character's
// axes: +X its right, +Y its front, +Z up.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>

#include "core/lists.h"
#include "formats/toml.h"
#include "model/model.h"

namespace voxrender {

using Extent = Bounds<glm::dvec3>;  // Corners, not cells: voxels 11 to 20 span 11 to 21.

// Every rig has this joint, at its floor origin.
inline constexpr const char* root_joint = "root";
inline constexpr const char* rest_pose_name = "rest";

// The value of --rig that asks for a guess.
inline constexpr const char* guessed_rig_name = "auto";

// Where a part's voxels are, if it is not simply the objects that bear its name.
struct PartSource {
    Names objects;             // The names of objects, layers or groups.
    std::vector<int> numbers;  // Of objects, from 1, as `voxrender info` counts them.
    std::vector<Extent> cuts;  // Only what is in these, of those objects or else of any.
    Path file;                 // In place of the files given.
    glm::ivec3 offset{0};      // Of that file, once it is mirrored.
    bool mirror = false;       // Left for right, about the file's origin.
    Place where;
};

// An object name. Each part is a joint of that name too.
struct RigPart {
    std::string name;
    std::string parent = root_joint;
    std::optional<glm::dvec3> pivot;        // With neither kind of pivot, it is the parent's.
    std::optional<glm::dvec3> pivot_share;  // From 0 to 1 across the box that the object fills.
    Extent box;                             // The template's; may be empty.
    bool worn = false;                      // Not of the body: nothing is missing without it.
    std::string slot;                       // A later file's part replaces those of its slot.
    Names hides;                            // Slots that are not drawn while this part is.
    std::optional<Names> drapes;            // It hangs like a cloak, clear of these parts.
    std::optional<PartSource> source;
};

// Two bones that reach for a target: `part` and its parent.
struct Limb {
    std::string name;
    std::string part;
    glm::dvec3 end{0.0};
    glm::dvec3 bend{0.0};             // Where the elbow or knee points at rest.
    std::optional<glm::dvec3> ahead;  // The middle of the directions it reaches in.
    glm::dvec3 flare{0.0};            // Added to `bend` as the limb is raised.
    Extent foot;                      // If not empty, the limb stands on this box.
};

struct Socket {
    std::string name;
    std::string part;
    glm::dvec3 at{0.0};
    glm::dmat3 turn{1.0};
    std::string over;  // While this part is worn, the item rides on its back instead.
};

// A glowing circle about a socket's Z axis, which needs no file.
struct Ring {
    double radius = 0;
    double width = 0;
    std::string ramp;
    Rgba color;
};

struct Item {
    std::string name;
    Names drawn;  // Sockets; there is a copy in each.
    Names stowed;
    std::string part;    // Not empty for what is worn, which may also come as that object.
    std::string sheath;  // Stowed in this item, it shows only `shows` voxels past its marker.
    double shows = 0;
    std::optional<Ring> ring;
    std::optional<glm::dvec3> grip;  // In its file, in place of a marker.
    glm::dmat3 turn{1.0};            // About that, to make it point along +Y.
    // From [check.item], to tell skins apart. Zero where it does not say.
    glm::dvec3 size{0.0};
    glm::dvec3 points{
        0.0};  // 1 along each axis in which most of it lies to one side of its marker.
};

struct ItemSet {
    std::string name;
    Names items;
    Path folder;  // A file in a folder that ends like this is a skin for the set.
};

struct Ramp {
    std::string name;
    int first_slot = 0;
    int last_slot = 0;
};

struct Fit;  // See fitting/fit.h.

struct Rig {
    std::string name;
    Path file;                         // Empty for a built-in rig.
    std::optional<glm::ivec3> canvas;  // With one, pieces meet by it; otherwise in the World.
    std::optional<glm::dvec3> floor;
    double front_degrees = 0;
    std::string body;     // The default body's file name.
    std::string face;     // The part that a face replaces.
    int marker_slot = 0;  // 0 for none.
    std::vector<Ramp> ramps;
    std::vector<RigPart> parts;  // Parents first. Where faces coincide, the later wins.
    std::vector<Limb> limbs;
    std::vector<Socket> sockets;
    std::vector<Item> items;
    std::vector<ItemSet> sets;
    std::map<std::string, std::string> mirror;
    Names grip_hands;  // None, or the leading hand and the other: each a limb and a socket.
    double grip_apart = 0;
    Path poses;       // The rig's own pose table, if it is a file.
    TomlValue check;  // The [check] table, as written: the checker's limits.
    // Its first parts are the roles, in their order. Dressing makes of it a humanoid with a `fit`.
    bool has_roles = false;
    std::shared_ptr<const Fit> fit;
};

[[nodiscard]] Rig parse_rig(const TomlValue& file);

// "+y", "-y", "+x" and "-x", and the turn about +Z that makes what faces that way face +Y.
inline const Names front_names = {"+y", "-y", "+x", "-x"};
inline constexpr std::array front_turns = {0.0, 180.0, 90.0, 270.0};

// Parsed on first use. The first is the default, and wins ties.
[[nodiscard]] const Names& built_in_rig_names();

// A built-in rig's name, or a file. An empty name is the default rig's.
[[nodiscard]] std::shared_ptr<const Rig> load_rig(const std::string& name);

// What people call a joint: in a rig with roles, not what the built-in humanoid does.
[[nodiscard]] std::string shown_name(const Rig& rig, const std::string& joint);

// As they are shown.
[[nodiscard]] Names joint_names(const Rig& rig);

// The joint that `value` calls `name`, which may be its role; or else one of the `others`.
[[nodiscard]] std::string known_joint(const TomlValue& value, const std::string& name,
                                      const Rig& rig, const std::string& what = "joint",
                                      const Names& others = {});

}  // namespace voxrender
