#include <mpi.h>
#include <sched.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <vector>

#include "host/cli/program.hpp"

// MPI's default error handler ends the job, so no call here is checked.
namespace evopulse::cli {
namespace {

// MPI counts in ints, so a long message goes in pieces, which arrive in order.
template <class Transfer>
void post(Transfer transfer, Bytes& message, int peer, std::vector<MPI_Request>& requests) {
  constexpr std::size_t kPiece = 1U << 30U;
  for (std::size_t start = 0; start < message.size(); start += kPiece) {
    transfer(&message[start], static_cast<int>(std::min(kPiece, message.size() - start)), MPI_BYTE, peer, 0,
             MPI_COMM_WORLD, &requests.emplace_back());
  }
}

class MpiRanks final : public Ranks {
 public:
  MpiRanks() {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine_);
    MPI_Comm_size(machine_, &on_this_machine_);
  }

  int rank() const override { return rank_; }
  int size() const override { return size_; }
  int on_this_machine() const override { return on_this_machine_; }

  std::vector<Bytes> exchange(std::vector<Bytes> outgoing) override {
    std::vector<std::uint64_t> sizes(size_);
    std::ranges::transform(outgoing, sizes.begin(), &Bytes::size);
    MPI_Alltoall(MPI_IN_PLACE, 1, MPI_UINT64_T, sizes.data(), 1, MPI_UINT64_T, MPI_COMM_WORLD);
    std::vector<Bytes> incoming(size_);
    std::vector<MPI_Request> requests;
    for (int peer = 0; peer < size_; ++peer) {
      if (peer == rank_) continue;
      incoming[peer].resize(sizes[peer]);
      post(MPI_Irecv, incoming[peer], peer, requests);
      post(MPI_Isend, outgoing[peer], peer, requests);
    }
    MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
    incoming[rank_] = std::move(outgoing[rank_]);
    return incoming;
  }

  Launch launch() {
    Launch how{.ranks = this};
    MPI_Comm_rank(machine_, &how.local_rank);
    cpu_set_t mine{};
    sched_getaffinity(0, sizeof(mine), &mine);
    std::vector<cpu_set_t> all(on_this_machine_);
    MPI_Allgather(&mine, sizeof(mine), MPI_BYTE, all.data(), sizeof(mine), MPI_BYTE, machine_);
    const auto overlaps = [&](cpu_set_t theirs) {
      CPU_AND(&theirs, &theirs, &mine);
      return CPU_COUNT(&theirs) > 0;
    };
    how.sharing_cores = std::max(1, static_cast<int>(std::ranges::count_if(all, overlaps)));
    return how;
  }

 private:
  int rank_ = 0;
  int size_ = 1;
  int on_this_machine_ = 1;
  MPI_Comm machine_ = MPI_COMM_NULL;
};

}  // namespace
}  // namespace evopulse::cli

int main(int argc, char** argv) {
  int threading = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  evopulse::cli::MpiRanks ranks;
  if (ranks.rank() != 0 && std::freopen("/dev/null", "w", stdout) == nullptr) MPI_Abort(MPI_COMM_WORLD, 1);
  const int status = evopulse::cli::run_program(argc, argv, ranks.launch());
  // The other ranks may be waiting for this one.
  if (status != 0 && ranks.size() > 1) MPI_Abort(MPI_COMM_WORLD, status);
  MPI_Finalize();
  return status;
}
