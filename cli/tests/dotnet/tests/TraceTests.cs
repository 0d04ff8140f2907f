using static Wiretape.Tests.Messages;

namespace Wiretape.Tests;

/// <summary>Stand-in nodes talk through recorders, and wiretape reads what they sent.</summary>
internal sealed class TraceTests : TestCase
{
    private readonly StandInMesh _mesh = new();

    public void OneFileHoldsWhatWasSent()
    {
        Play(name => new RotatingFileSink(PathOf(name)));
        ExpectTraffic("gateway:g0", PartsOf("gateway").Single());
        ExpectTraffic("worker:1", PartsOf("worker").Single());
    }

    public void RotatedFilesHoldWhatWasSent()
    {
        Play(name => new RotatingFileSink(PathOf(name), partBytes: 2000));
        Assert.That(PartsOf("worker").Length > 2);
        ExpectTraffic("gateway:g0", [.. PartsOf("gateway").Reverse()]);
        string joined = string.Concat(PartsOf("worker").Select(File.ReadAllText));
        ExpectTraffic("worker:1", WriteFile("joined.jsonl", joined));
    }

    public void APipeHoldsWhatWasSent()
    {
        Play(name => new ProcessSink(WiretapePath, "-o", PathOf($"{name}.wtape")));
        ExpectTraffic("gateway:g0", PathOf("gateway.wtape"));
        ExpectTraffic("worker:1", PathOf("worker.wtape"));
    }

    public void ALaterPartAloneStillNamesItsEnds()
    {
        Play(name => new RotatingFileSink(PathOf(name), partBytes: 2000));
        string[] alone = [.. Dump(PartsOf("gateway")[^2]).Where(IsUpdate).Select(Describe)];
        Assert.That(alone.Length > 5);
        Assert.That(!alone.Except(Dump(PartsOf("gateway")).Select(Describe)).Any());
    }

    public void AMissingPartIsReported()
    {
        Play(name => new RotatingFileSink(PathOf(name), partBytes: 2000));
        File.Delete(PartsOf("gateway")[3]);
        Assert.Contains("missing", Run(WiretapePath, ["dump", .. PartsOf("gateway")]).Errors);
        Wiretape(3, ["import", .. PartsOf("gateway"), "-o", PathOf("gateway.wtape")]);
    }

    public void LinesThatASinkLostAreAGapAndTheLinkKeepsItsName()
    {
        var sink = new MemorySink { Fails = true };
        var inner = new FakeTransport();
        using (var worker = new RecordingTransport(inner, sink))
        {
            inner.Accept(0);
            inner.Arrive(0, Hello(Gateway, "g0"));
            worker.Poll(_ => { });
            worker.Send(0, Delivery.ReliableOrdered, Hello(Worker, "w1", 1));
            Assert.That(worker.WaitUntilWritten(Patience));
            sink.Fails = false;
            worker.Send(0, Delivery.ReliableOrdered, Vars(5, 1, 2));
        }
        string file = WriteFile("worker.jsonl", sink.Text);
        Line[] lines = Line.Parse(Wiretape(3, "dump", "--json", file));
        Assert.That(lines.Any(line => line["event"] == "gap"));
        Assert.Equal(
            $"worker:1 > gateway:g0 reliable {ToHex(Vars(5, 1, 2))}",
            Describe(lines.Single(IsUpdate)));
    }

    private static bool IsUpdate(Line line) => line.IsMessage && line["message"] != "Hello";

    private static string Describe(Line line) =>
        $"{line["from"]} > {line["to"]} {line["delivery"]} {line["hex"]}";

    private void Play(Func<string, RecordingSink> sinkFor)
    {
        RecordingTransport gateway = StandInMesh.Record(_mesh.Gateway, sinkFor("gateway"));
        RecordingTransport worker = StandInMesh.Record(_mesh.First, sinkFor("worker"));
        _mesh.PlayHandover();
        Assert.Equal(null, gateway.Error ?? worker.Error);
    }

    // Only the order within one direction of one link is the same at both ends.
    private void ExpectTraffic(string node, params string[] inputs)
    {
        static string NameOf(Delivery delivery) =>
            delivery == Delivery.Sequenced ? "sequenced" : "reliable";
        string[] sent = _mesh.Network.Traffic
            .Where(each => each.From == node || each.To == node)
            .OrderBy(each => (each.From, each.To))
            .Select(it => $"{it.From} > {it.To} {NameOf(it.Delivery)} {ToHex(it.Message)}")
            .ToArray();
        Line[] messages = [.. Dump(inputs).Where(line => line.IsMessage)];

        Assert.That(sent.Length > 30);
        Assert.Sequence(sent, messages.OrderBy(it => (it["from"], it["to"])).Select(Describe));
        Assert.Sequence(
            [(node, $"{Messages.Version}", "ok")],
            messages.Select(it => (it["captured_at"], it["version"], it["status"])).Distinct());
    }
}
