#include "export/export.h"

namespace voxrender {

std::vector<Take> list_takes(const Moves& moves, const PosedCharacter& posed,
                             const FrameOptions& options) {
    std::vector<Take> takes;
    std::size_t first = 0;
    for (const Pose& pose : moves.poses)
        takes.push_back({.name = pose.name, .keys = {{0, first++}}});
    for (const Clip& clip : moves.clips) {
        std::size_t frames = 1;
        while (first + frames < posed.scenes.size() && posed.scenes[first + frames].frame != 0)
            ++frames;
        Take take{clip.name, &clip, clip.seconds, options.fps.value_or(clip.fps)};
        if (options.fps && (options.frames || clip.frame_count > 0))
            take.seconds = frames / *options.fps;
        // A file's own frames each show for as long, the last one too.
        const bool ends_on_last = !clip.loops && clip.frame_count == 0 && frames > 1;
        const std::size_t steps = ends_on_last ? frames - 1 : frames;
        for (std::size_t step = 0; step <= (take.seconds > 0 ? steps : 0); ++step) {
            const std::size_t frame = clip.loops ? step % frames : std::min(step, frames - 1);
            take.keys.emplace_back(take.seconds * step / steps, first + frame);
        }
        takes.push_back(std::move(take));
        first += frames;
    }
    return takes;
}

}  // namespace voxrender
