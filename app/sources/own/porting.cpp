// Searches the source for unsupported CUDA constructs, and the compiler's output for errors.
#include "app/sources/own/porting.hpp"

#include <fmt/core.h>

#include "app/io/readers.hpp"
#include "gpu/base/text.hpp"

namespace warpwalk {
namespace {

constexpr std::size_t npos = std::string_view::npos;

bool is_name_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

/// The text with its comments and strings replaced by spaces.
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
         rest.starts_with('[') && rest.find(']') != npos;) {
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

class PortingCheck {
 public:
  PortingCheck(const SourceFile& file, std::vector<Diagnostic>& found)
      : file_(file), code_(bare_code(file)), found_(found) {}

  void run() {
    for (std::size_t at = 0; (at = code_.find("__global__", at)) != npos; ++at) kernel(at);
    for (std::size_t at = 0; (at = code_.find("__shared__", at)) != npos; ++at) shared(at);
    for (std::size_t at = 0; (at = code_.find("<<<", at)) != npos; at += 3)
      report_error(at,
                   "Launch it with run.launch<KERNEL>(blocks, threads, arguments...) instead of "
                   "<<< and >>>.");
  }

 private:
  void report_error(std::size_t at, const std::string& message) {
    const auto above = std::ranges::count(std::string_view(code_).substr(0, at), '\n');
    found_.push_back({&file_, static_cast<int>(above) + 1, message});
  }

  void kernel(std::size_t at) {
    const std::size_t close = code_.rfind(')', code_.find_first_of("{;", at));
    if (close == npos || close < at) return;
    const std::size_t open = code_.rfind('(', close);
    if (open == npos || open < at) return;
    for (const std::string_view parameter :
         split(std::string_view(code_).substr(open + 1, close - open - 1), ',')) {
      if (parameter.find_first_of("*[") == npos || parameter.find('<') != npos) continue;
      const Declarator input(parameter);
      report_error(parameter.data() - code_.data(),
                   fmt::format("The parameter {} is a pointer. Make it: Span<{}> {}", input.name,
                               input.type, input.name));
    }
  }

  void shared(std::size_t at) {
    const std::size_t start = at + std::string_view("__shared__").size();
    const Declarator input(
        std::string_view(code_).substr(start, code_.find_first_of(";,", start) - start));
    std::string length = input.extents.empty()      ? "1"
                         : input.extents[0].empty() ? "LENGTH"
                                                    : input.extents[0];
    const bool has_rows = input.extents.size() > 1;
    if (has_rows) length = fmt::format("({}) * ({})", length, input.extents[1]);
    report_error(
        at,
        fmt::format(
            "Take this out, and give the kernel a parameter Shared<{0}{1}> {2}. Launch it "
            "with run.shared<{0}>(\"{2}\", {3}) there.{4}",
            input.type, has_rows ? "[" + input.extents[1] + "]" : "", input.name, length,
            input.extents.empty() ? fmt::format(" It is then used as {}[0].", input.name) : ""));
  }

  const SourceFile& file_;
  std::string code_;
  std::vector<Diagnostic>& found_;
};

/// Advice for an error that is caused by a difference between a span and a pointer.
std::string_view advice_for(std::string_view error, std::string_view line) {
  const auto says = [&](std::string_view part) { return error.find(part) != npos; };
  if (line.find("__ldg(&") != npos) return "Write values[i] instead of __ldg(&values[i]).";
  if (says("Cell<") && says("no member"))
    return "A struct is read and written whole: copy the cell to a variable, change that, and "
           "store it.";
  if ((says("Span<") || says("Shared<") || says("Address<")) && says("*"))
    return "Use Span<T> instead of T* here too.";
  if (says("Cell<") || says("Operators<"))
    return "values[i] is read where it is used: keep it in a variable of a named type, not auto, "
           "and pass that.";
  if (says("__syncthreads_") || says("__activemask") || says("cooperative_groups"))
    return "Warpwalk has no such operation.";
  if (says("'cuda"))
    return "Warpwalk owns the memory: use run.allocate and run.read instead of CUDA’s calls.";
  return "";
}

std::string without_namespaces(std::string_view input) {
  std::string text(input);
  for (const std::string_view space :
       {"warpwalk::", "on_cpu::", "on_cuda::", "own::", "machine::"}) {
    for (std::size_t at = 0; (at = text.find(space, at)) != npos;) text.erase(at, space.size());
  }
  return text.size() > 300 ? text.substr(0, text.rfind(' ', 300)) + " …" : text;
}

/// A compiler's line may hold FILE:LINE: or FILE(LINE).
std::optional<Diagnostic> place_in(std::string_view input,
                                   const std::vector<const SourceFile*>& files) {
  for (const SourceFile* file : files) {
    const std::size_t at = input.find(file->path);
    if (at == npos || at + file->path.size() == input.size()) continue;
    const std::string_view rest = input.substr(at + file->path.size() + 1);
    if (const auto line = parse_index(rest.substr(0, rest.find_first_of(":),"))))
      return Diagnostic{file, std::clamp<int>(*line, 1, std::max<int>(file->lines.size(), 1))};
  }
  return std::nullopt;
}

}  // namespace

std::vector<Diagnostic> unported_parts(const std::vector<const SourceFile*>& files) {
  std::vector<Diagnostic> found;
  for (const SourceFile* file : files) PortingCheck(*file, found).run();
  std::ranges::stable_sort(found, {}, &Diagnostic::line);
  return found;
}

std::vector<Diagnostic> compiler_diagnostics(std::string_view log,
                                             const std::vector<const SourceFile*>& files) {
  constexpr std::size_t most = 8;
  std::vector<Diagnostic> found;
  // An error inside a template is reported at the user's line that the compiler last mentioned.
  Diagnostic latest{files.front(), 1};
  for (const std::string_view input : split(log, '\n')) {
    latest = place_in(input, files).value_or(latest);
    const std::size_t at = input.find("error: ");
    if (at == npos || input.find('|') < at || found.size() == most) continue;
    if (!found.empty() && found.back().file == latest.file && found.back().line == latest.line)
      continue;
    std::string error = without_namespaces(input.substr(at + 7));
    if (error.find("'start'") != npos && error.find("not declared") != npos)
      error = "The file needs a function void start(Run& run), which launches its kernels";
    const std::string_view advice = advice_for(error, latest.file->line(latest.line));
    found.push_back(
        {latest.file, latest.line, advice.empty() ? error : fmt::format("{}. {}", error, advice)});
  }
  return found;
}

}  // namespace warpwalk
