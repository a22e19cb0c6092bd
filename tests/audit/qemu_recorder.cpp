// A plugin for qemu-aarch64, which records what a program does between each two calls of
// trace_mark(). Its one argument is to=PATH, and for each such stretch it appends to that:
//
//     two counts, of 64 bits each
//     so many instructions, of 32 bits, in the order that they ran
//     so many addresses, of 64 bits: of each run of straight code, and of each load and store
//
// qemu installs no header for plugins, so the part of its interface that this uses is declared
// here.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <string>
#include <vector>

#include "trace_mark.hpp"

extern "C" {
struct Translation;
struct Instruction;
void qemu_plugin_register_vcpu_tb_trans_cb(std::uint64_t id, void (*)(std::uint64_t, Translation*));
void qemu_plugin_register_vcpu_tb_exec_cb(Translation*, void (*)(unsigned, void*), int flags,
                                          void*);
void qemu_plugin_register_vcpu_mem_cb(Instruction*,
                                      void (*)(unsigned, std::uint32_t, std::uint64_t, void*),
                                      int flags, int directions, void*);
std::uint64_t qemu_plugin_tb_vaddr(const Translation*);
std::size_t qemu_plugin_tb_n_insns(const Translation*);
Instruction* qemu_plugin_tb_get_insn(const Translation*, std::size_t index);
const void* qemu_plugin_insn_data(const Instruction*);
}

namespace {

constexpr int no_registers = 0;
constexpr int loads_and_stores = 3;

struct StraightCode {
    std::uint64_t address;
    std::vector<std::uint32_t> instructions;
    bool marks;
};

struct Recorder {
    std::string path;
    std::deque<StraightCode> code;
    bool recording = false;
    std::vector<std::uint32_t> instructions;
    std::vector<std::uint64_t> addresses;

    template <class T>
    static void write(const std::vector<T>& items, std::FILE* file) {
        if (std::fwrite(items.data(), sizeof(T), items.size(), file) != items.size()) std::abort();
    }

    void save() {
        std::FILE* const file = std::fopen(path.c_str(), "ab");
        if (file == nullptr) std::abort();
        write<std::uint64_t>({instructions.size(), addresses.size()}, file);
        write(instructions, file);
        write(addresses, file);
        if (std::fclose(file) != 0) std::abort();
        instructions.clear();
        addresses.clear();
    }
};

Recorder* recorder = nullptr;

void on_access(unsigned /*cpu*/, std::uint32_t /*kind*/, std::uint64_t address, void* /*data*/) {
    if (recorder->recording) recorder->addresses.push_back(address);
}

void on_entry(unsigned /*cpu*/, void* data) {
    const auto& [address, instructions, marks] = *static_cast<const StraightCode*>(data);
    if (marks) {
        if (recorder->recording) recorder->save();
        recorder->recording = !recorder->recording;
    } else if (recorder->recording) {
        recorder->addresses.push_back(address | rsakit::audit::code_address);
        recorder->instructions.insert(recorder->instructions.end(), instructions.begin(),
                                      instructions.end());
    }
}

void on_translation(std::uint64_t /*id*/, Translation* translation) {
    StraightCode& code = recorder->code.emplace_back();
    code.address = qemu_plugin_tb_vaddr(translation);
    for (std::size_t i = 0; i < qemu_plugin_tb_n_insns(translation); ++i) {
        Instruction* const instruction = qemu_plugin_tb_get_insn(translation, i);
        std::uint32_t& word = code.instructions.emplace_back();
        std::memcpy(&word, qemu_plugin_insn_data(instruction), sizeof word);
        code.marks |= word == rsakit::audit::mark_instruction;
        qemu_plugin_register_vcpu_mem_cb(instruction, on_access, no_registers, loads_and_stores,
                                         nullptr);
    }
    qemu_plugin_register_vcpu_tb_exec_cb(translation, on_entry, no_registers, &code);
}

}  // namespace

extern "C" {

/// A qemu whose interface has moved on from this one refuses to load the plugin.
extern const int qemu_plugin_version = 1;

int qemu_plugin_install(std::uint64_t id, const void* /*info*/, int argc, char** argv) {
    if (argc != 1 || std::strncmp(argv[0], "to=", 3) != 0) return 1;
    recorder = new Recorder();
    recorder->path = argv[0] + 3;
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
    return 0;
}
}
