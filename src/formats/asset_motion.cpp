// Motions for a voxel asset, made from the names of its parts. It faces -Y, so its left is +X and
// a negative turn about X swings a hanging limb forward.
#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.h"
#include "formats/asset.h"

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
        return rest.empty() || std::ranges::count(affixes, rest) > 0;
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

// Each of these gives a limb's turn in degrees about X, Y and Z, at a phase from 0 to 1.

glm::dvec3 idle(const Limb& limb, double phase) {
    const double wave = sin_degrees(360 * phase);
    if (limb.role == Role::head && !limb.follows) return {0, 0, 10 * wave};
    if (limb.role == Role::arm) return {3 * wave, 0, 0};
    if (limb.role == Role::tail) return {0, 0, 12 * sin_degrees(720 * phase)};
    return {0, 0, 0};
}

glm::dvec3 stride(const Limb& limb, double phase, double reach) {
    const double swing = reach * limb.sign * sin_degrees(360 * phase);
    // A knee bends back while its leg comes forward, and an elbow only ever forward.
    const double lift = reach * std::max(0.0, limb.sign * cos_degrees(360 * phase));
    glm::dvec3 turn(0.0);
    if (limb.role == Role::leg) turn.x = limb.follows ? lift : -swing;
    if (limb.role == Role::arm) turn.x = limb.follows ? 0.3 * (swing - reach) : 0.8 * swing;
    if (limb.role == Role::head && !limb.follows) turn.x = 0.1 * reach * sin_degrees(720 * phase);
    if (limb.role == Role::tail) turn.z = 0.5 * swing;
    if (limb.role == Role::wheel && !limb.follows) turn[limb.axle] = 360 * phase;
    return turn;
}

glm::dvec3 walk(const Limb& limb, double phase) {
    return stride(limb, phase, 28);
}

glm::dvec3 run(const Limb& limb, double phase) {
    return stride(limb, phase, 50);
}

// From rest to the wind-up, fast to the blow, and back.
double blow(double phase, double wind_up, double impact) {
    const auto ease = [phase](double start, double end) {
        const double share = std::clamp((phase - start) / (end - start), 0.0, 1.0);
        return share * share * (3 - 2 * share);
    };
    return wind_up * ease(0, 0.4) + (impact - wind_up) * ease(0.4, 0.6) - impact * ease(0.7, 1);
}

glm::dvec3 attack(const Limb& limb, double phase) {
    if (!limb.strikes) return {0, 0, 0};
    if (limb.role == Role::arm) return {blow(phase, -130, -35), 0, 0};
    if (limb.role == Role::head) return {blow(phase, -20, 25), 0, 0};
    return {limb.follows ? blow(phase, 0, 45) : blow(phase, -45, 60), 0, 0};
}

struct Preset {
    const char* name;
    double seconds;
    double fps;
    bool loops;
    glm::dvec3 (*turn)(const Limb&, double phase);
};

constexpr std::array<Preset, 4> presets = {{{"idle", 2, 12, true, idle},
                                            {"walk", 1, 12, true, walk},
                                            {"run", 0.6, 20, true, run},
                                            {"attack", 0.75, 16, false, attack}}};

}  // namespace

std::vector<ModelClip> preset_clips(const Model& model) {
    const std::vector<Limb> limbs = find_limbs(model);
    std::vector<ModelClip> clips;
    for (const Preset& preset : presets) {
        const auto moves = [&preset](const Limb& limb) {
            return preset.turn(limb, 0.3) != glm::dvec3(0.0);
        };
        if (std::ranges::none_of(limbs, moves)) continue;
        const auto joints_at = [limbs, preset](double seconds) {
            const double rounds = seconds / preset.seconds;
            const double phase =
                preset.loops ? rounds - std::floor(rounds) : std::clamp(rounds, 0.0, 1.0);
            std::vector<glm::dmat3> turns;
            turns.reserve(limbs.size());
            for (const Limb& limb : limbs)
                turns.push_back(euler_rotation(preset.turn(limb, phase)));
            return turns;
        };
        clips.push_back({preset.name, preset.seconds, preset.fps, preset.loops, joints_at});
    }
    return clips;
}

}  // namespace voxrender
