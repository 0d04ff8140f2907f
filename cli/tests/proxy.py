"""A testee that passes each request to the built-in one, for others to spoil."""

import json
import subprocess
import sys


class Proxy:
    def __init__(self, wiretape):
        self.inner = subprocess.Popen(
            [wiretape, "testee"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self.inner.stdout.readline()

    def ask(self, request, **changes):
        print(json.dumps({**request, **changes}), file=self.inner.stdin, flush=True)
        return json.loads(self.inner.stdout.readline())

    def decode(self, request):
        """A request about state is taken to be in version 25 of Nebula."""
        return self.ask({"protocol": "nebula", "version": 25, **request}, op="decode")

    def encode(self, request, content):
        dialect = {"protocol": "nebula", "version": 25, **request}
        return self.ask(dialect, op="encode", message=content["message"], fields=content["fields"])

    def entities(self, request):
        return self.ask(request, op="state")["state"]["entities"]


def greeting(**capability):
    return json.dumps({"wiretape": 1, "name": "spoilt", "protocols": [capability]})


def requests():
    return map(json.loads, sys.stdin)
