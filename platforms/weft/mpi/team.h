#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace weft::mpi {

/// This process's place among those that mpirun or srun started together.
struct Launch {
  std::uint32_t process = 0;
  std::uint32_t size = 1;
};

/// From the launcher's environment variables. WEFT_MPI=0 hides them.
Launch find_launch();

/// The processes that share one run. Each calls the same operations in the same order.
class Team {
 public:
  /// By process.
  using Parcels = std::vector<std::string>;

  /// This process, with no other.
  static Team& alone();

  std::uint32_t process() const { return process_; }
  std::uint32_t size() const { return size_; }
  bool is_root() const { return process_ == 0; }

  /// Sends each process its parcel, and fills `incoming` with theirs. Leaves `outgoing` empty.
  virtual void exchange(Parcels& outgoing, Parcels& incoming) = 0;

 protected:
  Team(std::uint32_t process, std::uint32_t size) : process_(process), size_(size) {}
  ~Team() = default;

 private:
  std::uint32_t process_;
  std::uint32_t size_;
};

}  // namespace weft::mpi
