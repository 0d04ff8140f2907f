using System.Text.RegularExpressions;
using static Nebula.TransportDisconnectReason;

namespace Wiretape.Tests;

internal sealed class RecordingTests : RecorderCase
{
    public void LinesHaveTheAgreedForm()
    {
        Accept(3);
        Receive(3, 0x24, 0xAB);
        Recorder.Send(3, Delivery.ReliableOrdered, new ArraySegment<byte>([9, 4, 5, 9], 1, 2));
        AwaitWriter();

        Assert.Equal(
            """
            {"protocol":"nebula","from":3,"link":1,"time_ns":"T","poll":1,"event":"open"}
            {"protocol":"nebula","from":3,"link":1,"time_ns":"T","poll":2,"hex":"24ab"}
            {"protocol":"nebula","to":3,"link":1,"time_ns":"T","poll":2,"delivery":"reliable",
            """ + "\"hex\":\"0405\"}\n",
            Regex.Replace(Sink.Text, "[0-9]{19}", "T"));
    }

    public void DeliveryIsWrittenOnlyWhereItIsKnown()
    {
        Accept(3);
        Inner.Arrive(3, [20], Delivery.Sequenced);
        Receive(3, 21);
        Send(3, 22);
        Assert.Sequence(
            [HasSequenced ? "sequenced" : "", "", "reliable"],
            Finish().Where(line => line.IsMessage).Select(line => line["delivery"]));
    }

    public void EventsReachTheHandlerUnchanged()
    {
        var seen = new List<TransportEvent>();
        var arrived = new List<string>();
        byte[] hello = Messages.Hello(Messages.Client, "Ada", token: "secret");
        Inner.Accept(3);
        Inner.Arrive(3, hello, Delivery.Sequenced);
        Inner.Lose(3, Refused);
        Recorder.Poll(incoming =>
        {
            AwaitWriter();
            seen.Add(incoming);
            arrived.Add($"{incoming.Type} {incoming.PeerId} {Messages.ToHex(incoming.Data)}");
        });

        Assert.Sequence(
            ["Connected 3 ", $"Data 3 {Messages.ToHex(hello)}", "Disconnected 3 "], arrived);
        Assert.Equal(1, seen[1].Data.Offset);
        Assert.Equal(Refused, seen[2].Reason);
#if NEBULA_HAS_SEQUENCED
        Assert.That(seen[1].Sequenced);
#endif
    }

    public void OtherCallsReachTheInnerTransport()
    {
        Recorder.Listen(7001);
        Recorder.StartClient();
        Accept(3);
        Recorder.Flush();
        Assert.Equal(("fake", true, 7001), (Recorder.Name, Recorder.IsRunning, Recorder.LocalPort));
        Assert.Equal((true, false), (Recorder.IsConnected(3), Recorder.IsConnected(4)));
        Assert.Equal(43, Recorder.RoundTripMs(3));
        Recorder.Stop();
        Assert.That(!Recorder.IsRunning);
        Recorder.Dispose();
        Recorder.Dispose();
        Assert.Sequence(["StartClient", "Flush", "Dispose"], Inner.Calls);
        Assert.That(Sink.IsDisposed.IsSet);
    }

    public void SecurityIsPassedOn()
    {
        using var recorder = new RecordingTransport(new SecureTransport(), Sink);
        ISecureTransport secure = recorder;
        Assert.Equal((true, false), (secure.IsEncrypted(3), secure.IsEncrypted(4)));
        Assert.Equal("bad certificate", secure.SecurityError);
    }

    public void ANullSecurityErrorStaysNull()
    {
        var inner = new SecureTransport { SecurityError = null! };
        using var recorder = new RecordingTransport(inner, Sink);
        Assert.That(recorder.SecurityError == null);
    }

    public void APlainTransportIsNotEncrypted()
    {
        Accept(3);
        Assert.Equal((false, ""), (Recorder.IsEncrypted(3), Recorder.SecurityError));
    }

    public void AMessageIsLoggedBeforeItsAnswer()
    {
        Accept(3);
        Inner.Arrive(3, [30]);
        Recorder.Poll(_ => Send(3, 31));
        ExpectLines("from 3 link 1 open", "from 3 link 1 1e", "to 3 link 1 1f");
    }

    public void APollInsideAPollKeepsBothHandlers()
    {
        var handled = new List<string>();
        Accept(3);
        Inner.Arrive(3, [30]);
        Inner.Arrive(3, [31]);
        Recorder.Poll(outer =>
        {
            handled.Add($"outer {outer.Data[0]}");
            if (outer.Data[0] != 30) return;
            Recorder.Poll(inner => handled.Add($"inner {inner.Data[0]}"));
            Inner.Arrive(3, [32]);
        });
        Assert.Sequence(["outer 30", "inner 31", "outer 32"], handled);
        ExpectLines(
            "from 3 link 1 open", "from 3 link 1 1e", "from 3 link 1 1f", "from 3 link 1 20");
    }

    public void AMessageThatCrashesTheHandlerIsRecorded()
    {
        Accept(3);
        Inner.Arrive(3, [30]);
        Assert.Throws<FormatException>(() => Recorder.Poll(_ => throw new FormatException()));
        Receive(3, 31);
        ExpectLines("from 3 link 1 open", "from 3 link 1 1e", "from 3 link 1 1f");
    }

    public void ThreadsThatSendAtOnceEachKeepTheirOrder()
    {
        const int Count = 2000;
        static byte[] Numbered(int source, int i) => [48, (byte)source, (byte)(i >> 8), (byte)i];
        Accept(3);
        Task senders = Task.WhenAll(Enumerable.Range(1, 3).Select(source => Task.Run(() =>
        {
            for (int i = 0; i < Count; i++) Send(3, Numbered(source, i));
        })));
        for (int i = 0; i < Count; i++) Receive(3, Numbered(0, i));
        senders.Wait();

        string[] recorded = [.. Finish().Select(line => line["hex"])];
        for (int source = 0; source <= 3; source++)
        {
            Assert.Sequence(
                Enumerable.Range(0, Count).Select(i => Messages.ToHex(Numbered(source, i))),
                recorded.Where(hex => hex.StartsWith($"300{source}")));
        }
    }

    public void ASendToAPeerThatIsNotConnectedIsLeftOut()
    {
        Send(3, 30);
        Accept(3);
        Send(3, 31);
        Lose(3, TimedOut);
        Send(3, 32);
        ExpectLines("from 3 link 1 open", "to 3 link 1 1f", "from 3 link 1 close timeout");
    }

    public void ASendThatRacesWithTheEndStartsNoLink()
    {
        Accept(3);
        Lose(3, TimedOut);
        Inner.ConnectSilently(3); // This is what the sender saw a moment ago.
        Send(3, 30);
        ExpectLines("from 3 link 1 open", "from 3 link 1 close timeout");
    }

    public void AReusedPeerIdIsANewLink()
    {
        Inner.PeerOfNextDial = 3;
        Accept(Recorder.Connect("worker", 7001));
        Recorder.Disconnect(3);
        Accept(3);
        Recorder.Stop();
        ExpectLines(
            "to 3 link 1 open dialled worker:7001", "to 3 link 1 close closed here",
            "from 3 link 2 open", "to 3 link 2 close closed here");
    }

    public void AFailedDialIsACloseAlone()
    {
        Lose(Recorder.Connect("worker", 7001), HostUnreachable);
        Accept(0);
        ExpectLines(
            "to 0 link 1 close dialled worker:7001: host unreachable", "from 0 link 2 open");
    }

    public void ASendBeforeTheConnectedEventOpensTheLinkOnce()
    {
        int peer = Recorder.Connect("worker", 7001);
        Inner.ConnectSilently(peer);
        Send(peer, 30);
        Accept(peer);
        Send(peer, 31);
        ExpectLines("to 0 link 1 open dialled worker:7001", "to 0 link 1 1e", "to 0 link 1 1f");
    }

    public void ALinkOlderThanTheWrapperIsMarked()
    {
        Inner.ConnectSilently(3);
        Inner.ConnectSilently(4);
        Receive(3, 30);
        Send(4, 31);
        ExpectLines(
            "from 3 link 1 mid_connection", "from 3 link 1 1e",
            "from 4 link 2 mid_connection", "to 4 link 2 1f");
    }

    public void OnlyAnInitializedNodeCanBeWrapped()
    {
        Assert.Throws<MissingFieldException>(() => TransportField.Replace("no node", _ => Inner));
        Assert.Throws<InvalidOperationException>(
            () => TransportField.Replace(new StandInClient(null!), _ => Inner));
    }

    private sealed class SecureTransport : FakeTransport, ISecureTransport
    {
        public string SecurityError { get; init; } = "bad certificate";

        public bool IsEncrypted(int peerId) => peerId == 3;
    }
}
