#include "diff/picture.h"

#include <fmt/core.h>

#include <map>

#include "check/marking.h"
#include "image/text.h"
#include "model/frames.h"
#include "model/voxels.h"
#include "render/framing.h"
#include "render/render.h"
#include "rig/dressing/piece.h"
#include "rig/skeleton.h"

namespace voxrender {
namespace {

constexpr glm::ivec2 panel_size{400, 320};
constexpr int panel_gap = 12;
constexpr int caption_size = 14;
constexpr double closest_scale = 24;
constexpr double context_voxels = 14;  // That the close-up shows besides the marks.
constexpr Rgba page_color{255, 255, 255, 255};
constexpr Rgba pale_panel{238, 240, 244, 255};
constexpr Rgba caption_color{28, 32, 40, 255};

struct MarkStyle {
    const char* words;
    Rgba color;
};

// By MarkKind.
constexpr std::array mark_styles = {MarkStyle{"added", added_color},
                                    MarkStyle{"removed", removed_color},
                                    MarkStyle{"recolored", recolored_color},
                                    MarkStyle{"moved, or another material", {255, 140, 0, 255}}};
constexpr MarkStyle marker_style{"a marker", {16, 16, 16, 255}};

struct Viewpoint {
    const char* words;
    Camera camera;
};

// The earlier wins, unless a later one shows clearly more.
const std::array viewpoints = {Viewpoint{"the front right", {30, 20}},
                               Viewpoint{"the front left", {-30, 20}},
                               Viewpoint{"the back right", {150, 20}},
                               Viewpoint{"the back left", {-150, 20}},
                               Viewpoint{"the front", {0, 0}},
                               Viewpoint{"the back", {180, 0}},
                               Viewpoint{"its right", {90, 0}},
                               Viewpoint{"its left", {-90, 0}},
                               Viewpoint{"above", {0, 85}},
                               Viewpoint{"below", {0, -85}}};

// One of the two models. The marks' materials follow the model's, in both scenes.
struct DiffSide {
    Scene model;
    Scene marks;
    bool has_marker = false;
};

std::shared_ptr<const Shape> one_material(const Shape& shape) {
    auto plain = std::make_shared<Shape>(shape);
    for (Texel& texel : plain->texels) texel = std::min<Texel>(texel, 1);
    for (Box& box : plain->boxes) box.glass = false;
    return plain;
}

DiffSide make_side(const Model& file, int frame, const std::vector<Mark>& marks,
                   const Transform& to_scene) {
    auto materials = std::make_shared<std::vector<Material>>(file.materials);
    if (materials->empty()) materials->resize(1);
    const int before_marks = int(materials->size()) - 1;
    for (const MarkStyle& style : mark_styles) materials->push_back({.color = style.color});
    DiffSide side{{.materials = materials}, {.materials = materials}};
    for (const Part& part : drawn_model(file, visible_parts(file, frame)).parts) {
        side.model.parts.push_back({std::make_shared<Part>(part), to_scene * part.rest});
    }
    const std::vector<Part> parts = parts_at(file, frame);
    // In its own magenta, a marker would pass for a recolored voxel.
    const int slot = load_rig("")->marker_slot;
    const Rgba color = slot <= before_marks ? (*materials)[slot].color : Rgba{};
    if (color.r >= 192 && color.g < 96 && color.b >= 128) {
        const std::size_t count = find_markers(parts, slot).size();
        side.has_marker = count > 0 && count <= max_object_markers * parts.size();
        if (side.has_marker) (*materials)[slot].color = marker_style.color;
    }
    std::map<const Shape*, std::shared_ptr<const Shape>> plain;
    for (const Mark& mark : marks) {
        const Part& object = parts[mark.part];
        Part part{.lattice = object.lattice,
                  .first_material = before_marks + int(mark.kind),
                  .rank = part_ranks - (mark.cells ? 1 : 2)};
        if (mark.cells) {
            std::ranges::move(
                cell_parts(
                    *mark.cells, [](Coord) { return 1; }, to_scene * object.rest, part),
                std::back_inserter(side.marks.parts));
            continue;
        }
        const auto shape = object.grid ? grid_shape(*object.grid, file.materials) : object.shape;
        auto& copy = plain[shape.get()];
        if (!copy) copy = one_material(*shape);
        part.shape = copy;
        side.marks.parts.push_back({std::make_shared<Part>(part), to_scene * object.rest});
    }
    return side;
}

Scene with_marks(Scene scene, const Scene& marks) {
    append(scene.parts, marks.parts);
    return scene;
}

// The marks, where the model does not cover them.
Scene seen_marks(const DiffSide& side) {
    if (side.marks.parts.empty()) return side.marks;
    Scene cover = side.model;
    for (PlacedPart& part : cover.parts) part.held_out = true;
    return with_marks(std::move(cover), side.marks);
}

struct PanelView {
    Camera camera;
    Rect window;
};

// Around `focus`, with `spare` voxels to spare.
PanelView fit_view(Camera camera, const Scene& focus, double spare, glm::ivec2 size) {
    Bounds<glm::dvec2> bounds = picture_bounds(focus, camera, {});
    if (bounds.empty()) bounds.add(glm::dvec2(0.0));
    const glm::dvec2 fits = 0.92 * glm::dvec2(size) / (bounds.high - bounds.low + spare);
    camera.scale = std::min({fits.x, fits.y, closest_scale});
    const glm::ivec2 corner =
        glm::ivec2(glm::floor((bounds.low + bounds.high) / 2.0 * camera.scale)) - size / 2;
    return {camera, {corner.x, corner.y, size.x, size.y}};
}

// Only what a picture covers, with no light to work out.
RenderSettings coverage(int aa) {
    return {.look = &flat_look, .aa = aa};
}

Sprite draw_scene(const Scene& scene, const PanelView& view, RenderSettings settings = {.aa = 2}) {
    Sprite drawn;
    if (scene.parts.empty()) return drawn;
    settings.window = view.window;
    render_shots(std::array{Shot{std::make_shared<Scene>(scene), view.camera}}, settings,
                 [&](std::size_t, Sprite sprite) { drawn = std::move(sprite); });
    return drawn;
}

const Viewpoint& best_viewpoint(const std::array<Scene, 2>& seen, const Scene& marks) {
    const Viewpoint* best = viewpoints.data();
    double most = 0;
    for (const Viewpoint& viewpoint : viewpoints) {
        const PanelView view = fit_view(viewpoint.camera, marks, 1, glm::ivec2(160));
        double area = 0;
        for (const Scene& scene : seen) {
            for (const Rgba pixel : draw_scene(scene, view, coverage(1)).image.pixels)
                area += pixel.a;
        }
        area /= view.camera.scale * view.camera.scale;
        if (area <= most * (&viewpoint < &viewpoints[4] ? 1.2 : 1.6)) continue;
        most = area;
        best = &viewpoint;
    }
    return *best;
}

Painter start_panel(const PanelView& view, Rgba color) {
    return {make_image(panel_size.x, panel_size.y, color),
            make_view(view.camera),
            {view.window.x, view.window.y}};
}

// The model as it is, with a line around what differs, so that the colours can be judged.
Image close_up(const DiffSide& side, Scene seen, const PanelView& view) {
    Painter painter = start_panel(view, default_backdrop);
    painter.paste(draw_scene(side.model, view), 1);
    const Image under = painter.image;
    for (std::size_t kind = 0; kind < mark_styles.size(); ++kind) {
        const int first = int(seen.materials->size() - mark_styles.size() + kind) - 1;
        bool any = false;
        for (std::size_t i = side.model.parts.size(); i < seen.parts.size(); ++i) {
            seen.parts[i].held_out = seen.parts[i].part->first_material != first;
            any |= !seen.parts[i].held_out;
        }
        if (!any) continue;
        Painter mask = start_panel(view, {});
        mask.paste(draw_scene(seen, view, coverage(2)), 1);
        for (int y = 0; y < panel_size.y; ++y) {
            for (int x = 0; x < panel_size.x; ++x) {
                if (mask.image.at(x, y).a < 128) continue;
                for (int near = 0; near < 25; ++near) {
                    painter.blend(x + near % 5 - 2, y + near / 5 - 2, mark_styles[kind].color, 1);
                }
            }
        }
        for (std::size_t i = 0; i < under.pixels.size(); ++i) {
            if (mask.image.pixels[i].a >= 128) painter.image.pixels[i] = under.pixels[i];
        }
    }
    return std::move(painter.image);
}

// All of the model, pale, with the marks showing through it.
Image overview(const DiffSide& side, const PanelView& view) {
    Painter painter = start_panel(view, pale_panel);
    Scene whole = with_marks(side.model, side.marks);
    const auto pale = pale_materials(*whole.materials);
    std::copy(whole.materials->end() - mark_styles.size(), whole.materials->end(),
              pale->end() - mark_styles.size());
    whole.materials = pale;
    painter.paste(draw_scene(whole, view), 1);
    painter.paste(draw_scene(side.marks, view), 0.6);
    if (!side.marks.parts.empty()) {
        painter.ring_if_small(picture_bounds(side.marks, view.camera, {}),
                              (*pale)[side.marks.parts.back().part->first_material + 1].color);
    }
    return std::move(painter.image);
}

// A file that follows a rig faces that rig's way.
double facing_degrees(const Model& file) {
    if (file.has_front || file.parts.empty()) return file.front_degrees;
    const FileRole role = classify_file(file, file.name, nullptr);
    return role.kind == FileKind::scene ? file.front_degrees : role.rig->front_degrees;
}

}  // namespace

Canvas draw_diff(const Model& before, const Model& after, const ModelDiff& diff) {
    const Model& latest = after.parts.empty() ? before : after;
    const Transform to_scene = scene_transform(latest.floor_origin, facing_degrees(latest));
    const std::array sides = {
        make_side(before, diff.frame, diff.marks[0], to_scene * translation(diff.unmarked_move)),
        make_side(after, diff.frame, diff.marks[1], to_scene)};
    const std::array seen = {seen_marks(sides[0]), seen_marks(sides[1])};
    const Scene marks = with_marks(sides[0].marks, sides[1].marks);
    const Scene whole = with_marks(with_marks(sides[0].model, sides[1].model), marks);
    const Viewpoint& viewpoint = best_viewpoint(seen, marks);
    const PanelView far = fit_view(viewpoint.camera, whole, 1, panel_size);
    PanelView close = fit_view(viewpoint.camera, marks, context_voxels, panel_size);
    if (marks.parts.empty() || close.camera.scale < far.camera.scale) close = far;

    const int line = text_height(caption_size) + panel_gap / 2;
    Canvas page{2 * panel_size.x + 3 * panel_gap, 2 * (panel_size.y + line) + 3 * panel_gap,
                page_color};
    const auto write = [&](const std::string& text, int x, int y) {
        page.sprites.push_back({x, y, draw_text(text, caption_size, caption_color)});
        return x + page.sprites.back().image.width;
    };
    const std::string frame = diff.frame == 0 ? "" : fmt::format(", frame {}", diff.frame);
    for (const int side : {0, 1}) {
        const int x = panel_gap + side * (panel_size.x + panel_gap);
        const bool absent = (side == 0 ? before : after).format.empty();
        write(fmt::format("{}{}", side == 0 ? "old" : "new", absent ? ": no file" : frame), x,
              panel_gap);
        page.sprites.push_back({x, panel_gap + line, close_up(sides[side], seen[side], close)});
        page.sprites.push_back(
            {x, 2 * panel_gap + line + panel_size.y, overview(sides[side], far)});
    }
    const int y = page.height - panel_gap / 2 - text_height(caption_size) - 2;
    int x = write(fmt::format("from {}", viewpoint.words), panel_gap, y);
    const auto add_key = [&](const MarkStyle& style) {
        x += 2 * panel_gap;
        page.sprites.push_back({x, y + (text_height(caption_size) - panel_gap) / 2,
                                make_image(panel_gap, panel_gap, style.color)});
        x = write(style.words, x + panel_gap * 3 / 2, y);
    };
    for (std::size_t kind = 0; kind < mark_styles.size(); ++kind) {
        const auto has_kind = [&](const std::vector<Mark>& list) {
            return contains(list, MarkKind(kind), &Mark::kind);
        };
        if (std::ranges::any_of(diff.marks, has_kind)) add_key(mark_styles[kind]);
    }
    if (sides[0].has_marker || sides[1].has_marker) add_key(marker_style);
    return page;
}

}  // namespace voxrender
