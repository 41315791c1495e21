// Looks through the text for what cannot stay, and through a compiler's words for what went wrong.
#include "app/sources/own/porting.hpp"

#include <fmt/core.h>

#include "app/io/readers.hpp"
#include "gpu/base/text.hpp"

namespace warpwalk {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

bool is_name_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

/// The text with spaces in the place of its comments and strings.
std::string bare_code(const SourceFile& file) {
  std::string code;
  for (const std::string_view line : file.lines) code.append(line) += '\n';
  for (std::size_t at = 0; at < code.size(); ++at) {
    std::size_t end = at;
    if (code.compare(at, 2, "//") == 0) end = code.find('\n', at);
    if (code.compare(at, 2, "/*") == 0)
      end = std::min(code.find("*/", at + 2), code.size() - 2) + 2;
    if (code[at] == '"' && (at == 0 || code[at - 1] != '\'')) {
      for (end = at + 1; code[end] != '"' && code[end] != '\n';)
        end += code[end] == '\\' && code[end + 1] != '\n' ? 2 : 1;
      ++end;
    }
    for (std::size_t blank = at; blank < end; ++blank)
      code[blank] = code[blank] == '\n' ? '\n' : ' ';
    at = std::max(at + 1, end) - 1;
  }
  return code;
}

/// A declaration such as "const float* __restrict__ in" or "float tile[32][33]", in its parts.
struct Declarator {
  explicit Declarator(std::string_view text) {
    const std::size_t bracket = std::min(text.find('['), text.size());
    for (std::string_view rest = text.substr(bracket);
         rest.starts_with('[') && rest.find(']') != nowhere;) {
      extents.emplace_back(trim(rest.substr(1, rest.find(']') - 1)));
      rest = trim(rest.substr(rest.find(']') + 1));
    }
    text = trim(text.substr(0, bracket));
    const auto start = std::find_if_not(text.rbegin(), text.rend(), is_name_letter).base();
    name = {start, text.end()};
    std::string_view words =
        text.substr(0, std::min<std::size_t>(text.find('*'), start - text.begin()));
    for (std::string_view word; !(word = next_word(words)).empty();) {
      if (word != "volatile" && word != "extern" && word != "static")
        type += fmt::format("{}{}", type.empty() ? "" : " ", word);
    }
  }

  std::string type;
  std::string name;
  std::vector<std::string> extents;
};

class Inspection {
 public:
  Inspection(const SourceFile& file, std::vector<Diagnostic>& found)
      : file_(file), code_(bare_code(file)), found_(found) {}

  void run() {
    for (std::size_t at = 0; (at = code_.find("__global__", at)) != nowhere; ++at) kernel(at);
    for (std::size_t at = 0; (at = code_.find("__shared__", at)) != nowhere; ++at) shared(at);
    for (std::size_t at = 0; (at = code_.find("<<<", at)) != nowhere; at += 3)
      report_error(
          at,
          "Launch it with run.launch<KERNEL>(blocks, threads, arguments...), in the place of "
          "<<< and >>>.");
  }

 private:
  void report_error(std::size_t at, const std::string& message) {
    const auto above = std::ranges::count(std::string_view(code_).substr(0, at), '\n');
    found_.push_back({&file_, static_cast<int>(above) + 1, message});
  }

  void kernel(std::size_t at) {
    const std::size_t close = code_.rfind(')', code_.find_first_of("{;", at));
    if (close == nowhere || close < at) return;
    const std::size_t open = code_.rfind('(', close);
    if (open == nowhere || open < at) return;
    for (const std::string_view parameter :
         split(std::string_view(code_).substr(open + 1, close - open - 1), ',')) {
      if (parameter.find_first_of("*[") == nowhere || parameter.find('<') != nowhere) continue;
      const Declarator said(parameter);
      report_error(parameter.data() - code_.data(),
                   fmt::format("The parameter {} is a pointer. Make it: Span<{}> {}", said.name,
                               said.type, said.name));
    }
  }

  void shared(std::size_t at) {
    const std::size_t start = at + std::string_view("__shared__").size();
    const Declarator said(
        std::string_view(code_).substr(start, code_.find_first_of(";,", start) - start));
    std::string length = said.extents.empty()      ? "1"
                         : said.extents[0].empty() ? "LENGTH"
                                                   : said.extents[0];
    const bool has_rows = said.extents.size() > 1;
    if (has_rows) length = fmt::format("({}) * ({})", length, said.extents[1]);
    report_error(
        at, fmt::format(
                "Take this out, and give the kernel a parameter Shared<{0}{1}> {2}. Launch it "
                "with run.shared<{0}>(\"{2}\", {3}) there.{4}",
                said.type, has_rows ? "[" + said.extents[1] + "]" : "", said.name, length,
                said.extents.empty() ? fmt::format(" It is then used as {}[0].", said.name) : ""));
  }

  const SourceFile& file_;
  std::string code_;
  std::vector<Diagnostic>& found_;
};

/// What to do about an error that comes of a span not quite being a pointer.
std::string_view advice_for(std::string_view error, std::string_view line) {
  const auto says = [&](std::string_view part) { return error.find(part) != nowhere; };
  if (line.find("__ldg(&") != nowhere) return "Write values[i] in the place of __ldg(&values[i]).";
  if (says("Cell<") && says("no member"))
    return "A struct is read and written whole: copy the cell to a variable, change that, and "
           "store it.";
  if ((says("Span<") || says("Shared<") || says("Address<")) && says("*"))
    return "A Span<T> stands for a T* here too: change the pointer’s type.";
  if (says("Cell<") || says("Operators<"))
    return "values[i] is read where it is used: keep it in a variable of a named type, not auto, "
           "and pass that.";
  if (says("__syncthreads_") || says("__activemask") || says("cooperative_groups"))
    return "Warpwalk has no such operation.";
  if (says("'cuda"))
    return "Warpwalk owns the memory: use run.allocate and run.read in the place of CUDA’s calls.";
  return "";
}

std::string without_namespaces(std::string_view said) {
  std::string text(said);
  for (const std::string_view space :
       {"warpwalk::", "on_cpu::", "on_cuda::", "own::", "machine::"}) {
    for (std::size_t at = 0; (at = text.find(space, at)) != nowhere;) text.erase(at, space.size());
  }
  return text.size() > 300 ? text.substr(0, text.rfind(' ', 300)) + " …" : text;
}

/// A compiler's line may hold FILE:LINE: or FILE(LINE).
std::optional<Diagnostic> place_in(std::string_view said,
                                   const std::vector<const SourceFile*>& files) {
  for (const SourceFile* file : files) {
    const std::size_t at = said.find(file->path);
    if (at == nowhere || at + file->path.size() == said.size()) continue;
    const std::string_view rest = said.substr(at + file->path.size() + 1);
    if (const auto line = parse_index(rest.substr(0, rest.find_first_of(":),"))))
      return Diagnostic{file, std::clamp<int>(*line, 1, std::max<int>(file->lines.size(), 1))};
  }
  return std::nullopt;
}

}  // namespace

std::vector<Diagnostic> unported_parts(const std::vector<const SourceFile*>& files) {
  std::vector<Diagnostic> found;
  for (const SourceFile* file : files) Inspection(*file, found).run();
  std::ranges::stable_sort(found, {}, &Diagnostic::line);
  return found;
}

std::vector<Diagnostic> compiler_diagnostics(std::string_view log,
                                             const std::vector<const SourceFile*>& files) {
  constexpr std::size_t most = 8;
  std::vector<Diagnostic> found;
  // An error within a template is blamed on the user's line that was last named.
  Diagnostic latest{files.front(), 1};
  for (const std::string_view said : split(log, '\n')) {
    latest = place_in(said, files).value_or(latest);
    const std::size_t at = said.find("error: ");
    if (at == nowhere || said.find('|') < at || found.size() == most) continue;
    if (!found.empty() && found.back().file == latest.file && found.back().line == latest.line)
      continue;
    std::string error = without_namespaces(said.substr(at + 7));
    if (error.find("'start'") != nowhere && error.find("not declared") != nowhere)
      error = "The file needs a function void start(Run& run), which launches its kernels";
    const std::string_view advice = advice_for(error, latest.file->line(latest.line));
    found.push_back(
        {latest.file, latest.line, advice.empty() ? error : fmt::format("{}. {}", error, advice)});
  }
  return found;
}

}  // namespace warpwalk
