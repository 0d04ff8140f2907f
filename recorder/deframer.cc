#include "recorder/deframer.h"

namespace wiretape {

LinkDraft& Flow::OpenLink(std::string_view protocol, RecordKind how, int opener) {
  if (link_ != nullptr) link_->Settle();
  link_ = queue_.OpenLink(protocol, hints_.version, {address(0).ToString(), address(1).ToString()});
  EmitEvent(how, opener);
  return *link_;
}

void Flow::EmitEvent(RecordKind kind, int side, std::string_view detail) {
  EmitBytes(kind, side, AsBytes(detail));
}

void Flow::EmitBytes(RecordKind kind, int side, ByteView bytes) {
  Emit({.kind = kind, .sender = static_cast<uint8_t>(side), .payload = bytes});
}

void Flow::Note(std::string note) {
  constexpr size_t kMaxNotes = 20;
  if (notes_.size() < kMaxNotes) notes_.insert(std::move(note));
}

}  // namespace wiretape
