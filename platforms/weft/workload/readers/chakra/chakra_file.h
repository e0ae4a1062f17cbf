#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "weft/input/input_error.h"
#include "weft/input/text_file.h"

namespace weft::readers {

inline constexpr std::uint64_t kLargestChakraFile = std::uint64_t{1} << 30;

/// The bytes of a storage that a tensor covers.
struct Tensor {
  std::uint64_t storage = 0;
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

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

/// Chakra's PyTorch converter drops peers, roots, uneven splits and the order between streams, but
/// keeps the operators' arguments, which hold them. This puts them back. `nodes` are in order of
/// id.
void restore_from_arguments(std::vector<ChakraNode>& nodes);

/// The ranks of each group, by its name. An empty list means all ranks.
using GroupNames = std::map<std::string, std::vector<std::uint32_t>>;

/// Reads {"1": [0, 2], ...}. Throws InputError.
GroupNames read_groups(const TextFile& file);

struct RecordedGroups {
  GroupNames names;
  bool is_cut = false;  ///< PyTorch cut the list short, and these are its whole entries
};

/// Those that PyTorch recorded in a metadata node. Throws InputError.
RecordedGroups recorded_groups(const std::string& file, const std::vector<ChakraNode>& nodes);

}  // namespace weft::readers
