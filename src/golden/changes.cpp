#include "golden/changes.h"

#include <algorithm>
#include <utility>

#include "core/folders.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "diff/diff_json.h"
#include "diff/picture.h"
#include "formats/model_file.h"
#include "golden/earlier/temporary.h"
#include "golden/report/pictures.h"
#include "image/png.h"

namespace voxrender {
namespace {

constexpr std::size_t most_file_pictures = 40;

bool is_table(const std::string& input) {
    static const std::set<std::string> kinds = {".toml", ".gltf", ".glb", ".bin",
                                                ".png",  ".gpl",  ".hex"};
    return kinds.contains(extension_of(input));
}

// These are read for every cell of its job, and an edit of one shows in few.
void drop_idle_tables(CellResult& cell, const TestedJob& job) {
    if (cell.explanation.parts.empty() || cell.files.size() < 2) return;
    bool recolored = false;
    bool posed = contains(cell.explanation.causes, "timing");
    for (const PartChange& part : cell.explanation.parts) {
        for (const std::string& aspect : part.aspects) {
            recolored = recolored || aspect == "color";
            posed = posed || (aspect != "color" && aspect != "shape");
        }
    }
    std::erase_if(cell.files, [&](const std::string& file) {
        return (job.palettes.contains(file) && !recolored) ||
               (job.pose_tables.contains(file) && !posed);
    });
}

// Traits only guess at whose doing a change is. The files know.
void mend_causes(CellResult& cell, const TestedJob& job) {
    std::vector<std::string>& causes = cell.explanation.causes;
    const auto is_art = [&](const std::string& file) {
        return !is_table(file) || job.palettes.contains(file);
    };
    const bool by_art = std::ranges::any_of(cell.files, is_art);
    const bool by_table = !std::ranges::all_of(cell.files, is_art);
    if (!by_table && std::erase(causes, "pose") > 0 && by_art && !contains(causes, "art")) {
        causes.insert(causes.begin(), "art");
    }
    if (cell.files.empty()) std::erase(causes, "art");
    if (causes == std::vector<std::string>{"renderer"} && cell.explanation.parts.empty()) {
        const auto poses = [&](const std::string& file) { return job.pose_tables.contains(file); };
        if (by_table) causes = {std::ranges::any_of(cell.files, poses) ? "pose" : "settings"};
        if (by_art && cell.golden_unknown) causes = {"art"};
    }
    if (causes.empty()) causes = {"renderer"};
}

// An Ashfox module is no model, so the model that imports it stands for it.
std::string model_for(const Suite& suite, const std::string& input, const Origin& origin) {
    if (extension_of(input) != ".ashfox" || is_model_file(input_path(suite, input))) return input;
    for (const auto& [name, hash] : origin.files) {
        if (extension_of(name) == ".ashfox" && is_model_file(input_path(suite, name))) return name;
    }
    return input;
}

void compare_models(FileResult& file, const Suite& suite, const Origin& origin,
                    const InputChanges::Restore& restore, const Path& picture_folder) {
    const bool changed = file.status == FileStatus::changed;
    const std::string name = changed ? model_for(suite, file.path, origin) : file.path;
    const auto read = [&](const Path& home) {
        return read_model(spelled_as_on_disk(home / name),
                          stored_job(origin.job, home).options.subject.character.dress.read, {});
    };
    Model before;
    Model after;
    ModelDiff diff;
    Canvas picture;
    try {
        within_memory(file.path, [&] {
            if (file.status != FileStatus::added) {
                const TemporaryFolder top;
                before = read(restore(origin, top.path));
            }
            if (file.status != FileStatus::removed) after = read(suite.file.parent_path());
            diff = diff_models(before, after);
            if (!picture_folder.empty() && !diff.same()) picture = draw_diff(before, after, diff);
        });
    } catch (const Error&) {
        return;  // There is no earlier copy, or it is too large: the cells still tell.
    }
    file.summary = diff.same() ? "no voxel differs" : diff_summary(diff);
    file.lines = diff_lines(diff);
    std::erase(file.lines, "unnamed object: " + file.summary);  // It would say nothing more.
    file.objects = json_text(diff_json(diff).at("objects"));
    if (picture.width == 0) return;
    file.picture = picture_name("", file.path);
    write_file(picture_folder / file.picture, encode_png(picture));
}

}  // namespace

void blame_files(CellResult& cell, const Origin* before, const Origin* after, const TestedJob& job,
                 const std::string& suite_name, bool job_changed) {
    if (before != nullptr && !before->known()) return;
    if (before == nullptr || after == nullptr) {
        // It came or went with its own model, or else with whatever has changed.
        const Origin& origin = before != nullptr ? *before : *after;
        for (const auto& [name, hash] : origin.files) cell.files.push_back(name);
        if (job_changed) cell.files.push_back(suite_name);
        return;
    }
    cell.files = differing_keys(before->files, after->files);
    const bool edited = before->job != after->job;
    if (cell.status != Status::changed) {
        if (edited) cell.files.push_back(suite_name);
        return;
    }
    const auto is_swapped = [&](const std::string& file) {
        return before->files.contains(file) != after->files.contains(file);
    };
    const bool swapped = std::ranges::any_of(cell.files, is_swapped);
    drop_idle_tables(cell, job);
    const bool by_suite =
        edited && (swapped || cell.files.empty() || contains(cell.explanation.causes, "settings"));
    if (!edited || !cell.files.empty()) mend_causes(cell, job);
    if (by_suite && std::ranges::all_of(cell.files, is_swapped)) {
        // The job names other files, and none was edited.
        std::vector<std::string>& causes = cell.explanation.causes;
        if (std::erase(causes, "art") > 0 && !contains(causes, "settings")) {
            causes.emplace_back("settings");
        }
    }
    if (by_suite) cell.files.push_back(suite_name);
}

bool has_other_cause(const Explanation& explanation) {
    return std::ranges::any_of(explanation.causes, [](const std::string& cause) {
        return cause != "art" && cause != "pose" && cause != "timing" && cause != "settings";
    });
}

void InputChanges::note(const std::shared_ptr<const Origin>& before,
                        const std::shared_ptr<const Origin>& after, const TestedJob& job) {
    if (!noted.emplace(before, after).second) return;
    const bool known = before && before->known();
    for (const auto& [name, hash] : after ? after->files : Hashes()) {
        read.emplace(name, after);
        if (before && !known) approved.insert(name);
    }
    if (!known) return;
    suite_changed =
        suite_changed || (!job.cells.empty() && before->job != job.cells[0].origin->job);
    for (const auto& [name, hash] : before->files) {
        approved.insert(name);
        const std::string_view now = value_of(job.inputs, name);
        if (now != hash) (now.empty() ? unread : changed).emplace(name, before);
    }
}

void InputChanges::report(Results& results, const Suite& suite, const Path& out,
                          const Restore& restore) const {
    std::map<std::string, std::pair<FileStatus, const Origin*>> found;
    for (const auto& [name, origin] : changed) found[name] = {FileStatus::changed, origin.get()};
    for (const auto& [name, origin] : read) {
        if (!approved.contains(name)) found[name] = {FileStatus::added, origin.get()};
    }
    for (const auto& [name, origin] : unread) {
        if (path_exists(input_path(suite, name))) continue;
        found[name] = {FileStatus::removed, origin.get()};
    }
    if (suite_changed) found[input_name(suite, suite.file)] = {FileStatus::changed, nullptr};
    // A file that went, and came with the same bytes under another name, counts as the new one.
    std::multimap<std::string, std::string> gone;  // By hash.
    std::map<std::string, std::string> new_names;
    for (const auto& [name, change] : found) {
        if (change.first == FileStatus::removed) gone.emplace(change.second->files.at(name), name);
    }
    for (const auto& [name, change] : found) {
        if (change.first != FileStatus::added) continue;
        const auto [twin, end] = gone.equal_range(change.second->files.at(name));
        if (twin != end) new_names[gone.extract(twin).mapped()] = name;
    }
    std::map<std::string, std::string> old_names;
    for (const auto& [old_name, name] : new_names) {
        old_names[name] = old_name;
        found.erase(old_name);
    }

    for (JobResult& job : results.jobs) {
        for (CellResult& cell : job.cells) {
            for (const std::string& file : std::exchange(cell.files, {})) {
                const auto renamed = new_names.find(file);
                const std::string& name = renamed == new_names.end() ? file : renamed->second;
                if (found.contains(name) && !contains(cell.files, name)) cell.files.push_back(name);
            }
            const auto came_or_went = [&](const std::string& file) {
                return found.at(file).first != FileStatus::changed;
            };
            // A cell that comes or goes with a model is that model's, whatever the tables say.
            if (cell.status != Status::added && cell.status != Status::orphaned) continue;
            if (std::ranges::none_of(cell.files, came_or_went)) continue;
            std::erase_if(cell.files, [&](const std::string& file) {
                return !came_or_went(file) && (is_table(file) || cell.status == Status::orphaned);
            });
        }
    }
    for (const auto& [name, change] : found) {
        results.files.push_back({name, change.first, old_names[name]});
    }
    if (results.shard.number != 1) return;
    for_each_index(results.files.size(), [&](std::size_t i) {
        FileResult& file = results.files[i];
        const Origin* origin = found.at(file.path).second;
        if (origin == nullptr || is_table(file.path) || !file.from.empty()) return;
        compare_models(file, suite, *origin, restore, i < most_file_pictures ? out : Path());
    });
}

}  // namespace voxrender
