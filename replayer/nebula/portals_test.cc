// Portals, and the requests of clients.

#include <gtest/gtest.h>

#include "replayer/nebula/mesh_fixture.h"

namespace wiretape::nebula {
namespace {

class PortalsTest : public MeshFixture {
 protected:
  // Client 501 is connected, and a member of link 9 of worker 1's portal 4.
  PortalsTest() {
    StartAfresh(kNewestVersion);
    Send(kGateway, kClient, "Welcome", "'client_id':501");
    Send(kW1, kGateway, "Portals", "'upserts':[{'portal_id':4}]");
    SendLink(kW1, 4);
  }

  std::string SendLink(Text worker, int portal, int member = 501) {
    return Send(
        worker, kGateway, "PortalLinks",
        fmt::format("'upserts':[{{'link_id':9,'portal_id':{},'generation':2,'members':[{}]}}]",
                    portal, member));
  }
  std::string SendWarm() { return Send(kClient, kGateway, "PortalWarm", "'link_id':9"); }
  std::string SendRequest(Text args = "") {
    return Send(kClient, kGateway, "ClientRequest", fmt::format("'net_id':7,'args':'{}'", args));
  }
  std::string SendRouted(Text from, int hops) {
    return Send(from, kW2, "ClientRequestRouted", fmt::format("'net_id':7,'hops':{}", hops));
  }
};

TEST_F(PortalsTest, AFormerOwnersRemovalIsDropped) {
  Send(kW2, kGateway, "Portals", "'upserts':[{'portal_id':4}]");
  EXPECT_EQ(Send(kW1, kGateway, "Portals", "'removes':[4]"),
            "dropped: the sender is not its owner");
  EXPECT_EQ(Send(kW2, kGateway, "PortalLinks", "'removes':[9]"),
            "dropped: the sender is not its owner");
  EXPECT_EQ(Send(kW2, kGateway, "Portals", "'removes':[4]"),
            "applied: portal removed, with its links");
  EXPECT_EQ(SendWarm(), "dropped: the link is unknown");
}

TEST_F(PortalsTest, ALinkNeedsItsPortal) {
  EXPECT_EQ(SendLink(kW1, 5), "dropped: the link's portal is unknown");
  EXPECT_TRUE(Holds(replay_->Report(kGateway)["portals"].items()[0],
                    "{'id':'4','worker':'1','links':[{'id':'9','members':['501']}]}"));
}

TEST_F(PortalsTest, AGatewayPassesOnOnlyAMembersWordToALinkedWorker) {
  EXPECT_EQ(SendWarm(), "forwarded: to the link's worker");
  SendLink(kW1, 4, /*member=*/502);
  EXPECT_EQ(SendWarm(), "dropped: the client is no member of the link");
  SendLink(kW2, 4);
  Close(kW2, kGateway);
  EXPECT_EQ(SendWarm(), "dropped: the link's worker is not linked");
  Close(kW1, kGateway);
  EXPECT_TRUE(replay_->Report(kGateway)["portals"].is_null());
}

TEST_F(PortalsTest, AWorkerTakesOnlyAnEqualGeneration) {
  const auto warm = [&](int generation, int client) {
    return Send(kGateway, kW1, "PortalWarm",
                fmt::format("'link_id':9,'generation':{},'client_id':{}", generation, client));
  };
  EXPECT_EQ(warm(3, 501), "dropped: it is for another generation of the link");
  EXPECT_EQ(warm(2, 502), "dropped: the client is no member of the link");
  EXPECT_EQ(warm(2, 501), "applied: the member is ready");
  EXPECT_TRUE(Holds(replay_->Report(kW1)["portal_links"].items()[0], "{'ready':['501']}"));
}

TEST_F(PortalsTest, OnlyWhoSetAnAdjacencyLastRemovesIt) {
  Send(kW1, kW3, "PortalAdjacency", "'link_id':9");
  Send(kW2, kW3, "PortalAdjacency", "'link_id':9");
  EXPECT_EQ(Send(kW1, kW3, "PortalAdjacency", "'link_id':9,'removed':true"),
            "dropped: the sender is not the worker that set it last");
  EXPECT_EQ(Send(kW2, kW3, "PortalAdjacency", "'link_id':9,'removed':true"),
            "applied: adjacency removed");
}

TEST_F(PortalsTest, AClientIsReadyOnlyForItsPawnAndToItsOwner) {
  const auto ready = [&](int worker) {
    return Send(kClient, kGateway, "InstanceReady",
                fmt::format("'entity_id':7,'source_worker':{}", worker));
  };
  EXPECT_EQ(ready(1), "7 dropped: the entity is not the client's pawn");
  SendSpawn(kW1, kGateway, 1, "'owner_client_id':501");
  EXPECT_EQ(ready(2), "7 dropped: it answers another worker than the pawn's owner");
  EXPECT_EQ(ready(1), "7 forwarded: to the owning worker");
}

TEST_F(PortalsTest, AGatewayRoutesARequestOnlyForAReplicaOfThatClient) {
  EXPECT_EQ(SendRequest(), "7 dropped: the entity is unknown");
  SendSpawn(kW1, kGateway, 1);
  Send(kGateway, kClient, "FarEntities", "'entries':[{'net_id':7}]");
  EXPECT_EQ(SendRequest(), "7 dropped: the entity is not in the client's view");
  SendSpawn(kGateway, kClient, 1);
  EXPECT_EQ(SendRequest(std::string(2048, '0')), "7 forwarded: to the owning worker");
  EXPECT_EQ(SendRequest(std::string(2050, '0')),
            "7 dropped: its arguments are over the usual limit of 1024 bytes");
}

TEST_F(PortalsTest, AWorkerRunsARequestOrPassesItOnForThreeHops) {
  EXPECT_EQ(SendRouted(kGateway, 0), "7 dropped: the entity is unknown");
  SendSpawn(kW1, kW2, 1);
  EXPECT_EQ(SendRouted(kW3, 2), "7 forwarded: to the owning worker");
  EXPECT_EQ(SendRouted(kW3, 3), "7 dropped: the request has reached the hop limit");
  SendTransfer(kW1, kW2, 2);
  EXPECT_EQ(SendRouted(kW3, 3), "7 applied");
}

TEST_F(PortalsTest, AReplyAtAnotherGatewayIsDropped) {
  EXPECT_EQ(Send(kW1, kGateway, "ClientRequestReply", "'client_id':501"),
            "forwarded: to the client");
  EXPECT_EQ(Send(kW1, kGateway, "ClientRequestReply", "'client_id':502"),
            "dropped: the client is not connected here");
}

}  // namespace
}  // namespace wiretape::nebula
