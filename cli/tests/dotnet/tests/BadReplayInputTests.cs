namespace Wiretape.Tests;

internal sealed class BadReplayInputTests : ReplayCase
{
    private const string Good = "{'from':3,'poll':5,'hex':'1e'}";

    public void ABadLineIsRefusedWithItsPlaceAndCause()
    {
        (string Line, string Cause)[] cases =
        [
            ("{'from':3,'hex':'1e'", "expected ',' or '}' at column 21"),
            ("[3]", "expected an object"),
            ("{'from':3,'hex':'1'}", "\"hex\": the hex has an odd number of digits"),
            ("{'from':3,'hex':'1g'}", "\"hex\": 'g' is not a hex digit"),
            ("{'from':3,'hex':30}", "\"hex\": expected a JSON string, found 30"),
            ("{'from':3,'message':'Ping'}", "it has no \"hex\""),
            ("{'hex':'1e'}", "it has no \"from\" or \"to\""),
            ("{'from':-1,'hex':'1e'}", "\"from\" is the only end, but is no peer id"),
            ("{'to':'worker:1','hex':'1e'}", "\"to\" is the only end, but is no peer id"),
            ("{'from':3,'to':4,'hex':'1e'}", "\"from\": expected a JSON string, found 3"),
            ("{'from':'worker:1','to':'gateway:g0'}", "set ReplayOptions.Node"),
            ("{'from':3,'hex':'1e','delivery':'soon'}", "\"delivery\" cannot be \"soon\""),
            ("{'from':3,'hex':'1e','time_ns':'noon'}", "\"time_ns\": expected an integer"),
            ("{'from':3,'hex':'1e','time_ns':-1}", "\"time_ns\" is negative"),
            ("{'from':3,'hex':'1e','poll':4}", "\"poll\" falls from 5 to 4"),
            ("{'from':3,'hex':'1e','poll':100000006}", "it follows a silence of more than"),
            ("{'event':'open','detail':'another trace starts'}", "another recording starts here"),
            ("{'recording':'ab'}", "\"part\": expected an integer, found null"),
        ];
        foreach ((string line, string cause) in cases)
        {
            Assert.Contains($"in.jsonl:3: {cause}", Refusal(Write("in.jsonl", Good, "", line)));
        }
    }

    public void ATimeThatJumpsByYearsIsRefused() => Assert.Contains(
        "a:2: it follows a silence of more than 100000000 polls",
        Refusal(Write(
            "a",
            "{'from':3,'hex':'1e','time_ns':1}",
            "{'from':3,'hex':'1e','time_ns':1700000000000000000}")));

    public void PartsOfTwoRecordingsAreRefused() => Assert.Contains(
        "b:1: this is not a part of recording ab",
        Refusal(
            Write("a", "{'recording':'ab','part':0}", Good),
            Write("b", "{'recording':'cd','part':1}", Good)));

    public void APartThatIsGivenTwiceIsRefused()
    {
        string part = Write("a", "{'recording':'ab','part':2}", Good);
        Assert.Contains("a:1: part 2 follows part 2", Refusal(part, part));
    }

    public void AWrongNodeIsRefusedWithTheRightOnes()
    {
        Options.Node = "gateway:g1";
        Assert.Contains(
            "there is no gateway:g1, only gateway:g0, worker:1",
            Refusal(Write("a", "{'from':'worker:1','to':'gateway:g0','hex':'1e'}")));
    }

    public void InputWithNothingToReplayIsRefused()
    {
        Assert.Contains("there is no Nebula traffic", Refusal(Write("empty")));
        Assert.Contains("there is no Nebula traffic", Refusal(Write("a", "{'protocol':'java'}")));
        Assert.Throws<ArgumentException>(() => LoadFiles());
    }

    public void ABinaryTraceIsRefused()
    {
        Wiretape(0, "simulate", "--records", "10", "-o", PathOf("mesh.wtape"));
        Assert.Contains("mesh.wtape:1: expected a value", Refusal(PathOf("mesh.wtape")));
    }

    private string Refusal(params string[] paths) =>
        Assert.Throws<InvalidDataException>(() => LoadFiles(paths));
}
