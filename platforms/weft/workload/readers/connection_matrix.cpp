#include <fmt/format.h>

#include <cmath>
#include <set>
#include <utility>

#include "weft/core/error.h"
#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/workload/readers/fields.h"
#include "weft/workload/readers/formats.h"
#include "weft/workload/readers/trigger_table.h"

namespace weft::readers {
namespace {

using workload::Flow;
using MatrixWords = std::vector<std::string_view>;

// These apply if no unit is given. A start below the first limit would be under 10 ns in
// picoseconds, which nobody means. A start from the second limit on could as well be 0.1 us as 0.1
// s.
constexpr double kMinDoubtfulStart = 1e4;
constexpr double kMinAmbiguousStart = 1e5;

struct Declared {
  std::uint64_t count = 0;
  std::size_t line = 0;  // 0 if the header does not give it
};

class MatrixReader {
 public:
  MatrixReader(const TextFile& file, std::uint32_t hosts, Time start_unit)
      : file_(file),
        line_(file),
        hosts_(hosts),
        has_unit_(start_unit > 0_ps),
        start_unit_(has_unit_ ? start_unit : 1_us) {}

  Reading read() {
    while (line_.next_entry()) read_line(line_.words());
    check_counts();
    if (const auto warning = triggers_.resolve(file_, work_)) result_.warnings.push_back(*warning);
    add_notes();
    result_.summary = count_of(work_.flows.size(), "flow");
    if (!work_.trigger_ids.empty())
      result_.summary += ", " + count_of(work_.trigger_ids.size(), "trigger");
    result_.content = std::move(work_);
    return std::move(result_);
  }

 private:
  void read_line(const MatrixWords& words) {
    const std::string keyword = lower_case(words[0]);
    if (keyword.find("->") != std::string::npos ||
        (words.size() > 1 && words[1].starts_with("->"))) {
      read_flow(words);
    } else if (keyword == "trigger") {
      triggers_.define(line_, words);
    } else if (keyword == "failure") {
      line_.fail("failure lines are not available in this release");
    } else if (const auto entry = header_.find(keyword); entry != header_.end()) {
      if (words.size() != 2) line_.fail("expected one number after {}", quote(words[0]));
      if (entry->second.line != 0) line_.fail("{} is given twice", quote(words[0]));
      entry->second = {line_.count(words[1], keyword), line_.number()};
    } else if (work_.flows.empty()) {
      if (unknown_header_lines_++ == 0) first_unknown_line_ = line_.number();
    } else {
      line_.fail("expected a flow such as '0->1 start 0 size 4096', or a trigger; found {}",
                 quote(line_.line()));
    }
  }

  /// Returns the index of the first word after "SRC->DST", which may hold blanks.
  std::size_t read_hosts(const MatrixWords& words, Flow& flow) const {
    std::string pair(words[0]);
    std::size_t next = 1;
    while (next < words.size() && (pair.find("->") == std::string::npos || pair.ends_with("->")))
      pair += words[next++];
    const std::size_t arrow = pair.find("->");
    const std::uint64_t source = line_.count(pair.substr(0, arrow), "source host");
    const std::uint64_t destination = line_.count(pair.substr(arrow + 2), "destination host");
    const std::string problem = workload::flow_problem(source, destination, hosts_);
    if (!problem.empty()) line_.fail(problem);
    const Declared nodes = header_.at("nodes");
    if (nodes.line != 0 && std::max(source, destination) >= nodes.count) {
      line_.fail("host {} is out of range: line {} declares {}", std::max(source, destination),
                 nodes.line, count_of(nodes.count, "node"));
    }
    flow.source = static_cast<std::uint32_t>(source);
    flow.destination = static_cast<std::uint32_t>(destination);
    return next;
  }

  void read_flow(const MatrixWords& words) {
    if (work_.flows.size() == workload::kMaxFlows)
      line_.fail(over_limit(workload::kMaxFlows, "flow"));
    Flow flow{.line = static_cast<std::uint32_t>(line_.number())};
    std::set<std::string> seen;
    for (std::size_t index = read_hosts(words, flow); index < words.size(); ++index) {
      const std::string keyword = lower_case(words[index]);
      if (!seen.insert(keyword).second) line_.fail(quote(keyword) + " is given twice");
      if (keyword == "addon") continue;
      if (keyword == "msg") line_.fail("'msg' (htsim's connection reuse) is not available");
      if (++index == words.size())
        line_.fail(quote(keyword) + " has no value; is the file cut off?");
      read_field(keyword, words[index], flow);
    }
    if (!seen.contains("size")) line_.fail("the flow has no size; is the file cut off?");
    if (!seen.contains("start") && !flow.gate) line_.fail("the flow needs a start or a trigger");
    if (flow.gate) flow.start = 0_ps;  // as in htsim, the trigger alone decides
    work_.flows.push_back(flow);
  }

  void read_field(const std::string& keyword, std::string_view value, Flow& flow) {
    if (keyword == "size") {
      flow.bytes = line_.count(value, "size");
      if (flow.bytes > workload::kLargestTransfer) {
        line_.fail("size {} is over the limit of {}", quote(value),
                   readable_size(workload::kLargestTransfer));
      }
    } else if (keyword == "start") {
      flow.start = read_start(value);
    } else if (keyword == "trigger") {
      flow.gate = workload::Gate{triggers_.use(line_, value)};
    } else if (keyword == "send_done_trigger") {
      flow.signals_when_sent = triggers_.use(line_, value);
    } else if (keyword == "recv_done_trigger") {
      flow.signals_when_received = triggers_.use(line_, value);
    } else if (keyword == "id" || keyword == "prio") {
      line_.count(value, keyword);
      has_priorities_ |= keyword == "prio";
    } else {
      line_.fail(quote(keyword) +
                 " is not size, start, id, prio, trigger, send_done_trigger or recv_done_trigger");
    }
  }

  Time read_start(std::string_view value) {
    double count = 0;
    try {
      count = parse_fraction(value);
    } catch (const ConfigError&) {
      line_.fail("start {} is not a number of 0 or more", quote(value));
    }
    if (!has_unit_ && count >= kMinDoubtfulStart) doubt_unit(value, count);
    const double picos = count * static_cast<double>(start_unit_.count());
    if (picos > static_cast<double>(workload::kLatestStart.count())) {
      line_.fail("start {} is later than the limit of {}; is workload.start_unit right?",
                 quote(value), readable_time(workload::kLatestStart));
    }
    has_start_times_ |= picos > 0;
    return Time(std::llround(picos));
  }

  void doubt_unit(std::string_view value, double count) {
    if (std::exchange(has_doubt_, true) && count < kMinAmbiguousStart) return;
    const std::string doubt = fmt::format(
        "start {} is {:g} us if it counts picoseconds, as htsim's generators write it, or {:g} s "
        "if it counts microseconds, as htsim's UEC reads it; set workload.start_unit to 1ps or 1us",
        quote(value), count / 1e6, count / 1e6);
    if (count >= kMinAmbiguousStart) line_.fail(doubt);
    result_.warnings.push_back(message_at(line_.where(), "{}", doubt));
  }

  void check_counts() {
    if (header_.at("connections").line == 0) {
      throw InputError(
          file_.at(std::max<std::size_t>(first_unknown_line_, 1)),
          "there is no 'Connections N' line, so this is not an htsim connection matrix");
    }
    check_count("connections", work_.flows.size());
    check_count("triggers", triggers_.defined());
    check_count("failures", 0);
  }

  void check_count(const std::string& name, std::size_t found) const {
    const Declared declared = header_.at(name);
    if (declared.count == found || declared.line == 0) return;
    throw InputError(file_.at(declared.line), "the header declares {} {}, but the file holds {}{}",
                     declared.count, name, found,
                     found < declared.count
                         ? fmt::format(" and ends at line {}; is it cut off?", line_.number())
                         : "");
  }

  void add_notes() {
    if (unknown_header_lines_ > 0) {
      result_.warnings.push_back(message_at(file_.at(first_unknown_line_),
                                            "skipped {} in the header",
                                            count_of(unknown_header_lines_, "unknown line")));
    }
    if (has_priorities_)
      result_.notes.emplace_back("'prio' is ignored, as only htsim's NDP reads it");
    if (has_start_times_) {
      result_.notes.push_back(fmt::format("start times count units of {} (workload.start_unit)",
                                          readable_time(start_unit_)));
    }
  }

  const TextFile& file_;
  LineReader line_;
  std::uint32_t hosts_;
  bool has_unit_;
  Time start_unit_;
  std::map<std::string, Declared> header_{
      {"nodes", {}}, {"connections", {}}, {"triggers", {}}, {"failures", {}}};
  TriggerTable triggers_;
  std::size_t unknown_header_lines_ = 0;
  std::size_t first_unknown_line_ = 0;
  bool has_priorities_ = false;
  bool has_doubt_ = false;
  bool has_start_times_ = false;
  workload::Workload work_;
  Reading result_{.format = "htsim connection matrix", .uses = {.start_unit = true}};
};

}  // namespace

// htsim's programs differ in what `start` counts. If the user gives no unit, small starts are taken
// as microseconds and large ones are refused.
Reading read_matrix(const TextFile& file, const Options& options) {
  return MatrixReader(file, options.hosts, options.start_unit).read();
}

}  // namespace weft::readers
