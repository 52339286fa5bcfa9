#include "golden/earlier/restore.h"

#include <algorithm>

#include "golden/earlier/temporary.h"
#include "golden/store/sources.h"

namespace voxrender {

Path restore_origin(const Suite& suite, const Origin& origin, const Path& top) {
    Path home = mirrored(top, std::filesystem::absolute(suite.file).parent_path());
    std::error_code failure;                             // Reading will report it.
    std::filesystem::create_directories(home, failure);  // A path may lead up out of it.
    for (const auto& [name, hash] : origin.files) {
        write_file(place_under(top, home, name), read_source(suite, name, hash));
    }
    return home;
}

TestedJob plan_origin(const Suite& suite, const Origin& origin, const Manifest& manifest) {
    const TemporaryFolder top;
    const Path home = restore_origin(suite, origin, top.path);
    const Suite earlier{.file = home / suite.file.filename()};
    SuiteJob job = stored_job(origin.job, home);
    SubjectOptions& subject = job.options.subject;
    if (subject.each.size() != origin.each.size()) {
        throw Damaged(job.name, "its manifest does not say which files it was drawn from");
    }

    CharacterOptions& character = subject.character;
    const auto bring_home = [&](Path& file) {
        if (!file.has_root_path() || is_within(file, top.path)) return;
        file = place_under(top.path, home, input_name(suite, file));
    };
    std::ranges::for_each(character.files, bring_home);
    for (HeldFile& held : character.hold) bring_home(held.file);
    for (Path* file : {&character.dress.face, &character.moves.table, &character.palette,
                       &job.options.light.colors}) {
        bring_home(*file);
    }

    // The job may name a model that these cells do not show, such as another set's weapon. Any
    // version of that will do.
    const auto cannot_supply = [&](const Path& file) {
        if (path_exists(file)) return false;
        const std::string name = input_name(earlier, file);
        const Path current = input_path(suite, name);
        if (!path_exists(current)) return true;
        write_file(place_under(top.path, home, name), read_file(current));
        return false;
    };
    std::erase_if(character.files, cannot_supply);
    for (std::size_t i = 0; i < origin.each.size(); ++i) {
        subject.each[i].match = place_under(top.path, home, origin.each[i]);
        std::ignore = cannot_supply(subject.each[i].match);
    }
    // That folder is found by its body, which these cells may not show either.
    if (!origin.assets.empty()) {
        std::error_code failure;  // Planning will report it.
        character.dress.assets = place_under(top.path, home, origin.assets);
        std::filesystem::create_directories(character.dress.assets, failure);
    }
    subject.must_move = job.options.camera.must_focus = false;
    if (!suite.jobs.empty())
        job.options.light.settings.isa = suite.jobs[0].options.light.settings.isa;
    TestedJob planned = plan_tested_job(earlier, job, manifest, {});
    planned.require_whole();
    return planned;
}

}  // namespace voxrender
