using System.Diagnostics;
using static Wiretape.Tests.Messages;

namespace Wiretape.Tests;

/// <summary>A game that blocked on a stalled sink would hang these tests.</summary>
internal sealed class BacklogTests : RecorderCase
{
    public void AStalledSinkCostsMessagesAndLeavesOneGap()
    {
        Options.BacklogBytes = 1600; // Messages may fill 700 bytes of each half.
        StallAfterOpening(3);
        for (int i = 0; i < 1000; i++) Send(3, new byte[100]);
        Assert.Equal(1000, Inner.Sent.Count);
        Assert.Equal(993, Recorder.Dropped);

        Resume();
        Send(3, 31);
        ExpectLines(
        [
            "from 3 link 1 open",
            .. Enumerable.Repeat($"to 3 link 1 {ToHex(new byte[100])}", 7),
            "gap the hook dropped 993 records",
            "to 3 link 1 1f",
        ]);
    }

    public void TheCountOfRecordsIsBoundedToo()
    {
        Options.BacklogRecords = 64;
        StallAfterOpening(3);
        for (int i = 0; i < 1000; i++) Send(3, 30);
        for (int peer = 4; peer < 104; peer++) Accept(peer);
        Resume();

        Line[] lines = Line.Parse(Sink.Text);
        Line[] gaps = [.. lines.Where(line => line["event"] == "gap")];
        Assert.That(lines.Length <= 1 + 32);
        Assert.Equal(1101, lines.Length - gaps.Length + Recorder.Dropped);
        Assert.Equal(Recorder.Dropped, gaps.Sum(gap => long.Parse(gap["detail"].Split(' ')[3])));
    }

    public void ALinkIsStillOpenedAndNamedWhenMessagesAreDropped()
    {
        Options.BacklogBytes = 1600;
        byte[] hello = Hello(Client, "Ada");
        StallAfterOpening(3);
        Send(3, new byte[700]);
        Send(3, 30);
        Accept(4);
        Receive(4, hello);
        Resume();
        Assert.Sequence(
            [
                "gap the hook dropped 1 record",
                "from 4 link 2 open",
                $"from 4 link 2 {ToHex(hello)}",
            ],
            Line.Parse(Sink.Text).Skip(2).Select(line => line.Brief));
    }

    public void AMessageLargerThanTheBacklogIsAGapOfNoLink()
    {
        Options.BacklogBytes = 1024;
        Accept(3);
        Send(3, new byte[2000]);
        ExpectLines("from 3 link 1 open", "gap the hook dropped 1 record");
        Assert.Equal("", Line.Parse(Sink.Text)[1]["protocol"]);
    }

    public void ALargeMessageIsRecordedWhole()
    {
        byte[] message = [.. Enumerable.Range(48, 1 << 20).Select(i => (byte)i)];
        Accept(3);
        Send(3, message);
        Assert.That(Finish()[1]["hex"] == ToHex(message));
    }

    public void DisposeGivesUpOnAStalledSink()
    {
        Options.CloseTimeout = TimeSpan.FromMilliseconds(10);
        StallAfterOpening(3);
        Assert.That(!Recorder.WaitUntilWritten(TimeSpan.Zero));
        Recorder.Dispose();
        Assert.That(Recorder.Error is TimeoutException);

        Sink.MayWrite.Set();
        Assert.That(Sink.IsDisposed.Wait(Patience));
        Assert.Equal("to 3 link 1 close closed here", Line.Parse(Sink.Text)[^1].Brief);
    }

    public void AfterAFailureTheLinksAreRestatedAndTheLossIsMarked()
    {
        var errors = new List<string>();
        Options.OnError = error =>
        {
            errors.Add(error.Message);
            throw new InvalidOperationException("The game's logger is broken too.");
        };
        byte[] hello = Hello(Client, "Ada");
        Sink.Fails = true;
        Accept(3);
        AwaitWriter();
        Receive(3, hello);
        Send(3, 30);
        AwaitWriter();

        Sink.Fails = false;
        Send(3, 31);
        ExpectLines(
            "from 3 link 1 mid_connection", $"from 3 link 1 {ToHex(hello)}",
            "gap the hook dropped 3 records", "to 3 link 1 1f");
        Assert.Sequence(["The disk is full."], errors);
        Assert.Equal((3, 2), (Recorder.Dropped, Inner.Sent.Count));
    }

    public void ALossAtTheVeryEndIsMarked()
    {
        Sink.Fails = true;
        Accept(3);
        Recorder.Stop();
        AwaitWriter();
        Sink.Fails = false;
        Assert.Sequence(["gap the hook dropped 2 records"], Finish().Select(line => line.Brief));
    }

    public void AMissingProgramDoesNotStopTheGame()
    {
        RecordTo(new ProcessSink(PathOf("missing"), "-o", PathOf("out.wtape")));
        Accept(3);
        Send(3, 30);
        Recorder.Dispose();
        Assert.Contains("missing", Recorder.Error!.Message);
        Assert.Equal((3, 1), (Recorder.Dropped, Inner.Sent.Count));
    }

    public void AProgramThatEndsEarlyDoesNotStopTheGame()
    {
        RecordTo(new ProcessSink("false"));
        Accept(3);
        for (int i = 0; i < 1000; i++) Send(3, new byte[1000]); // This is more than a pipe holds.
        Recorder.Dispose();
        Assert.That(Recorder.Error is IOException);
        Assert.That(Recorder.Dropped > 0);
        Assert.Equal(1000, Inner.Sent.Count);
    }

    public void ABacklogThatIsTooSmallIsRefused()
    {
        Options.BacklogBytes = 1023;
        Assert.Throws<ArgumentException>(Poll);
    }

    public void ATimeoutThatDisposeCouldNotUseIsRefusedAtTheStart()
    {
        foreach (TimeSpan timeout in new[] { TimeSpan.MaxValue, TimeSpan.FromSeconds(-1) })
        {
            Options.CloseTimeout = timeout;
            Assert.Contains("CloseTimeout", Assert.Throws<ArgumentException>(Poll));
        }
    }

    public void FlagsReachTheProgramAsTheyAre()
    {
        string[] flags = ["", "a b", "\"a\"", @"C:\my games\", "a\\\"b", "it's $0"];
        var command = new ProcessStartInfo("printf")
        {
            Arguments = CommandLine.Join(["%s|", .. flags]),
            RedirectStandardOutput = true,
        };
        using var printf = Process.Start(command)!;
        Assert.Sequence(flags, printf.StandardOutput.ReadToEnd().Split('|')[..^1]);
    }

    private void StallAfterOpening(int peer)
    {
        Sink.MayWrite.Reset();
        Accept(peer);
        Assert.That(Sink.WriteHasBegun.Wait(Patience));
    }

    private void Resume()
    {
        Sink.MayWrite.Set();
        AwaitWriter();
    }
}
