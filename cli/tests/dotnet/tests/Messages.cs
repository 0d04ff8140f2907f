using System.Text;

namespace Wiretape.Tests;

/// <summary>The few Nebula messages that the stand-in nodes speak.</summary>
internal static class Messages
{
    public const ushort Version = 28;
    public const byte Client = 1, Gateway = 2, Worker = 3;
    public const byte HelloId = 1, SpawnId = 10, VarsId = 12, PingId = 3;
    public const uint Incarnation = 77;

    public static byte[] Hello(
        byte role, string id, uint index = 0, string token = "", string session = "") =>
        Pack(HelloId, Version, role, id, index, (byte)0, token, session, Incarnation, "", 0u);

    public static byte[] Welcome(ulong clientId, string token, string session) =>
        Pack((byte)2, clientId, (byte)60, 1000u, "identity", token, session, (byte)0, Version);

    public static byte[] Ping(double time) => Pack(PingId, time);

    public static byte[] Pong(double time) => Pack((byte)4, time, 1000u);

    public static byte[] Vars(ulong netId, uint epoch, byte value) =>
        Pack(VarsId, netId, epoch, (ushort)1, value);

    public static byte[] Batch(params byte[][] items) => Pack(
        [(byte)18, (ushort)items.Length, .. items.Select(item => Pack((ushort)item.Length, item))]);

    public static byte[] Spawn(ulong netId, uint epoch, ushort worker) => Pack(
        SpawnId, netId, (ushort)3, 0ul, (ushort)0xFFFF, epoch, worker,
        1f, 2f, 3f, 0f, 0f, 0f, 1f, 1f, 1f, 1f, 0f, 0f, 0f, // position, rotation, scale, velocity
        new byte[1 + 4 + 2 + 2], "", new byte[2 + 1 + 1 + 2 + 4], (ushort)0x3C00);

    /// <summary>Of a spawn in no container, or of variables.</summary>
    public static (ulong NetId, uint Epoch) EntityOf(byte[] message) => (
        BitConverter.ToUInt64(message, 1),
        BitConverter.ToUInt32(message, message[0] == SpawnId ? 21 : 9));

    public static (byte Role, string Token) ReadHello(byte[] message)
    {
        var reader = new BinaryReader(new MemoryStream(message));
        string ReadString() => Encoding.UTF8.GetString(reader.ReadBytes(reader.ReadUInt16() - 1));
        reader.ReadBytes(3);
        byte role = reader.ReadByte();
        ReadString();
        reader.ReadBytes(5);
        return (role, ReadString());
    }

    public static string ToHex(ReadOnlySpan<byte> bytes) =>
        Convert.ToHexString(bytes).ToLowerInvariant();

    private static byte[] Pack(params object[] fields) => [.. fields.SelectMany(BytesOf)];

    private static byte[] BytesOf(object field) => field switch
    {
        byte value => [value],
        ushort value => BitConverter.GetBytes(value),
        uint value => BitConverter.GetBytes(value),
        ulong value => BitConverter.GetBytes(value),
        float value => BitConverter.GetBytes(value),
        double value => BitConverter.GetBytes(value),
        byte[] bytes => bytes,
        string ascii => Pack((ushort)(ascii.Length + 1), Encoding.ASCII.GetBytes(ascii)),
        _ => throw new ArgumentException($"{field.GetType()} has no wire form."),
    };
}
