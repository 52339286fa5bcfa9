#include "job/run.h"

#include <atomic>

#include "image/image_file.h"
#include "job/atlas.h"
#include "job/outputs.h"
#include "render/render.h"

namespace voxrender {
namespace {

struct PageFile {
    Path picture;
    Path atlas;
    Page page;
};

std::vector<PageFile> page_files(const Plan& plan) {
    std::vector<PageFile> files;
    std::vector<Path> paths;
    for (const Output& output : split_outputs(plan)) {
        check_image_format(output.picture);
        std::vector<Page> pages = lay_out(plan, output.cells);
        for (std::size_t i = 0; i < pages.size(); ++i) {
            files.push_back({page_path(output.picture, i, pages.size()),
                             page_path(output.atlas, i, pages.size()), std::move(pages[i])});
            paths.push_back(files.back().picture);
            if (!output.atlas.empty()) paths.push_back(files.back().atlas);
        }
    }
    check_output_paths(plan, paths);
    return files;
}

void write_page(const Plan& plan, const PageFile& file, std::vector<Sprite> sprites) {
    write_image(file.picture, draw_page(file.page, plan.settings.window, std::move(sprites)));
    if (file.atlas.empty()) return;
    const Path image =
        std::filesystem::absolute(file.picture)
            .lexically_normal()
            .lexically_proximate(
                std::filesystem::absolute(file.atlas).lexically_normal().parent_path());
    write_file(file.atlas, atlas_json(plan, file.page, image));
}

}  // namespace

std::vector<Path> run_plan(const Plan& plan, const Reporter& reporter) {
    const std::vector<PageFile> files = page_files(plan);
    std::vector<std::vector<Shot>> lists;
    std::vector<Path> pictures;
    for (const PageFile& file : files) {
        pictures.push_back(file.picture);
        lists.emplace_back();
        for (const PageCell& placed : file.page.cells)
            lists.back().push_back(plan.cells[placed.cell].shot);
    }
    std::atomic<std::size_t> done = 0;
    const auto advance = [&] { reporter.progress(++done, plan.cells.size() + files.size()); };
    const auto write = [&](std::size_t index, std::vector<Sprite> sprites) {
        write_page(plan, files[index], std::move(sprites));
        advance();
    };
    render_lists(lists, plan.settings, write, advance);
    return pictures;
}

std::vector<Path> run_job(const JobOptions& options, const Reporter& reporter) {
    return run_plan(plan_job(options, reporter), reporter);
}

}  // namespace voxrender
