// Loading and dressing: the files of one character, told apart and fitted to a skeleton.
#pragma once

#include "rig/asset_cache.h"
#include "rig/dressing/piece.h"
#include "rig/skeleton.h"

namespace voxrender {

struct HeldFile {
    std::string socket;
    Path file;
};

[[nodiscard]] std::vector<LoadedModel> load_files(const std::vector<Path>& paths,
                                                  const std::vector<HeldFile>& held,
                                                  const ReadOptions& options, AssetCache& cache,
                                                  const Reporter& reporter);

// An empty path or name means the default.
struct DressOptions {
    std::string rig;  // A built-in rig's name, or a file.
    Path assets;
    Path face;                            // Worn unless a file other than the default body has one.
    int frame = 0;                        // Of the files' own animation.
    std::optional<double> front_degrees;  // As in Model: 0 for +Y, 180 for -Y.
    bool close_gaps = false;
    bool overlay = false;  // Its scenes also show the floor, the axes, pivots and targets.
    ReadOptions read;      // For the face and the files of the assets folder.
};

struct Piece {
    Path path;
    std::shared_ptr<const Model> file;
    FileRole role;
    std::shared_ptr<const Model> model;
    Transform to_rest{1.0};  // To the scene at rest; for an item, to its socket.
    std::string socket;
    bool in_memory = false;
    bool gathered = false;  // Its model was made as the rig found its parts.
    Names only_parts;       // If not empty, its other objects are left out.

    [[nodiscard]] bool offers(const std::string& part) const {
        return only_parts.empty() || contains(only_parts, part);
    }
};

// The name of the clip that plays the files' own frames.
inline constexpr const char* file_clip_name = "file";

struct Character {
    std::string name;  // Its first file's, for messages.
    std::vector<LoadedModel> files;
    DressOptions options;
    std::vector<Piece> pieces;  // A later one replaces what it names.
    Skeleton skeleton;          // With its rig. Part::joint counts its joints in a posed scene.
    bool rigged = false;
    bool has_body = false;    // Otherwise it is a hat or a face alone, and is given nothing.
    glm::dvec3 floor{0.0};    // In the rig's coordinates.
    std::vector<Clip> clips;  // Those that came with its files.
    std::optional<Path> assets;
};

// A later file replaces what it names. The weapons of a set are added by the poses that name it.
[[nodiscard]] Character dress(std::vector<LoadedModel> files, const DressOptions& options,
                              AssetCache& cache, const Reporter& reporter);

// The one given, else the nearest folder at or above the file that holds the rig's default body.
[[nodiscard]] std::optional<Path> assets_folder(const Path& file, const DressOptions& options);

// What loading a piece takes.
struct Loader {
    const DressOptions& options;
    AssetCache& cache;
    const Reporter& reporter;
};

// A file of the assets folder, if it is there.
[[nodiscard]] std::optional<Piece> default_piece(const Loader& loader, const Character& character,
                                                 const std::string& file_name);

// Makes the piece's model. Of an item, only `shows` voxels in front of its marker are kept.
void build_model(const Loader& loader, Piece& piece, std::optional<double> shows = std::nullopt);

}  // namespace voxrender
