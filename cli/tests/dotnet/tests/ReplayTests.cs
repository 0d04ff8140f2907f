using static Wiretape.Tests.Messages;

namespace Wiretape.Tests;

internal sealed class ReplayTests : ReplayCase
{
    private const string Open3 = "{'from':3,'link':1,'poll':1,'event':'open'}";

    public void EachPollDeliversWhatTheRecordedOneDid()
    {
        Load(
            "{'from':3,'link':1,'poll':7,'event':'open'}",
            "{'from':3,'link':1,'poll':7,'hex':'1e'}",
            "{'to':3,'link':1,'poll':7,'hex':'1f'}",
            "{'from':3,'link':1,'poll':9,'hex':'20'}",
            "{'from':3,'link':1,'poll':10,'event':'close','detail':'timeout'}");
        ExpectPolls("+3, 3:1e", "", "3:20", "-3 TimedOut");
    }

    public void WithoutPollsATickOfTimeMakesOne()
    {
        Options.Tick = TimeSpan.FromMicroseconds(1);
        Load(
            "{'from':3,'time_ns':'5500','event':'open'}",
            "{'from':3,'time_ns':'6499','hex':'1e'}",
            "{'from':3,'time_ns':'6500','hex':'1f'}",
            "{'from':3,'time_ns':'6400','hex':'20'}",
            "{'from':3,'time_ns':'8500','hex':'21'}");
        ExpectPolls("+3, 3:1e", "3:1f, 3:20", "", "3:21");
    }

    public void TimePassesEvenlyInIdlePolls()
    {
        Load(
            "{'from':3,'poll':1,'time_ns':'1000','event':'open'}",
            "{'from':3,'poll':4,'time_ns':'1300','hex':'1e'}");
        foreach (long expected in new[] { 1000, 1100, 1200, 1300 })
        {
            Poll();
            Assert.Equal(expected, Replay.TimeNs);
        }
    }

#if NEBULA_HAS_SEQUENCED
    public void TheDeliveryClassReachesTheNode()
    {
        Load(
            "{'from':3,'delivery':'sequenced','hex':'0d'}",
            "{'from':3,'delivery':'reliable','hex':'0d'}",
            "{'from':3,'delivery':'unknown','hex':'0d'}");
        var sequenced = new List<bool>();
        Replay.Poll(incoming => sequenced.Add(incoming.Sequenced));
        Assert.Sequence([false, true, false, false], sequenced);
    }
#endif

    public void ALinkIsConnectedAndEncryptedWhileItIsOpen()
    {
        Load(Open3, "{'from':3,'link':1,'poll':2,'event':'close'}");
        (bool, bool, int) State() =>
            (Replay.IsConnected(3), Replay.IsEncrypted(3), Replay.RoundTripMs(3));
        Assert.Equal((false, false, -1), State());
        Poll();
        Assert.Equal((true, true, 0), State());
        Poll();
        Assert.Equal((false, false, -1), State());
    }

    public void ADialFindsItsLinkByAddress()
    {
        Load(
            "{'to':5,'link':1,'event':'open','detail':'dialled a:1'}",
            "{'to':6,'link':2,'event':'open','detail':'dialled b:2'}");
        Assert.Equal(6, Replay.Connect("b", 2));
        Assert.Equal(7, Replay.Connect("b", 2)); // No link to it is left, so this never connects.
        Assert.Equal(5, Replay.Connect("elsewhere", 3));
        ExpectPolls("+5, +6");
    }

    public void TheReplayStandsStillUntilTheNodeDials()
    {
        Load(
            Open3,
            "{'to':5,'link':2,'poll':1,'event':'open'}",
            "{'from':3,'link':1,'poll':1,'hex':'1e'}");
        Assert.Sequence(["+3", ""], [Poll(), Poll()]);
        Assert.Equal(5, Replay.Connect("a", 1));
        ExpectPolls("+5, 3:1e");
    }

    public void ANodeThatDialsOnATimerIsGivenTheTime()
    {
        Load(
            "{'from':3,'link':1,'poll':1,'time_ns':'1000','event':'open'}",
            "{'to':5,'link':2,'poll':3,'time_ns':'2000','event':'open'}");
        Assert.Sequence(["+3", "", ""], [Poll(), Poll(), Poll()]);
        Assert.Equal(2000, Replay.TimeNs);
        Replay.Connect("a", 1);
        ExpectPolls("+5");
    }

    public void TheEndOfARecordingLeavesTheLastPollItsLinks()
    {
        var live = new FakeTransport();
        using (var recorder = new RecordingTransport(live, new RotatingFileSink(PathOf("game"))))
        {
            live.Accept(3);
            live.Arrive(3, [30]);
            recorder.Poll(_ => { });
        }
        LoadFiles(PartsOf("game"));
        ExpectPolls("+3, 3:1e", "-3 ClosedHere");
    }

    public void ALinkThatTheNodeNeverDialsIsAGap()
    {
        Options.PollsToWaitForDial = 2;
        Load("{'to':5,'link':2,'event':'open'}", "{'from':5,'link':2,'hex':'1e'}", Open3);
        ExpectPolls(
            "", "", "gap  in.jsonl:1: the node did not dial this link, so it is left out, +3");
        Assert.Equal(1, Replay.Withheld);
    }

    public void AFailedDialFailsAgain()
    {
        Load(
            "{'to':0,'link':1,'poll':1,'event':'close','detail':'dialled a:1: host unreachable'}",
            "{'to':0,'link':2,'poll':2,'event':'open','detail':'dialled a:1'}");
        Assert.Equal(0, Replay.Connect("a", 1));
        Assert.Equal("-0 HostUnreachable", Poll());
        Assert.Equal(0, Replay.Connect("a", 1));
        ExpectPolls("+0");
    }

    public void AnEarlyDialDoesNotTakeAnIdThatIsInUse()
    {
        Load(
            Open3,
            "{'from':3,'link':1,'poll':2,'event':'close'}",
            "{'to':3,'link':2,'poll':2,'event':'open'}",
            "{'from':3,'link':2,'poll':2,'hex':'1e'}");
        Poll();
        Assert.Equal(4, Replay.Connect("a", 1));
        ExpectPolls("-3 Unknown, +4, 4:1e");
    }

    public void ALinkThatTheNodeClosesFallsSilent()
    {
        Load(
            Open3,
            "{'from':3,'link':1,'poll':2,'hex':'1e'}",
            "{'from':3,'link':1,'poll':3,'event':'close'}",
            "{'from':3,'link':2,'poll':3,'event':'open'}");
        Poll();
        Replay.Disconnect(3);
        Replay.Disconnect(3);
        ExpectPolls("-3 ClosedHere", "+3");
        Assert.Equal(1, Replay.Withheld);
    }

    public void APeerIdIsClosedBeforeItIsReused()
    {
        Load(Open3, "{'from':3,'link':2,'event':'open'}");
        ExpectPolls("+3, -3 Unknown, +3");
    }

    public void GapsAreToldInTheirPlace()
    {
        Load(
            Open3,
            "{'event':'gap','detail':'dropped'}",
            "{'from':3,'link':1,'hex':'1e'}",
            "{'to':3,'link':1,'event':'gap','detail':'the node sent this, so it lacks nothing'}",
            "{'from':3,'link':1,'event':'encrypted','data':'00'}");
        ExpectPolls("+3, gap  in.jsonl:2: dropped, 3:1e, gap 3 in.jsonl:5: encrypted");
    }

    public void RepeatedLinesCountOnlyInTheFirstPartThatIsRead()
    {
        string[] PartLines(int part) =>
        [
            $"{{'recording':'ab','part':{part}}}",
            "{'from':3,'link':1,'repeated':true,'event':'mid_connection'}",
            "{'from':3,'link':1,'repeated':true,'hex':'01'}",
            $"{{'from':3,'link':1,'hex':'3{part}'}}",
        ];
        LoadFiles(Write("a", PartLines(7)), Write("b", [.. PartLines(4), .. PartLines(5)]));
        ExpectPolls(
            "+3, gap 3 b:2: the link is older than the replay, 3:01, 3:34, 3:35, " +
            "gap  a:1: the parts skip from 5 to 7, 3:37");
    }

    public void ALastLineThatACrashCutShortIsAGap()
    {
        LoadFiles(WriteFile("in.jsonl", "{\"from\":3,\"hex\":\"1e\"}\r\n{\"from\":3,\"he"));
        ExpectPolls("+3, 3:1e, gap  in.jsonl:2: the file ends in the middle of a line");
    }

    public void BlankedTokensArriveEmptyAndOthersStay()
    {
        Load($"{{'from':3,'hex':'{ToHex(Hello(Client, "Ada", 0, "kept", "****"))}'}}");
        ExpectPolls($"+3, 3:{ToHex(Hello(Client, "Ada", 0, "kept", ""))}");
    }

    public void ATeamCanSupplyTokens()
    {
        Options.SupplyTokens = hello =>
        {
            hello.Token = $"{hello.Role} {hello.Id} {hello.Incarnation}";
            hello.Session = "again";
        };
        Load($"{{'from':3,'hex':'{ToHex(Hello(Worker, "w1", 1, "**"))}'}}");
        ExpectPolls($"+3, 3:{ToHex(Hello(Worker, "w1", 1, "3 w1 77", "again"))}");
    }

    public void EachNodeOfASimulatedMeshGetsWhatWasSentToIt()
    {
        Wiretape(0, "simulate", "--records", "3000", "-o", PathOf("mesh.wtape"));
        string dump = WriteFile("mesh.jsonl", Wiretape(0, "dump", "--json", PathOf("mesh.wtape")));
        Line[] lines = Line.Read(dump);
        foreach (string node in new[] { "gateway:g1", "worker:2", "client:c3" })
        {
            Options.Node = node;
            LoadFiles(dump);
            int dials = lines.Count(line => line["event"] == "open" && line["from"] == node);
            int[] peers = [.. Enumerable.Range(0, dials).Select(port => Replay.Connect("a", port))];

            var received = new List<string>();
            for (int poll = 0; poll < 10_000 && !Replay.IsFinished; poll++)
            {
                Replay.Poll(incoming => received.Add(ToHex(incoming.Data)));
            }
            Assert.That(received.Count > 20 && dials > 0 && peers.All(Replay.IsConnected));
            Assert.Sequence(
                lines.Where(line => line.IsMessage && line["to"] == node).Select(it => it["hex"]),
                received.Where(hex => hex != ""));
        }
    }
}
