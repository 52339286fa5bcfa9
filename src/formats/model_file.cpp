#include "formats/model_file.h"

#include <fstream>

#include "formats/ashfox/ashfox.h"
#include "formats/asset.h"
#include "formats/vox.h"

namespace voxrender {
namespace {

// A damaged one counts too: cut short, emptied, with conflict markers or in UTF-16.
bool may_hold_asset(std::string text, bool named_json) {
    std::erase(text, '\0');
    const std::string object = asset_beginning(text);
    const std::string& json = named_json ? text : object;
    const std::size_t last = json.find_last_not_of(" \t\r\n");
    if (last == std::string::npos) return named_json;
    if (!object.empty() && text.size() <= max_asset_bytes && json[last] != '}') return true;
    const auto has_key = [&json](std::string_view key) {
        return json.find(key) != std::string::npos;
    };
    return has_key("\"voxels\"") && has_key("\"parts\"") &&
           (has_key("\"pivot\"") || has_key("\"palette\""));
}

}  // namespace

std::vector<Option> read_options(ReadOptions& target) {
    return {
        {"package", "NAME", "An Ashfox model's package, which seeds its grain (default standalone)",
         [&target](const OptionValue& value) { target.package = value.text; }},
        path_option("root", "DIR", "An Ashfox model's workspace root (default: the model's folder)",
                    target.root)};
}

Model parse_model(std::string_view bytes, const Path& path, const ReadOptions& options,
                  const Reporter& reporter) {
    const std::string name = path == "-" ? "standard input" : path.string();
    const Path& original = options.as.empty() ? path : options.as;
    const std::string extension = extension_of(original);
    if (extension == ".vox" || bytes.starts_with("VOX ")) return parse_vox(bytes, name, reporter);
    if (extension != ".json" && (extension == ".ashfox" || is_ashfox_source(bytes))) {
        return parse_ashfox(bytes, name, original, options, reporter);
    }
    if (extension == ".json" || !asset_beginning(bytes).empty())
        return parse_voxel_asset(bytes, name, reporter);
    throw Error(name, std::string(bytes.empty() ? "it is empty" : "not a model file") +
                          "\n  accepted: a MagicaVoxel .vox file, a voxel asset as .json or as a "
                          "share code, an .ashfox source");
}

Model read_model(const Path& path, const ReadOptions& options, const Reporter& reporter) {
    return parse_model(read_file(path), path, options, reporter);
}

bool looks_like_model(const Path& path) {
    const std::string extension = extension_of(path);
    if (extension == ".vox" || extension == ".json" || extension == ".ashfox") return true;
    std::string start(4096, '\0');
    if (is_file(path)) {
        start.resize(std::ifstream(path, std::ios::binary).read(start.data(), 4096).gcount());
    } else if (path == "-") {
        start = read_file(path).substr(0, 4096);
    } else {
        return false;  // A pipe could not be read again.
    }
    return start.starts_with("VOX ") || is_ashfox_source(start) || !asset_beginning(start).empty();
}

bool is_model_file(const Path& path) {
    const std::string extension = extension_of(path);
    if (extension != ".ashfox" && extension != ".json" && extension != ".txt") {
        return extension == ".vox";
    }
    // Neither a pipe nor a log far larger than any voxel asset is read.
    std::error_code unsized;
    const bool huge = std::filesystem::file_size(path, unsized) > 8 * max_asset_bytes && !unsized;
    if (huge || std::filesystem::is_other(path, unsized)) return extension == ".ashfox";
    try {
        if (extension == ".ashfox") return !is_other_ashfox_unit(read_file(path));
        return may_hold_asset(read_file(path), extension == ".json");
    } catch (const Error&) {
        return true;
    }
}

}  // namespace voxrender
