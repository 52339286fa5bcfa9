#include "golden/store.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <set>

#include "golden/escape.h"

namespace voxrender {
namespace {

namespace fs = std::filesystem;

constexpr const char* draft_folder = ".approving";
constexpr const char* committed_folder = ".approved";

std::set<std::string> names_in(const Path& folder) {
    std::set<std::string> names;
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(folder, absent)) {
        names.insert(entry.path().filename());
    }
    return names;
}

template <class Work>
void changing(const Path& root, const Work& work) {
    try {
        work();
    } catch (const fs::filesystem_error& failure) {
        throw Error(root, "cannot update the goldens: " + failure.code().message());
    }
}

// Safe to repeat from any point.
void move_into_place(const Path& root) {
    const Path committed = root / committed_folder;
    for (const std::string& folder : names_in(committed)) {
        fs::create_directories(root / folder);
        for (const std::string& file : names_in(committed / folder)) {
            if (fs::is_empty(committed / folder / file)) {
                fs::remove(root / folder / file);
            } else {
                fs::rename(committed / folder / file, root / folder / file);
            }
        }
        rmdir((root / folder).c_str());  // Succeeds only once its job has been pruned.
    }
    fs::remove_all(committed);
}

}  // namespace

GoldenFolder job_folder(const Path& root, const std::string& job) {
    return {root, portable_name(job)};
}

std::vector<GoldenFolder> stored_folders(const Path& root) {
    std::set<std::string> names = names_in(root);
    names.merge(names_in(root / committed_folder));
    std::vector<GoldenFolder> folders;
    for (const std::string& name : names) {
        const GoldenFolder goldens = job_folder(root, name);
        if (goldens.folder == name && find_golden(goldens, manifest_file)) {
            folders.push_back(goldens);
        }
    }
    return folders;
}

std::optional<Path> find_golden(const GoldenFolder& goldens, const std::string& file) {
    std::error_code absent;
    const Path committed = goldens.root / committed_folder / goldens.folder / file;
    const std::size_t size = fs::file_size(committed, absent);
    if (!absent) return size == 0 ? std::nullopt : std::optional(committed);
    const Path settled = goldens.root / goldens.folder / file;
    const bool missing = fs::status(settled, absent).type() == fs::file_type::not_found;
    return missing ? std::nullopt : std::optional(settled);
}

StoredManifest load_manifest(const GoldenFolder& goldens) {
    const std::optional<Path> path = find_golden(goldens, manifest_file);
    try {
        return {path ? parse_manifest(read_file(*path), *path) : Manifest{}};
    } catch (const LaterFormat&) {
        throw;
    } catch (const Error& error) {
        return {.damage = error.where + ": " + error.cause};
    }
}

GoldenUpdate::GoldenUpdate(Path golden_root) : root(std::move(golden_root)) {
    changing(root, [&] {
        fs::create_directories(root);
        lock = open(root.c_str(), O_RDONLY | O_CLOEXEC);
        flock(lock, LOCK_EX);
        move_into_place(root);
        fs::remove_all(root / draft_folder);
    });
}

GoldenUpdate::~GoldenUpdate() {
    std::error_code ignored;
    fs::remove_all(root / draft_folder, ignored);
    close(lock);
}

void GoldenUpdate::write(const GoldenFolder& goldens, const std::string& file,
                         std::string_view bytes) const {
    write_file(root / draft_folder / goldens.folder / file, bytes);
}

void GoldenUpdate::remove(const GoldenFolder& goldens, const std::string& file) const {
    write(goldens, file, "");
}

void GoldenUpdate::commit() const {
    changing(root, [&] {
        if (!fs::exists(root / draft_folder)) return;
        for (const std::string& folder : names_in(root / draft_folder)) {
            // Past the rename there is no way back, so a read-only folder must fail before it.
            if (fs::exists(root / folder) && access((root / folder).c_str(), W_OK) != 0) {
                throw Error(root / folder, "cannot update the goldens: the folder is read-only");
            }
        }
        fs::rename(root / draft_folder, root / committed_folder);
        move_into_place(root);
    });
}

}  // namespace voxrender
