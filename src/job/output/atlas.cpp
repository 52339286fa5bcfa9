#include "job/output/atlas.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/json.h"
#include "core/text.h"
#include "image/animation.h"

namespace voxrender {
namespace {

struct AtlasFrame {
    const Cell* cell = nullptr;
    Rect on_page;
    Rect in_cell;
    glm::ivec2 pivot{0};  // In the cell.
    std::size_t page = 0;
    int milliseconds = 0;
};

// A clip in one direction and colour, or a still.
struct Sequence {
    std::string name;
    std::vector<AtlasFrame> frames;
};

std::string image_name(const PageFile& file, const Path& atlas) {
    const auto whole = [](const Path& path) {
        return std::filesystem::absolute(path).lexically_normal();
    };
    return whole(file.picture).lexically_proximate(whole(atlas).parent_path()).generic_string();
}

std::vector<Sequence> sequences_of(const Plan& plan, std::span<const PageFile> pages) {
    // In the plan's order an animation's frames follow each other, however the page is laid out.
    std::vector<std::pair<PageCell, std::size_t>> cells;
    for (std::size_t page = 0; page < pages.size(); ++page) {
        for (const PageCell& cell : pages[page].page.cells) cells.emplace_back(cell, page);
    }
    std::ranges::sort(cells, {}, [](const auto& placed) { return placed.first.cell; });
    const glm::ivec2 corner(plan.settings.window.x, plan.settings.window.y);
    std::vector<Sequence> sequences;
    for (const auto& [placed, page] : cells) {
        const auto& [index, anchor, kept] = placed;
        Cell still = plan.cells[index];
        still.set_frame(-1);
        std::string name = cell_name(plan, still);
        if (sequences.empty() || sequences.back().name != name)
            sequences.push_back({std::move(name)});
        sequences.back().frames.push_back(
            {&plan.cells[index],
             {anchor.x + kept.x, anchor.y + kept.y, kept.width, kept.height},
             {kept.x - corner.x, kept.y - corner.y, kept.width, kept.height},
             glm::ivec2(glm::floor(still.shot.camera.shift)) - corner,
             page});
    }
    for (auto& [name, frames] : sequences) {
        std::vector<double> seconds;
        seconds.reserve(frames.size());
        for (const AtlasFrame& frame : frames) seconds.push_back(frame.cell->seconds);
        const auto ticks = whole_ticks(seconds, 1000);
        for (std::size_t i = 0; i < frames.size(); ++i) frames[i].milliseconds = ticks[i];
    }
    return sequences;
}

Json box(Rect rect) {
    return {{"x", rect.x}, {"y", rect.y}, {"w", rect.width}, {"h", rect.height}};
}

Json frame_json(const Plan& plan, const AtlasFrame& placed, const std::string& name) {
    const Cell& cell = *placed.cell;
    const Rect window = plan.settings.window;
    Json frame = {{"filename", name},
                  {"frame", box(placed.on_page)},
                  {"rotated", false},
                  {"trimmed", placed.in_cell != Rect{0, 0, window.width, window.height}},
                  {"spriteSourceSize", box(placed.in_cell)},
                  {"sourceSize", {{"w", window.width}, {"h", window.height}}},
                  {"pivot",
                   {{"x", placed.pivot.x / double(window.width)},
                    {"y", placed.pivot.y / double(window.height)}}},
                  {"duration", placed.milliseconds}};
    for (const char* axis : {"pose", "view"}) frame[axis] = cell_value(plan, cell, axis);
    for (const char* ramp : usual_ramps) {
        const auto swatch = std::ranges::find(*cell.shot.recolor, ramp, &Swatch::ramp);
        frame[ramp] = swatch == cell.shot.recolor->end() ? Json() : Json(swatch->name);
    }
    return frame;
}

Json aseprite_atlas(const Plan& plan, const PageFile& file, bool number_frames) {
    const Page& page = file.page;
    const std::vector<Sequence> sequences = sequences_of(plan, {&file, 1});
    const double scale = sequences[0].frames[0].cell->shot.camera.scale;
    Json frames = Json::array();
    Json tags = Json::array();
    for (const auto& [name, own] : sequences) {
        const std::size_t first = frames.size();
        for (const AtlasFrame& frame : own) {
            frames.push_back(frame_json(
                plan, frame,
                number_frames ? std::to_string(frames.size()) : cell_name(plan, *frame.cell)));
            if (frame.cell->shot.camera.scale != scale)
                frames.back()["pixels_per_voxel"] = frame.cell->shot.camera.scale;
        }
        // A numbered still has no other name.
        if (own[0].cell->frame() < 0 && !number_frames) continue;
        tags.push_back(
            {{"name", name}, {"from", first}, {"to", frames.size() - 1}, {"direction", "forward"}});
        if (own[0].cell->once) tags.back()["repeat"] = "1";
    }
    Json meta = {{"app", "voxrender"},   {"image", image_name(file, file.atlas)},
                 {"format", "RGBA8888"}, {"size", {{"w", page.width}, {"h", page.height}}},
                 {"scale", "1"},         {"pixels_per_voxel", scale},
                 {"frameTags", tags}};
    if (file.page_count > 1) meta["page_count"] = file.page_count;
    for (const auto& [name, color] : legend_of(plan)) meta["legend"][name] = hex_color(color);
    return {{"frames", std::move(frames)}, {"meta", std::move(meta)}};
}

// PixiJS wants frames by name, an `anchor`, and animations as lists of names.
Json pixi_atlas(Json atlas) {
    Json animations = Json::object();
    for (const Json& tag : atlas["meta"]["frameTags"]) {
        Json& names = animations[tag["name"].get<std::string>()];
        for (int i = tag["from"]; i <= tag["to"].get<int>(); ++i)
            names.push_back(atlas["frames"][i]["filename"]);
    }
    atlas["meta"].erase("frameTags");
    Json::object_t frames;
    for (Json& frame : atlas["frames"]) {
        const std::string name = frame["filename"];
        frame.erase("filename");
        frame["anchor"] = Json(frame["pivot"]);
        frames.emplace_back(name, std::move(frame));  // Names are unique, so it need not look.
    }
    return {{"frames", std::move(frames)}, {"animations", animations}, {"meta", atlas["meta"]}};
}

// A SpriteFrames resource in Godot 3's format, which Godot 4 reads too. It has no anchors, so each
// frame gets margins that put the origin in its middle, where a centred sprite has its position.
std::string godot_atlas(const Plan& plan, std::span<const PageFile> pages) {
    const Rect window = plan.settings.window;
    const auto quoted = [](const std::string& text) { return json_text(text); };
    std::string textures;
    for (std::size_t page = 0; page < pages.size(); ++page) {
        textures += fmt::format("[ext_resource path={} type=\"Texture\" id={}]\n\n",
                                quoted(image_name(pages[page], pages[0].atlas)), page + 1);
    }
    std::vector<std::string> animations;
    int count = 0;
    for (const auto& [name, frames] : sequences_of(plan, pages)) {
        std::vector<std::string> own;
        for (const auto& [cell, region, in_cell, pivot, page, milliseconds] : frames) {
            const glm::ivec2 half =
                glm::max(pivot, glm::ivec2(window.width, window.height) - pivot);
            own.push_back(fmt::format("SubResource( {} )", ++count));
            textures += fmt::format(
                "[sub_resource type=\"AtlasTexture\" id={}]\natlas = ExtResource( {} )\n"
                "region = Rect2( {}, {}, {}, {} )\nmargin = Rect2( {}, {}, {}, {} )\n\n",
                count, page + 1, region.x, region.y, region.width, region.height,
                half.x - pivot.x + in_cell.x, half.y - pivot.y + in_cell.y,
                2 * half.x - region.width, 2 * half.y - region.height);
        }
        animations.push_back(fmt::format(
            "{{\n\"frames\": [ {} ],\n\"loop\": {},\n\"name\": {},\n\"speed\": {:.4f}\n}}",
            join(own), !frames[0].cell->once, quoted(name), 1 / frames[0].cell->seconds));
    }
    return fmt::format(
        "[gd_resource type=\"SpriteFrames\" load_steps={} format=2]\n\n{}[resource]\n"
        "animations = [ {} ]\n{}",
        count + pages.size() + 1, textures, join(animations),
        pages.size() > 1 ? fmt::format("; page_count: {}\n", pages.size()) : "");
}

}  // namespace

AtlasFormat atlas_format(const OutputOptions& options) {
    return options.atlas_format.value_or(
        extension_of(options.atlas) == ".tres" ? AtlasFormat::godot : AtlasFormat::aseprite);
}

std::string atlas_text(const Plan& plan, std::span<const PageFile> pages,
                       const OutputOptions& options) {
    const AtlasFormat format = atlas_format(options);
    if (format == AtlasFormat::godot) return godot_atlas(plan, pages.first(pages[0].page_count));
    Json atlas = aseprite_atlas(plan, pages[0], options.number_frames);
    return json_text(format == AtlasFormat::pixi ? pixi_atlas(std::move(atlas)) : atlas, 1) + '\n';
}

}  // namespace voxrender
