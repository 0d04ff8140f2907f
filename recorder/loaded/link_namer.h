// Learns a link's version and the names of its ends from the fields that a schema marks so.
#pragma once

#include <array>
#include <memory>

#include "core/loaded/codec.h"
#include "core/loaded/mentions.h"
#include "recorder/flows/recorder.h"

namespace wiretape::loaded {

// The first version that either end announces is the link's. All three arguments must outlive it.
class MarkNamer final : public LinkNamer {
 public:
  // The link's records wait for no more messages than this.
  static constexpr int kMostMessages = 64;

  MarkNamer(const LoadedCodec& codec, LinkDraft& draft, RecordQueue& queue);

  void Observe(int side, ByteView payload) override;

 private:
  // Reads the message in the version that it claims, or else in the newest that can.
  Announcement AnnouncedBy(int side, ByteView payload);
  void SettleIfKnown();

  const LoadedCodec& codec_;
  LinkDraft& draft_;
  RecordQueue& queue_;
  bool awaits_version_;
  std::array<bool, 2> awaits_name_;
  int messages_ = 0;
};

std::unique_ptr<LinkNamer> MakeNamer(LinkDraft& link, RecordQueue& queue);

}  // namespace wiretape::loaded
