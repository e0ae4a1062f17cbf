#pragma once

#include "weft/workload/jobs/trace.h"
#include "weft/workload/readers/chakra/chakra_file.h"
#include "weft/workload/readers/chakra/group_table.h"
#include "weft/workload/readers/readers.h"

namespace weft::readers {

/// What the files that have been read so far contain.
struct ChakraCounts {
  /// Something to warn of, with the place of the first.
  struct Anomaly {
    std::uint64_t count = 0;
    std::string first;

    void add(const Location& where) {
      if (count++ == 0) first = where.text();
    }
  };

  std::uint64_t nodes = 0;
  std::uint64_t computes = 0;
  std::uint64_t sends = 0;
  std::uint64_t receives = 0;
  std::uint64_t sent_bytes = 0;
  std::uint64_t collectives = 0;
  std::uint64_t collective_bytes = 0;  ///< as comm_size gives them
  std::uint64_t wrappers = 0;
  std::uint64_t rooted = 0;     ///< with no root on record
  std::uint64_t exchanges = 0;  ///< collectives that became sends and receives
  std::uint64_t evened = 0;     ///< all-to-alls whose splits were left aside
  std::uint64_t in_streams = 0;
  std::uint64_t all_gathers = 0;
  std::uint64_t timed_by_flops = 0;
  std::uint64_t memory_nodes = 0;
  Anomaly absent_controls;
  Anomaly circular_controls;  ///< files
  Anomaly host_transfers;
  Anomaly converted_times;
};

struct ChakraRank {
  const std::string& file;
  std::uint32_t rank = 0;
  std::uint32_t ranks = 0;
  bool stands_for_all = false;
  const std::vector<ChakraNode>& nodes;
  const RecordedGroups& recorded_groups;
  const GroupNames& given_groups;  ///< these take precedence

  /// A node's ranks, or nothing if its group is not defined.
  const std::vector<std::uint32_t>* members_of(const ChakraNode& node) const;

  Location where(const ChakraNode& node) const { return record_in(file, node.record); }
  [[noreturn]] void refuse(const ChakraNode& node, std::string_view cause) const;

  // These throw InputError if the node lacks the attribute.
  const std::vector<std::uint32_t>& group_of(const ChakraNode& node) const;
  std::uint64_t size_of(const ChakraNode& node) const;
};

/// Whether a node is replayed as sends and receives.
bool is_made_of_messages(const ChakraRank& rank, const ChakraNode& node);

/// Those sends and receives, which run side by side. Throws InputError.
std::vector<workload::Step> messages_of(const ChakraRank& rank, const ChakraNode& node,
                                        GroupTable& groups);

/// Older converters write a kernel's stream as its tid. This moves it to where it belongs.
void find_streams(std::vector<ChakraNode>& nodes);

/// Puts sorted steps in the order of their launches. Each kernel then waits for the one before it
/// in its stream, and for those of other streams that wrote its inputs. Throws InputError.
void order_streams(const std::string& file, const std::vector<const ChakraNode*>& node_of_record,
                   std::vector<workload::Step>& steps);

/// One rank's nodes as sorted steps. Throws InputError.
std::vector<workload::Step> lower_rank(const ChakraRank& rank, double flops, GroupTable& groups,
                                       ChakraCounts& counts);

}  // namespace weft::readers
