namespace Wiretape.Tests;

internal sealed class TesteeTests : TestCase
{
    private static string Testee => $"'{Dotnet}' '{Setting("WIRETAPE_CSHARP_TESTEE")}'";

    public void TheTesteeIsCertified()
    {
        JsonValue certificate = Certifier.Certify(WiretapePath, Testee, "--seed", "7");
        JsonValue scope = certificate["scope"].Items.Single();
        Assert.Equal("7", certificate["seed"].AsString());
        Assert.Sequence(
            Enumerable.Range(18, 16), scope["versions"].Items.Select(it => (int)it.AsInt64()));
        Assert.Equal("""["EntitySpawn","AuthorityTransfer"]""", scope["messages"].ToString());
        Assert.Equal("""["round_trip","decode","encode"]""", scope["operations"].ToString());
        Console.WriteLine($"     {certificate["counts"]}");
    }

    public void ATesteeWithAMistakeIsNotCertified()
    {
        string mistaken = $"{Testee} | sed -u s/new_epoch/next_epoch/";
        string why = Assert.Throws<NotCertifiedException>(
            () => Certifier.Certify(WiretapePath, mistaken, "--filter", "vector/nebula/25/"));
        Assert.Contains("new_epoch", why);
    }

    public void ATesteeThatCannotStartIsNotCertified() => Assert.Contains(
        "before its greeting",
        Assert.Throws<NotCertifiedException>(() => Certifier.Certify(WiretapePath, "false")));

    public void BadInputIsRefusedAndAnUnknownOperationIsSkipped()
    {
        var replies = new StringWriter();
        var requests = new StringReader("""
            {"id":1,"op":"decode","version":28,"hex":"0a00"}
            {"id":2,"op":"state"}
            """);
        TesteeHost.Serve("example", new NebulaCodec(), requests, replies);
        Assert.Sequence(
            [
                """{"id":1,"error":"byte 1: 8 bytes needed, 1 remain"}""",
                """{"id":2,"skip":"unknown operation state"}""",
            ],
            Line.Parse(replies.ToString()).Skip(1).Select(line => line.ToString()));
    }

    public void HalvesAreConvertedAsDotnetDoes()
    {
        for (uint bits = 0; bits <= ushort.MaxValue; bits++)
        {
            uint wide = Floats.WidenHalf(bits);
            Assert.Equal(bits, Floats.NarrowToHalf(wide));
            Half half = BitConverter.UInt16BitsToHalf((ushort)bits);
            if (!Half.IsFinite(half)) continue;
            Assert.Equal(BitConverter.SingleToUInt32Bits((float)half), wide);

            // These lie around the tie between this half and the next.
            float tie = (float)(((double)half + (double)Half.BitIncrement(half)) / 2);
            foreach (float value in new[] { MathF.BitDecrement(tie), tie, MathF.BitIncrement(tie) })
            {
                uint narrow = Floats.NarrowToHalf(BitConverter.SingleToUInt32Bits(value));
                Assert.Equal<uint>(BitConverter.HalfToUInt16Bits((Half)value), narrow);
            }
        }
    }
}
