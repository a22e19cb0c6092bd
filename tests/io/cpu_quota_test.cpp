#include "io/cpu_quota.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>

#include "support/catch.hpp"

namespace rsakit::app::io {
namespace {

namespace fs = std::filesystem;

/// On a system that has just these files; 0 for no limit.
unsigned quota_with(const char* groups, const std::string& mounts,
                    std::map<std::string, std::string> files) {
    std::string root = fs::temp_directory_path() / "rsakit-test-XXXXXX";
    REQUIRE(mkdtemp(root.data()) != nullptr);
    files["/proc/self/cgroup"] = groups;
    files["/proc/self/mountinfo"] = "20 1 8:1 / / rw - ext4 /dev/sda1 rw\n" + mounts;
    for (const auto& [name, contents] : files) {
        fs::create_directories(fs::path(root + name).parent_path());
        std::ofstream(root + name) << contents;
    }
    const unsigned quota = cpu_quota(root).value_or(0);
    fs::remove_all(root);
    return quota;
}

constexpr const char* v2 = "30 20 0:26 / /cg rw shared:4 master:1 - cgroup2 cgroup2 rw\n";

TEST_CASE("a quota is rounded up to whole cores") {
    const auto of = [](const char* limit) {
        return quota_with("0::/\n", v2, {{"/cg/cpu.max", limit}});
    };
    CHECK(of("200000 100000\n") == 2);
    CHECK(of("200001 100000\n") == 3);
    CHECK(of("1000 100000\n") == 1);
    for (const char* none : {"max 100000\n", "", "5 0\n", "100000\n", "9223372036854775807 1\n"})
        CHECK(of(none) == 0);
}

TEST_CASE("the strictest of a group and those above it counts") {
    const auto of = [](const char* groups) {
        return quota_with(groups, v2,
                          {{"/cg/a/cpu.max", "300 100"},
                           {"/cg/a/b:c/cpu.max", "max 100"},
                           {"/cg/a/b:c/loose/cpu.max", "800 100"},
                           {"/cg/a/b:c/tight/cpu.max", "200 100"},
                           {"/cpu.max", "100 100"}});
    };
    CHECK(of("0::/a/b:c/loose\n") == 3);
    CHECK(of("0::/a/b:c/tight\n") == 2);
    CHECK(of("0::/other\n") == 0);
    CHECK(of("0::/../cg/a\n") == 0);
    CHECK(of("") == 0);
}

TEST_CASE("a container sees its own v1 group at the top of a mount") {
    const std::string mounts =
        std::string(v2) +
        "31 20 0:27 /docker/ab /set rw - cgroup cgroup rw,cpuset\n"
        "32 20 0:28 /docker/ab /my\\040cpu rw - cgroup cgroup rw,cpu,cpuacct\n";
    const auto of = [&](const char* groups, const char* quota) {
        return quota_with(groups, mounts,
                          {{"/my cpu/cpu.cfs_quota_us", quota},
                           {"/my cpu/cpu.cfs_period_us", "100000\n"},
                           {"/set/cpu.cfs_quota_us", "1\n"},
                           {"/set/cpu.cfs_period_us", "1\n"},
                           {"/cg/cpu.max", "1 1\n"}});
    };
    const char* inside = "0::/\n5:cpuset:/x\n4:cpu,cpuacct:/docker/ab\n";
    CHECK(of(inside, "350000\n") == 4);
    CHECK(of(inside, "-1\n") == 0);
    CHECK(of("4:cpu,cpuacct:/docker/ab/job\n", "350000\n") == 4);
    CHECK(of("4:cpu,cpuacct:/docker/abc\n", "350000\n") == 0);
}

}  // namespace
}  // namespace rsakit::app::io
