#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "weft/input/input_error.h"
#include "weft/workload/readers/chakra/pytorch_values.h"

namespace weft::readers {

inline constexpr std::uint64_t kLargestChakraFile = std::uint64_t{1} << 30;

/// A node, with the attributes that matter to a replay. Its text points into the file's bytes.
struct ChakraNode {
  enum class Type : std::uint8_t {
    Invalid,
    Metadata,
    Load,
    Store,
    Compute,
    Send,
    Receive,
    Collective
  };

  /// The values of comm_type.
  enum Kind : std::uint8_t {
    kAllReduce,
    kReduce,
    kAllGather,
    kGather,
    kScatter,
    kBroadcast,
    kAllToAll,
    kReduceScatter
  };

  struct Transfer {
    bool is_send = false;
    std::int64_t peer = 0;  ///< a place in the node's group
    std::int64_t bytes = 0;
  };

  std::uint32_t record = 0;  ///< from 1
  std::uint64_t id = 0;
  std::string_view name;
  Type type = Type::Invalid;
  std::vector<std::uint64_t> control;
  std::vector<std::uint64_t> data;
  std::uint64_t start = 0;
  std::uint64_t microseconds = 0;
  std::string_view input_values;
  std::string_view output_values;

  bool is_on_host = false;
  bool is_profiled = false;      ///< by PyTorch
  bool omits_dimension = false;  ///< involved_dim holds a false
  std::string group;
  std::optional<std::int64_t> kind;
  std::optional<std::int64_t> bytes;
  std::optional<std::int64_t> source;
  std::optional<std::int64_t> destination;
  std::int64_t tag = 0;
  std::int64_t operations = 0;
  std::optional<std::int64_t> stream;
  std::optional<std::int64_t> thread;

  // From PyTorch's arguments.
  std::optional<std::int64_t> root;  ///< a place in the group
  std::optional<std::int64_t> scattered_piece;
  std::vector<Transfer> transfers;
  std::vector<Tensor> reads;
  std::vector<Tensor> writes;

  /// "node 7 ('conv1')".
  std::string describe() const;
};

/// Among nodes in order of id. Null if it is absent.
const ChakraNode* find_node(const std::vector<ChakraNode>& nodes, std::uint64_t id);

/// "file, record 3".
Location record_in(const std::string& file, std::uint32_t record);

/// Whether the bytes start with control characters that text does not have.
bool is_binary(std::string_view bytes);

/// The content decides. The name is used only if the first record is damaged.
bool is_chakra(std::string_view name, std::string_view bytes);

/// In order of id. Throws InputError, as it does for the older schemas.
std::vector<ChakraNode> parse_chakra(const std::string& name, std::string_view bytes);

}  // namespace weft::readers
