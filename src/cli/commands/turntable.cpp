#include "cli/job_command.h"

namespace voxrender {

Command turntable_command() {
    return job_command(
        "turntable", "Turn a model: .webp, .gif, .png, .mp4, .webm, or numbered frames in a folder",
        JobKind::turntable);
}

}  // namespace voxrender
