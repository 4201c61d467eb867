#include "bmrfmi/farm/cluster.hpp"

#define OMPI_SKIP_MPICXX
#include <fmt/format.h>
#include <mpi.h>
#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <list>

#include "bmrfmi/core/error.hpp"

namespace bmrfmi {
namespace {

int number_in_environment(const char* name, int otherwise) {
  const char* text = std::getenv(name);
  return text == nullptr ? otherwise : static_cast<int>(std::strtol(text, nullptr, 10));
}

bool is_set(const char* name) {
  return std::getenv(name) != nullptr;
}

/// By the launcher's own account; 0 if it gives none.
int launched_processes() {
  if (is_set("OMPI_COMM_WORLD_SIZE")) return number_in_environment("OMPI_COMM_WORLD_SIZE", 0);
  // `srun --pty bash` counts the allocation's tasks, but what is typed there starts once.
  if (is_set("SLURM_PTY_PORT")) return 1;
  return number_in_environment("PMI_SIZE", number_in_environment("SLURM_STEP_NUM_TASKS", 0));
}

cpu_set_t affinity() {
  cpu_set_t mask{};
  sched_getaffinity(0, sizeof mask, &mask);
  return mask;
}

/// Unbound ranks see the same cores and must divide them.
int share_of_node() {
  MPI_Comm node{};
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  int node_size = 0;
  MPI_Comm_size(node, &node_size);
  cpu_set_t own = affinity();
  std::vector<cpu_set_t> masks(node_size);
  MPI_Allgather(&own, sizeof own, MPI_BYTE, masks.data(), sizeof own, MPI_BYTE, node);
  MPI_Comm_free(&node);
  int sharers = 0;
  for (cpu_set_t& mask : masks) {
    CPU_AND(&mask, &mask, &own);
    sharers += CPU_COUNT(&mask) > 0 ? 1 : 0;
  }
  return std::clamp(CPU_COUNT(&own) / std::max(sharers, 1), 1, available_cores());
}

struct Transfer {
  Message message;
  MPI_Request request{};

  bool is_complete() {
    int complete = 0;
    MPI_Test(&request, &complete, MPI_STATUS_IGNORE);
    return complete != 0;
  }
};

}  // namespace

struct Cluster::Transfers {
  std::list<Transfer> outgoing;
  std::list<Transfer> incoming;
};

int available_cores() {
  const cpu_set_t mask = affinity();
  return std::max(1, std::min(CPU_COUNT(&mask), number_in_environment("SLURM_CPUS_PER_TASK", CPU_SETSIZE)));
}

std::unique_ptr<Cluster> Cluster::join() {
  const int launched = launched_processes();
  const bool has_launcher = is_set("OMPI_COMM_WORLD_SIZE") || is_set("PMIX_RANK") || is_set("PMI_RANK");
  if (launched == 1 || (launched == 0 && !has_launcher)) return nullptr;
  auto cluster = has_launcher ? std::make_unique<Cluster>() : nullptr;
  const int joined = cluster ? static_cast<int>(cluster->cores().size()) : 1;
  if (joined < launched) {
    throw InputError(
        fmt::format("{} processes were launched, but they cannot reach each other through MPI. Use 'srun "
                    "--mpi=pmix', or the mpirun of the Open MPI that bmrfmi was built with",
                    launched));
  }
  return cluster;
}

Cluster::Cluster() : transfers_(std::make_unique<Transfers>()) {
  int thread_support = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &thread_support);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  int size = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  cores_.resize(size);
  const int share = share_of_node();
  MPI_Allgather(&share, 1, MPI_INT, cores_.data(), 1, MPI_INT, MPI_COMM_WORLD);
}

Cluster::~Cluster() {
  // Rank 0's last messages dismiss the workers. Nobody listens to a worker's any more.
  if (rank_ == 0) {
    for (Transfer& transfer : transfers_->outgoing) MPI_Wait(&transfer.request, MPI_STATUS_IGNORE);
  }
  MPI_Finalize();
}

void Cluster::send(Message message) {
  auto& [sent, request] = transfers_->outgoing.emplace_back(Transfer{std::move(message)});
  MPI_Isend(sent.bytes.data(), static_cast<int>(sent.bytes.size()), MPI_BYTE, sent.rank, sent.tag,
            MPI_COMM_WORLD, &request);
}

std::optional<Message> Cluster::receive() {
  auto& [outgoing, incoming] = *transfers_;
  while (!outgoing.empty() && outgoing.front().is_complete()) outgoing.pop_front();
  // Open MPI's first probe may only move a message in; the second one sees it.
  for (int misses = 0; misses < 2;) {
    int has_message = 0;
    MPI_Message handle{};
    MPI_Status status{};
    MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &has_message, &handle, &status);
    if (has_message == 0) {
      ++misses;
      continue;
    }
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    Transfer& transfer = incoming.emplace_back(Transfer{{status.MPI_SOURCE, status.MPI_TAG, Bytes(size, 0)}});
    MPI_Imrecv(transfer.message.bytes.data(), size, MPI_BYTE, &handle, &transfer.request);
  }
  if (incoming.empty() || !incoming.front().is_complete()) return std::nullopt;
  Message message = std::move(incoming.front().message);
  incoming.pop_front();
  return message;
}

bool Cluster::is_transferring() const {
  return !transfers_->outgoing.empty() || !transfers_->incoming.empty();
}

void Cluster::broadcast(Bytes& bytes) {
  std::uint64_t size = bytes.size();
  MPI_Bcast(&size, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);
  bytes.resize(size);
  // MPI counts in int.
  constexpr std::uint64_t piece = 1U << 30U;
  for (std::uint64_t start = 0; start < size; start += piece) {
    MPI_Bcast(bytes.data() + start, static_cast<int>(std::min(piece, size - start)), MPI_BYTE, 0,
              MPI_COMM_WORLD);
  }
}

}  // namespace bmrfmi
