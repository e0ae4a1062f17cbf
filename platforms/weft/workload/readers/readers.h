#pragma once

#include <variant>

#include "weft/input/text_file.h"
#include "weft/workload/collectives/methods.h"
#include "weft/workload/jobs/open_loop_traffic.h"
#include "weft/workload/jobs/trace.h"
#include "weft/workload/workload.h"

/// Readers of other tools' workloads. All throw InputError.
namespace weft::readers {

enum class FlowColumns : std::uint8_t { Guess, Hpcc, ConWeave, Packets };

/// The values that the formats leave to the user.
struct Options {
  std::uint32_t hosts = 0;              ///< of the topology
  std::vector<std::uint32_t> host_ids;  ///< by host, if a topology file numbered them otherwise
  std::optional<std::uint32_t> ranks;   ///< the user's; a file that says otherwise is refused
  Time start_unit{0};                   ///< of a connection matrix; 0 if the user does not say
  FlowColumns flow_columns = FlowColumns::Guess;
  bool keeps_first_start = false;  ///< otherwise an ns-3 flow file's first flow starts at time 0
  std::optional<std::uint32_t> packet_bytes;  ///< where a file counts in packets
  std::optional<TextFile> groups;             ///< Chakra's JSON file of groups
  double flops = 400e12;                      ///< for Chakra nodes that give operations, not a time
};

/// The options that a format has a use for.
struct Uses {
  bool start_unit = false;
  bool flow_columns = false;
  bool keeps_first_start = false;
  bool packet_bytes = false;
  bool groups = false;
  bool flops = false;
};

struct Reading {
  std::string format;   ///< such as "Chakra trace"
  std::string summary;  ///< the counts of what was read
  /// A Workload holds only flows and triggers.
  std::variant<workload::Workload, workload::Trace, workload::CustomAlgorithm,
               workload::SizeDistribution>
      content;
  Uses uses;
  std::vector<Time> lifetimes;        ///< by flow, if the file says when each stops
  std::vector<std::string> notes;     ///< what was skipped or assumed
  std::vector<std::string> warnings;  ///< what looks wrong, each starting with its file and line
};

/// Tells the format from the content. For Chakra, `path` is a prefix or any one rank's file.
Reading read_workload(const std::filesystem::path& path, const Location& named_at,
                      const Options& options);

/// The same for one file's bytes.
Reading read_workload_bytes(const std::string& name, std::string bytes, const Options& options);

}  // namespace weft::readers
