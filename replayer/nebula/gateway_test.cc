// The expected values are those of the gateway's table in docs/nebula.md.

#include <gtest/gtest.h>

#include "replayer/nebula/mesh_fixture.h"

namespace wiretape::nebula {
namespace {

constexpr std::string_view kPawn = "'owner_client_id':501";

class GatewayTest : public MeshFixture {
 protected:
  // The marks for a gateway that has the ship from worker 1 at epoch 5.
  std::string OnceCached(FunctionRef<std::string(int epoch)> send) {
    return AtEpochsAround5([&](int epoch) {
      SendSpawn(kW1, kGateway, 5);
      return send(epoch);
    });
  }

  void SendWelcome(int client_id = 501, Text client = kClient) {
    Send(kGateway, client, "Welcome", fmt::format("'client_id':{}", client_id));
  }
  Value SessionList() const { return replay_->Report(kGateway)["sessions"]; }
};

TEST_F(GatewayTest, ASpawnAtAnEqualEpochTakesOverFromAnySender) {
  EXPECT_EQ(OnceCached([&](int epoch) { return SendSpawn(kW2, kGateway, epoch); }), "-++");
  EXPECT_TRUE(Holds(ShipAt(kGateway), "{'owner_worker_index':2,'epoch':6}"));
  EXPECT_EQ(SendSpawn(kW2, kGateway, 6), "7 applied: updated");
  EXPECT_EQ(SendSpawn(kW3, kGateway, 6), "7 applied: the sender is now the owner");
}

TEST_F(GatewayTest, UpdatesCountOnlyFromTheOwnerWhateverTheirEpoch) {
  EXPECT_EQ(OnceCached([&](int epoch) { return SendState(kW1, kGateway, epoch); }), "-++");
  EXPECT_EQ(OnceCached([&](int epoch) { return SendState(kW2, kGateway, epoch); }), "---");
  for (const Text message : {"EntityVars", "EntityMaps", "EntityRpc", "EntityState", "OwnerState",
                             "SyncAudience", "EntityDespawn", "EntityForget"}) {
    EXPECT_EQ(OnceCached([&](int epoch) { return About(kW1, kGateway, message, epoch); }), "-++")
        << message;
    EXPECT_EQ(OnceCached([&](int epoch) { return About(kW2, kGateway, message, epoch); }), "---")
        << message;
  }
}

TEST_F(GatewayTest, OnlyTheOwnerMayRedirect) {
  const auto state_after_redirect_by = [&](Text worker) {
    return OnceCached([&](int epoch) {
      Send(worker, kGateway, "EntityRedirect", "'net_id':7,'new_worker_index':2");
      return SendState(kW2, kGateway, epoch);
    });
  };
  EXPECT_EQ(state_after_redirect_by(kW1), "-++");
  EXPECT_EQ(state_after_redirect_by(kW3), "---");
}

TEST_F(GatewayTest, OnlyStateAndSpawnsRaiseTheEpoch) {
  SendSpawn(kW1, kGateway, 5);
  About(kW1, kGateway, "EntityVars", 7);
  EXPECT_EQ(SnapshotAt(kGateway).epoch, 5U);
  SendState(kW1, kGateway, 7);
  EXPECT_EQ(SnapshotAt(kGateway).epoch, 7U);
}

TEST_F(GatewayTest, AnAudienceMayNotGoBack) {
  SendSpawn(kW1, kGateway, 5, "'audience_generation':3");
  EXPECT_EQ(About(kW1, kGateway, "SyncAudience", 5, "'generation':2"),
            "7 dropped: the audience generation is lower");
  EXPECT_EQ(About(kW1, kGateway, "SyncAudience", 5, "'generation':3"), "7 applied");
}

TEST_F(GatewayTest, ARemovedEntityIsNotRemembered) {
  SendSpawn(kW1, kGateway, 5);
  About(kW1, kGateway, "EntityDespawn", 5);
  EXPECT_EQ(About(kW1, kGateway, "EntityVars", 5), "7 dropped: the entity is unknown");
  EXPECT_EQ(SendSpawn(kW1, kGateway, 1), "7 applied: created");
}

TEST_F(GatewayTest, AWorkersEntitiesGoWhenItsLinkClosesOrItRestarts) {
  SendHello(kW1, kGateway, 1);
  SendSpawn(kW1, kGateway, 5);
  SendHello(kW1, kGateway, 1);
  EXPECT_FALSE(ShipAt(kGateway).is_null());
  SendHello(kW1, kGateway, 2);
  EXPECT_TRUE(ShipAt(kGateway).is_null());
  SendSpawn(kW1, kGateway, 5);
  Close(kW1, kGateway);
  EXPECT_TRUE(ShipAt(kGateway).is_null());
}

TEST_F(GatewayTest, ItsOwnRestartForgetsEverything) {
  SendHello(kGateway, kW2, 1);
  SendWelcome();
  SendSpawn(kW1, kGateway, 5);
  SendHello(kGateway, kW2, 2);
  EXPECT_TRUE(Holds(replay_->Report(kGateway), "{'entities':[],'sessions':[]}"));
}

TEST_F(GatewayTest, ItKeepsAPawnOnlyWhileItsClientIsConnected) {
  SendWelcome();
  SendSpawn(kW1, kGateway, 5, kPawn);
  EXPECT_EQ(About(kW1, kGateway, "EntityForget", 5),
            "7 dropped: it is the pawn of a client connected here");
  Close(kGateway, kClient);
  EXPECT_EQ(About(kW1, kGateway, "EntityForget", 5), "7 applied: removed");
}

TEST_F(GatewayTest, APlayerWhoIsBackAlreadySurvivesTheEndOfTheOldLink) {
  SendWelcome();
  SendWelcome(501, "client:again");
  Close(kGateway, kClient);
  EXPECT_TRUE(Holds(SessionList(), "[{'id':'501'}]"));
}

TEST_F(GatewayTest, ItForwardsAnRpcOnlyFromTheOwner) {
  EXPECT_EQ(About(kClient, kGateway, "ServerRpc", 0), "7 dropped: the entity is unknown");
  SendSpawn(kW1, kGateway, 5, kPawn);
  EXPECT_EQ(About(kClient, kGateway, "ServerRpc", 0),
            "7 forwarded: unchecked, as the client's Welcome was not recorded");
  SendWelcome();
  EXPECT_EQ(About(kClient, kGateway, "ServerRpc", 0), "7 forwarded: to the owning worker");
  SendWelcome(502);
  EXPECT_EQ(About(kClient, kGateway, "ServerRpc", 0), "7 dropped: the client is not the owner");
}

TEST_F(GatewayTest, InputNeedsAPawnAndDrivingNeedsAnEntityWithoutAnOwner) {
  EXPECT_EQ(Send(kClient, kGateway, "ClientInput"),
            "forwarded: unchecked, as the client's Welcome was not recorded");
  SendWelcome();
  EXPECT_EQ(Send(kClient, kGateway, "ClientInput"), "dropped: the client has no pawn");
  SendSpawn(kW1, kGateway, 5, "'driver_client_id':501");
  EXPECT_EQ(Send(kClient, kGateway, "DriveInput", "'net_id':7"),
            "7 forwarded: to the owning worker");
  SendSpawn(kW1, kGateway, 5, "'driver_client_id':501,'owner_client_id':501");
  EXPECT_EQ(Send(kClient, kGateway, "DriveInput", "'net_id':7"),
            "7 dropped: the client is not the driver");
  EXPECT_EQ(Send(kClient, kGateway, "ClientInput"), "7 forwarded: to the owning worker");
}

TEST_F(GatewayTest, ASessionIsEndedOnlyByItsOwnGenerationOrAHigherOne) {
  for (const Text message : {"EndSession", "KickPlayer"}) {
    Send(kGateway, kW1, "SpawnPlayer", "'client_id':501,'generation':4");
    EXPECT_EQ(Send(kW1, kGateway, message, "'client_id':501,'generation':3"),
              "dropped: the session generation is lower");
    EXPECT_EQ(Send(kW1, kGateway, message, "'client_id':501,'generation':4"),
              "applied: closes the client's link");
    EXPECT_EQ(Send(kW1, kGateway, message, "'client_id':501,'generation':4"),
              "dropped: the client is not connected here");
  }
}

TEST_F(GatewayTest, ItsWorkerLinksAloneShowWhoIsConnected) {
  Send(kGateway, kW1, "SpawnPlayer", "'client_id':501,'generation':4");
  Send(kGateway, kW1, "DespawnPlayer", "'client_id':501,'generation':3");
  EXPECT_TRUE(Holds(SessionList(), "[{'id':'501','generation':'4'}]"));
  Send(kGateway, kW1, "DespawnPlayer", "'client_id':501,'generation':4");
  EXPECT_EQ(SessionList(), Value::Array());
}

TEST_F(GatewayTest, AMessageInTheWrongDirectionIsDropped) {
  EXPECT_EQ(SendSpawn(kClient, kGateway, 5), "7 dropped: it was sent in the wrong direction");
}

TEST_F(GatewayTest, NetIdZeroIsAnUnknownEntityLikeAnyOther) {
  EXPECT_EQ(Send(kClient, kGateway, "ServerRpc"), "0 dropped: the entity is unknown");
  EXPECT_EQ(Send(kW1, kGateway, "EntityVars"), "0 dropped: the entity is unknown");
}

}  // namespace
}  // namespace wiretape::nebula
