// The ids by which a connection is followed. They have held since 1.8, so they serve for versions
// without layouts too.
#pragma once

#include <cstdint>

namespace wiretape::java {

constexpr uint32_t kHandshakeId = 0;

// Of the login phase. Unless it says otherwise, the packet is the server's.
enum LoginId : uint8_t {
  kDisconnect = 0,
  kEncryption = 1,  // The server's request, and the client's response.
  kSuccess = 2,
  kCompress = 3,
  kAcknowledge = 3,  // The client's.
  kPluginRequest = 4,
  kCookieRequest = 5,
};

// In this version the request for a cookie took id 0 of the configuration, and moved the others up.
constexpr int kWithCookies = 766;

}  // namespace wiretape::java
