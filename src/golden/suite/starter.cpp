#include "golden/suite/starter.h"

#include <fmt/core.h>

#include "core/text.h"
#include "formats/toml.h"
#include "golden/escape.h"
#include "golden/suite/sharing.h"
#include "job/plan/subjects.h"
#include "rig/rig.h"

namespace voxrender {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t starter_jobs = 4;
constexpr std::string_view starter_text =
    R"(# voxrender test SUITE --out DIR       compares each cell with its golden
# voxrender approve SUITE --from DIR   makes that run's pictures the goldens
# A job's keys are the long options' names. Paths start from this file.
golden = {0}
store = "sources"

[[check]]
paths = [{1}]

[[job]]
name = "models"
each = {1}
dirs = 4
own-clips = true
recolor = "all"

[[job]]
name = "undersides"
each = {1}
dirs = 2
elevation = -35
own-clips = true

[[job]]
name = "materials"   # only this look shows metal and roughness
each = {1}
dirs = 2
angle = 30
look = "path"
size = 64

[[job]]
name = "poses"       # a body takes every pose of its table
command = "sheet"
each = {1}
view = ["front", "top"]
in-hand = true
)";

std::string free_golden_folder(const Path& suite) {
    std::string name = "golden";
    for (int number = 1; OtherSuites(suite, suite.parent_path() / name).any_nearby(); ++number) {
        name = "golden-" + portable_name(suite.stem().string());
        if (number > 1) name += fmt::format("-{}", number);
    }
    return name;
}

// Whether it is the default body of a project that has a pose table, and so clips, of its own.
bool has_own_clips(const Path& model) {
    const std::string body = load_rig("")->body;
    if (lower_case(model.filename().string()) != lower_case(body)) return false;
    CharacterOptions character{.files = {model}};
    apply_project_defaults(character);
    return !character.moves.table.empty();
}

}  // namespace

std::size_t write_starter_suite(const Path& assets, const Path& suite) {
    if (path_exists(suite)) {
        throw Error(suite, "it exists already: delete it, or name another file with --out");
    }
    const std::vector<Path> models = models_under(assets);
    const auto from_suite = [home = fs::absolute(suite).parent_path()](const Path& path) {
        return toml_string(fs::proximate(path, home).generic_string());
    };
    std::string text =
        fmt::format(starter_text, toml_string(free_golden_folder(suite)), from_suite(assets));
    std::size_t clip_jobs = 0;
    for (const Path& model : models) {
        if (!has_own_clips(model)) continue;
        text += fmt::format(
            "\n[[job]]\nname = \"clips-{}\"\nfiles = [{}]\nclip = \"*\"\nview = \"iso\"\n",
            ++clip_jobs, from_suite(model));
    }
    write_file(suite, text);
    return starter_jobs + clip_jobs;
}

}  // namespace voxrender
