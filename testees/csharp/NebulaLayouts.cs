#nullable enable
using static Wiretape.WireType;

namespace Wiretape
{
    /// <summary>The layouts of EntitySpawn and AuthorityTransfer, from protocol 18 to 33.</summary>
    internal static class NebulaLayouts
    {
        public static readonly Section SpawnCore = new(
            ("net_id", U64),
            ("prefab_id", U16),
            ("owner_client_id", U64),
            ("container", ContainerReference.Type),
            ("epoch", U32),
            ("owner_worker_index", U16),
            ("local_position", Vec3),
            ("local_rotation", Quat),
            ("local_scale", Vec3),
            ("velocity", Vec3),
            ("flags", U8),
            ("scene_id", U32),
            ("vars", Blob),
            ("state", Blob),
            ("owner_identity", String),
            ("relevance_radius", F16),
            ("interest_flags", U8),
            ("interest_group", U8),
            ("view_seq", U16));

        public static readonly Section[] SpawnTail =
        {
            // Every writer sends these two, but a reader does without them. No weight reads as -1.
            new(("cohesion_group", U32)) { Absent = Zeros(4) },
            new(("cost_weight", F16)) { Absent = "00bc" },
            new(("audience_generation", U32), ("audience", Blob))
            {
                Since = 20,
                HasContent = spawn =>
                    spawn["audience_generation"].AsUInt64() != 0 || HasBytes(spawn["audience"]),
                Filler = Zeros(6),
            },
            new(("maps", Blob32))
            {
                Since = 21,
                HasContent = spawn => HasBytes(spawn["maps"]),
                Filler = Zeros(4),
            },
            new(("owner_claims", Claims.Type))
            {
                Since = 22,
                HasContent = spawn => ItemsOf(spawn["owner_claims"]).Count > 0,
                Filler = Zeros(1),
            },
            new(("driver_client_id", U64))
            {
                Since = 25,
                LeastBytes = 8,
                HasContent = spawn => spawn["driver_client_id"].AsUInt64() != 0,
                Filler = Zeros(8),
            },
        };

        /// <summary>It follows a whole spawn.</summary>
        public static readonly Section TransferCore = new(
            ("new_epoch", U32),
            ("pending_inputs", Blob),
            ("handover_state", Blob),
            ("ghost_workers", ListOf(NullableString, prefixSize: 2)),
            ("session_generation", U64),
            ("session_gateway", String),
            ("interest_gateways", ListOf(NullableString, prefixSize: 2)));

        /// <summary>A source of 0 is a real extent, so the filler has a value of its own.</summary>
        public static readonly Section Extent =
            new(("extent_source", U8), ("extent_center", Vec3), ("extent_size", Vec3))
            {
                Since = 21,
                HasContent = transfer => transfer["carries_extent"].AsBool(),
                Filler = "ff" + Zeros(24),
                Absent = Zeros(25),
            };

        public static readonly Section[] TransferTail =
        {
            new(("crossing", Bool))
            {
                Since = 19,
                HasContent = transfer => transfer["crossing"].AsBool(),
                Filler = Zeros(1),
            },
            new(("session_orphan", U8), ("session_reclaim_remaining", F32))
            {
                Since = 19,
                HasContent = transfer => transfer["session_orphan"].AsUInt64() != 0,
                Filler = Zeros(5),
            },
            Extent,
            new(("update_interval", U8))
            {
                Since = 24,
                HasContent = transfer => transfer["update_interval"].AsUInt64() > 1,
                Filler = "01", // This means every tick.
                Absent = Zeros(1),
            },
            new(("dormancy", U8), ("sleep_when_unobserved", F32))
            {
                Since = 24,
                HasContent = transfer =>
                    transfer["dormancy"].AsUInt64() != 0 ||
                    Floats.ValueOf(Floats.FromJson(transfer["sleep_when_unobserved"])) > 0,
                Absent = Zeros(5),
            },
        };

        private static string Zeros(int bytes) => new string('0', 2 * bytes);

        private static bool HasBytes(JsonValue blob) => !blob.IsNull && blob.AsString() != "";
    }
}
