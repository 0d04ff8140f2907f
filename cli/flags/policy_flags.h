// The flags that change how rules are treated.
#pragma once

#include "cli/program/command.h"
#include "conformance/check/findings.h"
#include "core/protocol/protocol_list.h"

namespace wiretape::cli {

// --deny and --allow. One rule's name outranks its family, and a family outranks "warnings".
class PolicyFlags {
 public:
  explicit PolicyFlags(const ProtocolList& protocols) : protocols_(protocols) {}

  void Declare(Flags& flags);
  // After parsing. It fails for a name that is no rule or family.
  Result<RulePolicy> Policy() const;

 private:
  const ProtocolList& protocols_;
  std::vector<std::string> denied_;
  std::vector<std::string> allowed_;
  size_t most_per_rule_ = 0;  // 0 unless it is given.
  double least_decoded_percent_ = 0;
};

}  // namespace wiretape::cli
