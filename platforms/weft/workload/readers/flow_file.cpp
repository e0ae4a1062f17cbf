#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/workload/readers/fields.h"
#include "weft/workload/readers/formats.h"

namespace weft::readers {
namespace {

using Columns = std::vector<std::string>;

constexpr std::uint32_t kNs3PacketBytes = 1000;
constexpr double kLongestLifetime = workload::kLatestStart / 1000_ms;  // in seconds

struct Dialect {
  std::string_view name;
  std::string_view columns;
  std::size_t width;
  std::size_t size_column;  // the start follows it
};

// In the order of FlowColumns, after Guess.
constexpr Dialect kDialects[] = {
    {"hpcc", "source, destination, priority, port, bytes and start", 6, 4},
    {"conweave", "source, destination, priority, bytes and start", 5, 3},
    {"packets", "source, destination, priority, packets, start and stop", 6, 3}};

/// Empty at the end of the file.
Columns next_row(LineReader& line) {
  while (line.next()) {
    Columns columns = columns_of(line);
    if (!columns.empty()) return columns;
  }
  return {};
}

FlowColumns guess_columns(LineReader line, std::uint64_t rows) {
  const Location header = line.where();
  bool may_be_times = true;  // columns 5 and 6, as a start and a stop
  bool has_odd_port = false;
  for (std::uint64_t row = 0; row < rows; ++row) {
    const Columns columns = next_row(line);
    if (row == 0 && columns.size() == 5) return FlowColumns::ConWeave;
    if (columns.size() != 6) break;
    if (columns[4].find('.') != std::string::npos) return FlowColumns::Packets;
    may_be_times &= to_number(columns[4]) <= to_number(columns[5]);
    has_odd_port |= columns[3] != "100";
  }
  if (may_be_times && has_odd_port) {
    throw InputError(header,
                     "columns 4 to 6 may be port, bytes and start, or packets, start and stop; set "
                     "workload.flow_columns to hpcc or packets");
  }
  return FlowColumns::Hpcc;
}

// HPCC's generator writes the true count over an estimate, which can be a digit longer.
bool has_stale_digit(std::uint64_t declared, std::uint64_t found) {
  return declared / 10 == found && found >= 80 && std::to_string(found).front() >= '8';
}

class FlowReader {
 public:
  FlowReader(const TextFile& file, const Options& options) : line_(file), options_(options) {
    for (std::uint32_t host = 0; host < options.host_ids.size(); ++host)
      host_of_id_[options.host_ids[host]] = host;
  }

  Reading read() {
    const std::uint64_t declared = read_count();
    const Location header = line_.where();
    layout_ = options_.flow_columns == FlowColumns::Guess ? guess_columns(line_, declared)
                                                          : options_.flow_columns;
    Columns columns = next_row(line_);
    for (; !columns.empty() && work_.flows.size() < declared; columns = next_row(line_))
      read_flow(columns);
    if (!columns.empty()) {
      result_.warnings.push_back(message_at(line_.where(),
                                            "skipped the rest, as line {} declares only {}",
                                            header.line, count_of(declared, "flow")));
    }
    check_count(declared, header);
    add_notes();
    shift_starts();
    result_.summary =
        fmt::format("{}, {}", count_of(work_.flows.size(), "flow"), count_of(bytes_, "byte"));
    result_.content = std::move(work_);
    return std::move(result_);
  }

 private:
  const Dialect& dialect() const { return kDialects[static_cast<std::size_t>(layout_) - 1]; }
  std::uint32_t packet_bytes() const { return options_.packet_bytes.value_or(kNs3PacketBytes); }

  std::uint64_t read_count() {
    const Columns columns = next_row(line_);
    if (columns.empty() || columns.size() > 2 || !to_number(columns[0]))
      line_.fail("an ns-3 flow file starts with the count of flows; found " + quote(line_.line()));
    const std::uint64_t count = line_.count(columns[0], "the count of flows");
    if (count / 10 > workload::kMaxFlows) line_.fail(over_limit(workload::kMaxFlows, "flow"));
    return count;
  }

  void check_count(std::uint64_t declared, const Location& header) {
    const std::uint64_t found = work_.flows.size();
    if (found == declared) return;
    const std::string counts = fmt::format("the file declares {}, but holds {}",
                                           count_of(declared, "flow"), readable_count(found));
    if (!has_stale_digit(declared, found)) throw InputError(header, counts + "; is it cut off?");
    result_.warnings.push_back(
        message_at(header, "{}; the last digit is taken as left over by the generator", counts));
  }

  std::uint64_t read_host(const std::string& word, std::string_view what) const {
    const std::uint64_t id = line_.count(word, what);
    if (host_of_id_.empty()) return id;
    const auto host = host_of_id_.find(id);
    if (host == host_of_id_.end()) line_.fail("node {} is not a host of the topology file", id);
    return host->second;
  }

  void read_flow(const Columns& columns) {
    if (work_.flows.size() == workload::kMaxFlows)
      line_.fail(over_limit(workload::kMaxFlows, "flow"));
    if (columns.size() != dialect().width) {
      line_.fail("expected {} (workload.flow_columns: {}); found {}", dialect().columns,
                 dialect().name, quote(line_.line()));
    }
    const std::uint64_t source = read_host(columns[0], "source");
    const std::uint64_t destination = read_host(columns[1], "destination");
    if (source == destination) line_.fail("node {} sends to itself", columns[0]);
    const std::string problem = workload::flow_problem(source, destination, options_.hosts);
    if (!problem.empty()) line_.fail(problem);
    priorities_.insert(line_.count(columns[2], "priority"));

    const Location where = line_.where();
    std::uint64_t bytes = checked_size(line_.count(columns[dialect().size_column], "size"), where);
    const double start = read_number(columns[dialect().size_column + 1], "start", where);
    if (layout_ == FlowColumns::Hpcc) line_.count(columns[3], "port");
    if (layout_ == FlowColumns::Packets) {
      const double stop = read_number(columns[5], "stop", where);
      if (stop < start) {
        line_.fail(
            "the flow stops before it starts; if column 5 is its size, set workload.flow_columns: "
            "hpcc");
      }
      result_.lifetimes.push_back(
          checked_time(std::min(stop - start, kLongestLifetime), 1000_ms, where));
      const Uint128 product = Uint128{bytes} * packet_bytes();
      bytes = checked_size(static_cast<std::uint64_t>(std::min<Uint128>(product, ~0ULL)), where);
    }
    bytes_ += bytes;
    work_.flows.push_back({.source = static_cast<std::uint32_t>(source),
                           .destination = static_cast<std::uint32_t>(destination),
                           .bytes = bytes,
                           .start = checked_time(start, 1000_ms, where),
                           .line = static_cast<std::uint32_t>(line_.number())});
  }

  void add_notes() {
    result_.uses = {.flow_columns = true,
                    .keeps_first_start = true,
                    .packet_bytes = layout_ == FlowColumns::Packets};
    result_.notes.push_back(fmt::format("the columns are {} (workload.flow_columns: {})",
                                        dialect().columns, dialect().name));
    if (layout_ == FlowColumns::Packets) {
      result_.notes.push_back(
          fmt::format("a packet is {} (workload.packet_size)", count_of(packet_bytes(), "byte")));
    }
    if (priorities_.size() > 1)
      result_.notes.emplace_back("the flows' priorities differ, but all use the data lane");
  }

  void shift_starts() {
    Time first = kNever;
    for (const workload::Flow& flow : work_.flows) first = std::min(first, flow.start);
    if (options_.keeps_first_start || first == kNever || first == 0_ps) return;
    for (workload::Flow& flow : work_.flows) flow.start -= first;
    result_.notes.push_back(
        fmt::format("times count from the first start, at {} (workload.keep_first_start)",
                    readable_time(first)));
  }

  LineReader line_;
  const Options& options_;
  std::map<std::uint64_t, std::uint32_t> host_of_id_;
  FlowColumns layout_ = FlowColumns::Hpcc;
  std::set<std::uint64_t> priorities_;
  std::uint64_t bytes_ = 0;
  workload::Workload work_;
  Reading result_{.format = "ns-3 flow file"};
};

}  // namespace

Reading read_flow_file(const TextFile& file, const Options& options) {
  return FlowReader(file, options).read();
}

}  // namespace weft::readers
