#include "host/io/signals/cells.hpp"
#include "host/io/signals/table/table.hpp"

namespace evopulse {
namespace {

// "patientID", "Time (s)" and "class_label" each have two.
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  char before = ' ';
  const auto is_lower = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  const auto is_upper = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
  const auto is_letter = [&](char letter) { return is_lower(letter) || is_upper(letter) || (letter & 0x80) != 0; };
  for (const char letter : name) {
    if (is_letter(letter)) {
      if (!is_letter(before) || (is_lower(before) && is_upper(letter))) words.emplace_back();
      words.back() += lower_case({&letter, 1});
    }
    before = letter;
  }
  return words;
}

}  // namespace

NameHint hint_of(std::string_view name) {
  if (name == "#" || name.starts_with("Unnamed: 0")) return NameHint::kId;
  name = name.substr(0, name.find_first_of("(["));
  // "time_1" and "id 2" are among many of their kind.
  if (name.find_first_of("0123456789") != name.npos) return NameHint::kNone;
  const std::vector<std::string> words = words_of(name);
  if (words.empty()) return NameHint::kNone;
  const bool alone = words.size() == 1;
  const std::string& first = words.front();
  const std::string& last = words.back();
  if (is_one_of(last, "label labels class classes target classval classlabel")) return NameHint::kLabel;
  if (is_one_of(first, "label class target") || (alone && is_one_of(last, "y category activity diagnosis"))) {
    return NameHint::kPerhapsLabel;
  }
  constexpr std::string_view kTimes = "time timestamp date datetime seconds millis milliseconds micros elapsed";
  const bool is_t_with_unit = words.size() == 2 && first == "t" && is_one_of(last, "s sec ms us ns");
  if (is_one_of(first, kTimes) || is_one_of(last, kTimes) || is_t_with_unit ||
      (alone && is_one_of(last, "t ts ms sec step"))) {
    return NameHint::kTime;
  }
  if (alone && is_one_of(last, "notes comment comments remark remarks description")) return NameHint::kRemark;
  if (is_one_of(last, "id uid uuid idx subject patient participant user session trial recording file filename") ||
      is_one_of(last, alone ? "index no nr row sample record run series group fold name rep repetition replicate"
                            : "no nr number name") ||
      first == "id") {
    return NameHint::kId;
  }
  return NameHint::kNone;
}

bool may_name_channel(std::string_view name) {
  if (name.empty() || !is_digit(name.back())) return !name.empty();
  const std::vector<std::string> words = words_of(name);
  return !words.empty() && is_one_of(words.back(), "ch chan channel sensor electrode lead axis");
}

}  // namespace evopulse
