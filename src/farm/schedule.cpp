#include "farm/schedule.hpp"

namespace bmrfmi {

Schedule::Schedule(std::vector<Series> series, std::size_t window)
    : tracks_(series.size()), free_window_(window) {
  for (std::size_t position = 0; position < series.size(); ++position) {
    Track& track = tracks_[position];
    track.series = std::move(series[position]);
    progress_.total += track.series.task_count;
    if (track.series.journal.empty() || track.series.task_count == 0) continue;
    track.journal = std::make_unique<Journal>(track.series.journal, track.series.fingerprint);
    track.journal->replay([&](ByteView record) { return fold(track, record); });
    track.issued = track.folded;
  }
}

std::optional<TaskKey> Schedule::next_task() {
  while (current_ < tracks_.size() && tracks_[current_].issued >= tracks_[current_].series.task_count)
    ++current_;
  if (current_ == tracks_.size() || free_window_ == 0) return std::nullopt;
  --free_window_;
  return TaskKey{current_, tracks_[current_].issued++};
}

void Schedule::accept(TaskKey key, Bytes result) {
  Track& track = tracks_[key.series];
  track.waiting.emplace(key.index, std::move(result));
  while (!track.waiting.empty()) {
    const auto& [index, bytes] = *track.waiting.begin();
    // Tasks beyond an early end are dropped.
    if (track.folded < track.series.task_count) {
      if (index != track.folded) return;
      if (track.journal) track.journal->append(bytes);
      ++progress_.computed;
      if (!fold(track, bytes) && track.journal) track.journal->close();
    }
    track.waiting.erase(track.waiting.begin());
    ++free_window_;
  }
}

void Schedule::save() {
  for (Track& track : tracks_) {
    if (track.journal) track.journal->close();
  }
}

bool Schedule::fold(Track& track, ByteView result) {
  ++progress_.done;
  if (!track.series.fold(track.folded++, result)) {
    progress_.total -= track.series.task_count - track.folded;
    track.series.task_count = track.folded;
  }
  return track.folded < track.series.task_count;
}

}  // namespace bmrfmi
