"""Damaged skills and archives are refused with a reason, never with a fault."""

import io
import zipfile

YAML = b"""---
name: 'tea'
description: "Brews \\u597d
  tea" # comment
metadata:
  cap_groups:
    - web
  openclaw: {requires: {bins: ["gh"]}}
---
Boil {CUR_SKILL_DIR}."""
JSON = b'---\n{"name": "tea", "description": "T", "metadata": {"cap_groups": ["web"]}}\n---\nBoil.'


def load(inputs):
    from firmware.features.skills.skill import Skill

    outcomes = []
    for data in inputs:
        try:
            skill = Skill("tea", "/flash/skills/tea", bytes.fromhex(data))
        except ValueError as error:
            outcomes.append(str(error))
        else:
            outcomes.append([skill.groups, skill.needs()])
    return outcomes


async def unpack(inputs):
    import io
    import os

    from firmware.features.skills import archive
    from system import files
    from system.errors import Failure

    outcomes = []
    for data in inputs:
        try:
            package = await archive.opened(io.BytesIO(bytes.fromhex(data)), "")
            archive.check_fits(package.sizes)
            if archive.fits_flash(package.sizes):  # The installer takes any other to the card.
                await package.write([path for path, _ in package.sizes], "/flash/draft")
            outcomes.append(package.name)
        except Failure as error:
            outcomes.append(str(error))
        files.remove_tree("/flash/draft")
        assert os.listdir("/flash") == []
    return outcomes


def test_frontmatter(fuzz):
    outcomes = [outcome for _, outcome in fuzz(load, YAML, JSON)]
    assert outcomes[:2] == [[["web"], "the program gh"], [["web"], ""]]
    assert all(each.startswith("it") for each in outcomes if isinstance(each, str))


def test_archives(fuzz):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(zipfile.ZipInfo("tea/SKILL.md"), YAML, zipfile.ZIP_DEFLATED)
        archive.writestr(zipfile.ZipInfo("tea/scripts/main.py"), "print(1)")
    assert fuzz(unpack, data.getvalue(), cost=2)[0][1] == "tea"
