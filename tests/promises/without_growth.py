"""Prints an ABI without the members that were added at the end of the structs that may grow.

usage: without_growth.py RECORDED.xml NOW.xml

abidiff has a suppression for that, but it hides every other change in or behind those structs too.
"""

import re
import sys
from xml.etree import ElementTree

# These start with their size, or are only ever handed out one at a time.
MAY_GROW = (
    r"tripod_(.*_params|search|watch_result|count_result|flatfield_state|training|model_info|device_info|video_frame)"
)

recorded, now = map(ElementTree.parse, sys.argv[1:])
sizes = {one.get("name"): one.get("size-in-bits") for one in recorded.iterfind(".//class-decl[@size-in-bits]")}
for struct in now.iterfind(".//class-decl[@size-in-bits]"):
    if (size := sizes.get(struct.get("name"))) and re.fullmatch(MAY_GROW, struct.get("name")):
        struct[:] = [member for member in struct if int(member.get("layout-offset-in-bits")) < int(size)]
        struct.set("size-in-bits", min(size, struct.get("size-in-bits"), key=int))
now.write(sys.stdout, "unicode")
