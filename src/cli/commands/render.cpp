#include "cli/job_command.h"

namespace voxrender {

Command render_command() {
    return job_command("render",
                       "Draw a strip of directions or views, or one for each model in a folder",
                       JobKind::render);
}

}  // namespace voxrender
