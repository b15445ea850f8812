#!/usr/bin/python
"""Keeps a line of text in a file, and says where it ran."""

import getpass
import os

from ansible.module_utils.basic import AnsibleModule
from ansible.module_utils.notes.store import read

module = AnsibleModule(
    {"path": {"type": "path"}, "text": {}, "token": {"no_log": True}}, supports_check_mode=True
)
path, text = module.params["path"], module.params["text"] + "\n"
if text == "crash\n":
    raise ValueError("it crashed")
if text == "fail\n":
    module.fail_json(msg=f"{module.params['token']} was refused")
before = read(path)
if before != text and not module.check_mode:
    with open(path, "w") as file:
        file.write(text)
module.warn("notes are public")
module.exit_json(
    changed=before != text,
    diff={"before": before, "after": text},
    user=getpass.getuser(),
    colour=os.environ.get("COLOUR"),
    large=10**400,
    parent=os.getppid(),
)
