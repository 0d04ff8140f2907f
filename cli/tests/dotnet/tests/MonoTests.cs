using static Wiretape.Tests.Messages;

namespace Wiretape.Tests;

/// <summary>What differs under Mono, from which Unity's editor takes its runtime.</summary>
internal sealed class MonoTests : ReplayCase
{
    private static readonly string[] Traffic = [ToHex(Hello(Client, "Ada")), ToHex(Ping(1))];

    public void ThePipeGetsItsFlags()
    {
        string trace = PathOf("Ada's \"last\" game.wtape");
        Play("pipe", WiretapePath, trace);
        ExpectTraffic(Dump(trace));
    }

    public void ADomainReloadEndsTheRecordingAndLosesNothing()
    {
        Play("reload", PathOf("game"));
        Line[] lines = Line.Read(PartsOf("game").Single());
        ExpectTraffic(lines);
        Assert.Equal("close", lines[^1]["event"]);
    }

    private static void ExpectTraffic(Line[] lines) =>
        Assert.Sequence(Traffic, lines.Where(line => line.IsMessage).Select(line => line["hex"]));

    private void Play(string how, params string[] output)
    {
        string input = Write("in", [.. Traffic.Select(hex => $"{{'from':3,'hex':'{hex}'}}")]);
        string game = Path.Combine(AppContext.BaseDirectory, "MonoGame.dll");
        Outcome outcome = Run(Setting("WIRETAPE_MONO"), [game, how, input, .. output]);
        if (outcome.ExitCode != 0) throw new AssertionException(outcome.Errors);
    }
}
