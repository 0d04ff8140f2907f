namespace Wiretape.Tests;

/// <summary>A recorded handover is replayed into gateways, and wiretape judges them.</summary>
internal sealed class IncidentTests : TestCase
{
    private const string MeshToken = "mesh secret";
    private static readonly string[] StaleRelayed = ["epoch/stale-relayed"];

    private readonly ReplayOptions _options = new();
    private readonly List<ReplayGap> _gaps = [];
    private int _runs;

    public IncidentTests()
    {
        var mesh = new StandInMesh(MeshToken);
        StandInMesh.Record(mesh.Gateway, new RotatingFileSink(PathOf("g0"), partBytes: 4000));
        mesh.PlayHandover();
    }

    private string[] Incident => PartsOf("g0");

    public void AGatewayThatRelaysStaleEpochsFails() =>
        Assert.Sequence(StaleRelayed, Check(1, Replay(Incident, relaysStale: true)));

    public void ItsFixedTwinPasses()
    {
        string output = Replay(Incident);
        Assert.Sequence([], Check(0, output));
        Assert.Equal(62, Dump(output).Count(line => line["message"] == "Batch"));
    }

    public void TheOutputOfDumpGivesTheSameVerdicts()
    {
        string dump = WriteFile("dump.jsonl", Wiretape(0, ["dump", "--json", .. Incident]));
        _options.Node = "gateway:g0";
        Assert.Sequence(StaleRelayed, Check(1, Replay([dump], relaysStale: true)));
        Assert.Sequence([], Check(0, Replay([dump])));
    }

    public void AReplayFromALaterPartIsNoPassButStillFindsTheBug()
    {
        string[] later = Incident[2..];
        Assert.Sequence([], Check(3, Replay(later)));
        Assert.Equal(3, _gaps.Count);
        Assert.Sequence(StaleRelayed, Check(1, Replay(later, relaysStale: true)));
    }

    public void TheSameGatewayDoesTheSameInTheSamePolls()
    {
        static IEnumerable<string> Story(IEnumerable<Line> lines) => lines
            .Where(line => line["link"] != "" && !line.IsRepeated && line["event"] != "close")
            .Select(line => $"{line["poll"]} {line["delivery"]} {line.Brief}");
        _options.SupplyTokens = hello =>
        {
            if (hello.Role == Messages.Worker) hello.Token = MeshToken;
        };
        Assert.Sequence(Story(Incident.SelectMany(Line.Read)), Story(Line.Read(Replay(Incident))));
    }

    public void EveryRunWritesTheSameBytesWithTheRecordedTimes()
    {
        static IEnumerable<string> TimesOfArrivals(IEnumerable<Line> lines) => lines
            .Where(line => line.IsMessage && !line.IsRepeated && line["from"] != "")
            .Select(line => line["time_ns"]);
        string first = Replay(Incident);
        Assert.Sequence(File.ReadLines(first), File.ReadLines(Replay([.. Incident.Reverse()])));
        Assert.Sequence(
            TimesOfArrivals(Incident.SelectMany(Line.Read)), TimesOfArrivals(Line.Read(first)));
    }

    public void AGatewayWithAMeshSecretNeedsTokensSupplied()
    {
        static int Relayed(string output) =>
            Line.Read(output).Count(line => line["hex"].StartsWith("12")); // A batch has id 0x12.
        Assert.Equal(0, Relayed(Replay(Incident, meshToken: MeshToken)));
        _options.SupplyTokens = hello => hello.Token = MeshToken;
        Assert.Equal(62, Relayed(Replay(Incident, meshToken: MeshToken)));
    }

    /// <summary>Returns the path of what the gateway did.</summary>
    private string Replay(string[] input, bool relaysStale = false, string? meshToken = null)
    {
        var gateway = new StandInGateway(new FakeTransport())
        {
            RelaysStaleEpochs = relaysStale,
            MeshToken = meshToken,
        };
        var replay = new ReplayTransport(input, _options);
        replay.Gap += _gaps.Add;

        // So small a backlog would overflow, were the recorder not to wait during a replay.
        var limits = new RecordingOptions { BacklogBytes = 1024, BacklogRecords = 64 };
        string output = PathOf($"run{_runs++}.jsonl");
        var sink = new StreamSink(File.Create(output));
        using var recorder = new RecordingTransport(replay, sink, limits);
        TransportField.Replace(gateway, _ => recorder);

        gateway.Start(1, 2);
        for (int poll = 0; poll < 10_000 && !replay.IsFinished; poll++) gateway.Tick();
        Assert.That(replay.IsFinished);
        Assert.Equal(0, recorder.Dropped);
        return output;
    }
}
