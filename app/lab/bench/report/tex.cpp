// Tables for \input, which need only the booktabs package. They are no floats, so they work both
// in running text and inside the author's own table environment, under the author's caption.
#include <algorithm>
#include <cctype>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/report/report.hpp"
#include "io/text.hpp"

namespace rsakit::bench {
namespace {

namespace io = app::io;

/// A tabular cannot break across pages, so a longer table is set in pieces.
constexpr std::size_t rows_on_a_page = 36;

/// Spellings that hold in LaTeX's default font encoding as well as in T1.
constexpr std::pair<char32_t, const char*> symbols[] = {{'\\', R"(\textbackslash{})"},
                                                        {'^', R"(\textasciicircum{})"},
                                                        {'~', R"($\sim$)"},
                                                        {'<', R"(\textless{})"},
                                                        {'>', R"(\textgreater{})"},
                                                        {'|', R"(\textbar{})"},
                                                        {'"', R"(\texttt{\char34})"},
                                                        {'`', R"(\texttt{\char18})"},
                                                        {U'µ', R"($\mu$)"},
                                                        {U'±', R"($\pm$)"},
                                                        {U'‰', R"(\textperthousand{})"}};

/// The accented letters of Latin-1, less four that the default encoding lacks.
bool is_accented(char32_t code) {
    return code >= 0xc0 && code <= 0xff && code != U'Ð' && code != U'Þ' && code != U'ð' &&
           code != U'þ';
}

std::string escape_character(char32_t code, std::string_view bytes) {
    for (const auto& [symbol, spelling] : symbols) {
        if (symbol == code) return spelling;
    }
    // pdfLaTeX stops at a character that its fonts lack.
    if (code > 0x7f && !is_accented(code)) return fmt::format("U+{:04X}", std::uint32_t{code});
    if (bytes.find_first_of("#$%&_{}") == 0) return "\\" + std::string(bytes);
    // After \\ or a rule, these two would be taken for arguments.
    if (code == '[' || code == '*') return "{" + std::string(bytes) + "}";
    return std::string(bytes);
}

std::string escape_tex(const std::string& text) {
    const std::string safe = io::harmless(text);
    std::string escaped;
    for (std::string_view rest = safe; !rest.empty();) {
        const io::Character character = io::first_character(rest);
        escaped += escape_character(character.code, rest.substr(0, character.size));
        rest.remove_prefix(character.size);
        if (character.code == '-' && !rest.empty() && rest[0] == '-') escaped += "{}";  // No dash.
    }
    return escaped;
}

bool is_digit(char c) {
    return std::isdigit(static_cast<unsigned char>(c)) != 0;
}

/// A figure gets a real minus sign, a ratio a real times sign, and an interval a dash.
std::string cell(const Column& column, const std::string& text) {
    if (!column.numeric || text.size() < 2) return escape_tex(text);
    if (const std::size_t to = text.find(" to "); to != std::string::npos) {
        return escape_tex(text.substr(0, to)) + "--" + escape_tex(text.substr(to + 4));
    }
    if (text[0] == '-' && is_digit(text[1])) return "$-$" + escape_tex(text.substr(1));
    if (text.back() == 'x' && is_digit(text[text.size() - 2])) {
        return escape_tex(text.substr(0, text.size() - 1)) + "$\\times$";
    }
    return escape_tex(text);
}

std::string line_of(const std::vector<std::string>& cells) {
    return fmt::format("{} \\\\\n", fmt::join(cells, " & "));
}

std::string tex_head_of(const std::vector<Column>& columns) {
    std::string alignments, rules;
    std::vector<std::string> groups, names;
    for (std::size_t first = 0, end = 0; first < columns.size(); first = end) {
        const std::string& group = columns[first].group;
        for (; end < columns.size() && columns[end].group == group; ++end) {
            alignments += columns[end].numeric ? 'r' : 'l';
            names.push_back(escape_tex(columns[end].name));
        }
        groups.push_back(
            fmt::format("\\multicolumn{{{}}}{{c}}{{{}}}", end - first, escape_tex(group)));
        if (!group.empty()) rules += fmt::format("\\cmidrule(lr){{{}-{}}}", first + 1, end);
    }
    return "\\begin{tabular}{" + alignments + "}\n\\toprule\n" +
           (rules.empty() ? "" : line_of(groups) + rules + '\n') + line_of(names) + "\\midrule\n";
}

std::string title_of(const std::string& title) {
    return R"(\par\bigskip\noindent\parbox{\linewidth}{\raggedright\bfseries )" +
           escape_tex(title) + "}\\par\\nopagebreak\n";
}

/// A page is narrow. Of the columns that name a row, one with only a single value becomes a note.
Table narrowed(Table table) {
    std::vector<std::string> shared;
    for (std::size_t k = 0; k < table.columns.size() && table.rows.size() > 1; ++k) {
        const Column& column = table.columns[k];
        if (column.numeric && column.name != "bits") break;
        std::set<std::string> values;
        for (const std::vector<std::string>& row : table.rows) values.insert(row[k]);
        values.erase("");
        if (values.size() != 1 || k + 1 == table.columns.size()) continue;
        shared.push_back(column.name + " = " + *values.begin());
        for (std::vector<std::string>& row : table.rows) row[k].clear();
    }
    if (shared.empty()) return table;
    table.drop_empty_columns();
    table.notes.insert(table.notes.begin(), fmt::format("With {}.", fmt::join(shared, ", ")));
    return table;
}

std::string tex_of(const Table& table) {
    std::string tex;
    for (std::size_t first = 0; first < table.rows.size(); first += rows_on_a_page) {
        tex += "\\rsakitfit{" + tex_head_of(table.columns);
        for (std::size_t i = first; i < std::min(first + rows_on_a_page, table.rows.size()); ++i) {
            std::vector<std::string> cells = table.rows[i];
            for (std::size_t k = 0; k < cells.size(); ++k) {
                cells[k] = cell(table.columns[k], cells[k]);
            }
            tex += line_of(cells);
        }
        tex += "\\bottomrule\n\\end{tabular}}\n";
    }
    for (const std::string& note : table.notes) {
        tex += "{\\footnotesize\\noindent " + escape_tex(note) + "\\par}\n";
    }
    return tex;
}

std::string tex_of(const std::vector<Verdict>& verdicts) {
    std::string tex = title_of("Verdicts") + "\\begin{itemize}\n";
    for (const Verdict& verdict : verdicts) {
        tex += fmt::format("\\item {}: \\emph{{{}}}. {}\n", escape_tex(verdict.claim),
                           outcome_text(verdict.outcome), escape_tex(verdict.evidence));
    }
    return tex + "\\end{itemize}\n";
}

constexpr const char* opening = R"(% Needs \usepackage{booktabs}.
\begingroup
% Sets a table in the largest type that fits the line.
\def\rsakitfit#1{\def\try##1{\sbox0{##1\setlength{\tabcolsep}{0.45em}#1}}\try{}%
  \ifdim\wd0>\linewidth\try\small\fi \ifdim\wd0>\linewidth\try\footnotesize\fi
  \ifdim\wd0>\linewidth\try\scriptsize\fi \ifdim\wd0>\linewidth\try\tiny\fi
  \par\smallskip\noindent\makebox[\linewidth]{\usebox0}\par\smallskip}
)";

}  // namespace

std::string as_tex(const Report& report) {
    std::string tex;
    for (const std::string& line : report.heading()) tex += "% " + io::harmless(line) + '\n';
    tex += opening;
    for (const Section& section : report.sections) {
        tex += "% " + io::harmless(section.title + ". " + section.introduction) + '\n';
        // A table on its own is left for the author to caption.
        const bool alone = report.sections.size() == 1 && section.tables.size() == 1;
        for (const Table& table : section.tables) {
            tex += (alone ? "" : title_of(section.title + ": " + table.title)) +
                   tex_of(narrowed(table));
        }
        if (!section.verdicts.empty()) tex += tex_of(section.verdicts);
    }
    return tex + "\\endgroup\n";
}

}  // namespace rsakit::bench
