"""Reading and building small captures."""

import socket
import struct

HEADER = struct.pack("<IHHiIII", 0xA1B2C3D4, 2, 4, 0, 0, 262144, 101)


def frames_of(capture):
    """The header of a little-endian pcap file, and each packet with its own header."""
    frames, at = [], 24
    while at < len(capture):
        end = at + 16 + struct.unpack_from("<I", capture, at + 8)[0]
        frames.append(capture[at:end])
        at = end
    return capture[:24], frames


def ip_packet(source, target, protocol, body):
    addresses = socket.inet_aton(source[0]) + socket.inet_aton(target[0])
    size = 24 + len(body)
    header = struct.pack(">BBHIBBH", 0x45, 0, size, 0, 64, protocol, 0) + addresses
    return header + struct.pack(">HH", source[1], target[1]) + body


def udp(source, target, payload):
    return ip_packet(source, target, 17, struct.pack(">HH", 8 + len(payload), 0) + payload)


def tcp(source, target, sequence, payload=b"", flags=0x10):
    header = struct.pack(">IIBBHHH", sequence % 2**32, 0, 0x50, flags, 65535, 0, 0)
    return ip_packet(source, target, 6, header + payload)


def capture_of(packets, snap_length=262144):
    """A raw-IP capture of the packets, 10 ms apart."""
    records = (
        struct.pack("<IIII", n // 100, n % 100 * 10000, min(len(p), snap_length), len(p))
        + p[:snap_length]
        for n, p in enumerate(packets)
    )
    return HEADER + b"".join(records)
