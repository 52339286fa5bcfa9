#include "golden/store/store.h"

#include <set>

#include "core/folders.h"
#include "core/parallel.h"
#include "golden/escape.h"
#include "platform/files.h"

namespace voxrender {
namespace {

namespace fs = std::filesystem;

constexpr const char* draft_folder = ".approving";
constexpr const char* committed_folder = ".approved";

template <class Work>
void changing(const Path& folder, const Work& work) {
    try {
        work();
    } catch (const std::system_error& failure) {
        throw Error(folder, "cannot update the goldens: " + failure.code().message());
    }
}

// Safe to repeat from any point.
void move_into_place(const Path& root) {
    const Path committed = root / committed_folder;
    for (const Path& folder : entries_of(committed)) {
        const Path home = spelled_as_on_disk(root / folder.filename());
        fs::create_directories(home);
        for (const Path& file : entries_of(folder)) {
            const Path target = spelled_as_on_disk(home / file.filename());
            changing(target,
                     [&] { fs::is_empty(file) ? remove_file(target) : rename_over(file, target); });
        }
        sync_to_disk(home);
        if (fs::is_empty(home) && !fs::is_symlink(home)) fs::remove(home);
    }
    sync_to_disk(root);
    fs::remove_all(committed);
}

// Some may stand for deletions.
std::set<std::string> names_in(const Path& root, const std::string& folder) {
    std::set<std::string> names;
    for (const Path& home : {root, root / committed_folder}) {
        for (const Path& entry : entries_of(spelled_as_on_disk(home / folder)))
            names.insert(stored_name(entry.filename().string()));
    }
    return names;
}

std::vector<std::string> listed_groups(const GoldenFolder& goldens) {
    std::vector<std::string> groups = {""};
    for (const std::string& name : names_in(goldens.root, goldens.folder)) {
        const std::string group = name.substr(0, name.rfind('.'));
        if (name == group_file(group) && is_group_name(group)) groups.push_back(group);
    }
    return groups;
}

}  // namespace

GoldenFolder job_folder(const Path& root, const std::string& job) {
    return {root, portable_name(stored_name(job))};
}

std::vector<GoldenFolder> stored_folders(const Path& root) {
    std::vector<GoldenFolder> folders;
    for (const std::string& name : names_in(root, "")) {
        if (job_folder(root, name).folder == name) folders.push_back({root, name});
    }
    return folders;
}

std::vector<std::string> golden_files(const GoldenFolder& goldens) {
    std::vector<std::string> files;
    for (const std::string& name : names_in(goldens.root, goldens.folder)) {
        if (find_golden(goldens, name)) files.push_back(name);
    }
    return files;
}

std::vector<std::string> stored_groups(const GoldenFolder& goldens) {
    std::vector<std::string> groups = listed_groups(goldens);
    std::erase_if(
        groups, [&](const std::string& group) { return !find_golden(goldens, group_file(group)); });
    return groups;
}

std::optional<Path> find_golden(const GoldenFolder& goldens, const std::string& file) {
    std::error_code absent;
    const Path committed = goldens.root / committed_folder / goldens.folder / file;
    const std::size_t size = fs::file_size(committed, absent);
    if (!absent) return size == 0 ? std::nullopt : std::optional(committed);
    const Path settled = spelled_as_on_disk(goldens.root / goldens.folder / file);
    const bool missing = fs::status(settled, absent).type() == fs::file_type::not_found;
    return missing ? std::nullopt : std::optional(settled);
}

StoredManifest load_manifest(const GoldenFolder& goldens) {
    StoredManifest stored;
    const std::vector<std::string> groups = listed_groups(goldens);
    std::vector<std::optional<Manifest>> read(groups.size());
    std::vector<std::string> damage(groups.size());
    for_each_index(groups.size(), [&](std::size_t i) {
        try {
            const std::optional<Path> path = find_golden(goldens, group_file(groups[i]));
            if (path) read[i] = parse_manifest(read_file(*path), path->string());
        } catch (const Damaged& error) {
            // The others are still read, since one may be of a kind that must not be replaced.
            damage[i] = placed_text(error);
        }
    });
    for (std::size_t i = 0; i < groups.size(); ++i) {
        if (stored.damage.empty()) stored.damage = damage[i];
        if (read[i]) stored.groups[groups[i]] = std::move(*read[i]);
    }
    // To replace them all would approve, unseen, whatever the whole manifests now fail.
    const auto has_cells = [](const auto& group) { return !group.second.cells.empty(); };
    if (stored.damage.ends_with("merge conflict") &&
        std::ranges::any_of(stored.groups, has_cells)) {
        throw Error(goldens.root / goldens.folder,
                    stored.damage + "\n  take either side of each such file, then test again");
    }
    if (!stored.damage.empty()) stored.groups.clear();
    stored.manifest = current_goldens(stored.groups);
    return stored;
}

GoldenUpdate::GoldenUpdate(Path golden_root) : root(std::move(golden_root)) {
    changing(root, [&] {
        fs::create_directories(root);
        lock = lock_folder(root);
        move_into_place(root);
        fs::remove_all(root / draft_folder);
    });
}

GoldenUpdate::~GoldenUpdate() {
    std::error_code ignored;
    fs::remove_all(root / draft_folder, ignored);
}

void GoldenUpdate::write(const GoldenFolder& goldens, const std::string& file,
                         std::string_view bytes) const {
    write_file(root / draft_folder / goldens.folder / file, bytes);
}

void GoldenUpdate::remove(const GoldenFolder& goldens, const std::string& file) const {
    write(goldens, file, "");
}

void FileChanges::write(const GoldenFolder& goldens, const std::string& file,
                        std::string_view bytes) {
    if (update != nullptr) update->write(goldens, file, bytes);
    written.push_back(goldens.root / goldens.folder / file);
}

void FileChanges::remove(const GoldenFolder& goldens, const std::string& file) {
    if (!find_golden(goldens, file)) return;
    if (update != nullptr) update->remove(goldens, file);
    deleted.push_back(goldens.root / goldens.folder / file);
}

void GoldenUpdate::commit() const {
    changing(root, [&] {
        if (!fs::exists(root / draft_folder)) return;
        for (const Path& folder : entries_of(root / draft_folder)) {
            // Past the rename there is no way back, so a read-only folder must fail before it.
            const Path home = spelled_as_on_disk(root / folder.filename());
            if (fs::exists(home)) changing(home, [&] { const DraftFile trial(home); });
            // Only now, since a disk takes files that are all waiting far sooner than one by one.
            const std::vector<Path> files = entries_of(folder);
            for_each_index(files.size(), [&](std::size_t i) { sync_to_disk(files[i]); });
            sync_to_disk(folder);
        }
        sync_to_disk(root / draft_folder);
        rename_over(root / draft_folder, root / committed_folder);
        sync_to_disk(root);
        move_into_place(root);
    });
}

}  // namespace voxrender
