#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "bmrfmi/core/bytes.hpp"

namespace bmrfmi {

struct Message {
  int rank = 0;
  int tag = 0;
  Bytes bytes;
};

/// The processes that a launcher started. Nothing here waits for a peer except broadcast(), because a rank
/// that waits inside MPI burns a core. Use it from the thread that joined.
class Cluster {
 public:
  /// Null without a launcher: MPI is then never started.
  static std::unique_ptr<Cluster> join();
  Cluster();
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;
  ~Cluster();

  int rank() const { return rank_; }
  /// For each rank, its share of its node's cores.
  const std::vector<int>& cores() const { return cores_; }

  void send(Message message);
  /// The next message, if one has arrived whole.
  std::optional<Message> receive();
  /// Whether a message is still on its way in or out.
  bool is_transferring() const;
  /// Copies rank 0's bytes to every rank.
  void broadcast(Bytes& bytes);

 private:
  struct Transfers;
  std::unique_ptr<Transfers> transfers_;
  int rank_ = 0;
  std::vector<int> cores_;
};

/// The cores that this process may use: its affinity mask, capped by SLURM's --cpus-per-task.
int available_cores();

}  // namespace bmrfmi
