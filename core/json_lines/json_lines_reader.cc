#include "core/json_lines/json_lines_reader.h"

#include <string_view>
#include <utility>

namespace wiretape {

JsonLinesReader::JsonLinesReader(const ProtocolList& protocols, Input input, LineDefaults defaults)
    : parser_(protocols, std::move(defaults)) {
  parts_.push_back(std::move(input));
}

JsonLinesReader::JsonLinesReader(const ProtocolList& protocols, std::vector<Input> parts,
                                 LineDefaults defaults)
    : parts_(std::move(parts)), parser_(protocols, std::move(defaults)) {}

Result<const Record*> JsonLinesReader::Next() {
  while (lines_ || next_part_ < parts_.size()) {
    if (!lines_) {
      lines_.emplace(std::move(parts_[next_part_]));
      ++next_part_;
      reported_damage_ = false;
    }
    Result<const Record*> record = NextOfPart();
    if (!record || *record != nullptr) return record;
    lines_.reset();
  }
  return nullptr;
}

std::optional<double> JsonLinesReader::Progress() const {
  const std::optional<double> within = lines_ ? lines_->input().progress() : 1;
  if (!within) return std::nullopt;
  return (static_cast<double>(next_part_) - 1 + *within) / static_cast<double>(parts_.size());
}

Result<const Record*> JsonLinesReader::NextOfPart() {
  while (true) {
    const Result<std::optional<std::string_view>> text = lines_->Next();
    if (!text) return Forward(text);
    if (!*text || lines_->unterminated()) {
      // The damage takes the place of the line that it cut.
      const std::string damage = lines_->input().damage();
      if (!damage.empty() && !reported_damage_) return Damage(damage);
    }
    if (!*text) return nullptr;

    const Status read = line_.Read(**text);
    // A hook's process may end in the middle of a line.
    if (!read && lines_->unterminated() && parser_.recording())
      return Damage(lines_->place() + " is cut short");
    if (!read) return Forward(read, lines_->place());
    Result<const Record*> record = parser_.Parse(line_);
    if (!record) return Forward(record, lines_->place());
    if (*record != nullptr) return record;
  }
}

Result<const Record*> JsonLinesReader::Damage(const std::string& detail) {
  reported_damage_ = true;
  return parser_.Event(RecordKind::kDamage, detail);
}

}  // namespace wiretape
