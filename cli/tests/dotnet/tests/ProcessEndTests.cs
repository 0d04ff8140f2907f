namespace Wiretape.Tests;

/// <summary>What is on the disk after a game that never disposes its recorder has ended.</summary>
internal sealed class ProcessEndTests : TestCase
{
    private const string Open = "from 3 link 1 open";
    private const string Last = "to 3 link 1 1f";

    public void AnExitLosesNothing() => Assert.Sequence([Open, Last], Play("exit"));

    public void AnUnhandledExceptionLosesNothing() => Assert.Sequence([Open, Last], Play("throw"));

    public void AWriteThatHalfSucceedsLeavesNoHalfLine() => Assert.Sequence(
        [Open, "from 3 link 1 mid_connection", "gap the hook dropped 1 record", Last],
        Play("overflow"));

    public static int RunChild(string how, string prefix)
    {
        var inner = new FakeTransport();
        var options = new RecordingOptions { CloseTimeout = Patience };
        var recorder = new RecordingTransport(inner, new RotatingFileSink(prefix), options);
        inner.Accept(3);
        recorder.Poll(_ => { });
        if (how == "overflow")
        {
            recorder.WaitUntilWritten(Patience);
            recorder.Send(3, Delivery.ReliableOrdered, new byte[100_000]);
            recorder.WaitUntilWritten(Patience);
        }
        recorder.Send(3, Delivery.ReliableOrdered, new byte[] { 31 });
        return how == "throw" ? throw new InvalidOperationException("The game crashes.") : 0;
    }

    // A limit on the size of files stands in for a full disk. The runtime's write-xor-execute
    // mapping is a large file too, so it is turned off.
    private IEnumerable<string> Play(string how)
    {
        const string Script =
            "trap '' XFSZ; ulimit -c 0; ulimit -f 16; DOTNET_EnableWriteXorExecute=0 exec \"$@\"";
        string tests = typeof(ProcessEndTests).Assembly.Location;
        Outcome child = Run("sh", "-c", Script, "sh", Dotnet, tests, "child", how, PathOf("game"));
        Assert.Equal(how == "throw", child.ExitCode != 0);
        return Line.Read(PartsOf("game").Single()).Skip(1).Select(line => line.Brief);
    }
}
