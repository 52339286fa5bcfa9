#include "formats/model_file.h"

namespace voxrender {

ModelFile read_model_file(const Path& path, const ReadOptions& /*options*/,
                          const Reporter& reporter) {
    ModelFile file{.name = path == "-" ? "standard input" : path.string()};
    file.vox = parse_vox(read_file(path), file.name, reporter);
    return file;
}

Model file_model(const ModelFile& file, int frame, bool close_gaps) {
    return file.vox ? vox_model(*file.vox, frame, close_gaps) : file.model;
}

bool is_model_file(const Path& path) {
    return extension_of(path) == ".vox";
}

}  // namespace voxrender
