#include "bench/report/spelling.hpp"

#include <algorithm>
#include <optional>

#include <rsakit/error.hpp>

#include "engine/registry.hpp"

namespace rsakit::bench {
namespace {

template <class Choose>
auto parsed(const std::string& text, Choose choose) -> std::optional<decltype(choose(text))> {
    if (text.empty() || text == "auto") return std::nullopt;
    try {
        return choose(text);
    } catch (const Error&) {
        return std::nullopt;
    }
}

void append_word(std::string& words, const std::string& word) {
    if (!word.empty()) words += words.empty() ? word : " " + word;
}

std::string setting(const engine::Choice& choice, const engine::Parameter& parameter) {
    return std::string(parameter.name) + "=" + choice.word(parameter.name);
}

}  // namespace

template <class Choose>
void Spelling::note(const std::string& text, Choose choose) {
    const auto choice = parsed(text, choose);
    if (!choice) return;
    for (const engine::Parameter& parameter : choice->spec().parameters) {
        if (choice->word(parameter.name) != parameter.default_value) {
            swept_.emplace(choice->name(), parameter.name);
        }
    }
}

template <class Choose>
std::string Spelling::spell(const std::string& text, Choose choose) const {
    const auto choice = parsed(text, choose);
    if (!choice) return text;
    std::string spelled(choice->name());
    for (const engine::Parameter& parameter : choice->spec().parameters) {
        if (swept_.count({choice->name(), parameter.name}) != 0) {
            spelled += ":" + setting(*choice, parameter);
        }
    }
    return spelled;
}

Spelling::Spelling(const std::vector<const Row*>& rows) {
    for (const Row* row : rows) add(row->facts.mul, row->facts.exp);
}

void Spelling::add(const std::string& mul, const std::string& exp) {
    note(mul, engine::choose_multiplier);
    note(exp, engine::choose_strategy);
}

std::string Spelling::mul(const std::string& choice) const {
    return spell(choice, engine::choose_multiplier);
}

std::string Spelling::exp(const std::string& choice) const {
    return spell(choice, engine::choose_strategy);
}

std::string parameters_of(const Case& what) {
    const auto strategy = parsed(what.options.exp, engine::choose_strategy);
    std::string words;
    if (const auto kernel = parsed(what.options.mul, engine::choose_multiplier)) {
        for (const engine::Parameter& parameter : kernel->spec().parameters) {
            const bool shared = strategy && strategy->has(parameter.name);
            append_word(words, (shared ? "mul." : "") + setting(*kernel, parameter));
        }
    }
    if (strategy) {
        for (const engine::Parameter& parameter : strategy->spec().parameters) {
            append_word(words, setting(*strategy, parameter));
        }
    }
    return words;
}

std::vector<std::string> distinguishing(const std::vector<std::vector<std::string>>& lists) {
    std::vector<std::string> labels(lists.size());
    for (std::size_t part = 0; !lists.empty() && part < lists[0].size(); ++part) {
        const auto differs = [&](const auto& list) { return list[part] != lists[0][part]; };
        if (lists.size() > 1 && std::none_of(lists.begin(), lists.end(), differs)) continue;
        for (std::size_t i = 0; i < lists.size(); ++i) append_word(labels[i], lists[i][part]);
    }
    return labels;
}

}  // namespace rsakit::bench
