// A fixture whose tests write traffic of the toy protocol, and check it with the toy rules.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <memory>
#include <string_view>
#include <utility>

#include "conformance/check/checker.h"
#include "conformance/check/toy_rules.h"
#include "core/testing/script.h"

namespace wiretape::toy {

// Each verb adds one record, so records are numbered from 0 in the order of the calls.
class TrafficTest : public testing::Test {
 protected:
  void Login(std::string_view client = "client:c") { script_.Send(client, "server:s", "Login"); }
  void Spawn(int id, std::string_view client = "client:c") { Send(client, "Spawn", id); }
  void Move(int id, std::string_view client = "client:c") { Send(client, "Move", id); }
  void Remove(int id, std::string_view client = "client:c") { Send(client, "Remove", id); }
  void Event(std::string_view kind) { script_.Event("server:s", "client:c", kind); }
  void Bytes(std::string_view hex) {
    script_.Line(fmt::format("{{'from':'server:s','to':'client:c','hex':'{}'}}", hex));
  }

  CheckResult Checked(RulePolicy policy = {}) const {
    return Check(protocols_, *script_.Open(), std::move(policy)).value();
  }

  const ProtocolList& protocols_ = ProtocolsWithRules();
  Script script_{protocols_, {.protocol = "toy", .version = 1}};

  // For whatever takes a Reopen.
  const std::function<Result<std::unique_ptr<RecordSource>>()> reopen_ = [this] {
    return script_.Open();
  };

 private:
  void Send(std::string_view client, std::string_view message, int id) {
    script_.Send("server:s", client, message, fmt::format("{{'id':{}}}", id));
  }
};

}  // namespace wiretape::toy
