#pragma once

#include "weft/workload/libraries/nccl/communicator.h"

/// How NCCL decides to run a call. Its estimates only choose: they are never a result.
namespace weft::libraries::nccl {

enum class Algorithm : std::uint8_t {
  Tree,
  Ring,
  CollNetDirect,
  CollNetChain,
  Nvls,
  NvlsTree,
  Pat,
  SendReceive
};

/// As in workload.algorithm.
inline constexpr std::string_view kAlgorithmNames[] = {
    "tree", "ring", "collnet-direct", "collnet-chain", "nvls", "nvls-tree", "pat", "pairwise"};

struct Choice {
  Algorithm algorithm = Algorithm::Ring;
  Protocol protocol = Protocol::Simple;
  std::uint32_t channels = 1;  ///< in sends and receives, those of one peer
  std::uint64_t chunk = 0;
};

/// The bytes that NCCL moves for a collective. A barrier is an all-reduce of one element.
std::uint64_t bytes_of(const workload::Collective& coll);

bool uses_sharp(Algorithm algorithm, const Communicator& comm);

/// Whether NCCL has the algorithm for that kind of collective, on some cluster.
bool has_algorithm(Algorithm algorithm, const workload::CollectiveKind& kind);

/// Why the algorithm cannot run here, or nothing if it can.
std::string obstacle(Algorithm algorithm, const Communicator& comm,
                     const workload::Collective& coll);

/// The quickest of `allowed` by NCCL's own estimate. None of them may have an obstacle.
Choice tune(const std::vector<Algorithm>& allowed, const Communicator& comm,
            const workload::Collective& coll);

/// Gives a choice of algorithm and protocol its channels and its chunk.
void size_call(Choice& choice, const Communicator& comm, const workload::Collective& coll);

/// The channels over which sends and receives are dealt.
std::uint32_t send_channels(const Communicator& comm);

}  // namespace weft::libraries::nccl
