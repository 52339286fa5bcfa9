// Plays an animation, as appendix C of the glTF 2.0 specification says.
#include <glm/gtc/quaternion.hpp>

#include <algorithm>

#include "formats/gltf/gltf.h"

namespace voxrender {
namespace {

glm::dvec4 unit_quaternion(glm::dvec4 turn) {
    const double length = glm::length(turn);
    return length < 1e-9 ? glm::dvec4(0, 0, 0, 1) : turn / length;
}

glm::dvec4 blend_turns(glm::dvec4 from, glm::dvec4 to, double share) {
    if (glm::dot(from, to) < 0) to = -to;
    const double degrees = 2 * atan2_degrees(glm::length(to - from), glm::length(to + from));
    if (degrees < 1e-6) return from;
    return from * sin_degrees((1 - share) * degrees) + to * sin_degrees(share * degrees);
}

glm::dvec4 track_value(const GltfTrack& track, double seconds) {
    const bool cubic = track.blend == GltfBlend::cubic;
    const auto value = [&](std::size_t key) { return track.values[cubic ? 3 * key + 1 : key]; };
    const std::size_t next =
        std::ranges::upper_bound(track.seconds, seconds) - track.seconds.begin();
    if (next == 0) return value(0);
    const std::size_t last = next - 1;
    if (next == track.seconds.size() || track.blend == GltfBlend::step) return value(last);
    const double span = track.seconds[next] - track.seconds[last];
    const double t = (seconds - track.seconds[last]) / span;
    if (cubic) {
        const glm::dvec4 slopes = (1 - t) * track.values[3 * last + 2] - t * track.values[3 * next];
        return glm::mix(value(last), value(next), eased(Ease::smooth, t)) +
               span * t * (1 - t) * slopes;
    }
    return track.channel == Channel::rotation ? blend_turns(value(last), value(next), t)
                                              : glm::mix(value(last), value(next), t);
}

Transform node_transform(const GltfValues& values) {
    const auto& [offset, rotation, scale] = values;
    const glm::dvec4 turn = unit_quaternion(rotation);
    Transform transform = glm::mat4_cast(glm::dquat(turn.w, turn.x, turn.y, turn.z));
    for (int i = 0; i < 3; ++i)
        transform[i] *= std::abs(scale[i]) < least_gltf_scale ? least_gltf_scale : scale[i];
    transform[3] = glm::dvec4(glm::dvec3(offset), 1);
    return transform;
}

}  // namespace

std::vector<Transform> place_nodes(const GltfFile& file, const std::vector<GltfTrack>& tracks,
                                   double seconds) {
    std::vector<GltfValues> values;
    values.reserve(file.nodes.size());
    for (const GltfNode& node : file.nodes) values.push_back(node.values);
    for (const GltfTrack& track : tracks)
        values[track.node][static_cast<int>(track.channel)] = track_value(track, seconds);
    std::vector<Transform> places;
    places.reserve(file.nodes.size());
    for (const GltfNode& node : file.nodes) {
        const Transform own = node.matrix ? *node.matrix : node_transform(values[places.size()]);
        places.push_back(node.parent ? places[*node.parent] * own : own);
    }
    return places;
}

}  // namespace voxrender
