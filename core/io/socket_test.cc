#include "core/io/socket.h"

#include <gmock/gmock.h>

namespace wiretape {
namespace {

constexpr std::chrono::seconds kLongEnough(30);

TEST(SocketAddressTest, TakesABarePortAHostAndAnIpv6AddressInBrackets) {
  EXPECT_EQ(SocketAddress::Resolve("25565").value().ToString(), "127.0.0.1:25565");
  EXPECT_EQ(SocketAddress::Resolve("localhost:7").value().ToString(), "127.0.0.1:7");
  EXPECT_EQ(SocketAddress::Resolve("localhost:7").value().host, "localhost");
  EXPECT_EQ(SocketAddress::Resolve("[::1]:300").value().ToString(), "[::1]:300");
  for (const char* text : {"", "localhost", ":80", "::1:80", "localhost:65536", "localhost:-1"})
    EXPECT_THAT(SocketAddress::Resolve(text).error().message, testing::HasSubstr("is not PORT"));
}

TEST(SocketTest, AConnectionIsAcceptedAndARefusedOneIsNamed) {
  Descriptor listener = ListenOn(SocketAddress::Resolve("0").value()).value();
  const SocketAddress address = SocketAddress::LocalOf(listener);
  EXPECT_FALSE(AcceptOn(listener, std::chrono::milliseconds(0), -1).value());
  EXPECT_THAT(ListenOn(address).error().message, testing::HasSubstr("already in use"));

  const Descriptor client = ConnectTo(address, kLongEnough, -1).value();
  const Descriptor server = AcceptOn(listener, kLongEnough, -1).value();
  EXPECT_EQ(SocketAddress::PeerOf(server).ToString(), SocketAddress::LocalOf(client).ToString());

  listener = Descriptor();
  EXPECT_EQ(ConnectTo(address, kLongEnough, -1).error().message,
            "cannot connect to " + address.ToString() + ": Connection refused");
}

}  // namespace
}  // namespace wiretape
