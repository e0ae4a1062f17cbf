#pragma once

#include "weft/input/text_file.h"
#include "weft/scenario/presets.h"

/// The file that `weft calibrate` writes and workload.calibration names.
namespace weft::scenario {

inline constexpr std::string_view kCalibrationKey = "workload.calibration";

/// Whether the key is a constant that a calibration may hold.
bool is_calibrated(std::string_view key);

/// The file as a preset, which has gpu.chip and constants. Throws InputError.
Preset read_calibration(const TextFile& file);

/// Each of `comments` is one line.
std::string calibration_text(const Preset& calibration, std::span<const std::string> comments);

}  // namespace weft::scenario
