using System.Text.RegularExpressions;
using static Wiretape.Tests.Messages;

namespace Wiretape.Tests;

internal sealed class RotationTests : RecorderCase
{
    public void PartsAreNumberedAndLoseNothing()
    {
        RecordUpdates(new RotatingFileSink(PathOf("game"), partBytes: 1000), count: 100);
        string[] parts = PartsOf("game");
        string id = Line.Read(parts[0])[0]["recording"];
        Assert.That(parts.Length > 10);
        Assert.That(Regex.IsMatch(id, "^[0-9a-f]{16}$"));
        for (int i = 0; i < parts.Length; i++)
        {
            Assert.Equal(PathOf($"game.{i:D6}.jsonl"), parts[i]);
            string header = File.ReadLines(parts[i]).First();
            Assert.Equal($$"""{"recording":"{{id}}","part":{{i}}}""", header);
        }
        Assert.Sequence(Updates(100), MessagesIn(parts));
    }

    public void ALaterPartRestatesTheLinksThatAreStillOpen()
    {
        RecordTo(new RotatingFileSink(PathOf("game"), partBytes: 2000));
        Accept(Recorder.Connect("worker", 7001));
        Send(0, Hello(Gateway, "g0", token: "mesh"));
        Receive(0, Hello(Worker, "w1", 1));
        Receive(0, Hello(Worker, "impostor", 2));
        Accept(4);
        Accept(5);
        Lose(4, TransportDisconnectReason.TimedOut);
        Send(0, new byte[1000]);
        Send(0, 30);
        Recorder.Dispose();

        Line[] lines = Line.Read(PartsOf("game")[1])[1..6];
        Assert.Sequence(
            [
                "to 0 link 1 mid_connection dialled worker:7001",
                $"to 0 link 1 {ToHex(Hello(Gateway, "g0", token: "****"))}",
                $"from 0 link 1 {ToHex(Hello(Worker, "w1", 1))}",
                "from 5 link 3 mid_connection",
                "to 0 link 1 1e",
            ],
            lines.Select(line => line.Brief));
        Assert.Sequence([true, true, true, true, false], lines.Select(line => line.IsRepeated));
    }

    public void TheBudgetKeepsTheNewestParts()
    {
        RecordUpdates(new RotatingFileSink(PathOf("game"), budgetBytes: 8000), count: 250);
        string[] parts = PartsOf("game");
        string[] kept = MessagesIn(parts);
        Assert.That(parts.Sum(part => new FileInfo(part).Length) is > 6000 and <= 8000);
        Assert.Sequence(Updates(250).TakeLast(kept.Length), kept);
    }

    public void EarlierFilesAreNeitherReplacedNorDeleted()
    {
        string earlier = WriteFile("game.000007.jsonl", new string('x', 20000));
        RecordUpdates(new RotatingFileSink(PathOf("game"), budgetBytes: 8000), count: 250);
        Assert.Equal(earlier, PartsOf("game")[0]);
        Assert.Equal(20000, File.ReadAllText(earlier).Length);
    }

    public void TwoRecordingsWithOnePrefixTakeTurns()
    {
        using (var first = new RotatingFileSink(PathOf("game")))
        using (var second = new RotatingFileSink(PathOf("game")))
        {
            first.Write("{}\n"u8);
            first.EndPart();
            second.Write("{}\n"u8);
            first.Write("{}\n"u8);
        }
        Line[] headers = [.. PartsOf("game").Select(part => Line.Read(part)[0])];
        Assert.Sequence(["0", "0", "1"], headers.Select(header => header["part"]));
        Assert.Equal(headers[0]["recording"], headers[2]["recording"]);
        Assert.That(headers[0]["recording"] != headers[1]["recording"]);
    }

    public void RecordingStartsOnceTheFolderCanBeMade()
    {
        string obstacle = WriteFile("folder", "a file is in the way");
        RecordTo(new RotatingFileSink(PathOf("folder/game")));
        Accept(3);
        AwaitWriter();
        Assert.That(Recorder.Error is IOException);

        File.Delete(obstacle);
        Send(3, 30);
        Recorder.Dispose();
        Assert.Sequence(
            ["from 3 link 1 mid_connection", "gap the hook dropped 1 record", "to 3 link 1 1e"],
            Line.Read(PathOf("folder/game.000000.jsonl"))[1..^1].Select(line => line.Brief));
    }

    public void APartMayTakeHalfTheBudgetAndNoMore()
    {
        Assert.Equal(500, new RotatingFileSink(PathOf("game"), 1000, 500).PartBytes);
        Assert.Throws<ArgumentException>(() => new RotatingFileSink(PathOf("game"), 1000, 501));
    }

    private static IEnumerable<string> Updates(int count) =>
        Enumerable.Range(0, count).Select(i => ToHex(Vars(5, 1, (byte)i)));

    private static string[] MessagesIn(string[] parts) =>
        [.. parts.SelectMany(Line.Read).Where(line => line.IsMessage).Select(line => line["hex"])];

    private void RecordUpdates(RotatingFileSink sink, int count)
    {
        RecordTo(sink);
        Accept(3);
        foreach (string update in Updates(count)) Send(3, Convert.FromHexString(update));
        Recorder.Dispose();
    }
}
