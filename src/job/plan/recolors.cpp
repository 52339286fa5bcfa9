#include "job/plan/recolors.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.h"

namespace voxrender {
namespace {

void warn_of_idle_ramps(const Path& file, const UsedParts& used,
                        const std::vector<Palette>& choices, const Reporter& reporter) {
    std::set<std::string> ramps;
    for (const Material* material : used.materials) ramps.insert(material->ramp);
    ramps.erase("");
    for (const Palette& swatches : choices) {
        const auto changes = [&](const Swatch& swatch) {
            return std::ranges::any_of(used.materials,
                                       [recolor = Recolor{swatch}](const Material* material) {
                                           return recolored(*material, recolor) != material->color;
                                       });
        };
        if (std::ranges::any_of(swatches, changes)) continue;
        const std::string& ramp = swatches.at(0).ramp;
        std::string reason = "it is painted in that colour already";
        if (!ramps.contains(ramp)) {
            reason = fmt::format("nothing drawn uses the {} slots", ramp);
            if (!ramps.empty()) reason += " (it uses: " + join({ramps.begin(), ramps.end()}) + ")";
        }
        warn(reporter, file, fmt::format("the {} recolor changes nothing: {}", ramp, reason));
    }
}

Recolors one_at_a_time(const Palette& palette, const UsedParts& used, Axis& axis) {
    std::vector<PlacedRecolor> recolors = {{{-1}, std::make_shared<Recolor>()}};
    for (const Swatch& swatch : palette) {
        if (!contains(used.materials, swatch.ramp, &Material::ramp)) continue;
        recolors.push_back({{axis.place_of(swatch.ramp + '=' + swatch.name)},
                            std::make_shared<Recolor>(1, swatch)});
    }
    return std::make_shared<std::vector<PlacedRecolor>>(std::move(recolors));
}

// What one palette offers for the job's choices.
struct Offer {
    Palette palette;
    std::vector<Palette> choices;  // By ramp.
    Recolors combined;
};

Offer offer_of(const Path& palette, const SubjectOptions& options, std::vector<Axis>& axes) {
    Offer offer;
    if (!axes.empty() || !palette.empty()) offer.palette = load_palette(palette);
    std::vector<std::size_t> counts;
    for (std::size_t i = 0; i < options.recolors.size(); ++i) {
        const auto& [names, where] = options.recolors.at(axes[i].name);
        offer.choices.push_back(choose_swatches(offer.palette, axes[i].name, names, where));
        counts.push_back(offer.choices[i].size());
    }
    std::vector<PlacedRecolor> recolors;
    for (std::vector<int>& place : combinations(counts)) {
        Recolor recolor;
        for (std::size_t i = 0; i < place.size(); ++i) {
            recolor.push_back(offer.choices[i][place[i]]);
            place[i] = axes[i].place_of(recolor[i].name);
        }
        recolors.push_back({std::move(place), std::make_shared<Recolor>(std::move(recolor))});
    }
    offer.combined = std::make_shared<std::vector<PlacedRecolor>>(std::move(recolors));
    return offer;
}

}  // namespace

void UsedParts::add(const Scene& scene) {
    for (const PlacedPart& placed : scene.parts) {
        if (placed.held_out) continue;
        const Part* part = placed.part.get();
        names.insert(part->name);
        const auto own = std::span(*scene.materials).subspan(part->first_material);
        if (!seen.emplace(part->shape.get(), own.data()).second) continue;
        std::vector<char> shown(own.size());
        for (const Texel texel : part->shape->texels) shown.at(texel) = 1;
        for (std::size_t i = 1; i < own.size(); ++i) {
            if (shown[i] != 0 && seen.emplace(nullptr, &own[i]).second)
                materials.push_back(&own[i]);
        }
    }
}

std::vector<Recolors> plan_recolors(Plan& plan, const std::vector<Subject>& subjects,
                                    const SubjectOptions& options, const Reporter& reporter) {
    std::vector<Axis> axes;
    for (const auto& [ramp, choice] : options.recolors) axes.push_back({AxisKind::recolor, ramp});
    std::ranges::stable_sort(axes, {}, [](const Axis& axis) {
        return std::find(usual_ramps.begin(), usual_ramps.end(), axis.name);
    });
    if (options.every_recolor) axes.push_back({AxisKind::recolor, "recolor"});
    std::map<Path, Offer> offers;
    std::vector<Recolors> recolors;
    for (const Subject& subject : subjects) {
        Offer& offer = offers[subject.options.palette];
        if (!offer.combined) offer = offer_of(subject.options.palette, options, axes);
        recolors.push_back(offer.combined);
        if (axes.empty()) continue;
        UsedParts used;
        for (const PosedScene& one : subject.posed->scenes)
            used.add(layer_scene(one.scene, options.layer));
        warn_of_idle_ramps(subject.options.files[0], used, offer.choices, reporter);
        if (options.every_recolor) recolors.back() = one_at_a_time(offer.palette, used, axes[0]);
    }
    append(plan.axes, axes);
    return recolors;
}

}  // namespace voxrender
