// An algorithm's name and parameters, and the one parser of `name[:key=value...]`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rsakit::engine {

struct Parameter {
    std::string_view name;
    std::string_view summary;
    std::string_view default_value;
    /// It takes either the whole numbers from min to max, or one of `words` (which may be numbers).
    unsigned min = 0;
    unsigned max = 0;
    std::vector<std::string> words = {};

    /// "2 to 4096", or "left or right".
    std::string range() const;
};

/// What the registry says of every algorithm.
struct Spec {
    std::string_view name;
    std::string_view summary;
    std::string_view source;  ///< Author and title.
    std::vector<Parameter> parameters = {};
};

/// A spec with a valid value for each of its parameters.
class Choice {
public:
    /// `settings` is what follows the name: empty, or ":key=value" any number of times.
    Choice(const Spec& spec, std::string_view settings);

    std::string_view name() const noexcept { return spec_->name; }
    /// The name and the parameters that differ from their defaults; it parses back to this choice.
    std::string text() const;

    bool has(std::string_view parameter) const noexcept;
    const std::string& word(std::string_view parameter) const;
    unsigned number(std::string_view parameter) const;
    /// The `threads` parameter, or 1 if there is none.
    unsigned threads() const;
    /// Throws a usage error for an unknown parameter or a value out of range.
    void set(std::string_view parameter, std::string_view value);

protected:
    const Spec* spec_;

private:
    std::size_t index_of(std::string_view parameter) const;
    std::vector<std::string> values_;
};

template <class SpecType>
class Chosen : public Choice {
public:
    explicit Chosen(const SpecType& spec, std::string_view settings = {})
        : Choice(spec, settings) {}
    const SpecType& spec() const noexcept { return static_cast<const SpecType&>(*spec_); }
};

}  // namespace rsakit::engine
