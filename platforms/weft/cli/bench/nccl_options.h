#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// The command line of nccl-tests, as `weft bench` takes it.
namespace weft::cli {

struct NcclOption {
  std::string_view names;  ///< as in "-b,--minbytes"
  std::string_view value;
  std::string_view help;
  std::string_view ignored_because = {};

  char letter() const { return names[1]; }
};

std::span<const NcclOption> nccl_options();

/// The options that the user typed. Each accessor throws InputError for a bad value.
class NcclArguments {
 public:
  static constexpr std::uint64_t kMaxRows = 100'000;

  void set(char letter, const std::string& value) { values_[letter] = value; }
  bool has(char letter) const { return values_.contains(letter); }

  /// In lower case; empty if it was not typed.
  std::string word(char letter) const;
  std::optional<std::uint32_t> count(char letter) const;
  std::optional<std::uint64_t> size(char letter) const;

  /// Whether -d, -o or -r asks for each in turn.
  bool wants_all(char letter) const;

  /// From -t and -g.
  std::uint32_t gpus_per_process() const;

  /// From -b, -e, -i and -f, before they are rounded to elements.
  std::vector<std::uint64_t> sizes() const;

  /// Refuses what Weft cannot do, and gives a sentence for each reason to ignore the rest.
  std::vector<std::string> check() const;

 private:
  std::map<char, std::string> values_;
};

}  // namespace weft::cli
