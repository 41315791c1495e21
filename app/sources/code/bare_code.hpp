// Searches a user's code, without being misled by its comments and strings.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/model/source_file.hpp"

namespace warpwalk {

bool is_name_letter(char letter);

/// The text with its comments and strings replaced by spaces.
std::string bare_code(const SourceFile& file);

/// The names, numbers and single other characters of bare code. They point into `code`.
std::vector<std::string_view> words_of(std::string_view code);

/// Whether the words of `part` follow one another somewhere in `words`.
template <class Words, class Part>
bool has_in_a_row(const Words& words, const Part& part) {
  return std::search(words.begin(), words.end(), part.begin(), part.end()) != words.end();
}

/// The line, from 1, of a word that points into `code`.
int line_of(std::string_view code, std::string_view word);

}  // namespace warpwalk
