#include "weft/workload/readers/nccl/nccl_sweep.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/workload/readers/fields.h"
#include "weft/workload/readers/nccl/nccl_names.h"

namespace weft::readers {
namespace {

using workload::CollectiveKind;

/// The row whose bandwidths are printed most exactly.
const NcclMeasurement& clearest_row(const NcclTable& table) {
  return *std::ranges::min_element(table.rows, {}, [](const NcclMeasurement& row) {
    return row.bus_factor.max - row.bus_factor.min;
  });
}

/// 0 if the rows do not tell.
std::uint32_t implied_ranks(const NcclTable& table, const CollectiveKind* kind) {
  const NcclMeasurement& row = clearest_row(table);
  if (row.parts > 1) return row.parts <= kMaxRanks ? static_cast<std::uint32_t>(row.parts) : 0;
  if (!kind->reduces_to_all() || row.bus_factor.max >= 2) return 0;
  const double min_ranks = std::ceil(2 / (2 - row.bus_factor.min));
  const bool is_unique = min_ranks == std::floor(2 / (2 - row.bus_factor.max));
  return is_unique && min_ranks <= kMaxRanks ? static_cast<std::uint32_t>(min_ranks) : 0;
}

/// The size of the group that the rows describe, or 0 if it is unknown. A shortened list of ranks
/// is assumed to end with the last rank.
std::uint32_t ranks_of(const NcclTable& table, const CollectiveKind* kind) {
  if (table.roster.is_whole())
    return static_cast<std::uint32_t>(table.roster.groups().front().size());
  const std::uint32_t implied = implied_ranks(table, kind);
  return implied > 0 ? implied : table.roster.min_ranks();
}

std::uint32_t ranks_of_all_groups(const NcclTable& table, const CollectiveKind* kind) {
  return table.roster.is_whole() ? table.roster.min_ranks() : ranks_of(table, kind);
}

/// Why the table cannot be of this kind, if it cannot.
std::string contradiction(const NcclTable& table, const CollectiveKind* kind) {
  if (table.program.find("perf") != std::string::npos &&
      collective_of_program(table.program) != kind->name) {
    return "it is from " + quote(table.program);
  }
  const NcclMeasurement& row = clearest_row(table);
  if (row.parts > 1 && !kind->has_equal_parts()) {
    return fmt::format(
        "its count is one of {} parts of its size, as in an allgather, a "
        "reducescatter or an alltoall",
        row.parts);
  }
  const std::uint32_t ranks = ranks_of(table, kind);
  const Interval possible{kind->bus_factor(ranks > 0 ? ranks : 2),
                          kind->bus_factor(ranks > 0 ? ranks : kMaxRanks)};
  if (row.bus_factor.max >= possible.min && row.bus_factor.min <= possible.max) return {};
  return fmt::format("its busbw is {:.3f} times size / time, where {} would be {:.3f}",
                     (row.bus_factor.min + row.bus_factor.max) / 2,
                     ranks > 0 ? "that of " + count_of(ranks, "rank") : "even that of 2 ranks",
                     possible.min);
}

std::string obstacle(const NcclTable& table, const CollectiveKind* kind) {
  const auto& listed = table.roster.ranks;
  const bool lacks_groups =
      !table.roster.is_whole() && std::ranges::any_of(listed, [&](const auto& rank) {
        return rank.second.group != listed.begin()->second.group;
      });
  return lacks_groups ? "its ranks are split into groups, and not all are listed"
                      : contradiction(table, kind);
}

/// A sign that the table is of another kind. It is not proof, because versions of nccl-tests differ
/// in what they print in a column that does not apply.
std::string doubt(const NcclTable& table, const CollectiveKind* kind) {
  const NcclMeasurement& row = table.rows.front();
  if (!table.program.empty()) return {};
  if (kind->has_root() != row.root.has_value()) return row.root ? "a root" : "no root";
  if (row.op.empty() ? !kind->reduces : kind->nccl_prints_op) return {};
  return row.op.empty() ? "no operation" : "an operation";
}

int differences(const NcclMeasurement& row, const NcclRequest& request) {
  return static_cast<int>(request.type && *request.type != row.type) +
         static_cast<int>(!request.op.empty() && request.op != row.op) +
         static_cast<int>(request.root && request.root != row.root);
}

const NcclMeasurement& nearest_row(const NcclTable& table, const NcclRequest& request) {
  return *std::ranges::min_element(
      table.rows, {}, [&](const NcclMeasurement& row) { return differences(row, request); });
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

NcclSweep sweep_of(const TextFile& file, const NcclTable& table, const NcclRequest& request) {
  const NcclMeasurement& model = nearest_row(table, request);
  NcclSweep sweep{.where = file.at(model.line),
                  .kind = request.kind,
                  .ranks = ranks_of_all_groups(table, request.kind),
                  .device = table.roster.model,
                  .other_device = table.roster.other_model,
                  .settings = table.settings,
                  .type = model.type,
                  .op = model.op,
                  .root = model.root,
                  .warnings = table.warnings};
  if (sweep.ranks == 0) sweep.ranks = request.ranks.value_or(0);
  if (sweep.ranks == 0)
    throw InputError(sweep.where, "the log does not say how many ranks ran; give --hosts");
  sweep.placement = place_ranks(table.roster, sweep.ranks);
  if (auto groups = table.roster.groups(); groups.size() > 1) sweep.groups = std::move(groups);
  const auto ranks =
      sweep.groups.empty() ? sweep.ranks : static_cast<std::uint32_t>(sweep.groups[0].size());
  if (ranks == 1) throw InputError(sweep.where, "one rank ran alone, and so sent nothing");
  if (const NcclRoster& roster = table.roster; !roster.ranks.empty() && !roster.is_whole()) {
    sweep.warnings.push_back(message_at(sweep.where, "only {} of at least {} ranks are listed",
                                        roster.ranks.size(), roster.min_ranks()));
  }

  std::map<std::uint64_t, std::vector<double>> times;
  std::size_t others = 0;
  for (const NcclMeasurement& row : table.rows) {
    if (row.type == model.type && row.op == model.op && row.root == model.root) {
      times[row.bytes].push_back(row.nanoseconds);
    } else {
      ++others;
    }
  }
  for (const auto& [bytes, repeats] : times) {
    const double time = median(repeats);
    sweep.points.push_back(
        {bytes, time, static_cast<double>(bytes) / time * request.kind->bus_factor(ranks)});
  }
  if (others > 0) {
    sweep.warnings.push_back(message_at(
        sweep.where, "left out {} of another type, operation or root; -d, -o and -r choose",
        count_of(others, "row")));
  }
  return sweep;
}

const CollectiveKind* kind_of(const TextFile& file, const NcclTable& table,
                              const CollectiveKind* hint) {
  const Location where = file.at(table.rows.front().line);
  std::string file_name = lower_case(file.name().substr(file.name().rfind('/') + 1));
  std::erase_if(file_name, [](char letter) { return letter == '_' || letter == '-'; });
  std::vector<std::string> likely;
  const CollectiveKind* named = nullptr;
  for (const CollectiveKind& kind : workload::kCollectives) {
    if (!kind.has_data() || !obstacle(table, &kind).empty()) continue;
    if (&kind == hint) return hint;
    // "reduce" is also a part of two longer names.
    if (file_name.find(kind.name) != std::string::npos &&
        (named == nullptr || kind.name.size() > named->name.size()))
      named = &kind;
    const bool has_parts = !kind.has_equal_parts() || clearest_row(table).parts > 1;
    if (doubt(table, &kind).empty() && has_parts) likely.emplace_back(kind.name);
  }
  if (likely.size() == 1) return find_row(workload::kCollectives, likely.front());
  if (named != nullptr) return named;
  if (likely.empty()) {
    const std::string cause = obstacle(table, hint != nullptr ? hint : workload::kAllReduce);
    throw InputError(where, "this table is of no collective that Weft can tell; {}",
                     cause.empty() ? "give --collective" : cause);
  }
  throw InputError(where, "this table could be {}; give --collective, or name the file after it",
                   one_of(likely));
}

}  // namespace

std::vector<NcclSweep> read_nccl_sweeps(const TextFile& file, NcclRequest request) {
  const CollectiveKind* const hint = request.kind;
  std::vector<NcclSweep> sweeps;
  for (const NcclTable& table : read_nccl_log(file)) {
    request.kind = kind_of(file, table, hint);
    sweeps.push_back(sweep_of(file, table, request));
  }
  return sweeps;
}

NcclSweep read_nccl_sweep(const TextFile& file, const NcclRequest& request) {
  const std::vector<NcclTable> tables = read_nccl_log(file);
  const CollectiveKind* const kind = request.kind;
  const auto distance = [&](const NcclTable& table) {
    return std::tuple(!obstacle(table, kind).empty(), !doubt(table, kind).empty(),
                      request.ranks && *request.ranks != ranks_of_all_groups(table, kind),
                      differences(nearest_row(table, request), request));
  };
  std::vector<decltype(distance(tables[0]))> distances;
  distances.reserve(tables.size());
  for (const NcclTable& table : tables) distances.push_back(distance(table));
  const auto min = std::ranges::min_element(distances);
  const NcclTable& table = tables[static_cast<std::size_t>(min - distances.begin())];
  if (const std::string cause = obstacle(table, kind); !cause.empty()) {
    throw InputError(file.at(table.rows.front().line), "this table cannot be set beside {}: {}{}",
                     kind->name, cause, tables.size() > 1 ? "; nor can the file's others" : "");
  }

  NcclSweep sweep = sweep_of(file, table, request);
  if (const std::string sign = doubt(table, kind); !sign.empty()) {
    sweep.warnings.push_back(
        message_at(sweep.where, "the rows have {}, so this may not be {}", sign, kind->name));
  }
  if (const auto equals = std::ranges::count(distances, *min); equals > 1) {
    sweep.warnings.push_back(message_at(
        sweep.where, "took this, the first of {} tables that could be {}; --hosts chooses by ranks",
        equals, kind->name));
  }
  return sweep;
}

}  // namespace weft::readers
