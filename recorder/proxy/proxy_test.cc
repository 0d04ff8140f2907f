// Every socket here is on loopback, and the test itself plays both the client and the server.

#include "recorder/proxy/proxy.h"

#include <gmock/gmock.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <array>
#include <memory>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/text.h"
#include "core/io/descriptor.h"
#include "core/record/record.h"
#include "core/testing/toy_protocol.h"
#include "recorder/live/test_folder.h"

namespace wiretape {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

// A blocking socket on a free port of 127.0.0.1. Bytes are in hex.
class Socket {
 public:
  explicit Socket(int type) : Socket(Descriptor(socket(AF_INET, type, 0))) {
    const sockaddr_in address = Loopback(0);
    EXPECT_EQ(bind(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
  }

  uint16_t port() const {
    sockaddr_in address{};
    socklen_t size = sizeof address;
    getsockname(socket_.get(), reinterpret_cast<sockaddr*>(&address), &size);
    return ntohs(address.sin_port);
  }

  void Listen() { EXPECT_EQ(listen(socket_.get(), 8), 0); }
  Socket Accept() { return Socket(Descriptor(accept(socket_.get(), nullptr, nullptr))); }

  void Connect(uint16_t to) {
    const sockaddr_in address = Loopback(to);
    EXPECT_EQ(connect(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address),
              0);
  }

  void Send(const std::string& hex) {
    const Buffer bytes = BytesOf(hex);
    EXPECT_EQ(send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL), std::ssize(bytes));
  }

  // Sends a datagram to the sender of the last one received.
  void Reply(const std::string& hex) {
    const Buffer bytes = BytesOf(hex);
    EXPECT_EQ(sendto(socket_.get(), bytes.data(), bytes.size(), 0,
                     reinterpret_cast<const sockaddr*>(&sender_), sizeof sender_),
              std::ssize(bytes));
  }

  // The next bytes, "end" at the end of a stream, "reset", or "nothing".
  std::string Receive() {
    Buffer bytes(kKiB);
    socklen_t size = sizeof sender_;
    const ssize_t received = recvfrom(socket_.get(), bytes.data(), bytes.size(), 0,
                                      reinterpret_cast<sockaddr*>(&sender_), &size);
    if (received < 0) return errno == ECONNRESET ? "reset" : "nothing";
    return received == 0 ? "end" : ToHex(ByteView(bytes).first(received));
  }

  uint16_t sender_port() const { return ntohs(sender_.sin_port); }
  void EndSending() { shutdown(socket_.get(), SHUT_WR); }

  void Reset() {
    const linger at_once{.l_onoff = 1, .l_linger = 0};
    setsockopt(socket_.get(), SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
    socket_ = Descriptor();
  }

 private:
  // The timeout only keeps a failing test from hanging.
  explicit Socket(Descriptor descriptor) : socket_(std::move(descriptor)) {
    const timeval timeout{.tv_sec = 20};
    setsockopt(socket_.get(), SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
  }

  static sockaddr_in Loopback(uint16_t port) {
    return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  }

  Descriptor socket_;
  sockaddr_in sender_{};
};

// The toy protocol over UDP, in which a server's datagram ff advertises its port.
const ProtocolList& ProtocolsWithAdverts() {
  static const Recorder kRecorder = {
      .framing = ToyFraming(Transport::kUdp),
      .advertise = [](ByteView datagram, uint16_t port, Buffer& rewritten) {
        rewritten = BytesOf("ff" + BigHex(port, 2));
        return ToHex(datagram) == "ff";
      }};
  static const ProtocolList kProtocols = {{.codec = toy::GetCodec(), .recorder = &kRecorder}};
  return kProtocols;
}

class ProxyTest : public testing::Test {
 protected:
  ~ProxyTest() override { StopForwarding(); }

  void Start(const ProtocolList& protocols, const Socket& server, ProxyOptions options = {}) {
    options.listen = "127.0.0.1:0";
    options.upstream = std::to_string(server.port());
    proxy_ = OpenProxy(protocols, options, {.protocol = "toy"}).value();
    port_ = ParseNumber<uint16_t>(proxy_->place().substr(proxy_->place().rfind(':') + 1)).value();
    spool_ = Spool::Start(protocols, {.path = folder_.PathOf("game.wtape")}).value();
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    stop_reader_ = Descriptor(ends[0]);
    stop_writer_ = Descriptor(ends[1]);
    thread_ = std::thread([this] { EXPECT_TRUE(proxy_->Run(*spool_, stop_reader_.get())); });
  }

  Socket Dial(int type) const {
    Socket client(type);
    client.Connect(port_);
    return client;
  }

  // Stops the proxy. Returns each record as "LINK ROLE HEX" or "LINK ROLE KIND".
  std::vector<std::string> Stop() {
    StopForwarding();
    EXPECT_TRUE(spool_->Close());
    std::vector<std::string> lines;
    const Recorded recorded = folder_.Read();
    for (const OwnedRecord& owned : recorded.records) {
      const Record record = owned.view();
      lines.push_back(fmt::format(
          "{} {} {}", record.link->id, record.from().role,
          record.is_message() ? ToHex(record.payload) : std::string(Name(record.kind))));
    }
    return lines;
  }

  std::vector<std::string> TakeNotices() { return spool_->notices().Take(); }

  uint16_t port_ = 0;

 private:
  void StopForwarding() {
    stop_writer_ = Descriptor();
    if (thread_.joinable()) thread_.join();
  }

  TestFolder folder_;
  std::unique_ptr<Spool> spool_;
  std::unique_ptr<Feed> proxy_;
  Descriptor stop_reader_;
  Descriptor stop_writer_;
  std::thread thread_;
};

class TcpProxyTest : public ProxyTest {
 protected:
  TcpProxyTest() { Start(ToyProtocolsOver(Transport::kTcp), listener_); }

  Socket listener_{SOCK_STREAM};
};

TEST_F(TcpProxyTest, ItForwardsAndRecordsBothDirectionsThroughAHalfClose) {
  listener_.Listen();
  Socket client = Dial(SOCK_STREAM);
  Socket server = listener_.Accept();
  client.Send("aabb");
  EXPECT_EQ(server.Receive(), "aabb");
  client.EndSending();
  EXPECT_EQ(server.Receive(), "end");
  server.Send("01");
  EXPECT_EQ(client.Receive(), "01");
  server.EndSending();
  EXPECT_EQ(client.Receive(), "end");
  EXPECT_THAT(Stop(),
              ElementsAre("0 client open", "0 client aabb", "0 server 01", "0 client close"));
}

TEST_F(TcpProxyTest, AResetIsPassedOnAsAReset) {
  listener_.Listen();
  Socket client = Dial(SOCK_STREAM);
  Socket server = listener_.Accept();
  client.Send("aabb");
  EXPECT_EQ(server.Receive(), "aabb");
  server.Reset();
  EXPECT_EQ(client.Receive(), "reset");
  EXPECT_THAT(Stop(), ElementsAre("0 client open", "0 client aabb", "0 server close"));
}

TEST_F(TcpProxyTest, AnotherProtocolIsForwardedButNotRecorded) {
  listener_.Listen();
  Socket client = Dial(SOCK_STREAM);
  Socket server = listener_.Accept();
  client.Send("01");
  EXPECT_EQ(server.Receive(), "01");
  EXPECT_THAT(Stop(), IsEmpty());
  EXPECT_THAT(TakeNotices(), ElementsAre(HasSubstr("forwarded but not recorded"),
                                         StartsWith("1 client showed no toy traffic")));
}

TEST_F(TcpProxyTest, AClientIsDroppedIfTheServerDoesNotListen) {
  EXPECT_EQ(Dial(SOCK_STREAM).Receive(), "end");
  EXPECT_THAT(Stop(), IsEmpty());
  EXPECT_THAT(TakeNotices(), ElementsAre(StartsWith("cannot reach the server at 127.0.0.1:")));
}

class UdpProxyTest : public ProxyTest {
 protected:
  // What the client gets when the server answers its datagram aa.
  std::string Exchange(Socket& client, const std::string& answer) {
    client.Send("aa");
    EXPECT_EQ(server_.Receive(), "aa");
    server_.Reply(answer);
    return client.Receive();
  }

  Socket server_{SOCK_DGRAM};
};

TEST_F(UdpProxyTest, EachClientHasItsOwnAddressAtTheServerAndItsOwnLink) {
  Start(ProtocolsWithAdverts(), server_);
  Socket first = Dial(SOCK_DGRAM);
  Socket second = Dial(SOCK_DGRAM);
  EXPECT_EQ(Exchange(first, "01"), "01");
  const uint16_t port_of_first = server_.sender_port();
  EXPECT_EQ(Exchange(second, "02"), "02");
  EXPECT_NE(server_.sender_port(), port_of_first);
  EXPECT_EQ(Exchange(first, "03"), "03");
  EXPECT_EQ(server_.sender_port(), port_of_first);
  EXPECT_THAT(Stop(), ElementsAre("0 client open", "0 client aa", "0 server 01", "1 client open",
                                  "1 client aa", "1 server 02", "0 client aa", "0 server 03"));
}

TEST_F(UdpProxyTest, AnAdvertForAnotherPortIsPointedOut) {
  Start(ProtocolsWithAdverts(), server_);
  Socket client = Dial(SOCK_DGRAM);
  EXPECT_EQ(Exchange(client, "ff"), "ff");
  EXPECT_THAT(TakeNotices(), ElementsAre(EndsWith("pass --rewrite-pong")));
}

TEST_F(UdpProxyTest, AnAdvertIsRewrittenOnRequestButRecordedAsItWasSent) {
  Start(ProtocolsWithAdverts(), server_, {.rewrite_adverts = true});
  Socket client = Dial(SOCK_DGRAM);
  EXPECT_EQ(Exchange(client, "ff"), "ff" + BigHex(port_, 2));
  EXPECT_THAT(Stop(), Contains("0 server ff"));
}

// Opening a proxy binds its port and sends nothing.
std::string ErrorOfOpening(const std::string& listen, const std::string& upstream) {
  const auto proxy = OpenProxy(toy::Protocols(), {.listen = listen, .upstream = upstream}, {});
  return proxy ? "" : proxy.error().message;
}

TEST(OpenProxyTest, AddressesThatCannotWorkAreRefused) {
  Socket server(SOCK_STREAM);
  server.Listen();
  const Socket other(SOCK_STREAM);
  const std::string port = std::to_string(server.port());
  EXPECT_EQ(ErrorOfOpening("0", port), "");
  EXPECT_EQ(ErrorOfOpening("65536", port),
            "--listen: \"65536\" is not PORT, HOST:PORT or [IPV6]:PORT");
  EXPECT_THAT(ErrorOfOpening("0", "::1:" + port), StartsWith("--upstream: "));
  EXPECT_EQ(ErrorOfOpening("0", "0"), "--upstream: 0 is no server's port");
  for (const std::string listen : {"127.0.0.1:", "0.0.0.0:", "[::]:"}) {
    for (const std::string upstream : {"127.0.0.1:", "0.0.0.0:", "[::ffff:127.0.0.1]:"}) {
      EXPECT_EQ(ErrorOfOpening(listen + port, upstream + port),
                "--upstream is the proxy's own address")
          << listen << " to " << upstream;
    }
  }
  EXPECT_THAT(ErrorOfOpening(port, std::to_string(other.port())),
              StartsWith("cannot listen on 127.0.0.1:"));
}

}  // namespace
}  // namespace wiretape
