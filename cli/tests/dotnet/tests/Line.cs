using System.Text.Json.Nodes;

namespace Wiretape.Tests;

/// <summary>One of JSON Lines, read with .NET's parser and not with the one under test.</summary>
internal sealed class Line(string text)
{
    private readonly JsonObject _json = JsonNode.Parse(text)!.AsObject();

    /// <summary>The member as text, or "" if it is missing.</summary>
    public string this[string key] => _json[key]?.ToString() ?? "";

    public bool IsMessage => _json.ContainsKey("hex");

    public bool IsRepeated => this["repeated"] == "true";

    /// <summary>A hook's line in brief, such as "to 3 link 7 close timeout".</summary>
    public string Brief => string.Join(" ", new[]
    {
        Named("from"), Named("to"), Named("link"), this["event"], this["detail"], this["hex"],
    }.Where(word => word != ""));

    public static Line[] Parse(string lines) =>
        [.. lines.Split('\n', StringSplitOptions.RemoveEmptyEntries).Select(it => new Line(it))];

    public static Line[] Read(string path) => Parse(File.ReadAllText(path));

    public override string ToString() => _json.ToJsonString();

    private string Named(string key) => this[key] == "" ? "" : $"{key} {this[key]}";
}
