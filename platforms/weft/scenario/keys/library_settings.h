#pragma once

#include "weft/workload/collectives/collective.h"
#include "weft/workload/libraries/mpi/config.h"
#include "weft/workload/libraries/nccl/config.h"
#include "weft/workload/models/kernels.h"

namespace weft::scenario {

/// The software that runs collectives, and the GPUs and CPUs that it runs on.
struct LibrarySettings {
  workload::Library library = workload::Library::Nccl;
  libraries::nccl::Config nccl;
  libraries::GpuCosts gpu;
  workload::GpuRates rates;
  libraries::CpuCosts cpu;
  libraries::mpi::Config mpi;
  libraries::mpi::Costs mpi_costs;

  void declare(Parameters& parameters);
};

}  // namespace weft::scenario
