#include <fmt/format.h>

#include <algorithm>

#include "weft/core/text.h"
#include "weft/scenario/sonic/config_db.h"

namespace weft::sonic {
namespace {

constexpr const char* kColumns[] = {"speed", "cable",      "size",      "xon",
                                    "xoff",  "dynamic_th", "xon_offset"};
constexpr std::size_t kMaxRows = 4096;

std::uint64_t megabits(Rate rate) { return rate.bits_per_second / 1'000'000; }
std::uint64_t distance(std::uint64_t a, std::uint64_t b) { return std::max(a, b) - std::min(a, b); }

}  // namespace

void ProfileLookup::add(const TextFile& file) {
  LineReader lines(file);
  const std::size_t before = rows_.size();
  while (lines.next_entry()) {
    const std::vector<std::string_view> words = lines.words();
    if (words.size() + 1 < std::size(kColumns) || words.size() > std::size(kColumns))
      lines.fail(
          "expected SONiC's JSON, or a row of speed, cable, size, xon, xoff, threshold and perhaps "
          "xon_offset");
    ConfigDb::Entry row{std::string(lines.before_comment()), lines.where()};
    for (std::size_t column = 0; column < words.size(); ++column)
      row.fields[kColumns[column]] = {std::string(words[column]), lines.where()};
    for (const char* column : {"size", "xon", "xoff", "xon_offset"}) row.number(column);
    row.number("dynamic_th", -8, 7);
    const std::pair<std::uint64_t, std::uint64_t> key(row.required("speed"),
                                                      read_length(row.fields["cable"]));
    if (!rows_.try_emplace(key, std::move(row)).second)
      lines.fail("an earlier row has the same speed and cable");
    if (rows_.size() > kMaxRows) lines.fail("there are more than the limit of {} rows", kMaxRows);
  }
  if (rows_.size() == before) throw InputError(file.at(1), "it has neither tables nor rows");
}

const ConfigDb::Entry* ProfileLookup::find(Rate rate, std::uint64_t millimetres) const {
  const auto found = rows_.lower_bound({megabits(rate), millimetres});
  return found != rows_.end() && found->first.first == megabits(rate) ? &found->second : nullptr;
}

const ConfigDb::Entry& ProfileLookup::nearest(Rate rate, std::uint64_t millimetres) const {
  return std::ranges::min_element(rows_, {},
                                  [&](const auto& row) {
                                    return std::pair(distance(row.first.first, megabits(rate)),
                                                     distance(row.first.second, millimetres));
                                  })
      ->second;
}

}  // namespace weft::sonic
