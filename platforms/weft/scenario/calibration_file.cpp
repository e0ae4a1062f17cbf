#include "weft/scenario/calibration_file.h"

#include <fmt/format.h>

#include "weft/core/error.h"
#include "weft/core/text.h"
#include "weft/scenario/keys.h"

namespace weft::scenario {

bool is_calibrated(std::string_view key) {
  return (key.starts_with("gpu.") && key != "gpu.chip") ||
         (key.starts_with("cpu.") && !key.starts_with("cpu.mpi.")) || key == "server.latency" ||
         key == "server.header";
}

Preset read_calibration(const TextFile& file) {
  constexpr std::string_view kFormatKey = "calibration";
  const YamlNode root = parse_yaml(file);
  if (root.kind != YamlNode::Kind::Map ||
      std::ranges::count(root.children, kFormatKey, &YamlNode::key) == 0) {
    throw InputError(file.at(1),
                     "this is not a calibration, which 'weft calibrate' writes and which starts "
                     "with 'calibration: 1'");
  }
  const Document document(file);
  const Document::Entry* const format = document.find(kFormatKey);
  if (format == nullptr || format->value.text != "1")
    throw InputError(document.where(kFormatKey), "this release reads calibrations of format 1");
  if (document.find("gpu.chip") == nullptr)
    throw InputError(file.at(1), "gpu.chip is missing: a calibration belongs to one GPU");

  Settings scratch;
  Parameters known;
  scratch.declare(known);
  Preset calibration{PresetKind::Gpu, printable(file.name())};
  for (const auto& [key, entry] : document.entries()) {
    if (key == kFormatKey) continue;
    const Parameter* const parameter = known.find(key);
    if (parameter == nullptr) throw InputError(entry.where, unknown_key(key, known));
    if (!is_calibrated(key) && key != "gpu.chip") {
      throw InputError(entry.where,
                       "{} belongs in the scenario; a calibration has only NCCL's gpu.* and cpu.*, "
                       "server.latency and server.header",
                       key);
    }
    try {
      read_value(*parameter, entry.value);
    } catch (const ConfigError& error) {
      throw InputError(entry.where, "{}: {}", key, error.what());
    }
    calibration.figures.push_back({key, to_text(parameter->value()), false, "calibrated"});
  }
  return calibration;
}

std::string calibration_text(const Preset& calibration, std::span<const std::string> comments) {
  std::string text;
  for (const std::string& comment : comments) text += fmt::format("# {}\n", printable(comment));
  text += "calibration: 1\n";
  for (const Figure& figure : calibration.figures)
    text += fmt::format("{}: {}\n", figure.key, figure.value);
  return text;
}

}  // namespace weft::scenario
