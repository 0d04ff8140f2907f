using System.Text;

namespace Wiretape.Tests;

/// <summary>A sink in memory, which a test can stall or break.</summary>
internal sealed class MemorySink : RecordingSink
{
    private readonly StringBuilder _text = new();

    public ManualResetEventSlim MayWrite { get; } = new(initialState: true);
    public ManualResetEventSlim WriteHasBegun { get; } = new();
    public ManualResetEventSlim IsDisposed { get; } = new();
    public bool Fails { get; set; }

    public string Text => _text.ToString();

    public override void Write(ReadOnlySpan<byte> lines)
    {
        WriteHasBegun.Set();
        MayWrite.Wait();
        if (Fails) throw new IOException("The disk is full.");
        _text.Append(Encoding.ASCII.GetString(lines));
    }

    public override void Dispose() => IsDisposed.Set();
}

/// <summary>A recorder between a fake transport and a sink, with verbs to drive it.</summary>
internal abstract class RecorderCase : TestCase
{
    private RecordingTransport? _recorder;

    protected FakeTransport Inner { get; } = new();
    protected MemorySink Sink { get; } = new();
    protected RecordingOptions Options { get; } = new() { CloseTimeout = Patience };

    /// <summary>It is made at first use, so a test can set the options before that.</summary>
    protected RecordingTransport Recorder => _recorder ??= new(Inner, Sink, Options);

    protected void RecordTo(RecordingSink sink) => _recorder = new(Inner, sink, Options);

    protected void Poll() => Recorder.Poll(_ => { });

    protected void Accept(int peer)
    {
        Inner.Accept(peer);
        Poll();
    }

    protected void Receive(int peer, params byte[] message)
    {
        Inner.Arrive(peer, message);
        Poll();
    }

    protected void Lose(int peer, TransportDisconnectReason reason)
    {
        Inner.Lose(peer, reason);
        Poll();
    }

    protected void Send(int peer, params byte[] message) =>
        Recorder.Send(peer, Delivery.ReliableOrdered, message);

    protected void AwaitWriter() => Assert.That(Recorder.WaitUntilWritten(Patience));

    /// <summary>Ends the recording, and returns it.</summary>
    protected Line[] Finish()
    {
        Recorder.Dispose();
        return Line.Parse(Sink.Text);
    }

    /// <summary>Compares what has been recorded so far.</summary>
    protected void ExpectLines(params string[] briefs)
    {
        AwaitWriter();
        Assert.Sequence(briefs, Line.Parse(Sink.Text).Select(line => line.Brief));
    }
}
