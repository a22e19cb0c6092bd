#include "explain/mul/working.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <rsakit/error.hpp>
#include <rsakit/wording.hpp>

#include "mul/big_ones.hpp"
#include "mul/digits.hpp"
#include "mul/methods.hpp"

namespace rsakit::app::explain {
namespace {

using engine::Choice;
using mul::watched;
using Made = std::unique_ptr<mul::Multiplier>;

/// For a watched digit product and its carries, on a Zen 3.
constexpr double seconds_a_step = 20e-9;

const Method* find_method(std::string_view name) {
    const auto found = std::find_if(methods().begin(), methods().end(),
                                    [&](const Method& method) { return method.name == name; });
    return found != methods().end() ? &*found : nullptr;
}

const Method& method_of(const std::string& choice) {
    const std::string name = choice.substr(0, choice.find(':'));
    if (const Method* method = find_method(name)) return *method;
    std::vector<std::string> names;
    for (const Method& method : methods()) names.emplace_back(method.name);
    throw Error(ErrorCode::usage, "explain mul lays out " + list_alternatives(names) + ", not " +
                                      quote(name) + suggestion(name, names));
}

bool is_cubic(const Choice& choice) {
    return choice.has("loop") && choice.word("loop") == "cubic";
}

/// The library's cut-off is for long words. On paper the recursion goes down to one digit.
engine::Chosen<engine::MultiplierSpec> choice_of(const std::string& text) {
    auto choice = engine::choose_multiplier(text);
    if (choice.has("cutoff") && text.find(":cutoff") == std::string::npos)
        choice.set("cutoff", "1");
    if (text.find(":word") != std::string::npos) {
        throw Error(ErrorCode::usage, "here --radix sets the size of a digit; leave out word=");
    }
    if (choice.threads() != 1 || (choice.has("split") && choice.word("split") != "blocks")) {
        throw Error(ErrorCode::usage,
                    "the steps are those of one thread; leave out threads= and split=");
    }
    return choice;
}

Nat number_of(mul::DigitView<watched> digits, unsigned radix) {
    Nat number;
    for (std::size_t i = digits.size(); i-- > 0;) number = number * radix + digits[i];
    return number;
}

/// While one exists, it is the thread's watcher.
class Recorder final : public mul::Watcher {
public:
    Recorder(Working& working, bool keeps_steps)
        : Watcher(working.radix), working_(working), keeps_steps_(keeps_steps) {
        current = this;
    }
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;
    ~Recorder() override { current = nullptr; }

    void see(mul::Step step, std::initializer_list<Value> values) noexcept override {
        if (step == mul::Step::product) return count(working_.products, values);
        if (step == mul::Step::carry) return count(working_.carries, values);
        if (!keeps_steps_) return;
        Event& event = working_.events.emplace_back(Event{step, {}});
        for (const Value& value : values) {
            event.values.push_back(number_of({value.digits, value.size}, radix()) + value.word);
        }
    }

private:
    static void count(Tally& tally, std::initializer_list<Value> values) noexcept {
        const auto is_zero = [](const Value& value) { return value.word == 0; };
        ++tally.all;
        if (std::none_of(values.begin(), values.end(), is_zero)) ++tally.nonzero;
    }

    Working& working_;
    bool keeps_steps_;
};

}  // namespace

const std::vector<Method>& methods() {
    static const std::vector<Method> all = {
        {"classical", [](const Choice& /*choice*/) { return mul::make_classical(watched); },
         lay_out_classical},
        {"karatsuba",
         [](const Choice& choice) -> Made {
             return mul::make_karatsuba(watched, choice.number("cutoff"),
                                        method_of(choice.word("base")).make(choice));
         },
         lay_out_karatsuba},
        {"comba",
         [](const Choice& choice) {
             return is_cubic(choice) ? mul::make_cubic_comba(watched) : mul::make_comba(watched);
         },
         lay_out_comba},
        {"delayed-carry", [](const Choice& /*choice*/) { return mul::make_delayed_carry(watched); },
         lay_out_delayed_carry},
        {"big-ones",
         [](const Choice& choice) { return mul::make_watched_big_ones(choice.number("w")); },
         lay_out_big_ones, /*works_on_bits=*/true}};
    return all;
}

Working::Working(const std::string& text, Nat first, Nat second, unsigned asked_radix)
    : name(text),
      method(&method_of(text)),
      choice(choice_of(text)),
      radix(method->works_on_bits ? 2 : asked_radix),
      a(std::move(first)),
      b(std::move(second)) {}

double Working::estimated_seconds() const {
    const double m = static_cast<double>(a.bit_length()) / std::log2(radix) + 1;
    const double n = static_cast<double>(b.bit_length()) / std::log2(radix) + 1;
    // Writing the product's digits as a number is quadratic as well.
    double steps = m * n + (m + n) * (m + n) / 200;
    if (method->works_on_bits) steps /= 4;
    if (is_cubic(choice)) steps += m * n * (m + n) / 30;
    return steps * seconds_a_step;
}

void Working::run() {
    a_digits = digits_of(a, radix);
    b_digits = digits_of(b, radix);
    const std::size_t longest = std::max(a_digits.size(), b_digits.size());
    const Made made = method->make(choice);
    const auto& multiplier = dynamic_cast<const mul::DigitMultiplier<watched>&>(*made);
    std::vector<Limb> scratch(multiplier.digit_scratch_limbs(longest));
    std::vector<std::uint32_t> digits(a_digits.size() + b_digits.size());

    Recorder recorder(
        *this, longest <= (method->works_on_bits ? max_shown_big_ones_bits : max_shown_digits));
    multiplier.multiply_digits({digits.data(), digits.size()}, {a_digits.data(), a_digits.size()},
                               {b_digits.data(), b_digits.size()}, scratch.data());
    product = number_of({digits.data(), digits.size()}, radix);
}

std::vector<std::uint32_t> digits_of(Nat number, unsigned radix) {
    std::vector<std::uint32_t> digits;
    while (digits.empty() || !number.is_zero()) {
        digits.push_back(static_cast<std::uint32_t>(number.divide_by(radix)));
    }
    return digits;
}

std::string in_radix(const Nat& number, unsigned radix) {
    const std::vector<std::uint32_t> digits = digits_of(number, radix);
    std::string text;
    for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit) {
        if (radix > 16 && !text.empty()) text += ':';
        text += Nat(*digit).to_string(radix > 16 ? 10 : 16);
    }
    return text;
}

}  // namespace rsakit::app::explain
