#include "engine/choice.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

#include <rsakit/error.hpp>
#include <rsakit/wording.hpp>

namespace rsakit::engine {
namespace {

std::optional<unsigned> whole_number(std::string_view text) {
    unsigned value = 0;
    const char* end = text.data() + text.size();
    const auto parsed = std::from_chars(text.data(), end, value);
    if (parsed.ec != std::errc() || parsed.ptr != end) return std::nullopt;
    return value;
}

/// The usual spelling of a value that the parameter allows.
std::optional<std::string> allowed_value(const Parameter& parameter, std::string_view text) {
    const auto& words = parameter.words;
    if (std::find(words.begin(), words.end(), text) != words.end()) return std::string(text);
    const std::optional<unsigned> value = whole_number(text);
    if (words.empty() && value && *value >= parameter.min && *value <= parameter.max) {
        return std::to_string(*value);
    }
    return std::nullopt;
}

}  // namespace

std::string Parameter::range() const {
    if (!words.empty()) return list_alternatives(words);
    return std::to_string(min) + (max == min + 1 ? " or " : " to ") + std::to_string(max);
}

Choice::Choice(const Spec& spec, std::string_view settings) : spec_(&spec) {
    for (const Parameter& parameter : spec.parameters)
        values_.emplace_back(parameter.default_value);
    std::vector<bool> given(values_.size());
    while (!settings.empty()) {
        settings.remove_prefix(1);
        const std::string_view setting = settings.substr(0, settings.find(':'));
        settings.remove_prefix(setting.size());

        const std::size_t equals = setting.find('=');
        if (equals == std::string_view::npos && !spec.parameters.empty()) {
            const Parameter& first = spec.parameters.front();
            throw Error(ErrorCode::usage, quote(setting) + " is not key=value; write it as in " +
                                              std::string(name()) + ":" + std::string(first.name) +
                                              "=" + std::string(first.default_value));
        }
        const std::string_view key = setting.substr(0, equals);
        const std::size_t index = index_of(key);
        if (given[index]) {
            throw Error(ErrorCode::usage, std::string(name()) + " is given " + std::string(key) +
                                              " twice; give it once");
        }
        given[index] = true;
        set(key, setting.substr(equals + 1));
    }
}

std::string Choice::text() const {
    std::string text(name());
    for (std::size_t i = 0; i < values_.size(); ++i) {
        const Parameter& parameter = spec_->parameters[i];
        if (values_[i] == parameter.default_value) continue;
        text.append(":").append(parameter.name).append("=").append(values_[i]);
    }
    return text;
}

bool Choice::has(std::string_view parameter) const noexcept {
    return std::any_of(spec_->parameters.begin(), spec_->parameters.end(),
                       [&](const Parameter& known) { return known.name == parameter; });
}

std::size_t Choice::index_of(std::string_view parameter) const {
    std::vector<std::string> names;
    for (const Parameter& known : spec_->parameters) {
        if (known.name == parameter) return names.size();
        names.emplace_back(known.name);
    }
    if (names.empty()) throw Error(ErrorCode::usage, std::string(name()) + " takes no parameters");
    throw Error(ErrorCode::usage, std::string(name()) + " has no parameter " + quote(parameter) +
                                      suggestion(parameter, names) + "; it takes " +
                                      list_alternatives(names));
}

const std::string& Choice::word(std::string_view parameter) const {
    return values_[index_of(parameter)];
}

unsigned Choice::number(std::string_view parameter) const {
    return whole_number(word(parameter)).value();
}

unsigned Choice::threads() const {
    return has("threads") ? number("threads") : 1;
}

void Choice::set(std::string_view parameter, std::string_view value) {
    const std::size_t index = index_of(parameter);
    const Parameter& known = spec_->parameters[index];
    const std::optional<std::string> allowed = allowed_value(known, value);
    if (!allowed) {
        throw Error(ErrorCode::usage, std::string(name()) + ": " + std::string(parameter) +
                                          " must be " + known.range() + ", not " + quote(value));
    }
    values_[index] = *allowed;
}

}  // namespace rsakit::engine
