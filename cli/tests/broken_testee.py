"""A testee that misbehaves on one message. Usage: broken_testee.py WIRETAPE HOW HEX"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from proxy import Proxy, greeting, requests

wiretape, how, trigger = sys.argv[1:]
proxy = Proxy(wiretape)
if how == "banner":
    print("Welcome to my codec")
scope = dict(protocol="beta", versions=[14], operations=["decode"], messages=["destroy_entity"])
print(greeting(**scope), flush=how != "never-flushes")

for request in requests():
    reply = json.dumps(proxy.ask(request))
    if request["hex"].startswith(trigger):
        if how == "leaves-child":
            Path("child.pid").write_text(str(subprocess.Popen(["sleep", "100"]).pid))
        if how in ("crashes", "leaves-child"):
            print("last words", file=sys.stderr, flush=True)
            os._exit(7)
        if how == "hangs":
            time.sleep(100)
        if how == "floods":
            sys.stderr.write("noise\n" * 1_000_000)
        if how == "answers-twice":
            print(reply)
        if how == "babbles":
            print("\x1b[2Jdebug output")
        if how == "skips":
            reply = json.dumps({"id": request["id"], "skip": "not today"})
    print(reply, flush=True)
