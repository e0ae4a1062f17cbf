#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/input/words.h"
#include "weft/topology/readers/slurm/slurm_file.h"

// topology.conf, and the output of `scontrol show topology`, which adds what Slurm has derived:
//   SwitchName=top Level=1 LinkSpeed=1 Nodes=n[1-4] Switches=a,b
//   BlockName=a BlockIndex=0 Nodes=n[1-2] BlockSize=2
//   AggregatedBlock=a,b BlockIndex=2 Nodes=n[1-4] BlockSize=4
namespace weft::topology {
namespace {

using Items = std::map<std::string, std::string>;  // by key, in lower case

constexpr std::size_t kDeepestInclude = 8;
constexpr std::size_t kMaxIncludes = 4096;

bool is_line_key(std::string_view key) {
  return is_any_of(key, {"SwitchName", "BlockName", "BlockSizes", "BlockLevels", "AggregatedBlock",
                         "RingName", "TorusName"});
}

std::string_view leading_key(std::string_view text) {
  return text.substr(0, text.find_first_of("= \t"));
}

bool starts_with_item(std::string_view text) {
  const std::string_view key = text.substr(0, text.find_first_of("=, \t"));
  return trim(text.substr(key.size())).starts_with('=');
}

std::string_view before_comment(std::string_view line) {
  return trim(line.substr(0, line.find('#')));
}

/// The file that an Include line names, or nothing.
std::string_view included_by(std::string_view line) {
  const std::string_view key = leading_key(line);
  if (!equal_ignoring_case(key, "include") || starts_with_item(line)) return {};
  const std::string_view path = trim(line.substr(key.size()));
  return path.find_first_of(" \t") == std::string_view::npos ? path : std::string_view();
}

/// The line at which `lines` stands, without comments, and joined to those that continue it.
std::string whole_line(LineReader& lines) {
  std::string text;
  do {
    const std::string_view part = before_comment(lines.line());
    if (starts_with_item(part)) text += ' ';  // in place of its indentation
    text += part;
    if (!text.ends_with('\\')) break;
    text.pop_back();
    LineReader ahead = lines;
    const bool has_gap = ahead.next() && ahead.number() > lines.number() + 1;
    if (has_gap && is_slurm_conf_line(ahead.line())) break;
  } while (lines.next());
  return text;
}

/// Blanks may stand around '=' and after a comma, and a value may be in quotes.
std::string take_value(std::string_view& rest) {
  std::string value;
  bool in_quotes = false;
  for (; !rest.empty(); rest.remove_prefix(1)) {
    const char letter = rest.front();
    if (letter == '"') {
      in_quotes = !in_quotes;
    } else if (in_quotes || (letter != ' ' && letter != '\t')) {
      value += letter;
    } else if (!value.ends_with(',') || starts_with_item(trim(rest))) {
      break;
    } else {
      rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()) - 1);
    }
  }
  return value;
}

Items items_of(std::string_view rest, const Location& where) {
  Items items;
  for (rest = trim(rest); !rest.empty(); rest = trim(rest)) {
    const std::string_view key = leading_key(rest);
    rest = trim(rest.substr(key.size()));
    if (is_any_of(key, {"RingName", "TorusName"}))
      throw InputError(where, "a ring or a torus names no switches, so it gives no network");
    if (!rest.starts_with('=')) throw InputError(where, quote(key) + " is not Key=value");
    if (!is_line_key(key) &&
        !is_any_of(key, {"Nodes", "Switches", "LinkSpeed", "Level", "BlockIndex", "BlockSize"})) {
      throw InputError(where,
                       "unknown key {}; expected SwitchName, BlockName, Nodes, Switches, "
                       "BlockSizes or LinkSpeed",
                       quote(key));
    }
    rest.remove_prefix(1);
    const bool is_empty = rest.find_first_of(" \t") == 0 && starts_with_item(trim(rest));
    rest = trim(rest);
    const std::string value = is_empty ? "" : take_value(rest);
    if (value.find('=') != std::string::npos)
      throw InputError(where, "the value of {} runs into another key", quote(key));
    if (!items.emplace(lower_case(key), value).second)
      throw InputError(where, quote(key) + " is given twice");
  }
  return items;
}

class ConfReader {
 public:
  ConfReader(const TextFile& file, Reading& reading)
      : folder_(std::filesystem::path(file.name()).parent_path()), reading_(reading) {
    read_lines(file, 0);
    reading.notes.insert(reading.notes.end(), unused_.begin(), unused_.end());
  }

  SlurmFile take() { return std::move(slurm_); }

 private:
  void read_lines(const TextFile& file, std::size_t depth) {
    bool has_begun = depth > 0;
    bool has_skipped = false;
    for (LineReader lines(file, SlurmFile::kLongestLine); lines.next();) {
      const Location where = lines.where();
      const std::string line = whole_line(lines);
      if (trim(line).empty()) continue;
      has_begun = has_begun || is_slurm_conf_line(trim(line)) || starts_with_item(trim(line));
      if (!has_begun) {  // such as the prompt and the command
        if (!std::exchange(has_skipped, true))
          reading_.warnings.push_back(
              message_at(where, "ignored, up to the first switch or block"));
      } else if (const std::string_view path = included_by(line); !path.empty()) {
        include(folder_ / path, where, depth + 1);
      } else {
        read_items(items_of(line, where), where);
      }
    }
  }

  void include(const std::filesystem::path& path, const Location& where, std::size_t depth) {
    if (depth > kDeepestInclude) {
      throw InputError(where,
                       "Include is nested deeper than the limit of {}; does a file include itself?",
                       kDeepestInclude);
    }
    if (reading_.included_files.size() == kMaxIncludes)
      throw InputError(where, "the limit is " + count_of(kMaxIncludes, "included file"));
    std::error_code unknown;
    if (exists(path, unknown) && !is_regular_file(path, unknown))
      throw InputError(where, printable(path.string()) + " is not an ordinary file");
    const TextFile file = TextFile::load(path, where, bytes_left_);
    bytes_left_ -= std::min<std::uint64_t>(file.text().size(), bytes_left_);
    reading_.included_files.push_back(path);
    read_lines(file, depth);
  }

  void read_items(Items items, const Location& where) {
    // scontrol prints a LinkSpeed of 1 where none was given.
    if (const auto speed = items.extract("linkspeed"); speed && speed.mapped() != "1")
      unused_.emplace("LinkSpeed is not used, as it has no unit");
    if (items.erase("blocksizes") + items.erase("blocklevels") + items.erase("blocksize") > 0)
      unused_.emplace(kBlockSizesNote);
    if (items.empty() || items.contains("aggregatedblock")) return;

    const bool is_block = items.contains("blockname");
    if (is_block == items.contains("switchname"))
      throw InputError(where, "a line needs either a SwitchName or a BlockName");
    if (!is_block && items.contains("level") && items["level"] != "0") {
      if (items["switches"].empty()) {
        throw InputError(where,
                         "a switch above Level 0 lists no Switches; scontrol cuts its lines at "
                         "SLURM_TOPO_LEN characters, so set that higher");
      }
      items.erase("nodes");  // those of all the leaves below
    }
    if (!items["switches"].empty() && (is_block || !items["nodes"].empty()))
      throw InputError(where, "only a switch without Nodes can have Switches");
    slurm_.add(is_block, items[is_block ? "blockname" : "switchname"], items["nodes"],
               items["switches"], where);
  }

  std::filesystem::path folder_;  // Slurm looks there from every included file too
  Reading& reading_;
  SlurmFile slurm_;
  std::set<std::string> unused_;
  std::uint64_t bytes_left_ = TextFile::kLargest;
};

}  // namespace

bool is_slurm_conf_line(std::string_view line) {
  return is_line_key(leading_key(line)) || !included_by(before_comment(line)).empty();
}

SlurmFile read_slurm_conf(const TextFile& file, Reading& reading) {
  return ConfReader(file, reading).take();
}

}  // namespace weft::topology
