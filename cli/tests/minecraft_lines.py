"""Minecraft packets as JSON Lines."""


def speaker(protocol, version, sender="server:", **keys):
    """A function from a message's name and fields to its line."""
    return lambda message, /, **fields: {
        "protocol": protocol,
        "version": version,
        "from": sender,
        "message": message,
        "fields": fields,
        **keys,
    }
