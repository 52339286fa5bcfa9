#include "image/oiio.h"

#include <dlfcn.h>

#include "core/error.h"

namespace voxrender {

const OiioModule& load_oiio(const Path& name) {
    static const OiioModule* const module = [&] {
        const Path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
        Path file = folder / VOXRENDER_MODULE_NAME;
        if (!exists(file)) file = folder / VOXRENDER_MODULE_FOLDER / VOXRENDER_MODULE_NAME;
        void* library = dlopen(file.lexically_normal().c_str(), RTLD_LAZY | RTLD_LOCAL);
        const void* found = library != nullptr ? dlsym(library, "voxrender_oiio") : nullptr;
        if (found != nullptr) return static_cast<const OiioModule*>(found);
        throw Error(
            name, std::string("this format needs the OpenImageIO module, which did not load\n  ") +
                      dlerror() + "\n  PNG and WebP work without it");
    }();
    return *module;
}

}  // namespace voxrender
