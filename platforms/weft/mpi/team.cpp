#include "weft/mpi/team.h"

#include <charconv>
#include <cstdlib>
#include <optional>
#include <string_view>
#include <utility>

namespace weft::mpi {
namespace {

class Alone final : public Team {
 public:
  Alone() : Team(0, 1) {}

  void exchange(Parcels& outgoing, Parcels& incoming) override {
    incoming = std::exchange(outgoing, Parcels(1));
  }
};

// mpirun's variables come first, because it may run inside a Slurm step. Slurm's are those of a
// step, so that a batch script does not count as a launch.
constexpr std::pair<const char*, const char*> kVariables[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
    {"PMI_RANK", "PMI_SIZE"},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}};

std::optional<std::uint32_t> number_in(const char* variable) {
  const char* const value = std::getenv(variable);
  const std::string_view text = value != nullptr ? value : "";
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

}  // namespace

Team& Team::alone() {
  static Alone team;
  return team;
}

Launch find_launch() {
  if (number_in("WEFT_MPI") == 0U) return {};
  for (const auto& [process_variable, size_variable] : kVariables) {
    const auto process = number_in(process_variable);
    const auto size = number_in(size_variable);
    if (process && size && *process < *size) return {*process, *size};
  }
  return {};
}

}  // namespace weft::mpi
