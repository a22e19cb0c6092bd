// The formats are those of cgroups(7) and proc(5).
#include "io/cpu_quota.hpp"

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace rsakit::app::io {
namespace {

constexpr unsigned unlimited = UINT_MAX;

bool lists_cpu(const std::string& list) {
    return ("," + list + ",").find(",cpu,") != std::string::npos;
}

struct Group {
    bool v1 = false;
    std::string path;  ///< Ends in a slash. Empty if there is none.
};

std::string with_slash(const std::string& path) {
    return path.empty() || path.back() != '/' ? path + '/' : path;
}

/// From lines "number:controllers:path". Where both versions are mounted, v1 may have the CPU.
Group own_group(const std::string& root) {
    std::ifstream file(root + "/proc/self/cgroup");
    Group group;
    for (std::string number, controllers, path; std::getline(file, number, ':') &&
                                                std::getline(file, controllers, ':') &&
                                                std::getline(file, path);) {
        if (lists_cpu(controllers)) return {true, with_slash(path)};
        if (number == "0") group.path = with_slash(path);
    }
    return group;
}

/// mountinfo writes a blank or a backslash as a backslash and three octal digits.
std::string unescaped(std::string path) {
    for (std::size_t i = 0; (i = path.find('\\', i)) != std::string::npos; ++i) {
        const long code = std::strtol(path.substr(i + 1, 3).c_str(), nullptr, 8);
        path.replace(i, 4, 1, static_cast<char>(code));
    }
    return path;
}

/// No limit is written as -1 in v1, and as "max" in v2.
unsigned quota_in(const std::string& folder, bool v1) {
    long long quota = 0, period = 0;
    if (v1) {
        std::ifstream(folder + "cpu.cfs_quota_us") >> quota;
        std::ifstream(folder + "cpu.cfs_period_us") >> period;
    } else {
        std::ifstream(folder + "cpu.max") >> quota >> period;
    }
    if (quota <= 0 || period <= 0) return unlimited;
    return static_cast<unsigned>(std::min<long long>((quota - 1) / period + 1, unlimited));
}

/// Of the folder `mount + below`, and of each above it as far as `mount`.
unsigned least_quota(const std::string& mount, const std::string& below, bool v1) {
    unsigned least = quota_in(mount, v1);
    for (std::size_t end = 0; (end = below.find('/', end)) != std::string::npos;)
        least = std::min(least, quota_in(mount + below.substr(0, ++end), v1));
    return least;
}

}  // namespace

std::optional<unsigned> cpu_quota(const std::string& root) {
    const Group group = own_group(root);
    // Such a group is outside this namespace, so no mount shows it.
    if (group.path.rfind("/../", 0) == 0) return std::nullopt;

    unsigned least = unlimited;
    std::ifstream mounts(root + "/proc/self/mountinfo");
    for (std::string line; std::getline(mounts, line);) {
        std::istringstream fields(line);
        std::string other, top, mount, type, options;
        fields >> other >> other >> other >> top >> mount;
        while (fields >> other && other != "-") {
        }
        fields >> type >> other >> options;
        if (group.v1 ? type != "cgroup" || !lists_cpu(options) : type != "cgroup2") continue;

        // A container is often shown only its own part of the tree, from `top` down.
        top = with_slash(unescaped(top));
        if (group.path.rfind(top, 0) != 0) continue;
        least = std::min(least, least_quota(root + with_slash(unescaped(mount)),
                                            group.path.substr(top.size()), group.v1));
    }
    return least != unlimited ? std::optional(least) : std::nullopt;
}

}  // namespace rsakit::app::io
