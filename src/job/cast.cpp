#include "job/cast.h"

#include <fmt/core.h>
#include <glob.h>

#include <algorithm>
#include <set>

#include "core/text.h"
#include "image/parallel.h"

namespace voxrender {
namespace {

// Sorted by their bytes, so that the order is the same in every locale.
std::vector<Path> glob_files(const OptionValue& pattern) {
    if (std::filesystem::is_regular_file(path_value(pattern))) return {path_value(pattern)};
    std::string folder;  // The folder is a name, not a pattern.
    for (const char letter : pattern.folder.string()) {
        if (std::string_view("*?[]{},\\").find(letter) != std::string_view::npos) folder += '\\';
        folder += letter;
    }
    glob_t found{};
    glob((Path(folder) / pattern.text).c_str(), GLOB_BRACE | GLOB_NOSORT, nullptr, &found);
    const std::set<std::string> names(found.gl_pathv, found.gl_pathv + found.gl_pathc);
    globfree(&found);
    std::vector<Path> files(names.begin(), names.end());
    std::erase_if(files, [](const Path& file) { return std::filesystem::is_directory(file); });
    if (files.empty()) throw Error(pattern.where, "no file matches " + quote(pattern.text));
    return files;
}

void add_new(std::vector<Path>& list, std::set<Path>& listed, const std::vector<Path>& files) {
    for (const Path& file : files) {
        if (listed.insert(file.lexically_normal()).second) list.push_back(file);
    }
}

}  // namespace

bool next_place(std::vector<int>& place, std::span<const Axis> axes) {
    for (std::size_t axis = axes.size(); axis-- > 0;) {
        if (++place[axis] < std::ssize(axes[axis].values)) return true;
        place[axis] = 0;
    }
    return false;
}

void check_cell_count(double count) {
    if (count <= max_cells) return;
    throw Error("voxrender", fmt::format("the job has at least {:.0f} cells, and the limit is {}; "
                                         "ask for fewer files, poses, views, frames or colours",
                                         count, max_cells));
}

std::vector<CastMember> load_cast(Plan& plan, AssetCache& cache, const Reporter& reporter) {
    JobOptions& job = plan.options;
    if (job.actor.files.empty() && job.each.empty()) {
        throw Error("voxrender", "no model to draw: give a FILE, or --each GLOB");
    }
    std::vector<std::vector<Path>> matches;
    double count = 1;
    for (const OptionValue& pattern : job.each) {
        matches.push_back(glob_files(pattern));
        Axis axis{matches.size() == 1 ? "file" : fmt::format("file{}", matches.size())};
        for (const Path& file : matches.back()) {
            axis.values.push_back(file.lexically_proximate(pattern.folder).lexically_normal());
        }
        check_cell_count(count *= axis.values.size());
        plan.axes.push_back(std::move(axis));
    }
    const auto options_at = [&](const std::vector<int>& place) {
        ActorOptions options = job.actor;
        for (std::size_t i = 0; i < place.size(); ++i)
            options.files.push_back(matches[i][place[i]]);
        return options;
    };

    std::vector<int> place(matches.size());
    if (const auto project = apply_project_defaults(job, options_at(place))) {
        plan.tables.push_back(*project);
    }
    std::vector<CastMember> cast;
    do {
        cast.push_back({place});
    } while (next_place(place, plan.axes));
    for_each_index(cast.size(), [&](std::size_t index) {
        ActorOptions options = options_at(cast[index].place);
        options.whole_table = job.kind == JobKind::sheet;
        if (job.kind == JobKind::turntable) options.frames.reset();  // They count the turn's.
        cast[index].actor = load_actor(options, cache, reporter);
    });

    std::set<Path> listed;
    for (const CastMember& member : cast) {
        add_new(plan.files, listed, member.actor.files);
        add_new(plan.tables, listed, member.actor.tables);
    }
    if (!job.palette.empty()) plan.tables.push_back(job.palette);
    return cast;
}

}  // namespace voxrender
