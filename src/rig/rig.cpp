#include "rig/rig.h"

#include <mutex>

#include "core/folders.h"
#include "core/text.h"
#include "core/unicode.h"
#include "rig/roles.h"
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

std::string shown_name(const Rig& rig, const std::string& joint) {
    if (!rig.has_roles) return joint;
    const std::string role = joint_role(joint);
    return find_named(rig.parts, role) == nullptr ? role : joint;
}

Names joint_names(const Rig& rig) {
    Names names = names_of(rig.parts);
    for (std::string& name : names) name = shown_name(rig, name);
    if (!contains(names, root_joint)) names.insert(names.begin(), root_joint);
    return names;
}

std::string known_joint(const TomlValue& value, const std::string& name, const Rig& rig,
                        const std::string& what, const Names& others) {
    if (name == root_joint || contains(others, name)) return name;
    for (const std::string& joint : {name, role_joint(name)}) {
        if (find_named(rig.parts, joint) != nullptr) return joint;
    }
    Names known = joint_names(rig);
    append(known, others);
    throw value.error(unknown_name(what, name, known));
}

}  // namespace voxrender
