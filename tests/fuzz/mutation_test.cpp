// A quick, repeatable stand-in for scripts/fuzz.
#include <gtest/gtest.h>

#include <array>
#include <random>

#include "core/files.h"
#include "fuzz/targets.h"
#include "support/folders.h"

namespace voxrender {
namespace {

constexpr int mutation_count = 2000;

void mutate(std::string& bytes, std::mt19937& random) {
    constexpr std::array extremes = {
        "0", "1", "-1", "4096", "99999999999999999999", "\xff\xff\xff\x7f", "\xff\xff\xff\xff"};
    const std::size_t at = random() % bytes.size();
    const std::size_t length = 1 + random() % 12;
    const std::size_t other = random() % bytes.size();
    const std::string_view extreme = extremes[random() % extremes.size()];
    switch (random() % 5) {
        case 0:
            bytes[at] = char(random());
            break;
        case 1:
            bytes.erase(at, length);
            break;
        case 2:
            bytes.insert(at, bytes.substr(other, length));
            break;
        case 3:
            bytes.replace(at, extreme.size(), extreme);
            break;
        default:
            if (const auto digit = bytes.find_first_of("0123456789", at); digit < bytes.size()) {
                bytes.replace(digit, 1, extreme);
            }
    }
}

// In a buffer of its exact size, so that a sanitizer sees a read past the end.
bool try_exactly(const Path& seed, std::string_view bytes) {
    const std::vector<char> copy(bytes.begin(), bytes.end());
    return try_reader(extension_of(seed), {copy.data(), copy.size()});
}

struct Seed : testing::TestWithParam<const char*> {
    Path path = project_folder() / "tests/fuzz/seeds" / GetParam();
    std::string whole = read_file(path);
};

TEST_P(Seed, EveryTruncationIsRefused) {
    ASSERT_TRUE(try_exactly(path, whole));
    for (std::size_t size = 0; size <= whole.find_last_not_of('\n'); ++size) {
        EXPECT_FALSE(try_exactly(path, whole.substr(0, size))) << size;
    }
}

TEST_P(Seed, MutationsAreRefusedOrGiveASoundModel) {
    std::mt19937 random(1);
    int accepted = 0;
    for (int round = 0; round < mutation_count; ++round) {
        std::string bytes = whole;
        for (int edit = 0; edit <= round % 2; ++edit) mutate(bytes, random);
        ASSERT_NO_THROW(accepted += try_exactly(path, bytes) ? 1 : 0) << "round " << round;
    }
    EXPECT_GT(accepted, 0);
    EXPECT_LT(accepted, mutation_count);
}

INSTANTIATE_TEST_SUITE_P(Readers, Seed, testing::Values("scene.vox", "walker.json", "sign.ashfox"));

}  // namespace
}  // namespace voxrender
