#include "bench/work/commands.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <sstream>

#include <rsakit/error.hpp>
#include <rsakit/text.hpp>

#include "formats/write_key.hpp"
#include "io/input.hpp"
#include "io/output.hpp"
#include "io/system.hpp"
#include "jwt/signer.hpp"

namespace rsakit::bench {
namespace {

namespace io = app::io;

class TemporaryFolder {
public:
    TemporaryFolder() {
        const char* parent = std::getenv("TMPDIR");
        path_ = std::string(parent != nullptr && *parent != 0 ? parent : "/tmp") + "/rsakit-XXXXXX";
        if (mkdtemp(path_.data()) == nullptr) io::fail("create", io::quote_path(path_));
    }
    TemporaryFolder(const TemporaryFolder&) = delete;
    ~TemporaryFolder() {
        for (const std::string& file : files_) unlink(file.c_str());
        rmdir(path_.c_str());
    }

    /// The path of a file that will be removed with the folder.
    std::string reserve(const std::string& name) { return files_.emplace_back(path_ + '/' + name); }
    std::string write(const std::string& name, ByteView contents, bool secret = false) {
        std::string path = reserve(name);
        io::OutputRules rules;
        rules.owner_only = secret;
        io::Output output(path, rules);
        output.write(contents);
        output.commit();
        return path;
    }

private:
    std::string path_;
    std::vector<std::string> files_;
};

/// A folder with a key and messages, and the command that signs them.
struct SignCommand {
    SignCommand(const Problem& problem, std::size_t files)
        : key(folder.write("key.pem", formats::write_key(problem.key, {}), /*secret=*/true)) {
        for (std::size_t i = 0; i < files; ++i) {
            messages.push_back(folder.write(std::to_string(i), problem.messages[i]));
            signatures.push_back(folder.reserve(std::to_string(i) + ".sig"));
        }
    }

    void run() {
        std::vector<char*> arguments;
        arguments.reserve(words.size() + 1);
        for (std::string& word : words) arguments.push_back(word.data());
        arguments.push_back(nullptr);
        pid_t child = 0;
        errno = posix_spawn(&child, arguments[0], nullptr, nullptr, arguments.data(),
                            io::environment());
        if (errno != 0) io::fail("run", io::quote_path(words[0]));
        int status = 0;
        if (waitpid(child, &status, 0) != child || status != 0) {
            throw Error(ErrorCode::self_check, words[0] + " " + words[1] + " failed");
        }
    }

    Answers answers() const {
        Answers answers;
        for (const std::string& path : signatures) {
            answers.push_back(copy_of(io::Input(path).read_up_to(4096)));
        }
        return answers;
    }

    TemporaryFolder folder;
    std::string key;
    std::vector<std::string> messages, signatures, words;
};

std::string token_header() {
    return app::jwt::encode_header(*app::jwt::find_algorithm("RS256"), {{"typ", "JWT"}});
}

Bytes decoded(std::string_view base64) {
    return copy_of(decode(base64, TextCode::base64).value_or(SecretBytes()));
}

Work work_of(const std::shared_ptr<SignCommand>& command) {
    Work work = {[command](std::size_t /*first*/, std::size_t /*end*/, std::size_t calls) {
                     for (; calls != 0; --calls) command->run();
                 },
                 [command] { return command->answers(); },
                 [command] {
                     for (const std::string& path : command->signatures) unlink(path.c_str());
                 }};
    work.facts.clock = Clock::wall;
    return work;
}

}  // namespace

Work our_command(const Problem& problem, std::size_t files, unsigned jobs) {
    const auto command = std::make_shared<SignCommand>(problem, files);
    command->words = {io::own_program(), "sign", "-q", "-k", command->key};
    if (jobs != 0) command->words.push_back("-j" + std::to_string(jobs));
    command->words.insert(command->words.end(), command->messages.begin(), command->messages.end());
    return work_of(command);
}

Bytes stream_message(Op op, ByteView random) {
    const std::string record = encode(random, TextCode::hex);
    if (op == Op::sign_lines) return copy_of(record);
    const std::string claims =
        R"({"iss":"bench","aud":"api","exp":4102444800,"sub":")" + record + "\"}";
    return copy_of(token_header() + encode(claims, TextCode::base64url));
}

Work our_stream(const Problem& problem, std::size_t count, unsigned jobs) {
    const bool tokens = problem.task.op == Op::sign_tokens;
    const std::size_t header_size = token_header().size();
    std::string lines;
    for (std::size_t i = 0; i < count; ++i) {
        const ByteView message = problem.messages[i];
        lines +=
            tokens ? ByteView(decoded(message.text().substr(header_size))).text() : message.text();
        lines += '\n';
    }
    const auto command = std::make_shared<SignCommand>(problem, 0);
    const std::string output = command->signatures.emplace_back(command->folder.reserve("out"));
    command->words = {io::own_program(),
                      "sign",
                      "--lines",
                      "-q",
                      "-k",
                      command->key,
                      "-j" + std::to_string(jobs),
                      "-o",
                      output,
                      command->folder.write("in", lines)};
    if (tokens) {
        command->words.insert(command->words.begin() + 1, "jwt");
        command->words.emplace_back("--no-kid");  // The messages were made without the key.
    }

    Work work = work_of(command);
    work.answers = [output, tokens] {
        const SecretBytes written = io::Input(output).read_up_to(SIZE_MAX);
        std::istringstream text{std::string(ByteView(written).text())};
        Answers answers;
        for (std::string line; std::getline(text, line);)
            answers.push_back(decoded(tokens ? line.substr(line.rfind('.') + 1)
                                             : line.substr(0, line.find('\t'))));
        return answers;
    };
    return work;
}

Work openssl_command(const std::string& program, const Problem& problem) {
    const auto command = std::make_shared<SignCommand>(problem, 1);
    command->words = {program,
                      "dgst",
                      "-sha256",
                      "-sign",
                      command->key,
                      "-out",
                      command->signatures[0],
                      command->messages[0]};
    return work_of(command);
}

}  // namespace rsakit::bench
