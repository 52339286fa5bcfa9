#include "job/run.h"

#include <atomic>

#include "image/animation.h"
#include "image/image_file.h"
#include "job/animations.h"
#include "job/atlas.h"
#include "job/outputs.h"
#include "job/packing.h"
#include "job/passes.h"
#include "render/render.h"

namespace voxrender {
namespace {

struct PageFile {
    Path picture;
    Path atlas;
    Page page;
};

void add_pages(const Output& output, std::vector<Page> pages, std::vector<PageFile>& files) {
    for (std::size_t i = 0; i < pages.size(); ++i) {
        files.push_back({page_path(output.picture, i, pages.size()),
                         page_path(output.atlas, i, pages.size()), std::move(pages[i])});
    }
}

// Returns the pictures.
std::vector<Path> check_paths(const Plan& plan, const std::vector<PageFile>& files) {
    std::vector<Path> pictures;
    std::vector<Path> all;
    for (const PageFile& file : files) {
        pictures.push_back(file.picture);
        all.push_back(file.picture);
        if (!file.atlas.empty()) all.push_back(file.atlas);
    }
    check_output_paths(plan, all);
    return pictures;
}

void write_page(const Plan& plan, const PageFile& file, std::vector<Sprite> sprites) {
    const Canvas canvas = draw_page(file.page, plan.settings.window, std::move(sprites));
    if (extension_of(file.picture) == ".exr") {
        write_exr(file.picture, with_passes(plan, file.page, canvas));
    } else {
        write_image(file.picture, canvas, plan.options.quality);
    }
    if (file.atlas.empty()) return;
    const auto whole = [](const Path& path) {
        return std::filesystem::absolute(path).lexically_normal();
    };
    const Path image = whole(file.picture).lexically_proximate(whole(file.atlas).parent_path());
    write_file(file.atlas, atlas_json(plan, file.page, image));
}

std::vector<Path> write_grids(const Plan& plan, const Reporter& reporter) {
    std::vector<PageFile> files;
    for (const Output& output : split_outputs(plan))
        add_pages(output, lay_out(plan, output.cells), files);
    std::vector<Path> pictures = check_paths(plan, files);
    std::vector<std::vector<Shot>> lists;
    lists.reserve(files.size());
    for (const PageFile& file : files) lists.push_back(page_shots(plan, file.page));

    std::atomic<std::size_t> done = 0;
    const auto advance = [&] { reporter.progress(++done, plan.cells.size() + files.size()); };
    const auto write = [&](std::size_t index, std::vector<Sprite> sprites) {
        write_page(plan, files[index], std::move(sprites));
        advance();
    };
    render_lists(lists, plan.settings, write, advance);
    return pictures;
}

// How many pages an output takes is known only once its cells are drawn.
std::vector<Path> write_trimmed(const Plan& plan, const Reporter& reporter) {
    const std::vector<Output> outputs = split_outputs(plan);
    std::vector<PageFile> unpaged;
    std::vector<std::vector<Shot>> lists;
    for (const Output& output : outputs) {
        unpaged.push_back({output.picture, output.atlas});
        lists.emplace_back();
        for (const std::size_t cell : output.cells) lists.back().push_back(plan.cells[cell].shot);
    }
    check_paths(plan, unpaged);

    std::vector<std::vector<Path>> written(outputs.size());
    const auto write = [&](std::size_t index, std::vector<Sprite> sprites) {
        std::vector<PageFile> files;
        add_pages(outputs[index], trim_and_pack(plan, outputs[index].cells, sprites), files);
        written[index] =
            files.size() > 1 ? check_paths(plan, files) : std::vector{files[0].picture};
        auto next = std::move_iterator(sprites.begin());
        for (const PageFile& file : files) {
            write_page(plan, file, {next, next + file.page.cells.size()});
            next += file.page.cells.size();
        }
    };
    std::atomic<std::size_t> done = 0;
    render_lists(lists, plan.settings, write,
                 [&] { reporter.progress(++done, plan.cells.size()); });
    std::vector<Path> pictures;
    for (const std::vector<Path>& some : written)
        pictures.insert(pictures.end(), some.begin(), some.end());
    return pictures;
}

}  // namespace

void check_job(const JobOptions& job) {
    check_options(job);
    if (job.number_frames && job.atlas.empty()) throw Error("--number-frames", "it needs --atlas");
    if (is_animated(job)) {
        if (job.trim) {
            throw Error(
                "--trim",
                "an animation's frames are all one size; it is for --atlas or numbered frames");
        }
        return check_animation_format(job.out, 1 / job.actor.fps.value_or(1));
    }
    const std::string extension = extension_of(job.out);
    if (job.kind == JobKind::turntable && !job.atlas.empty() &&
        (extension == ".gif" || extension == ".mp4" || extension == ".webm")) {
        throw Error(job.out, "with --atlas the frames go on a sprite sheet; name a .png or .webp");
    }
    check_image_format(job.out);
}

std::vector<Path> run_plan(const Plan& plan, const Reporter& reporter) {
    check_job(plan.options);
    if (is_animated(plan.options)) return write_animations(plan, reporter);
    return plan.options.trim ? write_trimmed(plan, reporter) : write_grids(plan, reporter);
}

std::vector<Path> run_job(const JobOptions& options, AssetCache& cache, const Reporter& reporter,
                          const InputsFound& found) {
    const Plan plan = plan_job(options, cache, reporter);
    for (const Path& file : plan.files) found(file);
    for (const Path& table : plan.tables) found(table);
    return run_plan(plan, reporter);
}

}  // namespace voxrender
