// A scratch folder of small files, and the actors that they make.
#pragma once

#include "core/text.h"
#include "rig/actor.h"
#include "rig/rotation.h"
#include "rig/support.h"
#include "support/folders.h"
#include "support/vox_writer.h"

namespace voxrender {

inline Extent extent_of(const Stance& stance, const std::string& name) {
    Extent extent;
    for (const PlacedPart& placed : stance.scene.parts) {
        if (placed.part->name == name)
            extent.add(moved_box(placed.to_scene, part_extent(*placed.part)));
    }
    return extent;
}

inline Names part_names(const Stance& stance) {
    Names names;
    for (const PlacedPart& placed : stance.scene.parts) names.push_back(placed.part->name);
    return names;
}

// Of the part's first voxel.
inline Material material_of(const Stance& stance, const std::string& name) {
    const Part& part = *stance.scene.parts
                            .at(std::ranges::find(stance.scene.parts, name,
                                                  [](auto& placed) { return placed.part->name; }) -
                                stance.scene.parts.begin())
                            .part;
    return stance.scene.materials->at(part.first_material + part.shape->texels.at(0));
}

struct StageTest : testing::Test {
    ScratchFolder scratch;
    ActorOptions options;
    std::string messages;

    Path write(const Path& name, const std::string& bytes) const {
        write_file(scratch.path / name, bytes);
        return scratch.path / name;
    }

    // Every slot has the colour (shade, 0, 0), which tells the files apart, but 255 is magenta.
    Path write(const Path& name, const std::vector<vox_writer::Object>& objects,
               std::uint8_t shade) const {
        std::vector<Rgba> colors(256, {shade, 0, 0, 255});
        colors[254] = {255, 0, 255, 255};
        return write(name, vox_writer::scene(objects, vox_writer::palette(colors)));
    }

    Actor load(const std::vector<Path>& names) {
        options.files.clear();
        for (const Path& name : names) options.files.push_back(scratch.path / name);
        messages.clear();
        return load_actor(options, *make_asset_cache(),
                          {[&](const std::string& line) { messages += line + "\n"; }});
    }

    Stance stance(const std::vector<Path>& names) { return load(names).stances.at(0); }
};

}  // namespace voxrender
