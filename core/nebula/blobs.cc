#include "core/nebula/blobs.h"

#include "core/wire/reader.h"
#include "core/wire/writer.h"

namespace wiretape::nebula {
namespace {

constexpr ListOf kItems{kU8, kStruct};

template <typename T>
List<T> ReadItems(ByteView blob, Arena& arena) {
  if (blob.empty()) return {};
  Reader reader({}, blob, arena);
  List<T> items;
  reader.Field("", kItems, items);
  return reader.in().failed() ? List<T>() : items;
}

template <typename T>
Buffer WriteItems(List<T> items) {
  ByteWriter out;
  Writer({}, out, {}).Field("", kItems, items);
  return ToBuffer(out.bytes());
}

}  // namespace

List<Chunk> ReadEnvelope(ByteView blob, Arena& arena) { return ReadItems<Chunk>(blob, arena); }

List<MemberSet> ReadAudienceSets(ByteView blob, Arena& arena) {
  return ReadItems<MemberSet>(blob, arena);
}

Buffer WriteEnvelope(List<Chunk> chunks) { return WriteItems(chunks); }
Buffer WriteAudienceSets(List<MemberSet> sets) { return WriteItems(sets); }

}  // namespace wiretape::nebula
