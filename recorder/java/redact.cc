// What in a Java packet is no one's private matter.

#include "recorder/java/recorder.h"
#include "recorder/redact/scrubber.h"

namespace wiretape::java {

void Redact(const Inspection& message, Scrubber& scrubber) {
  // NBT spells a UUID as four ints or as two longs, so the numbers of such tags go too.
  std::string_view tag;
  for (const FieldSpan& span : message.spans) {
    const std::string_view name = Scrubber::NameOf(span);
    const std::string_view text = span.value ? std::string_view(span.value->text()) : "";
    if (name == "type" || name == "element") {
      const bool may_be_uuid = text == "int_array" || text == "long_array" || text == "long";
      tag =
          may_be_uuid ? std::string_view(span.path).substr(0, span.path.size() - name.size()) : "";
    }
    // A metadata entry has a type "long" too, but that is a varint, and has no parent but its list.
    const bool in_uuid = !tag.empty() && std::ranges::count(tag, '.') > 1 && span.value &&
                         span.path.starts_with(tag) && span.form == Form::kNumbers &&
                         (name == "value" || name == "items");
    const bool steers_the_layout =
        name == "kind" && (text == "minecraft:block" || text == "minecraft:entity");
    if (in_uuid || name == "hashed_seed") {
      scrubber.Zero(span);
    } else if (!steers_the_layout) {
      scrubber.Hide(span);
    }
  }
}

}  // namespace wiretape::java
