using static Wiretape.Tests.Messages;

namespace Wiretape.Tests;

internal sealed class TokenTests : RecorderCase
{
    private static readonly byte[] LiveHello = Hello(Client, "Ada", 0, "sign-in", "session");
    private static readonly byte[] BlankHello = Hello(Client, "Ada", 0, "*******", "*******");
    private static readonly byte[] LiveWelcome = Welcome(7, "anonymous", "again");
    private static readonly byte[] BlankWelcome = Welcome(7, "*********", "*****");

    public void BothTokensAreBlankedInBothDirections()
    {
        Accept(3);
        Receive(3, LiveHello);
        Send(3, LiveWelcome);
        ExpectMessages([BlankHello, BlankWelcome]);
    }

    public void ThePeerStillGetsTheToken()
    {
        Accept(3);
        byte[] welcome = [.. LiveWelcome];
        Send(3, welcome);
        AwaitWriter();
        Assert.Sequence(LiveWelcome, welcome);
        Assert.Sequence(LiveWelcome, Inner.Sent.Single().Message);
    }

    public void AMessageCutAnywhereIsStillBlanked()
    {
        byte[] other = Vars(5, 1, 2);
        byte[][] live = [LiveHello, LiveWelcome, Batch(other, LiveWelcome, LiveHello)];
        byte[][] blank = [BlankHello, BlankWelcome, Batch(other, BlankWelcome, BlankHello)];
        Accept(3);
        foreach (byte[] cut in live.SelectMany(EveryCutOf)) Receive(3, cut);
        ExpectMessages(blank.SelectMany(EveryCutOf));
    }

    public void ABatchWithAWrongCountIsStillBlanked()
    {
        Accept(3);
        Send(3, [18, 0, 0, .. Batch(LiveWelcome)[3..]]);
        ExpectMessages([[18, 0, 0, .. Batch(BlankWelcome)[3..]]]);
    }

    public void OtherMessagesAreUntouched()
    {
        byte[] lookalike = [48, .. LiveHello[1..]];
        Accept(3);
        Send(3, lookalike);
        ExpectMessages([lookalike]);
    }

    private static IEnumerable<byte[]> EveryCutOf(byte[] message) =>
        Enumerable.Range(0, message.Length + 1).Select(size => message[..size]);

    private void ExpectMessages(IEnumerable<byte[]> messages) => Assert.Sequence(
        messages.Select(message => ToHex(message)),
        Finish().Where(line => line.IsMessage).Select(line => line["hex"]));
}
