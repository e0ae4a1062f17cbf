#include "weft/scenario/keys/library_settings.h"

#include "weft/core/parameters.h"
#include "weft/scenario/calibration_file.h"
#include "weft/scenario/presets.h"

namespace weft::scenario {

void LibrarySettings::declare(Parameters& parameters) {
  parameters
      .choice("workload.library", library, workload::kLibraryNames,
              "The software that runs collectives; with none it takes no time, which gives the "
              "fabric's bound")
      .derived("nccl, unless the scenario asks for an algorithm or a chunk that NCCL lacks");
  nccl.declare(parameters);
  mpi.declare(parameters);
  // Keys reads the file. The resolved scenario has its values in place of its name.
  parameters
      .add({.key = std::string(kCalibrationKey),
            .unit = "path",
            .range = "relative to the scenario",
            .meaning = "A file from 'weft calibrate', whose GPU and constants replace the presets'",
            .read = [](std::string_view /*path*/) {},
            .value = [] { return Parameter::Value(std::string()); }})
      .without_default();
  parameters.name("gpu.chip", gpu.chip, preset_names(PresetKind::Gpu),
                  "The GPU's preset, which also sets the defaults of its scale-up links");
  gpu.declare(parameters);
  rates.declare(parameters);
  cpu.declare(parameters);
  mpi_costs.declare(parameters);
}

}  // namespace weft::scenario
