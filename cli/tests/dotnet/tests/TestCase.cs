using System.Diagnostics;
using System.Text.Json.Nodes;

namespace Wiretape.Tests;

/// <summary>Each public method of a subclass is a test, with a new instance and folder.</summary>
internal abstract class TestCase : IDisposable
{
#if NEBULA_HAS_SEQUENCED
    protected static bool HasSequenced => true;
#else
    protected static bool HasSequenced => false;
#endif

    /// <summary>A bound on waits that should end at once. No test measures time.</summary>
    protected static readonly TimeSpan Patience = TimeSpan.FromMinutes(1);

    protected string Folder { get; } = Directory.CreateTempSubdirectory("wiretape").FullName;

    protected static string WiretapePath => Setting("WIRETAPE");

    protected static string Dotnet => Environment.ProcessPath!;

    public void Dispose() => Directory.Delete(Folder, recursive: true);

    protected static string Setting(string name) => Environment.GetEnvironmentVariable(name) ??
        throw new InvalidOperationException($"{name} is not set; use run.sh.");

    protected string PathOf(string name) => Path.Combine(Folder, name);

    protected string[] PartsOf(string prefix) =>
        [.. Directory.GetFiles(Folder, $"{prefix}.*.jsonl").Order(StringComparer.Ordinal)];

    protected string WriteFile(string name, string text)
    {
        File.WriteAllText(PathOf(name), text);
        return PathOf(name);
    }

    protected static Outcome Run(string program, params string[] arguments)
    {
        var command = new ProcessStartInfo(program, arguments)
        {
            RedirectStandardOutput = true,
            RedirectStandardError = true,
        };
        using Process process = Process.Start(command)!;
        Task<string> errors = process.StandardError.ReadToEndAsync();
        string output = process.StandardOutput.ReadToEnd();
        process.WaitForExit();
        return new Outcome(process.ExitCode, output, errors.Result);
    }

    /// <summary>Runs wiretape, which must end with this code, and returns its output.</summary>
    protected static string Wiretape(int exitCode, params string[] arguments)
    {
        Outcome outcome = Run(WiretapePath, arguments);
        if (outcome.ExitCode == exitCode) return outcome.Output;
        string output = outcome.Output[..Math.Min(outcome.Output.Length, 2000)];
        throw new AssertionException($"exit code {outcome.ExitCode}: {outcome.Errors}{output}");
    }

    protected static Line[] Dump(params string[] inputs) =>
        Line.Parse(Wiretape(0, ["dump", "--json", .. inputs]));

    /// <summary>Returns the rules that the input breaks.</summary>
    protected static string[] Check(int exitCode, string input)
    {
        JsonNode report = JsonNode.Parse(Wiretape(exitCode, "check", "--json", input))!;
        return [.. report["findings"]!.AsArray().Select(finding => $"{finding!["rule"]}")];
    }

    protected sealed record Outcome(int ExitCode, string Output, string Errors);
}
