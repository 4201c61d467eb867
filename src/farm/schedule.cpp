#include "farm/schedule.hpp"

#include <utility>

namespace bmrfmi {
namespace {

constexpr std::size_t most_closing_journals = 32;

}  // namespace

Schedule::Schedule(std::vector<Series> series, std::size_t window)
    : tracks_(series.size()), free_window_(window) {
  std::map<std::uint64_t, const Track*> longest_by_fingerprint;
  for (std::size_t position = 0; position < series.size(); ++position) {
    Track& track = tracks_[position];
    track.series = std::move(series[position]);
    progress_.total += track.series.task_count;
    if (track.series.journal.empty() || !track.wants_more()) continue;
    track.journal = std::make_unique<Journal>(track.series.journal, track.series.fingerprint);
    track.journal->replay([&](ByteView result) {
      fold(track, result);
      return track.wants_more();
    });
    track.issued = track.folded;
    const Track*& longest = longest_by_fingerprint[track.series.fingerprint];
    if (track.wants_more()) track.twin = longest;
    if (longest == nullptr || longest->series.task_count < track.series.task_count) longest = &track;
  }
}

std::optional<TaskKey> Schedule::next_task() {
  for (; current_ < tracks_.size(); ++current_) {
    Track& track = tracks_[current_];
    if (track.twin != nullptr) {
      if (track.twin->wants_more()) break;
      take_over_from_twin(track);
    }
    if (track.issued >= track.series.task_count) continue;
    if (free_window_ == 0) break;
    --free_window_;
    return TaskKey{current_, track.issued++};
  }
  return std::nullopt;
}

void Schedule::accept(TaskKey key, Bytes result) {
  Track& track = tracks_[key.series];
  track.waiting.emplace(key.index, std::move(result));
  while (!track.waiting.empty()) {
    const auto& [index, bytes] = *track.waiting.begin();
    // Tasks beyond an early end are dropped.
    if (track.wants_more()) {
      if (index != track.folded) return;
      record(track, bytes);
      ++progress_.computed;
    }
    track.waiting.erase(track.waiting.begin());
    ++free_window_;
  }
}

void Schedule::save() {
  for (; !closing_.empty(); closing_.pop_front()) closing_.front().get();
  for (Track& track : tracks_) {
    if (track.journal) track.journal->close();
  }
}

void Schedule::take_over_from_twin(Track& track) {
  const Series& twin = std::exchange(track.twin, nullptr)->series;
  std::uint64_t index = 0;
  Journal(twin.journal, twin.fingerprint).replay([&](ByteView result) {
    if (index++ == track.folded) record(track, result);
    return track.wants_more();
  });
  track.issued = track.folded;
}

void Schedule::record(Track& track, ByteView result) {
  if (track.journal) track.journal->append(result);
  fold(track, result);
  if (!track.journal || track.wants_more()) return;
  closing_.push_back(
      std::async(std::launch::async, [journal = std::move(track.journal)] { journal->close(); }));
  if (closing_.size() <= most_closing_journals) return;
  std::future<void> oldest = std::move(closing_.front());
  closing_.pop_front();
  oldest.get();
}

void Schedule::fold(Track& track, ByteView result) {
  ++progress_.done;
  if (track.series.fold(track.folded++, result)) return;
  progress_.total -= track.series.task_count - track.folded;
  track.series.task_count = track.folded;
}

}  // namespace bmrfmi
