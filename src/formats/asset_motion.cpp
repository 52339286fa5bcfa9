// Fits the motions of assets/presets to a voxel asset, by the names of its parts. It faces -Y, so
// its left is +X.
#include <algorithm>
#include <array>

#include "core/maths.h"
#include "core/text.h"
#include "formats/asset.h"
#include "formats/toml.h"

namespace voxrender {
namespace {

enum class Role : std::uint8_t { weapon, wheel, leg, arm, head, tail, none };

constexpr std::array<std::string_view, 6> role_words = {"weapon", "wheel", "leg",
                                                        "arm",    "head",  "tail"};

struct Limb {
    Role role = Role::none;
    bool follows = false;  // It hangs from a part of its own role, as a forearm does.
    bool left = false;
    bool strikes = false;
    double sign = 1;  // Limbs of opposite sign swing against each other.
    int axle = 0;
    glm::dvec3 centre{0.0};
    double raised_degrees = 90;  // At rest: 0 if it hangs, 90 if it points ahead, 180 if upright.
};

// "leftLeg_2" has the words left and leg.
std::vector<std::string> words_of(std::string_view name) {
    std::string spaced;
    char before = ' ';
    for (const char letter : name) {
        const bool capital = letter >= 'A' && letter <= 'Z';
        const bool small = (letter >= 'a' && letter <= 'z') || (letter & 0x80) != 0;
        if (capital && before >= 'a' && before <= 'z') spaced += ' ';
        before = capital || small ? letter : ' ';
        spaced += before;
    }
    return split_list(lower_case(spaced), ' ');
}

// "forearm" and "legs" count; "armor" and "detail" do not.
bool word_names(std::string_view word, std::string_view role) {
    static const std::vector<std::string> affixes =
        split_list("s,l,r,left,right,front,back,fore,hind,rear,upper,lower,pony");
    const auto is_affix = [](std::string_view rest) {
        return rest.empty() || contains(affixes, rest);
    };
    const std::size_t at = word.find(role);
    return at != std::string_view::npos && is_affix(word.substr(0, at)) &&
           is_affix(word.substr(at + role.size()));
}

Limb find_limb(const Part& part, const Joint& joint) {
    const std::vector<std::string> words = words_of(part.name);
    const auto says = [&words](std::string_view role) {
        return std::ranges::any_of(
            words, [role](const std::string& word) { return word_names(word, role); });
    };
    Limb limb{.role = Role(std::ranges::find_if(role_words, says) - role_words.begin()),
              .centre = joint.pivot};
    Bounds<glm::ivec3> cells;
    for (const Box& box : part.shape->boxes) cells.add({box.low, box.high});
    if (!cells.empty()) {
        limb.centre = glm::dvec3(cells.low + cells.high) / 2.0 + glm::dvec3(part.lattice.offset);
        limb.axle = cells.high.y - cells.low.y < cells.high.x - cells.low.x ? 1 : 0;
    }
    const glm::dvec3 along = limb.centre - joint.pivot;
    if (std::max(std::abs(along.y), std::abs(along.z)) >= 1) {
        limb.raised_degrees = 90 + atan2_degrees(along.z, -along.y);
    }
    return limb;
}

std::optional<bool> named_left(const std::string& name) {
    for (const std::string& word : words_of(name)) {
        if (word == "l" || word.starts_with("left") || word.ends_with("left")) return true;
        if (word == "r" || word.starts_with("right") || word.ends_with("right")) return false;
    }
    return std::nullopt;
}

// Sides go by name, or else by place. Along each side the limbs alternate from front to back, so
// that four legs move in diagonal pairs.
void alternate(const Model& model, Role role, std::vector<Limb>& limbs) {
    std::vector<std::size_t> leaders;
    double middle = 0;
    for (std::size_t i = 0; i < limbs.size(); ++i) {
        if (limbs[i].role != role || limbs[i].follows) continue;
        leaders.push_back(i);
        middle += limbs[i].centre.x;
    }
    std::ranges::stable_sort(leaders, {}, [&limbs](std::size_t i) { return limbs[i].centre.y; });
    std::array<double, 2> next_sign = {-1, 1};
    for (const std::size_t i : leaders) {
        Limb& limb = limbs[i];
        limb.left = named_left(model.joints[i].name)
                        .value_or(limb.centre.x * double(leaders.size()) > middle);
        double& sign = next_sign[limb.left ? 1 : 0];
        limb.sign = sign;
        sign = -sign;
    }
}

// Weapons and the arms that hold them; with no weapon the right arm; with no arm the head.
void choose_strikers(const Model& model, std::vector<Limb>& limbs) {
    for (std::size_t i = 0; i < limbs.size(); ++i) {
        if (limbs[i].role != Role::weapon || limbs[i].follows) continue;
        limbs[i].strikes = true;
        for (auto above = model.joints[i].parent; above; above = model.joints[*above].parent) {
            if (limbs[*above].role != Role::arm || limbs[*above].follows) continue;
            limbs[*above].strikes = limbs[i].follows = true;
        }
    }
    for (const auto& [role, left] :
         {std::pair(Role::arm, false), {Role::arm, true}, {Role::head, false}}) {
        if (std::ranges::any_of(limbs, &Limb::strikes)) return;
        for (Limb& limb : limbs)
            limb.strikes = limb.role == role && limb.left == left && !limb.follows;
    }
}

std::vector<Limb> find_limbs(const Model& model) {
    std::vector<Limb> limbs(model.joints.size());
    for (const Part& part : model.parts) {
        if (part.joint) limbs[*part.joint] = find_limb(part, model.joints[*part.joint]);
    }
    for (std::size_t i = 0; i < limbs.size(); ++i) {
        const std::optional<std::size_t> parent = model.joints[i].parent;
        limbs[i].follows = parent && limbs[*parent].role == limbs[i].role;
    }
    alternate(model, Role::leg, limbs);
    alternate(model, Role::arm, limbs);
    for (std::size_t i = 0; i < limbs.size(); ++i) {
        const std::optional<std::size_t> parent = model.joints[i].parent;
        if (parent && limbs[i].follows) limbs[i].sign = limbs[*parent].sign;
    }
    choose_strikers(model, limbs);
    return limbs;
}

// As the presets name it: "leg", or "leg-2" if it hangs from another.
std::string part_kind(const Limb& limb) {
    if (limb.role == Role::none) return "";
    return std::string(role_words.at(std::size_t(limb.role))) + (limb.follows ? "-2" : "");
}

Track preset_track(const TomlValue& table, const Limb& limb, double seconds) {
    const std::size_t chosen = table.at("axis").choice("axis", {"x", "y", "z", "axle"});
    const std::size_t ease = table.at("ease").choice("ease", {"smooth", "linear", "sine"});
    const std::vector<TomlValue>& degrees = table.items("degrees");
    const std::vector<TomlValue>& times = table.items("at");
    const double scale = table.find("straighten") != nullptr ? limb.raised_degrees / 90 : 1;
    Track track;
    for (std::size_t i = 0; i < degrees.size(); ++i) {
        const double at =
            times.empty() ? double(i) / double(degrees.size() - 1) : times.at(i).amount;
        TrackKey key{.seconds = at * seconds, .ease = Ease(ease)};
        if (ease == 2) key.ease = i % 2 == 0 ? Ease::sine_in : Ease::sine_out;
        key.value[chosen == 3 ? limb.axle : int(chosen)] = degrees[i].amount * scale;
        track.keys.push_back(key);
    }
    if (const auto* lag = table.find("lag")) track.lag_seconds = lag->amount * seconds;
    if (table.find("alternate") != nullptr && limb.sign < 0) track.lag_seconds += seconds / 2;
    return track;
}

}  // namespace

std::vector<Clip> preset_clips(const Model& model) {
    static const TomlValue presets = built_in_toml("presets/voxel-asset.toml");
    const std::vector<Limb> limbs = find_limbs(model);
    std::vector<Clip> clips;
    for (const TomlValue& preset : presets.entries()) {
        Clip clip{preset.name, preset.at("seconds").amount, preset.at("fps").amount,
                  preset.at("loop").flag()};
        for (std::size_t joint = 0; joint < limbs.size(); ++joint) {
            const TomlValue* table = preset.at("turn").find(part_kind(limbs[joint]));
            if (table == nullptr || (preset.find("strike") != nullptr && !limbs[joint].strikes))
                continue;
            clip.tracks.push_back(preset_track(*table, limbs[joint], clip.seconds));
            clip.tracks.back().joint = joint;
        }
        if (!clip.tracks.empty()) clips.push_back(std::move(clip));
    }
    return clips;
}

}  // namespace voxrender
