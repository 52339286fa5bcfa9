// The golden folder: a subfolder for each job, changed all at once or not at all.
//
// An update is drafted in `.approving`. One rename to `.approved` commits it, and its files are
// then moved into place. Readers look in `.approved` first, so that wherever a kill lands they see
// every old file or every new one. An empty file there stands for a deletion.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/files.h"
#include "golden/store/versions.h"

namespace voxrender {

struct GoldenFolder {
    Path root;
    std::string folder;  // One job's, under `root`.
};

[[nodiscard]] GoldenFolder job_folder(const Path& root, const std::string& job);

// Those that are named as a job's may be, in order. Some may hold no manifest.
[[nodiscard]] std::vector<GoldenFolder> stored_folders(const Path& root);

// Where to read one of the job's files; empty when it is absent.
[[nodiscard]] std::optional<Path> find_golden(const GoldenFolder& goldens, const std::string& file);

// The names of its files, in order.
[[nodiscard]] std::vector<std::string> golden_files(const GoldenFolder& goldens);

// The groups that have a file in it: see versions.h.
[[nodiscard]] std::vector<std::string> stored_groups(const GoldenFolder& goldens);

struct StoredManifest {
    Manifests groups;    // None when one is damaged.
    Manifest manifest;   // Their current goldens.
    std::string damage;  // Why it could not be read.
};

// Throws an Error if it is there and cannot be read, but for damage.
[[nodiscard]] StoredManifest load_manifest(const GoldenFolder& goldens);

// Waits for any other update of the folder, and completes one that was cut short. What it commits
// outlasts a loss of power.
class GoldenUpdate {
public:
    explicit GoldenUpdate(Path golden_root);
    GoldenUpdate(const GoldenUpdate&) = delete;
    GoldenUpdate& operator=(const GoldenUpdate&) = delete;
    ~GoldenUpdate();

    // Both may be called from any thread.
    void write(const GoldenFolder& goldens, const std::string& file, std::string_view bytes) const;
    void remove(const GoldenFolder& goldens, const std::string& file) const;

    void commit() const;

private:
    Path root;
    std::shared_ptr<void> lock;
};

// Changes to the golden folder, and a list of them. With no `update` it only lists them.
struct FileChanges {
    const GoldenUpdate* update = nullptr;
    std::vector<Path> written;
    std::vector<Path> deleted;

    void write(const GoldenFolder& goldens, const std::string& file, std::string_view bytes);
    void remove(const GoldenFolder& goldens, const std::string& file);  // If it is there.
};

}  // namespace voxrender
