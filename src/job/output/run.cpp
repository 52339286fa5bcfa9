#include "job/output/run.h"

#include <fmt/core.h>

#include <atomic>

#include "core/parallel.h"
#include "core/text.h"
#include "image/animation.h"
#include "image/bleed.h"
#include "image/image_file.h"
#include "job/layout/packing.h"
#include "job/output/atlas.h"
#include "job/output/marks.h"
#include "job/output/outputs.h"
#include "job/output/passes.h"
#include "render/render.h"

namespace voxrender {
namespace {

std::vector<Page> animated_page(const Plan& plan, Output output, const LayoutOptions& layout) {
    const Cell& last = plan.cells[output.cells.back()];
    const std::size_t frames = last.frame() + 1;
    check_animation_format(output.picture, last.seconds);
    std::erase_if(output.cells, [&](std::size_t cell) { return plan.cells[cell].frame() > 0; });
    std::vector<Page> pages = lay_out(plan, output.cells, layout, {});
    if (pages.size() > 1) {
        throw Error(output.picture,
                    fmt::format("{} cells side by side pass the limit of {} pixels a side; lower "
                                "--scale, or split them with a placeholder such as {{pose}}",
                                output.cells.size(), layout.max_size));
    }
    const Page& page = pages[0];
    if (std::size_t(page.width) * page.height * frames > max_animation_pixels) {
        throw Error(output.picture,
                    fmt::format("{} frames of {}x{} pass the limit of {} pixels for an animation; "
                                "ask for fewer or smaller, or write numbered frames to a folder",
                                frames, page.width, page.height, max_animation_pixels));
    }
    pages[0].frames = frames;
    return pages;
}

std::vector<Page> pages_of(const Plan& plan, const Output& output, std::span<const Rect> kept,
                           const JobOptions& job) {
    if (is_animated(job)) return animated_page(plan, output, job.layout);
    if (job.layout.trim) return pack_cells(plan, output.cells, kept, job.layout);
    LayoutOptions layout = job.layout;
    layout.even_cells = job.camera.size || job.camera.fit_each || !output.atlas.empty();
    return lay_out(plan, output.cells, layout,
                   job.layout.labelled()
                       ? sheet_captions(plan, output.cells, job.subject, job.camera)
                       : Captions());
}

void check_size(const Page& page, const Path& picture, int max_size) {
    if (max_size == max_image_side || std::max(page.width, page.height) <= max_size) return;
    throw Error(
        picture,
        fmt::format(
            "even one cell takes {}x{} pixels, and --max-size is {}; lower --scale or --size",
            page.width, page.height, max_size));
}

void warn_of_cut_clip(const Plan& plan, std::span<const Page> pages, const Path& atlas,
                      const Reporter& reporter) {
    for (const Page& page : pages.subspan(1)) {
        Cell first = plan.cells[std::ranges::min(page.cells, {}, &PageCell::cell).cell];
        if (first.frame() <= 0) continue;
        first.set_frame(-1);
        return warn(reporter, atlas,
                    fmt::format("the clip {} is on several pages, and each page's atlas has only "
                                "its own frames; raise --max-size, or add --trim",
                                quote(cell_name(plan, first))));
    }
}

Animation animation_of(const Plan& plan, const Page& page, std::vector<Sprite> sprites) {
    const std::ptrdiff_t abreast = page.cells.size();
    Animation animation{.seconds =
                            std::vector(page.frames, plan.cells[page.cells[0].cell].seconds)};
    auto next = std::move_iterator(sprites.begin());
    for (; next.base() != sprites.end(); next += abreast)
        animation.frames.push_back(page_canvas(page, {next, next + abreast}));
    return animation;
}

// Writes the first of the pages.
void write_page(const Plan& plan, std::span<const PageFile> pages, std::vector<Sprite> sprites,
                const OutputOptions& options) {
    const PageFile& file = pages[0];
    Canvas canvas = page_canvas(file.page, std::move(sprites));
    if (options.bleed) {
        canvas = make_canvas(flatten(canvas));
        bleed(canvas.sprites[0].image);
    }
    canvas.data = plan.settings.look->data;
    const auto write_picture = [&] {
        const std::string extension = extension_of(file.picture);
        const Marks marks{.preview = options.named_after_model, .page = file.page_count > 1};
        if (extension == ".png" && (marks.preview || marks.page))
            return write_file(file.picture, encode_marked_png(canvas, marks));
        if (extension != ".exr") return write_image(file.picture, canvas, options.quality);
        write_exr(file.picture, with_passes(plan, file.page, canvas));
    };
    if (file.atlas.empty()) return write_picture();
    write_file(file.atlas, atlas_text(plan, pages, options), write_picture);
}

// `drawn` holds every cell's sprite, or none.
void write_pages(const Plan& plan, const std::vector<PageFile>& pages, std::vector<Sprite> drawn,
                 const JobOptions& job, const Reporter& reporter, const PageDrawn& page_drawn) {
    std::atomic<std::size_t> done = drawn.size();
    const auto advance = [&] { reporter.progress(++done, plan.cells.size() + pages.size()); };
    const auto write = [&](std::size_t index, std::vector<Sprite> sprites) {
        const PageFile& file = pages[index];
        if (page_drawn) page_drawn(file.page, sprites);
        if (is_animated(job)) {
            write_animation(file.picture, animation_of(plan, file.page, std::move(sprites)),
                            job.output.quality);
        } else {
            write_page(plan, std::span(pages).subspan(index), std::move(sprites), job.output);
        }
        advance();
    };
    if (drawn.empty()) {
        const std::vector<std::vector<Shot>> lists =
            mapped(pages, [&](const PageFile& file) { return page_shots(plan, file.page); });
        return render_lists(lists, plan.settings, write, advance);
    }
    for_each_index(pages.size(), [&](std::size_t index) {
        std::vector<Sprite> sprites;
        for (const PageCell& placed : pages[index].page.cells)
            sprites.push_back(std::move(drawn[placed.cell]));
        write(index, std::move(sprites));
    });
}

bool is_someone_elses(const Path& picture) {
    return path_exists(picture) && !marks_of(picture).preview;
}

void spare_other_pictures(const std::vector<Path>& pictures, std::vector<Path>& stale) {
    std::erase_if(stale, is_someone_elses);
    const auto taken = std::ranges::find_if(pictures, is_someone_elses);
    if (taken == pictures.end()) return;
    throw Error(
        *taken,
        "voxrender did not write this file as a preview, so it will not replace it unasked\n"
        "  move it away, or name the picture with -o");
}

// Models are JSON too, and one may well have the name of its sprites.
void spare_other_file(const Path& atlas) {
    std::error_code unsized;
    if (std::filesystem::file_size(atlas, unsized) == 0 || unsized || is_atlas(atlas)) return;
    throw Error(atlas,
                "this file is not an atlas, so --atlas will not replace it\n"
                "  choose another name, or move it away");
}

}  // namespace

bool is_animated(const JobOptions& job) {
    return job.subject.turntable && job.output.atlas.empty() && !job.output.splits_by("frame");
}

void check_job(const JobOptions& job) {
    refuse_conflicts(job);
    const OutputOptions& output = job.output;
    if (output.number_frames && output.atlas.empty())
        throw Error("--number-frames", "it needs --atlas");
    if (output.atlas_format && output.atlas.empty())
        throw Error("--atlas-format", "it needs --atlas");
    if (output.number_frames && atlas_format(output) != AtlasFormat::aseprite)
        throw Error("--number-frames", "it is for the aseprite format");
    const std::string extension = extension_of(output.picture);
    if (output.bleed && (is_animated(job) || extension == ".gif" || extension == ".exr" ||
                         (extension == ".webp" && output.quality))) {
        throw Error(
            "--bleed",
            "animations, GIF, EXR and lossy WebP keep no colour under clear pixels; write a .png");
    }
    if (is_animated(job)) {
        if (job.layout.trim) {
            throw Error(
                "--trim",
                "an animation's frames are all one size; it is for --atlas or numbered frames");
        }
        return check_animation_format(output.picture,
                                      1 / job.subject.character.frames.fps.value_or(1));
    }
    if (job.subject.turntable && !output.atlas.empty() &&
        (extension == ".gif" || extension == ".mp4" || extension == ".webm")) {
        throw Error(output.picture,
                    "with --atlas the frames go on a sprite sheet; name a .png or .webp");
    }
    check_image_format(output.picture);
}

std::vector<Path> run_plan(const Plan& plan, const JobOptions& job, OutputFiles& files,
                           const std::string& owner, const Reporter& reporter,
                           const PageDrawn& page_drawn) {
    check_job(job);
    const std::vector<Output> outputs = split_outputs(plan, job.output);
    Trimmed trimmed = job.layout.trim ? trim_cells(plan, reporter) : Trimmed();
    std::vector<PageFile> pages;
    std::vector<Path> pictures;
    std::vector<Path> names;
    std::vector<std::vector<Path>> stale;
    for (const Output& output : outputs) {
        std::vector<Page> own = pages_of(plan, output, trimmed.kept, job);
        const bool one_atlas = atlas_format(job.output) == AtlasFormat::godot;
        if (!output.atlas.empty() && !one_atlas)
            warn_of_cut_clip(plan, own, output.atlas, reporter);
        for (std::size_t i = 0; i < own.size(); ++i) {
            check_size(own[i], output.picture, job.layout.max_size);
            pictures.push_back(page_path(output.picture, i, own.size()));
            Path atlas = page_path(output.atlas, i, one_atlas ? 1 : own.size());
            if (one_atlas && i > 0) atlas.clear();
            pages.push_back({pictures.back(), std::move(atlas), std::move(own[i]), own.size()});
            names.insert(names.end(), {pictures.back(), pages.back().atlas});
        }
        if (!is_animated(job)) stale.push_back(stale_files(plan, job.output, output, own.size()));
        if (own.size() == 1) continue;
        note(reporter, output.picture,
             fmt::format("too large for one picture, so it is in {} pages, {} to {}", own.size(),
                         page_path(output.picture, 0, own.size()).filename().string(),
                         pictures.back().filename().string()));
    }
    std::erase(names, Path());
    files.protect(plan.files);
    files.protect(plan.tables);
    files.claim(names, owner);
    for (const PageFile& file : pages) spare_other_file(file.atlas);
    if (job.output.named_after_model) spare_other_pictures(pictures, stale.at(0));
    write_pages(plan, pages, std::move(trimmed.sprites), job, reporter, page_drawn);
    for (std::vector<Path>& left : stale) files.add_stale(std::move(left));
    return pictures;
}

}  // namespace voxrender
