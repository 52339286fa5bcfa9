#include "formats/model_file.h"

namespace voxrender {

std::vector<Option> read_options(ReadOptions& target) {
    return {
        {"package", "NAME", "An Ashfox model's package, which seeds its grain (default standalone)",
         [&target](const OptionValue& value) { target.package = value.text; }},
        path_option("root", "DIR", "An Ashfox model's workspace root (default: the model's folder)",
                    target.root)};
}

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
