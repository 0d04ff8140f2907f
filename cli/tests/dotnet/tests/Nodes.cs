using static Wiretape.Tests.Messages;

namespace Wiretape.Tests;

/// <summary>Like Nebula's roles, a stand-in keeps its transport in a private field.</summary>
internal abstract class StandInNode(ITransport transport)
{
    private ITransport _transport = transport;

    protected ITransport Transport => _transport;

    public void Tick() => _transport.Poll(incoming =>
    {
        if (incoming.Type == TransportEvent.Kind.Connected) OnConnected(incoming.PeerId);
        if (incoming.Type == TransportEvent.Kind.Data) OnData(incoming.PeerId, [.. incoming.Data]);
    });

    public void Shutdown() => _transport.Dispose();

    protected virtual void OnConnected(int peer) { }

    protected virtual void OnData(int peer, byte[] message) { }

    protected void Send(int peer, byte[] message) =>
        _transport.Send(peer, Delivery.ReliableOrdered, message);
}

/// <summary>Answers a gateway's Hello, and publishes what the test tells it to.</summary>
internal sealed class StandInWorker(ITransport transport, ushort index, string token = "")
    : StandInNode(transport)
{
    private int _gateway;

    public static int PortOf(ushort worker) => 7000 + worker;

    public void Start() => Transport.Listen(PortOf(index));

    public void Publish(byte[] message) => Send(_gateway, message);

    protected override void OnData(int peer, byte[] message)
    {
        if (message[0] != HelloId) return;
        _gateway = peer;
        Send(peer, Hello(Worker, $"w{index}", index, token));
    }
}

internal sealed class StandInClient(ITransport transport, string token = "")
    : StandInNode(transport)
{
    private int _gateway;

    public void Start() => _gateway = Transport.Connect("gateway", StandInGateway.Port);

    public void SendPing(double time) => Transport.Send(_gateway, Delivery.Sequenced, Ping(time));

    protected override void OnConnected(int peer) => Send(peer, Hello(Client, "Ada", token: token));
}

/// <summary>Dials workers, admits clients, and relays spawns and variables to them.</summary>
internal sealed class StandInGateway(ITransport transport) : StandInNode(transport)
{
    public const int Port = 7000;

    private readonly HashSet<int> _workers = [];
    private readonly List<int> _clients = [];
    private readonly Dictionary<ulong, uint> _epochs = [];

    /// <summary>The bug: what an entity's former owner sends is still relayed.</summary>
    public bool RelaysStaleEpochs { get; init; }

    /// <summary>If it is set, a worker that does not present it is disconnected.</summary>
    public string? MeshToken { get; init; }

    public void Start(params ushort[] workers)
    {
        Transport.Listen(Port);
        foreach (ushort worker in workers)
        {
            _workers.Add(Transport.Connect("worker", StandInWorker.PortOf(worker)));
        }
    }

    protected override void OnConnected(int peer)
    {
        if (_workers.Contains(peer)) Send(peer, Hello(Gateway, "g0"));
    }

    protected override void OnData(int peer, byte[] message)
    {
        if (_workers.Contains(peer)) OnWorkerMessage(peer, message);
        else OnClientMessage(peer, message);
    }

    private void OnClientMessage(int peer, byte[] message)
    {
        if (message[0] == HelloId && ReadHello(message).Role == Client)
        {
            _clients.Add(peer);
            Send(peer, Welcome(clientId: (ulong)_clients.Count, token: "", session: ""));
        }
        if (message[0] == PingId)
        {
            Transport.Send(peer, Delivery.Sequenced, Pong(BitConverter.ToDouble(message, 1)));
        }
    }

    private void OnWorkerMessage(int peer, byte[] message)
    {
        if (message[0] == HelloId)
        {
            bool isTrusted = MeshToken == null || ReadHello(message).Token == MeshToken;
            if (!isTrusted) Transport.Disconnect(peer);
            return;
        }
        (ulong netId, uint epoch) = EntityOf(message);
        uint held = _epochs.GetValueOrDefault(netId);
        if (epoch < held && !RelaysStaleEpochs) return;
        if (message[0] == SpawnId) _epochs[netId] = epoch;
        foreach (int client in _clients) Send(client, Batch(message));
    }
}

/// <summary>Two workers, a gateway and a client, of which any may be recorded.</summary>
internal sealed class StandInMesh
{
    public const ulong Ship = (1ul << 48) + 5;

    public StandInMesh(string meshToken = "")
    {
        First = new StandInWorker(Network.Join("worker:1"), 1, meshToken);
        Second = new StandInWorker(Network.Join("worker:2"), 2, meshToken);
        Gateway = new StandInGateway(Network.Join("gateway:g0"));
        Client = new StandInClient(Network.Join("client:2@g0"));
    }

    public MemoryNetwork Network { get; } = new();
    public StandInWorker First { get; }
    public StandInWorker Second { get; }
    public StandInGateway Gateway { get; }
    public StandInClient Client { get; }

    private StandInNode[] Nodes => [First, Second, Gateway, Client];

    public static RecordingTransport Record(StandInNode node, RecordingSink sink) =>
        TransportField.Replace(node, inner => new RecordingTransport(inner, sink));

    /// <summary>
    /// The ship moves from the first worker to the second. The first one's last variables reach
    /// the gateway after the second one's spawn, which is legal, since the links are separate.
    /// </summary>
    public void PlayHandover()
    {
        First.Start();
        Second.Start();
        Gateway.Start(1, 2);
        Client.Start();
        Settle();

        First.Publish(Spawn(Ship, epoch: 1, worker: 1));
        PlayUpdates(First, epoch: 1);
        Second.Publish(Spawn(Ship, epoch: 2, worker: 2));
        Settle();
        First.Publish(Vars(Ship, epoch: 1, value: 99));
        PlayUpdates(Second, epoch: 2);
        foreach (StandInNode node in Nodes) node.Shutdown();
    }

    private void PlayUpdates(StandInWorker owner, uint epoch)
    {
        for (byte value = 1; value <= 30; value++)
        {
            owner.Publish(Vars(Ship, epoch, value));
            Client.SendPing(time: 100 * epoch + value);
            Settle();
        }
    }

    private void Settle()
    {
        for (int round = 0; round < 3; round++)
        {
            foreach (StandInNode node in Nodes) node.Tick();
        }
    }
}
