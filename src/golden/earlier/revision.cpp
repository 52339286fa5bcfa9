#include "golden/earlier/revision.h"

#include <algorithm>
#include <set>

#include "core/folders.h"
#include "core/text.h"
#include "golden/earlier/git.h"
#include "golden/earlier/temporary.h"
#include "job/plan/subjects.h"

namespace voxrender {
namespace {

// Files that a job can come upon without naming them.
bool may_be_found(const Path& file) {
    const std::string extension = extension_of(file);
    return extension == ".vox" || extension == ".ashfox" || extension == ".toml";
}

// A repository can hold a whole game, so other kinds are taken only from where the suite points.
struct NamedPlaces {
    std::set<Path> files;
    std::set<Path> folders;

    void add_file(const Path& file) {
        if (file.empty()) return;
        files.insert(file.lexically_normal());
        if (!may_be_found(file)) add_folder(file.parent_path());
    }

    void add_folder(const Path& folder) { folders.insert((folder / "").lexically_normal()); }

    void add_job(const JobOptions& job) {
        const SubjectOptions& subject = job.subject;
        const CharacterOptions& named = subject.character;
        for (const Path& file : named.files) add_file(file);
        for (const HeldFile& held : named.hold) add_file(held.file);
        for (const Path& file : {named.dress.face, named.moves.table}) add_file(file);
        if (!job.light.colors.empty()) files.insert(job.light.colors.lexically_normal());
        if (const Path rig = named.dress.rig; rig.has_parent_path()) add_folder(rig.parent_path());
        for (const EachPattern& each : subject.each) {
            const std::size_t wild = each.text.find_first_of("*?[{");
            const Path plain = stored_path(each.folder, each.text.substr(0, wild));
            files.insert(plain.lexically_normal());
            add_folder(wild == std::string::npos ? plain : plain.parent_path());
        }
    }

    [[nodiscard]] bool holds(const Path& file) const {
        static const std::set<std::string> kinds = {".json", ".txt", ".gltf", ".glb", ".bin"};
        const auto is_above = [&](const Path& folder) {
            return file.string().starts_with(folder.string());
        };
        return files.contains(file) ||
               (kinds.contains(extension_of(file)) && std::ranges::any_of(folders, is_above));
    }
};

// Git knows nothing of what lies outside the work tree, so that counts as it is today.
void copy_outside_inputs(const Suite& suite, const Suite& earlier, const Path& work_tree,
                         const Path& top) {
    for (const SuiteJob& job : suite.jobs) {
        std::vector<Path> files;
        try {
            if (job.table.find("..") == std::string::npos) continue;
            files = named_inputs(job.options.subject);
            if (std::ranges::all_of(files, [&](auto& file) { return is_within(file, work_tree); }))
                continue;
            for (const auto& [name, hash] : plan_tested_job(suite, job, {}, {}).inputs) {
                const Path file = input_path(suite, name);
                const Path place = place_under(top, earlier.file.parent_path(), name);
                if (!is_within(file, work_tree) && is_within(place, top)) {
                    write_file(place, read_file(file));
                }
            }
        } catch (const Error&) {
            continue;  // The test of the job reports it.
        }
    }
}

}  // namespace

EarlierSuite suite_at_revision(const Suite& suite, const std::string& revision, const Path& top,
                               const Reporter& reporter) {
    const Path folder = std::filesystem::absolute(suite.file).parent_path();
    const Path work_tree = work_tree_of(folder);
    const std::string commit = find_commit(work_tree, revision);
    const Path file = mirrored(top, folder) / suite.file.filename();
    const Path to = mirrored(top, work_tree);
    NamedPlaces named;
    export_commit(work_tree, commit, to, [&](const Path& place) {
        if (place.filename() == "voxrender.toml") named.add_folder(place.parent_path());
        return place == file ||
               (may_be_found(place) && place.parent_path().filename() != ".sources");
    });
    if (!path_exists(spelled_as_on_disk(file))) {
        note(reporter, suite.file, "it is not in " + quote(revision) + ", so every cell is new");
        return {work_tree, top, {.file = file}};
    }
    const Isa isa = suite.jobs.empty() ? Isa::best : suite.jobs[0].options.light.settings.isa;
    Suite earlier;
    try {
        earlier = read_suite(spelled_as_on_disk(file), isa);
    } catch (const Error& error) {
        throw Error(revision + ':' + suite.file.string(), error.text);
    }
    for (const SuiteJob& job : earlier.jobs) named.add_job(job.options);
    export_commit(work_tree, commit, to, [&](const Path& place) { return named.holds(place); });
    copy_outside_inputs(suite, earlier, work_tree, top);
    return {work_tree, top, std::move(earlier)};
}

TestedJob plan_at_revision(const EarlierSuite& revision, const std::string& name,
                           const Reporter& reporter) {
    const Suite& earlier = revision.suite;
    const auto job = std::ranges::find(earlier.jobs, name, &SuiteJob::name);
    if (job == earlier.jobs.end()) return {};
    TestedJob then;
    try {
        then = plan_tested_job(earlier, *job, {}, {});
        then.require_whole();
    } catch (const LfsPointer& pointer) {
        throw Error(input_name(earlier, to_string(pointer.place)),
                    "at that revision it is a Git LFS pointer: run `git lfs fetch` for it");
    } catch (const Error& error) {
        warn(reporter, name,
             "it cannot be drawn as it was at that revision, so those cells are new\n  " +
                 input_name(earlier, to_string(error.place)) + ": " + error.text);
    }
    for (const auto& [input, hash] : then.inputs) {
        const Path file = input_path(earlier, input);
        if (is_within(file, revision.top) || !is_within(file, revision.work_tree)) continue;
        throw Error(real_path(file),
                    "the suite names it by its whole path, which leads to today's "
                    "file in every revision: name it from the suite's folder");
    }
    return then;
}

}  // namespace voxrender
