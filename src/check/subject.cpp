#include "check/subject.h"

#include <algorithm>

#include "core/text.h"

namespace voxrender {
namespace {

// The slots that it fills or hides, and the sockets that it hangs in.
Names places_taken(const CheckSubject& subject) {
    Names places;
    if (!subject.is_piece) return places;
    for (const std::string& name : subject.supplies) {
        const Item* item = find_named(subject.rig->items, name);
        if (const RigPart* part = find_named(subject.rig->parts, item ? item->part : name)) {
            places.push_back(part->slot);
            append(places, part->hides);
        } else if (item != nullptr) {
            append(places, item->drawn);
            append(places, item->stowed);
        }
    }
    return places;
}

void add_replaced(const std::vector<const CheckSubject*>& files, std::vector<Trial>& trials) {
    std::vector<Names> places(files.size());
    std::ranges::transform(files, places.begin(), [](auto* file) { return places_taken(*file); });
    for (std::size_t tried = 0; tried < files.size(); ++tried) {
        Trial trial{.tried = files[tried]};
        bool replaced = false;
        for (std::size_t i = 0; i < files.size(); ++i) {
            const bool rival = i != tried && std::ranges::find_first_of(places[i], places[tried]) !=
                                                 places[i].end();
            replaced |= rival && i > tried;
            // An earlier body stays, for the parts that this file lacks.
            if (!rival || (i < tried && files[i]->has_body)) trial.files.push_back(files[i]);
        }
        if (replaced) trials.push_back(std::move(trial));
    }
}

}  // namespace

std::vector<Trial> folder_bodies(std::span<const CheckSubject> subjects) {
    std::vector<Trial> trials;
    for (const CheckSubject& subject : subjects) {
        if (subject.from_folder && subject.is_body) trials.push_back({{&subject}});
    }
    return trials;
}

std::vector<Trial> folder_skins(std::span<const CheckSubject> subjects,
                                std::span<const Path> worn) {
    std::vector<Trial> trials;
    for (const CheckSubject& subject : subjects) {
        if (!subject.from_folder || !subject.is_piece || subject.is_body) continue;
        if (subject.rig->body.empty() || is_one_of(subject.path, worn)) continue;
        const auto is_error = [](const Finding& finding) { return fails(finding, false); };
        if (std::ranges::any_of(subject.findings, is_error)) continue;
        trials.push_back({{&subject}, &subject});
    }
    return trials;
}

std::vector<Trial> named_characters(const std::vector<const CheckSubject*>& named) {
    std::vector<Trial> wholes;
    for (const CheckSubject* file : named) {
        const auto of_another_rig = [&](const CheckSubject* other) {
            return file->rig && other->rig && file->rig->name != other->rig->name;
        };
        auto whole = std::ranges::find_if(wholes, [&](const Trial& trial) {
            return std::ranges::none_of(trial.files, of_another_rig);
        });
        if (whole == wholes.end()) whole = wholes.emplace(whole);
        whole->files.push_back(file);
    }
    std::vector<Trial> trials = wholes;
    for (const Trial& whole : wholes) add_replaced(whole.files, trials);
    return trials;
}

}  // namespace voxrender
