using System.Text.Json.Nodes;

namespace Wiretape.Tests;

internal sealed class JsonTests : TestCase
{
    public void WhatIsReadAndWrittenMeansTheSameToDotnet()
    {
        const string Text = """
             { "a" : [ 1 , -0.5e+3 , true , false , null , [ ] , { } ],
               "\"\\\/\b\f\n\r\t\u00E9\ud83d\ude00": "é😀" }
            """;
        Assert.Equal(
            JsonNode.Parse(Text)!.ToJsonString(),
            JsonNode.Parse(JsonReader.Parse(Text).ToString())!.ToJsonString());
    }

    public void NumbersLoseNothing()
    {
        Assert.Equal(ulong.MaxValue, JsonReader.Parse("18446744073709551615").AsUInt64());
        Assert.Equal(long.MinValue, JsonReader.Parse("\"-9223372036854775808\"").AsInt64());
        Assert.That(double.IsNegative(JsonReader.Parse("-0").AsDouble()));
        Assert.Throws<FormatException>(() => JsonReader.Parse("18446744073709551616").AsUInt64());
        Assert.Throws<FormatException>(() => JsonReader.Parse("1.5").AsInt64());
    }

    public void WhatIsNotJsonIsRefused()
    {
        string[] texts =
        {
            "", "{", "[1,]", "{\"a\" 1}", "{a:1}", "{\"a\":1,}", "01", "-", "1.", "1e", "tru",
            "1 2", "\"open", "\"\\x\"", "\"\\u12\"", "\"\\", "\"\t\"", new string('[', 100_000),
        };
        foreach (string text in texts)
        {
            string why = Assert.Throws<FormatException>(() => JsonReader.Parse(text));
            Assert.Contains("at column", why);
        }
    }
}
