#include "cli/job_command.h"

namespace voxrender {

Command sheet_command() {
    return job_command("sheet",
                       "Draw a labelled contact sheet, of every pose unless told otherwise",
                       JobKind::sheet);
}

}  // namespace voxrender
