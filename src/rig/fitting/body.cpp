#include "rig/fitting/body.h"

#include "model/frames.h"
#include "model/voxels.h"
#include "rig/fitting/fit.h"
#include "rig/fitting/guess.h"
#include "rig/roles.h"
#include "rig/rotation.h"

namespace voxrender {
namespace {

bool suits_built_in_rig(const LoadedModel& file) {
    const FileRole role = classify_file(*file.model, file.path, nullptr);
    if (role.kind != FileKind::rigged) return false;
    const auto grid = visible_parts(*file.model, 0)[0].grid;
    return !role.rig->canvas || (grid && grid->size == role.rig->canvas);
}

// The first file that is neither an item nor something to wear.
std::vector<LoadedModel>::iterator find_body(std::vector<LoadedModel>& files,
                                             const std::shared_ptr<const Rig>& rig) {
    return std::ranges::find_if(files, [&](const LoadedModel& file) {
        return classify_file(*file.model, file.path, rig).item.empty() &&
               (files.size() == 1 || !suits_built_in_rig(file));
    });
}

std::shared_ptr<const Rig> guessed_rig(const Loader& loader, std::vector<LoadedModel> files) {
    const auto body = find_body(files, nullptr);
    if (body == files.end() || suits_built_in_rig(*body)) return nullptr;
    files.erase(files.begin(), body);
    const RigGuess guess = guess_rig(files, loader.options);
    const std::string& name = files[0].model->name;
    if (!guess.refusal.empty()) {
        warn(loader.reporter, name, guess.refusal);
        return nullptr;
    }
    for (const std::string& doubt : guess.doubts)
        warn(loader.reporter, name, doubt + "; voxrender rig writes the guess, for you to edit");
    return std::make_shared<Rig>(guessed_rig(guess, name));
}

Piece gathered_piece(const LoadedModel& file, const std::shared_ptr<const Rig>& rig,
                     glm::dvec3 floor) {
    Model model = with_ramps(drawn_model(*file.model, file.model->parts), *rig);
    model.floor_origin = rig->floor.value_or(floor);
    model.front_degrees = rig->front_degrees;
    return {.path = file.path,
            .file = file.model,
            .role = {FileKind::rigged, rig},
            .model = std::make_shared<Model>(std::move(model)),
            .in_memory = file.in_memory,
            .gathered = true};
}

}  // namespace

RiggedBody rig_body(const Loader& loader, std::vector<LoadedModel> files) {
    const bool guesses = loader.options.rig == guessed_rig_name;
    std::shared_ptr<const Rig> rig =
        guesses ? guessed_rig(loader, files) : loader.cache.rig(loader.options.rig);
    const auto has_source = [](const RigPart& part) { return part.source.has_value(); };
    if (!rig || std::ranges::none_of(rig->parts, has_source)) return {rig, {}, std::move(files)};

    const Place where = files[0].model->name;
    std::vector<Path> part_files;
    bool needs_body = false;
    for (const RigPart& part : rig->parts) {
        if (part.source) part_files.push_back(part.source->file);
        needs_body |= part.source ? part.source->file.empty() : !rig->has_roles;
    }
    std::erase_if(files, [&](const LoadedModel& file) { return is_one_of(file.path, part_files); });
    const auto main = needs_body ? find_body(files, rig) : files.end();

    Rig turned = *rig;
    if (rig->has_roles)
        turned.front_degrees = loader.options.front_degrees.value_or(rig->front_degrees);
    GatheredBody body = gather_body(loader, turned, main != files.end() ? &*main : nullptr);
    if (main != files.end()) files.erase(main);
    if (rig->has_roles) rig = fit_rig(turned, body, where, loader.reporter);
    RiggedBody rigged{rig, {}, std::move(files)};
    for (const LoadedModel& file : body.files)
        rigged.pieces.push_back(gathered_piece(file, rig, body.files[0].model->floor_origin));
    return rigged;
}

Transform fitted_to_rest(const Rig& rig, const Piece& piece) {
    const Fit& fit = *rig.fit;
    if (piece.role.kind == FileKind::rigged) {
        const std::string head = roles[head_role].joint;
        const bool on_head = std::ranges::all_of(piece.model->parts, [&](const Part& part) {
            return part.name == head || find_named(rig.parts, part.name)->parent == head;
        });
        return on_head ? fit.onto_head : fit.onto_torso;
    }
    // An item of the humanoid's grows with the character, unless it has been drawn to that size.
    const Item* item = find_named(load_rig("")->items, piece.role.item);
    if (piece.role.kind != FileKind::item || item == nullptr) return piece.to_rest;
    Extent box;
    for (const Part& part : piece.model->parts) box.add(moved_box(part.rest, part_extent(part)));
    const double usual = glm::length(item->size);
    const double size = usual > 0 && !box.empty() ? glm::distance(box.low, box.high) / usual : 1;
    const bool is_usual = (size * size < fit.size) == (fit.size > 1);
    return is_usual ? Transform(glm::dmat3(fit.size)) * piece.to_rest : piece.to_rest;
}

}  // namespace voxrender
