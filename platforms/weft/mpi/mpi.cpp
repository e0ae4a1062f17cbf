#include "weft/mpi/mpi.h"

#ifdef WEFT_WITH_MPI

#include <mpi.h>

#include <algorithm>
#include <array>

namespace weft::mpi {
namespace {

/// A failed call ends all processes, as MPI's default handler does.
class MpiTeam final : public Team {
 public:
  MpiTeam(int process, int size) : Team(process, size), sent_(size), received_(size) {}

  void exchange(Parcels& outgoing, Parcels& incoming) override {
    for (std::uint32_t peer = 0; peer < size(); ++peer) {
      Envelope& envelope = sent_[peer];
      envelope.size = outgoing[peer].size();
      if (envelope.holds_all()) std::ranges::copy(outgoing[peer], envelope.bytes.begin());
    }
    MPI_Alltoall(sent_.data(), sizeof(Envelope), MPI_BYTE, received_.data(), sizeof(Envelope),
                 MPI_BYTE, MPI_COMM_WORLD);
    for (std::uint32_t peer = 0; peer < size(); ++peer) {
      const Envelope& envelope = received_[peer];
      if (envelope.holds_all()) {
        incoming[peer].assign(envelope.bytes.data(), envelope.size);
      } else {
        incoming[peer].resize(envelope.size);
        transfer(MPI_Irecv, incoming[peer], peer);
      }
      if (!sent_[peer].holds_all()) transfer(MPI_Isend, outgoing[peer], peer);
    }
    MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
    requests_.clear();
    for (std::string& parcel : outgoing) parcel.clear();
  }

 private:
  /// Carries a small parcel inline, which saves a second message.
  struct Envelope {
    std::uint64_t size = 0;
    std::array<char, 56> bytes{};

    bool holds_all() const { return size <= bytes.size(); }
  };

  template <class Start>
  void transfer(Start start, std::string& parcel, std::uint32_t peer) {
    constexpr std::size_t kLargestMessage = std::size_t{1} << 30;  // counts are ints
    for (std::size_t done = 0; done < parcel.size(); done += kLargestMessage) {
      start(&parcel[done], static_cast<int>(std::min(kLargestMessage, parcel.size() - done)),
            MPI_BYTE, static_cast<int>(peer), 0, MPI_COMM_WORLD, &requests_.emplace_back());
    }
  }

  std::vector<Envelope> sent_;
  std::vector<Envelope> received_;
  std::vector<MPI_Request> requests_;
};

bool is_joined = false;

}  // namespace

Team* join_mpi() {
  MPI_Init(nullptr, nullptr);
  is_joined = true;
  int process = 0;
  int size = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &process);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  static MpiTeam team(process, size);
  return &team;
}

std::uint32_t processes_on_this_machine() {
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  int size = 1;
  MPI_Comm_size(machine, &size);
  MPI_Comm_free(&machine);
  return static_cast<std::uint32_t>(size);
}

void leave_mpi() {
  if (is_joined) MPI_Finalize();
  is_joined = false;
}

void abort_mpi(int status) {
  if (is_joined) MPI_Abort(MPI_COMM_WORLD, status);
}

}  // namespace weft::mpi

#else

namespace weft::mpi {

Team* join_mpi() { return nullptr; }
std::uint32_t processes_on_this_machine() { return 1; }
void leave_mpi() {}
void abort_mpi(int /*status*/) {}

}  // namespace weft::mpi

#endif
