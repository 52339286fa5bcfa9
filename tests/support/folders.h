// Where tests find their inputs and put their outputs.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

namespace voxrender {

inline std::filesystem::path folder_from_environment(const char* name, const char* otherwise) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : otherwise;
}

inline std::filesystem::path project_folder() {
    return folder_from_environment("VOXRENDER_ROOT", ".");
}

// May be absent: a test that needs it skips.
inline std::filesystem::path shared_folder() {
    return folder_from_environment("VOXRENDER_SHARED", "../shared");
}

struct ScratchFolder {
    std::filesystem::path path;

    ScratchFolder() {
        std::string name = std::filesystem::temp_directory_path() / "voxrender-test-XXXXXX";
        path = mkdtemp(name.data());
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }
};

}  // namespace voxrender
