#include "golden/starter.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/text.h"
#include "formats/model_file.h"
#include "formats/toml.h"
#include "golden/escape.h"
#include "rig/rig.h"

namespace voxrender {
namespace {

namespace fs = std::filesystem;

struct ModelFolder {
    std::set<Path> models;
    std::set<Path> other_extensions;  // Of the files that are not models.
};

std::map<Path, ModelFolder> find_models(const Path& assets) {
    std::map<Path, ModelFolder> folders;
    std::error_code failure;
    fs::recursive_directory_iterator entry(assets, fs::directory_options::skip_permission_denied,
                                           failure);
    for (; !failure && entry != fs::end(entry); entry.increment(failure)) {
        const Path path = entry->path();
        std::error_code ignored;
        if (path.filename().string().starts_with('.')) {
            entry.disable_recursion_pending();
        } else if (entry->is_regular_file(ignored) && is_model_file(path)) {
            folders[path.parent_path()].models.insert(path.filename());
        } else {
            folders[path.parent_path()].other_extensions.insert(path.extension());
        }
    }
    if (failure) throw Error(assets, "cannot list it as a folder: " + failure.message());
    std::erase_if(folders, [](const auto& folder) { return folder.second.models.empty(); });
    return folders;
}

// A wildcard where that takes in only models, so that the next one to be saved there is tested too.
std::string models_glob(const ModelFolder& folder) {
    std::set<std::string> patterns;
    for (const Path& model : folder.models) {
        const bool mixed = folder.other_extensions.contains(model.extension());
        patterns.insert(mixed ? glob_literal(model) : '*' + glob_literal(model.extension()));
    }
    if (patterns.size() == 1) return *patterns.begin();
    return '{' + join({patterns.begin(), patterns.end()}, ",") + '}';
}

struct SuiteText {
    std::string text =
        "# voxrender test SUITE --out DIR       compares each cell with its golden\n"
        "# voxrender approve SUITE --from DIR   makes that run's pictures the goldens\n"
        "# A job's keys are the long options' names. Paths start from this file.\n"
        "golden = \"golden\"\n";
    std::set<std::string> folders;

    void add_job(const std::string& wanted_name, const std::string& keys) {
        std::string name = portable_name(wanted_name);
        for (int number = 2; !folders.insert(lower_case(name)).second; ++number) {
            name = portable_name(fmt::format("{}-{}", number, wanted_name));
        }
        text += fmt::format("\n[[job]]\nname = {}\n{}", toml_string(name), keys);
    }
};

void add_body_jobs(SuiteText& suite, const Rig& rig, const std::string& prefix, const Path& body) {
    const std::string common =
        fmt::format("command = \"sheet\"\nfiles = [{}]\nview = [\"front\", \"top\"]\n",
                    toml_string(body.string()));
    suite.add_job(prefix + "poses", common);
    for (const Ramp& ramp : rig.ramps) {
        suite.add_job(prefix + ramp.name,
                      fmt::format("{}pose = \"rest\"\n{} = \"all\"\n", common, ramp.name));
    }
}

}  // namespace

std::size_t write_starter_suite(const Path& assets, const Path& suite) {
    std::error_code absent;
    if (fs::exists(suite, absent)) {
        throw Error(suite, "it exists already: delete it, or name another file with --out");
    }
    const std::map<Path, ModelFolder> folders = find_models(assets);
    if (folders.empty()) throw Error(assets, "there is no .vox, voxel asset or Ashfox model in it");
    const std::shared_ptr<const Rig> rig = built_in_rig(built_in_rig_names().front());
    const Path home = fs::absolute(suite).parent_path();
    SuiteText text;
    for (const auto& [path, folder] : folders) {
        const Path within = fs::proximate(path, assets);
        const Path from_suite = fs::proximate(path, home);
        const Path each = Path(glob_literal(from_suite)) / models_glob(folder);
        text.add_job(
            within == "." ? "models" : within.string(),
            fmt::format("each = {}\ndirs = 4\n", toml_string(each.lexically_normal().string())));
        if (!folder.models.contains(rig->body)) continue;
        add_body_jobs(text, *rig, within == "." ? "" : within.string() + '-',
                      (from_suite / rig->body).lexically_normal());
    }
    write_file(suite, text.text);
    return text.folders.size();
}

}  // namespace voxrender
