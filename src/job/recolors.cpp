#include "job/recolors.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/text.h"

namespace voxrender {
namespace {

std::vector<Material> used_materials(const Actor& actor) {
    const std::vector<Material>& materials = *actor.stances.at(0).scene.materials;
    std::vector<char> used(materials.size());
    std::set<std::pair<const Shape*, int>> seen;
    for (const Stance& stance : actor.stances) {
        for (const PlacedPart& placed : stance.scene.parts) {
            const Part& part = *placed.part;
            if (!seen.emplace(part.shape.get(), part.first_material).second) continue;
            for (const Texel texel : part.shape->texels) {
                if (texel != 0) used.at(part.first_material + texel) = 1;
            }
        }
    }
    std::vector<Material> found;
    for (std::size_t i = 0; i < materials.size(); ++i) {
        if (used[i] != 0 && !materials[i].ramp.empty()) found.push_back(materials[i]);
    }
    return found;
}

void warn_of_idle_ramps(const Actor& actor, const std::vector<Palette>& choices,
                        const Reporter& reporter) {
    const std::vector<Material> used = used_materials(actor);
    std::set<std::string> ramps;
    for (const Material& material : used) ramps.insert(material.ramp);
    for (const Palette& swatches : choices) {
        const auto changes = [&](const Swatch& swatch) {
            return std::ranges::any_of(used, [recolor = Recolor{swatch}](const Material& material) {
                return recolored(material, recolor) != material.color;
            });
        };
        if (std::ranges::any_of(swatches, changes)) continue;
        const std::string& ramp = swatches.at(0).ramp;
        std::string reason = "it is painted in that colour already";
        if (!ramps.contains(ramp)) {
            reason = fmt::format("nothing drawn uses the {} slots", ramp);
            if (!ramps.empty()) reason += " (it uses: " + join({ramps.begin(), ramps.end()}) + ")";
        }
        warn(reporter, actor.files.at(0),
             fmt::format("the {} recolor changes nothing: {}", ramp, reason));
    }
}

// Tier, hair and skin come first, in that order, and then the others by name.
std::vector<std::string> chosen_ramps(const JobOptions& job) {
    std::vector<std::string> ramps = {"tier", "hair", "skin"};
    for (const auto& [ramp, choice] : job.recolors) {
        if (std::ranges::count(ramps, ramp) == 0) ramps.push_back(ramp);
    }
    std::erase_if(ramps, [&](const std::string& ramp) { return !job.recolors.contains(ramp); });
    return ramps;
}

}  // namespace

std::vector<PlacedRecolor> plan_recolors(Plan& plan, const std::vector<CastMember>& cast,
                                         const Reporter& reporter) {
    const JobOptions& job = plan.options;
    const Palette palette =
        job.recolors.empty() && job.palette.empty() ? Palette() : load_palette(job.palette);
    std::vector<Palette> choices;
    std::vector<Axis> axes;
    double count = 1;
    for (const std::string& ramp : chosen_ramps(job)) {
        const RampChoice& choice = job.recolors.at(ramp);
        Palette swatches = choose_swatches(palette, ramp, choice.names, choice.where);
        std::set<std::string> seen;
        std::erase_if(swatches,
                      [&](const Swatch& swatch) { return !seen.insert(swatch.name).second; });
        check_cell_count(count *= swatches.size());
        axes.push_back({ramp, names_of(swatches)});
        choices.push_back(std::move(swatches));
    }
    if (!choices.empty()) {
        for (const CastMember& member : cast) warn_of_idle_ramps(member.actor, choices, reporter);
    }

    std::vector<PlacedRecolor> recolors;
    std::vector<int> place(axes.size());
    do {
        auto recolor = std::make_shared<Recolor>();
        for (std::size_t i = 0; i < place.size(); ++i) recolor->push_back(choices[i][place[i]]);
        recolors.push_back({place, std::move(recolor)});
    } while (next_place(place, axes));
    plan.axes.insert(plan.axes.end(), axes.begin(), axes.end());
    return recolors;
}

}  // namespace voxrender
