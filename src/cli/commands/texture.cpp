// voxrender texture: an Ashfox model's atlas, as Ashfox itself paints it.
#include <algorithm>

#include "cli/command.h"
#include "core/text.h"
#include "formats/model_file.h"
#include "image/image_file.h"
#include "image/png.h"

namespace voxrender {
namespace {

constexpr std::string_view surface_field = "{surface}";

struct TextureOptions {
    Path file;
    Path out;
    std::vector<std::string> surfaces;
    ReadOptions read;
};

std::vector<const Texture*> chosen_textures(const Model& file, const TextureOptions& options) {
    const std::vector<std::string> names = names_of(file.textures);
    for (const std::string& name : options.surfaces) {
        if (!contains(names, name)) throw Error("--surface", unknown_name("surface", name, names));
    }
    std::vector<const Texture*> chosen;
    for (const Texture& texture : file.textures) {
        if (options.surfaces.empty() || contains(options.surfaces, texture.name))
            chosen.push_back(&texture);
    }
    if (chosen.empty())
        throw Error(file.name, "it has no atlas; only an Ashfox model that uses a surface does");
    if (chosen.size() > 1 && options.out.string().find(surface_field) == std::string::npos) {
        throw Error(file.name,
                    "it has an atlas for each of " + join(names) +
                        "\n  choose one with --surface, or put {surface} in the output's name");
    }
    return chosen;
}

Path output_path(const Path& pattern, const std::string& surface) {
    std::string path = pattern.string();
    for (std::size_t at = 0; (at = path.find(surface_field, at)) != std::string::npos;) {
        path.replace(at, surface_field.size(), surface);
    }
    return path;
}

int run_texture(const TextureOptions& options, const Reporter& reporter) {
    check_image_format(options.out);
    const Model file = read_model(options.file, options.read, reporter);
    std::vector<Path> inputs(file.imports.begin(), file.imports.end());
    inputs.push_back(options.file);
    for (const Texture* texture : chosen_textures(file, options)) {
        const Path out = output_path(options.out, texture->name);
        protect_inputs(out, inputs);
        const Image& image = texture->image;
        if (extension_of(out) == ".png") {
            // A canvas would drop the colour that an atlas keeps under zero alpha.
            write_file(out, encode_small_png(image));
        } else {
            write_image(out, make_canvas(image));
        }
    }
    return exit_fine;
}

}  // namespace

Command texture_command() {
    const auto options = std::make_shared<TextureOptions>();
    Command command{
        .name = "texture",
        .summary = "Write the texture atlas of an Ashfox model",
        .examples = {"texture bee.ashfox -o 'bee-{surface}.png'"},
        .options = {argument("FILE", "An .ashfox asset, or - for standard input", options->file),
                    required(path_option(
                        "out", "OUT", "The picture to write; {surface} in it gives one a surface",
                        options->out)),
                    list_option("surface", "NAME,...",
                                "Which surfaces (default: all that the model uses)",
                                options->surfaces)},
        .run = [options](const Reporter& reporter) { return run_texture(*options, reporter); }};
    append(command.options, read_options(options->read));
    return command;
}

}  // namespace voxrender
