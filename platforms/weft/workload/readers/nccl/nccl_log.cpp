#include "weft/workload/readers/nccl/nccl_log.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/workload/readers/fields.h"
#include "weft/workload/readers/nccl/nccl_row.h"

namespace weft::readers {
namespace {

/// The words after a phrase, if the line has it. A '#' before a word makes no difference.
std::optional<Words> after(const Words& words, std::initializer_list<std::string_view> phrase) {
  const auto found = std::search(words.begin(), words.end(), phrase.begin(), phrase.end(),
                                 [](std::string_view word, std::string_view wanted) {
                                   return word.substr(word.rfind('#') + 1) == wanted;
                                 });
  if (found == words.end()) return std::nullopt;
  return Words(found + static_cast<std::ptrdiff_t>(phrase.size()), words.end());
}

class LogReader {
 public:
  explicit LogReader(const TextFile& file) : file_(file), lines_(file) {}

  std::vector<NcclTable> read() {
    while (lines_.next()) {
      Words words = words_of_log(lines_.line());
      if (const auto message = take_message(words, run_.short_names)) {
        note_domains(*message, run_.table.roster);
        note_settings(*message, run_.table.settings);
      }
      if (!read_row_of(words)) read_comment(words);
    }
    end_table();
    if (tables_.empty() && has_cpu_times_) {
      lines_.fail(
          "the times are the CPU's (-C 1), and no algbw has the digits to give the real one");
    }
    if (tables_.empty()) {
      throw InputError(file_.at(std::max<std::size_t>(lines_.number(), 1)),
                       "no row of an nccl-tests table has both a size and a time; a row is like "
                       "'1024 256 float sum -1 20.5 0.05 0.09 0'");
    }
    return std::move(tables_);
  }

 private:
  /// What is known of the table being read.
  struct Run {
    NcclTable table;
    NcclColumns columns;
    std::set<std::string, std::less<>> short_names;  // as NCCL's messages have them
    bool has_heading = false;
    bool has_footer = false;
    std::vector<std::size_t> lines_without_result;
  };

  bool read_row_of(const Words& words) {
    if (const std::optional<std::size_t> start = start_of_row(words)) {
      drop_broken_row();
      if (run_.has_footer) end_table();
      prefix_ = *start;
      row_line_ = lines_.number();
    } else if (row_.empty() || !continues_row(words, prefix_)) {
      return false;
    }
    row_.insert(row_.end(), words.begin() + static_cast<std::ptrdiff_t>(prefix_), words.end());
    std::optional<NcclMeasurement> row = read_row(row_, run_.columns, file_.at(row_line_));
    if (!row) {
      if (row_line_ != lines_.number()) drop_broken_row();
      return true;
    }
    row_.clear();
    if (++rows_ > kMaxNcclRows) lines_.fail(over_limit(kMaxNcclRows, "row"));
    if (row->bytes == 0) return true;
    if (row->nanoseconds == 0) {
      run_.lines_without_result.push_back(row_line_);
    } else {
      run_.table.rows.push_back(std::move(*row));
    }
    return true;
  }

  void drop_broken_row() {
    if (!row_.empty()) run_.lines_without_result.push_back(row_line_);
    row_.clear();
  }

  void read_comment(const Words& words) {
    if (const auto name = after(words, {"collective", "test", "starting:"})) {
      end_table();
      if (!name->empty()) run_.table.program = name->front();
    } else if (after(words, {"nthread"}) && after(words, {"ngpus"})) {
      if (has_begun() || !run_.table.roster.ranks.empty()) end_table();
      read_options(words);
    } else if (words.size() > 3 && words[0] == "#" && words[1] == "workload" && words[3] == "of") {
      end_table();  // the heading of `weft bench`
      run_.table.program = words[2] + "_perf";
    } else if (const auto mode = after(words, {"blocking", "enabled:"})) {
      run_.table.settings.is_blocking = true;
      if (after(*mode, {"and", "barrier"}) && !after(*mode, {"excludes"}))
        warn(lines_.number(), kBarriers);
    } else if (const auto rank = after(words, {"rank"}); rank && after(*rank, {"device"})) {
      read_rank(*rank);
    } else if (const auto columns = after(words, {"size", "count", "type"})) {
      read_heading(*columns, 1e3);
    } else if (const auto oldest = after(words, {"bytes", "n", "type"})) {
      read_heading(*oldest, 1e6);
    } else if (const auto verdict = after(words, {"out", "of", "bounds", "values"})) {
      drop_broken_row();
      run_.has_footer = true;
      if (after(*verdict, {"failed"})) warn(lines_.number(), kWrongValues);
    }
  }

  /// "nThread 1 nGpus 8 ... warmup iters: 5 iters: 20 agg iters: 1 validation: 1 graph: 0".
  void read_options(const Words& words) {
    const auto count = [](const std::optional<Words>& rest) {
      return rest && !rest->empty() ? positive_count(rest->front()) : std::nullopt;
    };
    NcclSettings& settings = run_.table.settings;
    settings.gpus_per_thread = count(after(words, {"ngpus"}));
    settings.iterations =
        count(after(after(words, {"warmup", "iters:"}).value_or(words), {"iters:"}));
    settings.is_graph = count(after(words, {"graph:"})).has_value();
    if (count(after(words, {"agg", "iters:"})) > 1U) warn(lines_.number(), kAggregated);
  }

  /// "3 [Group 0] [Pid 77] on HOST device 3 [BUS] MODEL".
  void read_rank(const Words& words) {
    const auto place = after(words, {"on"});
    if (!place || place->size() < 4 || (*place)[1] != "device" || !(*place)[3].starts_with('['))
      return;
    if (has_begun()) end_table();
    const std::uint32_t rank = read_index(words[0], "rank", lines_.where());
    const std::string& host = place->front();
    const NcclRoster::Rank listed{host, read_index((*place)[2], "device", lines_.where()),
                                  (*place)[3], words[1] == "group" ? words[2] : ""};
    NcclRoster& roster = run_.table.roster;
    if (!roster.ranks.emplace(rank, listed).second) {
      lines_.fail(
          "rank {} is listed twice, so the output of several runs is mixed; was the test built "
          "without MPI?",
          rank);
    }
    run_.short_names.insert(host.substr(0, host.find('.')));
    roster.note_model(trim(lines_.line().substr(lines_.line().rfind(']') + 1)));
  }

  void read_heading(const Words& columns, double unit_ns) {
    drop_broken_row();
    if (run_.has_footer) end_table();
    run_.has_heading = true;
    run_.columns = {after(columns, {"root"}).has_value(), unit_ns,
                    after(columns, {"cputime"}).has_value()};
    has_cpu_times_ |= run_.columns.is_cpu_time;
    if (run_.columns.is_cpu_time) warn(lines_.number(), kCpuTimes);
  }

  bool has_begun() const { return run_.has_heading || !run_.table.rows.empty(); }

  void warn(std::size_t line, std::string_view cause) { run_.table.warn(file_.at(line), cause); }

  void end_table() {
    drop_broken_row();
    if (!run_.table.rows.empty()) {
      if (const auto& lines = run_.lines_without_result; !lines.empty())
        warn(lines.front(), fmt::format("left out {} with no time", count_of(lines.size(), "row")));
      if (run_.has_heading && !run_.has_footer)
        warn(run_.table.rows.back().line, "the table is cut short after this row");
      if (tables_.size() == kMaxNcclTables) lines_.fail(over_limit(kMaxNcclTables, "table"));
      tables_.push_back(std::move(run_.table));
    }
    run_ = {};
  }

  const TextFile& file_;
  LineReader lines_;
  std::vector<NcclTable> tables_;
  Run run_;
  Words row_;  // one that has no result yet
  std::size_t row_line_ = 0;
  std::size_t prefix_ = 0;  // the words before it on that line
  std::size_t rows_ = 0;
  bool has_cpu_times_ = false;
};

}  // namespace

std::vector<NcclTable> read_nccl_log(const TextFile& file) {
  // A log collector's lines may be JSON too.
  if (trim(file.text()).starts_with('{') && file.text().find("\"results\"") != std::string::npos)
    return {read_nccl_json(file)};
  return LogReader(file).read();
}

}  // namespace weft::readers
