// Other programs, run during a test.
#pragma once

#include <cstdlib>
#include <stdexcept>

#include "formats/text/base64.hpp"
#include "samples.hpp"

namespace rsakit::test {

inline bool installed(const std::string& program) {
    return std::system(("command -v " + program + " >/dev/null").c_str()) == 0;
}

/// A scratch folder with a fresh key in the file `key`.
class Peers {
public:
    Peers() {
        const char* parent = std::getenv("TMPDIR");
        folder_ = std::string(parent ? parent : "/tmp") + "/rsakit-keys-XXXXXX";
        if (!mkdtemp(folder_.data())) throw std::runtime_error("cannot make " + folder_);
        pem = run("openssl genrsa -out key 2048 && cat key");
        key = find_key(pem, KeyPart::private_key);
    }
    Peers(const Peers&) = delete;
    Peers& operator=(const Peers&) = delete;
    ~Peers() {
        if (std::system(("rm -r '" + folder_ + "'").c_str()) != 0) std::perror("rm");
    }

    /// What a shell command prints. It must succeed.
    std::string run(const std::string& command) const {
        FILE* pipe = popen(("cd '" + folder_ + "' && umask 077 && (" + command +
                            ") 2>errors </dev/null || { cat errors; exit 1; }")
                               .c_str(),
                           "r");
        if (!pipe) throw std::runtime_error("cannot run " + command);
        std::string output;
        for (int c = 0; (c = std::fgetc(pipe)) != EOF;) output += static_cast<char>(c);
        if (pclose(pipe) != 0) throw std::runtime_error(command + " failed: " + output);
        return output;
    }

    void save(const std::string& name, const std::string& contents) const {
        run("echo " + formats::to_base64(contents) + " | openssl base64 -d -A >" + name);
    }

    std::string pem;
    Sample key;

private:
    std::string folder_;
};

}  // namespace rsakit::test
