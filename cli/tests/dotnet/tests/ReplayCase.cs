namespace Wiretape.Tests;

/// <summary>Verbs for replaying a few lines. In a line, ' stands for ".</summary>
internal abstract class ReplayCase : TestCase
{
    private ReplayTransport? _replay;
    private List<string> _seen = [];

    protected ReplayOptions Options { get; } = new();

    protected ReplayTransport Replay =>
        _replay ?? throw new InvalidOperationException("Load first.");

    protected string Write(string name, params string[] lines) =>
        WriteFile(name, string.Concat(lines.Select(line => line.Replace('\'', '"') + "\n")));

    protected void Load(params string[] lines) => LoadFiles(Write("in.jsonl", lines));

    protected void LoadFiles(params string[] paths)
    {
        _replay = new ReplayTransport(paths, Options);
        _replay.Gap += gap => _seen.Add($"gap {gap.PeerId} {gap}".Replace($"{Folder}/", ""));
    }

    /// <summary>Polls once, and returns what happened, such as "+3, 3:1e, -3 TimedOut".</summary>
    protected string Poll()
    {
        _seen = [];
        Replay.Poll(incoming => _seen.Add(incoming.Type switch
        {
            TransportEvent.Kind.Connected => $"+{incoming.PeerId}",
            TransportEvent.Kind.Disconnected => $"-{incoming.PeerId} {incoming.Reason}",
            _ => $"{incoming.PeerId}:{Messages.ToHex(incoming.Data)}",
        }));
        return string.Join(", ", _seen);
    }

    /// <summary>The replay must end with the last of these polls.</summary>
    protected void ExpectPolls(params string[] polls)
    {
        Assert.Sequence(polls, polls.Select(_ => Replay.IsFinished ? "finished" : Poll()));
        Assert.That(Replay.IsFinished);
    }
}
