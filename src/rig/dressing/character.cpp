#include "rig/dressing/character.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/folders.h"
#include "core/text.h"
#include "core/unicode.h"
#include "rig/fitting/body.h"
#include "rig/rotation.h"

namespace voxrender {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_files = 200;
constexpr double file_clip_fps = 10;

std::optional<Path> file_in(const Path& folder, const std::string& name) {
    for (const Path& spelling : {Path(name), Path(name).replace_extension(".VOX")}) {
        const Path path = stored_path(folder, spelling.string());
        if (is_file(path)) return path;
    }
    return std::nullopt;
}

std::optional<Path> find_assets(const Path& first, const DressOptions& options, const Rig& rig) {
    std::error_code failure;
    if (!options.assets.empty()) {
        if (fs::is_directory(options.assets, failure)) return options.assets;
        throw Error(options.assets, "the assets folder is not there, or is not a folder");
    }
    if (first.empty() || first == "-" || rig.body.empty()) return std::nullopt;
    for (Path folder = fs::absolute(first).lexically_normal(); folder.has_relative_path();) {
        folder = folder.parent_path();
        if (!file_in(folder, rig.body)) continue;
        return first.is_absolute() ? folder : folder.lexically_proximate(fs::current_path());
    }
    return std::nullopt;
}

std::string file_key(const Path& path, const ReadOptions& options) {
    return fmt::format("{}\n{}\n{}", path.string(), options.package, options.root.string());
}

Piece make_piece(const LoadedModel& file, const std::shared_ptr<const Rig>& rig) {
    return {.path = file.path,
            .file = file.model,
            .role = classify_file(*file.model, file.path, rig),
            .in_memory = file.in_memory};
}

Piece open_piece(const Loader& loader, const Path& path, const std::shared_ptr<const Rig>& rig) {
    return make_piece(load_files({path}, {}, loader.options.read, loader.cache, loader.reporter)[0],
                      rig);
}

void fit_piece(const Loader& loader, const Character& character, Piece& piece,
               std::optional<double> front_degrees) {
    build_model(loader, piece);
    glm::dvec3 origin = piece.model->floor_origin;
    if (piece.role.kind == FileKind::rigged) origin = character.floor;
    // Its voxels line up with those of the first file, whether their widths are odd or even.
    if (piece.role.kind == FileKind::scene)
        origin = glm::floor(origin) + glm::fract(character.floor);
    piece.to_rest = scene_transform(origin, front_degrees.value_or(piece.model->front_degrees));
    const Rig& rig = *piece.role.rig;
    const Item* item = find_named(rig.items, piece.role.item);
    if (item != nullptr && piece.role.kind == FileKind::item && item->turn != glm::dmat3(1.0))
        piece.to_rest = Transform(item->turn) * piece.to_rest;
    if (rig.fit && !piece.gathered) piece.to_rest = fitted_to_rest(rig, piece);
}

bool has_part(const std::vector<Piece>& pieces, const std::string& name) {
    return std::ranges::any_of(pieces, [&](const Piece& piece) {
        return piece.role.kind == FileKind::rigged &&
               find_named(piece.model->parts, name) != nullptr;
    });
}

void add_default_face(const Loader& loader, Character& character) {
    const std::shared_ptr<const Rig>& rig = character.skeleton.rig;
    if (loader.options.face.empty() || rig->face.empty()) return;
    // The default body's head gives way; a face file's or a monster's does not.
    std::vector<Piece> others = character.pieces;
    std::erase_if(others, [&](const Piece& piece) { return is_default_body(piece.path, *rig); });
    if (has_part(others, rig->face)) return;
    std::vector<Piece> face = {open_piece(loader, loader.options.face, rig)};
    fit_piece(loader, character, face[0], std::nullopt);
    if (!has_part(face, rig->face)) {
        throw Error(loader.options.face, "a face needs an object named " + quote(rig->face));
    }
    face[0].only_parts = {rig->face};
    character.pieces.push_back(face[0]);
}

Names missing_parts(const Character& character) {
    Names missing;
    for (const RigPart& part : character.skeleton.rig->parts) {
        if (!part.worn && !has_part(character.pieces, part.name)) missing.push_back(part.name);
    }
    return missing;
}

void complete_body(const Loader& loader, Character& character) {
    const Rig& rig = *character.skeleton.rig;
    add_default_face(loader, character);
    const Names missing = missing_parts(character);
    if (missing.empty() || rig.body.empty()) return;

    std::optional<Piece> body = default_piece(loader, character, rig.body);
    if (body && body->role.kind == FileKind::rigged) {
        body->only_parts = missing;
        character.pieces.insert(character.pieces.begin(), *body);
    }
    if (const Names left = missing_parts(character); !left.empty()) {
        warn(loader.reporter, character.name,
             fmt::format("drawn without {}: no {} supplies {}; give one, or its folder", join(left),
                         rig.body, left.size() == 1 ? "it" : "them"),
             "assets");
    }
}

void add_held_files(const Loader& loader, Character& character) {
    const std::shared_ptr<const Rig>& rig = character.skeleton.rig;
    for (const LoadedModel& held : character.files) {
        if (held.socket.empty()) continue;
        if (!character.rigged)
            throw Error(character.name, "it follows no rig, so it has no socket to hold a file");
        const std::string socket = composed(held.socket);
        if (find_named(rig->sockets, socket) == nullptr) {
            throw Error(held.path, unknown_name("socket", held.socket, names_of(rig->sockets)));
        }
        Piece piece = make_piece(held, rig);
        piece.role.kind = FileKind::item;
        piece.socket = socket;
        fit_piece(loader, character, piece, std::nullopt);
        character.pieces.push_back(std::move(piece));
    }
}

void assemble_rigged(const Loader& loader, Character& character, Piece first) {
    const std::shared_ptr<const Rig> rig = first.role.rig;
    build_model(loader, first);
    character.rigged = true;
    character.floor = first.model->floor_origin;
    character.skeleton.rig = rig;
    character.assets = find_assets(character.files[0].in_memory ? Path() : character.files[0].path,
                                   loader.options, *rig);
    for (Piece& piece : character.pieces) {
        if (piece.role.rig != rig) piece.role = classify_file(*piece.file, piece.path, rig);
        std::optional<double> front = loader.options.front_degrees;
        if (piece.role.kind == FileKind::item || (rig->fit && piece.gathered)) front.reset();
        if (piece.role.guessed) {
            warn(loader.reporter, piece.file->name,
                 fmt::format("it is taken for {}; if it is another item of its set, put that "
                             "item's name in the file's",
                             quote(piece.role.item)));
        }
        if (piece.role.kind == FileKind::scene) {
            front = front.value_or(piece.file->has_front ? piece.file->front_degrees
                                                         : rig->front_degrees);
            warn(loader.reporter, piece.file->name,
                 fmt::format("it does not follow the {} rig, so it stands at the character's feet; "
                             "to carry it, name a socket",
                             rig->name),
                 "hold");
        }
        fit_piece(loader, character, piece, front);
    }
    character.has_body = std::ranges::any_of(rig->parts, [&](const RigPart& part) {
        return !part.worn && part.name != rig->face && has_part(character.pieces, part.name);
    });
    if (character.has_body && !rig->fit) complete_body(loader, character);

    std::vector<NamedExtent> objects;
    for (const Piece& piece : character.pieces) {
        if (piece.role.kind != FileKind::rigged) continue;
        const auto& parts = piece.model->parts;
        std::erase_if(objects, [&](const NamedExtent& old) {
            return piece.offers(old.name) && find_named(parts, old.name) != nullptr;
        });
        for (const Part& part : parts) {
            if (piece.offers(part.name))
                objects.push_back(
                    {part.name, moved_box(piece.to_rest * part.rest, part_extent(part))});
        }
    }
    character.skeleton = fit_skeleton(rig, character.floor, objects);
}

void assemble_plain(const Loader& loader, Character& character) {
    for (Piece& piece : character.pieces) {
        std::optional<double> front = loader.options.front_degrees;
        const bool takes_front = !piece.file->has_front;
        if (piece.role.kind == FileKind::item && takes_front)
            front = front.value_or(piece.role.rig->front_degrees);
        if (piece.role.kind == FileKind::scene && takes_front &&
            loader.cache.rig(loader.options.rig)) {
            warn(loader.reporter, piece.file->name,
                 fmt::format("it is drawn whole, as no more than half of its objects bear the {} "
                             "rig's names: {}",
                             piece.role.rig->name, join(names_of(piece.role.rig->parts))));
        }
        piece.role.kind = FileKind::scene;
        const bool first = &piece == &character.pieces.front();
        build_model(loader, piece);
        if (first) character.floor = piece.model->floor_origin;
        fit_piece(loader, character, piece, front);
        if (!first && piece.model->joints.empty()) continue;
        character.skeleton = model_skeleton(*piece.model, piece.to_rest);
        character.clips = piece.model->clips;
    }
}

void add_file_clip(Character& character) {
    int first = max_model_frame;
    int last = -1;
    for (const Piece& piece : character.pieces) {
        if (piece.file->frame_count == 1) continue;
        first = std::min(first, piece.file->first_frame);
        last = std::max(last, piece.file->last_frame);
    }
    if (last < first) return;
    const int count = last - first + 1;
    character.clips.push_back({.name = file_clip_name,
                               .seconds = count / file_clip_fps,
                               .fps = file_clip_fps,
                               .loops = true,
                               .first_frame = first,
                               .frame_count = count});
}

}  // namespace

std::vector<LoadedModel> load_files(const std::vector<Path>& paths,
                                    const std::vector<HeldFile>& held, const ReadOptions& options,
                                    AssetCache& cache, const Reporter& reporter) {
    std::vector<LoadedModel> files;
    files.reserve(paths.size() + held.size());
    for (const Path& path : paths) files.push_back({path});
    for (const auto& [socket, path] : held) files.push_back({.path = path, .socket = socket});
    if (files.size() > max_files) {
        throw Error(
            files[0].path,
            fmt::format("one character takes at most {} files; draw each by itself", max_files));
    }
    for (LoadedModel& file : files) {
        file.model = cache.get<Model>("file " + file_key(file.path, options),
                                      [&] { return read_model(file.path, options, reporter); });
    }
    return files;
}

Character dress(std::vector<LoadedModel> files, const DressOptions& options, AssetCache& cache,
                const Reporter& reporter) {
    const Loader loader{options, cache, reporter};
    Character character{.files = files, .options = options};
    std::erase_if(files, [](const LoadedModel& file) { return !file.socket.empty(); });
    if (files.empty()) throw Error("voxrender", "name a model file");
    RiggedBody body = rig_body(loader, std::move(files));
    character.pieces = std::move(body.pieces);
    for (const LoadedModel& file : body.others)
        character.pieces.push_back(make_piece(file, body.rig));
    character.name = character.pieces[0].file->name;
    const auto rigged = std::ranges::find(character.pieces, FileKind::rigged,
                                          [](const Piece& piece) { return piece.role.kind; });
    if (rigged != character.pieces.end()) {
        assemble_rigged(loader, character, *rigged);
    } else {
        assemble_plain(loader, character);
    }
    add_held_files(loader, character);
    add_file_clip(character);
    if (options.frame > 0 && find_named(character.clips, file_clip_name) == nullptr) {
        warn(reporter, character.name, "it has no animation, so choosing a frame changes nothing");
    }
    if (options.close_gaps && character.rigged) {
        warn(reporter, character.name,
             "it follows a rig, whose joints must stay put, so its gaps stay open");
    }
    return character;
}

std::optional<Path> assets_folder(const Path& file, const DressOptions& options) {
    return find_assets(file, options, *load_rig(options.rig));
}

std::optional<Piece> default_piece(const Loader& loader, const Character& character,
                                   const std::string& file_name) {
    const auto path = character.assets ? file_in(*character.assets, file_name) : std::nullopt;
    if (!path) return std::nullopt;
    Piece piece = open_piece(loader, path->lexically_normal(), character.skeleton.rig);
    if (piece.role.kind == FileKind::scene) return std::nullopt;
    fit_piece(loader, character, piece, std::nullopt);
    return piece;
}

void build_model(const Loader& loader, Piece& piece, std::optional<double> shows) {
    if (piece.gathered) return;
    const FileRole& role = piece.role;
    const DressOptions& options = loader.options;
    const auto build = [&] {
        if (role.kind == FileKind::scene)
            return scene_model(*piece.file, *role.rig, options.frame, options.close_gaps);
        if (role.kind == FileKind::item)
            return item_model(*piece.file, *role.rig, options.frame, shows, loader.reporter,
                              find_named(role.rig->items, role.item));
        return rigged_model(*piece.file, role, options.frame, loader.reporter);
    };
    const std::string key =
        fmt::format("model {}\n{} {} {} {} {} {} {}", file_key(piece.path, options.read),
                    role.rig->name, role.rig->file.string(), int(role.kind), options.frame,
                    options.close_gaps, shows.value_or(1e9), role.rig->has_roles);
    piece.model = piece.in_memory ? std::make_shared<const Model>(build())
                                  : loader.cache.get<Model>(key, build);
}

}  // namespace voxrender
