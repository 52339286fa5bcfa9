#include "rig/rig.h"

#include <mutex>

#include "core/folders.h"
#include "core/text.h"
#include "core/unicode.h"
#include "rig/values.h"

namespace voxrender {

const Names& built_in_rig_names() {
    static const Names names = {"humanoid", "creature"};
    return names;
}

std::shared_ptr<const Rig> load_rig(const std::string& name) {
    if (name.empty() || name == guessed_rig_name) return load_rig(built_in_rig_names().front());
    if (contains(built_in_rig_names(), name)) {
        static std::mutex mutex;
        static std::map<std::string, std::shared_ptr<const Rig>> parsed;
        const std::scoped_lock lock(mutex);
        auto& rig = parsed[name];
        if (!rig) rig = std::make_shared<Rig>(parse_rig(built_in_toml("rigs/" + name + ".toml")));
        return rig;
    }
    const Path path = name;
    if (!path.has_extension() && !path_exists(path)) {
        throw Error(path, unknown_name("rig", path.filename().string(), built_in_rig_names()) +
                              ", auto, or a rig file");
    }
    Rig rig = parse_rig(read_table(path));
    rig.file = path;
    if (rig.name.empty()) rig.name = composed(path.stem().string());
    if (!rig.poses.empty()) rig.poses = stored_path(path.parent_path(), rig.poses.string());
    for (RigPart& part : rig.parts) {
        if (part.source && !part.source->file.empty())
            part.source->file = stored_path(path.parent_path(), part.source->file.string());
    }
    return std::make_shared<Rig>(std::move(rig));
}

Names joint_names(const Rig& rig) {
    Names names = names_of(rig.parts);
    if (!contains(names, root_joint)) names.insert(names.begin(), root_joint);
    return names;
}

}  // namespace voxrender
