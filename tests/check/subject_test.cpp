// Which characters are posed, and how grave a finding is.
#include "check/subject.h"

#include <gtest/gtest.h>

#include "core/text.h"

namespace voxrender {
namespace {

CheckSubject supplying(const std::string& path, Names supplies,
                       const std::string& rig = "humanoid") {
    const bool has_body = contains(supplies, "torso");
    return {.path = path,
            .from_folder = true,
            .rig = load_rig(rig),
            .is_piece = true,
            .has_body = has_body,
            .is_body = path == "corpo.vox",
            .supplies = std::move(supplies)};
}

// As "a+b a*", where a star marks the file that is tried.
std::string trials_text(const std::vector<Trial>& trials) {
    Names texts;
    for (const Trial& trial : trials) {
        Names files;
        for (const CheckSubject* file : trial.files) {
            files.push_back(file->path.stem().string() + (file == trial.tried ? "*" : ""));
        }
        texts.push_back(join(files, "+"));
    }
    return join(texts, " ");
}

struct Trials : testing::Test {
    const CheckSubject body = supplying("corpo.vox", {"torso", "cabeca"});
    const CheckSubject face = supplying("face.vox", {"cabeca"});
    const CheckSubject hair = supplying("hair.vox", {"cabelo"});
    const CheckSubject helmet = supplying("helmet.vox", {"elmo"});
    const CheckSubject sword = supplying("sword.vox", {"espada"});
    const CheckSubject katana = supplying("katana.vox", {"katana"});
    const CheckSubject shield = supplying("shield.vox", {"escudo"});
    const CheckSubject beast = supplying("beast.vox", {}, "creature");
};

}  // namespace

TEST_F(Trials, FilesThatGoTogetherAreOneCharacter) {
    EXPECT_EQ(trials_text(named_characters({&body, &hair, &sword, &shield})),
              "corpo+hair+sword+shield");
}

TEST_F(Trials, AFileThatLosesItsSocketOrItsSlotIsTriedWithoutItsRivals) {
    EXPECT_EQ(trials_text(named_characters({&sword, &shield, &katana})),
              "sword+shield+katana sword*+shield");
    EXPECT_EQ(trials_text(named_characters({&hair, &helmet})), "hair+helmet hair*");
    EXPECT_EQ(trials_text(named_characters({&body, &face})), "corpo+face corpo*");
}

TEST_F(Trials, EachRigHasItsOwnCharacter) {
    EXPECT_EQ(trials_text(named_characters({&body, &beast, &sword})), "corpo+sword beast");
}

TEST_F(Trials, AFolderTriesEachSkinThatCanBeLoadedAndHasABodyToGoOn) {
    std::vector<CheckSubject> folder = {body, sword, beast, hair, face};
    folder[3].findings = {{.severity = Severity::error}};
    folder[4].findings = {{.severity = Severity::warning}};
    EXPECT_EQ(trials_text(folder_bodies(folder)), "corpo");
    EXPECT_EQ(trials_text(folder_skins(folder, {})), "sword* face*");
}

TEST(Rules, TheUserOutranksTheRigAndTheLastGlobWins) {
    Severities user;
    set_severity(user, "joint-*", "error", "--rule");
    set_severity(user, "joint-cap", "off", "--rule");
    const Severities rig = {{"joint-hole", Severity::note}, {"hat-band", Severity::note}};
    EXPECT_EQ(severity_of("joint-hole", user, rig), Severity::error);
    EXPECT_EQ(severity_of("joint-cap", user, rig), Severity::off);
    EXPECT_EQ(severity_of("hat-band", user, rig), Severity::note);
    EXPECT_EQ(severity_of("quad-budget", user, rig), Severity::warning);
}

}  // namespace voxrender
