#include "jwt/json_object.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include <nlohmann/json.hpp>
#include <rsakit/wording.hpp>

#include "io/json.hpp"
#include "io/text.hpp"
#include "jwt/excerpt.hpp"

namespace rsakit::app::jwt {
namespace {

constexpr std::string_view blanks = " \t\r\n";

/// An iterator whose position lives outside it, since the parser tells its own only on an error.
struct Cursor {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;

    reference operator*() const { return text[*offset]; }
    Cursor& operator++() {
        ++*offset;
        return *this;
    }
    bool operator!=(const Cursor& other) const { return *offset != *other.offset; }
    bool operator==(const Cursor& other) const { return *offset == *other.offset; }

    const char* text;
    std::size_t* offset;
};

/// Takes the parser's events, and keeps the members of the outer object.
class Collector final : public nlohmann::json_sax<nlohmann::json> {
public:
    explicit Collector(std::string_view json) : json_(json) {}

    std::variant<Object, JsonFault> read() {
        std::size_t size = json_.size();
        if (!nlohmann::json::sax_parse(Cursor{json_.data(), &read_}, Cursor{json_.data(), &size},
                                       this))
            return std::move(fault_);
        return Object{std::move(members_), {}};
    }

    bool null() override { return add({}); }
    bool boolean(bool /*value*/) override { return add({}); }
    bool binary(binary_t& /*value*/) override { return add({}); }
    bool number_integer(number_integer_t value) override {
        return add({Value::number, {}, static_cast<double>(value)});
    }
    bool number_unsigned(number_unsigned_t value) override {
        return add({Value::number, {}, static_cast<double>(value)});
    }
    bool number_float(number_float_t value, const string_t& /*text*/) override {
        return add({Value::number, {}, value});
    }
    bool string(string_t& text) override { return add({Value::string, {std::move(text)}}); }

    bool start_object(std::size_t /*size*/) override {
        return (names_.empty() || add({})) && enter();
    }
    bool start_array(std::size_t /*size*/) override { return add({Value::strings}) && enter(); }
    bool end_object() override { return end_array(); }
    bool end_array() override {
        names_.pop_back();
        if (names_.empty()) object_end_ = read_;
        return true;
    }

    bool key(string_t& name) override {
        if (!names_.back().insert(name).second)
            return stop({JsonFault::other, "repeats the member " + quote(name), name_start()});
        if (names_.size() != 1) return true;
        member_ = &members_[name];
        member_->offset = name_start();
        return true;
    }

    bool parse_error(std::size_t position, const std::string& /*token*/,
                     const nlohmann::json::exception& /*error*/) override {
        if (object_end_ != 0) {
            const std::size_t next = json_.find_first_not_of(" \t\r\n,", object_end_);
            if (next < json_.size() && json_[next] == '{')
                return stop({JsonFault::several_objects, "has a second object", next});
            return stop({JsonFault::other, "has text after its closing brace",
                         json_.find_first_not_of(blanks, object_end_)});
        }
        if (position <= json_.size())
            return stop({JsonFault::other, "is not JSON in UTF-8: it goes wrong", position - 1});
        return stop({JsonFault::unfinished, "is not JSON: it ends too early",
                     json_.find_last_not_of(blanks) + 1});
    }

private:
    bool add(Value value) {
        if (names_.empty()) {
            return stop({value.kind == Value::strings ? JsonFault::list : JsonFault::other,
                         "is not a JSON object: it lacks a '{'", json_.find_first_not_of(blanks)});
        }
        if (names_.size() == 1) {
            value.offset = member_->offset;
            *member_ = std::move(value);
        } else if (names_.size() == 2 && member_->kind != Value::other) {
            if (value.kind == Value::string)
                member_->texts.push_back(std::move(value.texts[0]));
            else
                member_->kind = Value::mixed_list;
        }
        return true;
    }

    bool enter() {
        names_.emplace_back();
        return names_.size() <= max_depth ||
               stop({JsonFault::other,
                     "nests deeper than the limit of " + std::to_string(max_depth) + " levels",
                     read_ - 1});
    }

    /// Of the name that was just read. Any quote inside it stands after a backslash.
    std::size_t name_start() const {
        std::size_t start = read_ - 1;
        do {
            start = json_.rfind('"', start - 1);
        } while (json_[start - 1] == '\\');
        return start;
    }

    bool stop(JsonFault fault) {
        fault_ = std::move(fault);
        return false;
    }

    std::string_view json_;
    std::size_t read_ = 0;        ///< The bytes that the parser has taken.
    std::size_t object_end_ = 0;  ///< 0 until the outer object has closed.
    std::map<std::string, Value> members_;
    Value* member_ = nullptr;
    std::vector<std::set<std::string>> names_;  ///< Those seen so far, at each open level.
    JsonFault fault_ = {};
};

/// Works on the text, since the library would round a number of more than 64 bits.
std::string without_layout(std::string_view json) {
    std::string compact;
    compact.reserve(json.size());
    bool in_string = false;
    while (!json.empty()) {
        const io::Character character = io::first_character(json);
        const std::string_view bytes = json.substr(0, character.code == '\\' ? 2 : character.size);
        json.remove_prefix(bytes.size());
        if (character.code == '"') in_string = !in_string;
        if (in_string && character.is_control())
            compact += io::json_string(bytes).substr(1, 6);
        else if (in_string || character.code > ' ')
            compact += bytes;
    }
    return compact;
}

}  // namespace

std::variant<Object, JsonFault> read_object(std::string_view json) {
    // The library would skip a byte-order mark, and stop at a NUL.
    const std::size_t unseen = json.substr(0, 1) == "\xef" ? 0 : json.find('\0');
    if (unseen != std::string_view::npos)
        return JsonFault{JsonFault::other, "is not JSON in UTF-8: it goes wrong", unseen};
    std::variant<Object, JsonFault> result = Collector(json).read();
    if (Object* object = std::get_if<Object>(&result)) object->compact = without_layout(json);
    return result;
}

Object require_object(std::string_view json, const std::string& subject) {
    std::variant<Object, JsonFault> result = read_object(json);
    if (const JsonFault* fault = std::get_if<JsonFault>(&result))
        reject(subject + " " + fault->problem + " at its " + Excerpt{json}.place(fault->offset));
    return std::get<Object>(std::move(result));
}

bool Value::has(const std::string& text) const {
    return std::find(texts.begin(), texts.end(), text) != texts.end();
}

const Value* Object::find(const std::string& name) const {
    const auto found = members.find(name);
    return found == members.end() ? nullptr : &found->second;
}

}  // namespace rsakit::app::jwt
