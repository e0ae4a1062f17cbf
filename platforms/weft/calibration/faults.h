#pragma once

#include "weft/calibration/estimates.h"

/// What commonly goes wrong in a cluster.
namespace weft::calibration {

struct Fault {
  std::string_view name;
  std::string_view title;
  std::string_view check;  ///< how to confirm it on the real cluster
};

inline constexpr Fault kGpuDirectOff{
    "gpudirect-off", "GPUDirect off",
    "Look for GDRDMA in the channels that NCCL_DEBUG=INFO lists, and check nvidia-peermem and "
    "NCCL_NET_GDR_LEVEL."};
inline constexpr Fault kNicMissing{
    "nic-missing", "a NIC missing",
    "Compare ibstat on every server with the devices that NCCL_DEBUG=INFO lists, and check "
    "NCCL_IB_HCA."};
inline constexpr Fault kHalfRateLink{
    "half-rate-link", "a link at half rate",
    "Check the rate and width of every port with ibstat or ethtool, and of its PCIe slot with "
    "lspci."};
inline constexpr Fault kSockets{
    "sockets", "sockets in place of RDMA",
    "Look for 'Using network Socket' under NCCL_DEBUG=INFO, and check that the job can open the "
    "RDMA devices."};

/// One form of a fault, and the cluster with it.
struct FaultySetup {
  const Fault* fault;
  std::string form;
  Setup setup;
};

/// Those that the cluster can have. There are none inside one NVLink domain.
std::vector<FaultySetup> with_each_fault(const Setup& healthy, std::uint64_t largest_size);

}  // namespace weft::calibration
