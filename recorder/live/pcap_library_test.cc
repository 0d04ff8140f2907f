#include "recorder/live/pcap_library.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>

namespace wiretape {
namespace {

TEST(PcapLibraryTest, TheSystemsLibraryAnswers) {
  const Result<PcapLibrary> pcap = PcapLibrary::Load();
  ASSERT_TRUE(pcap) << pcap.error().message;
  EXPECT_STREQ(pcap->statustostr(PCAP_ERROR_NO_SUCH_DEVICE), "No such device exists");
}

TEST(PcapLibraryTest, WithoutItTheErrorSaysWhatToInstall) {
  const Result<PcapLibrary> pcap = PcapLibrary::Load(std::array{"libpcap.so.none"});
  EXPECT_THAT(pcap.error().message, testing::HasSubstr("libpcap0.8 (libpcap.so.none: cannot open"));
}

TEST(PcapLibraryTest, AnotherLibraryIsRefused) {
  EXPECT_EQ(PcapLibrary::Load(std::array{"libc.so.6"}).error().message,
            "libc.so.6 has no function pcap_activate");
}

}  // namespace
}  // namespace wiretape
