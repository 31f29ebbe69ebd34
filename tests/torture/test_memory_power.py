"""A power cut while the memory or a skill is being written."""

from tests.harness.model_server import say


def test_the_memory_and_its_index(device, model, cutter):
    device.configure_model(model.url)
    model.always(say("- Yoga is weekly"))
    filler = "".join(f"- n{number}\n" for number in range(254))  # One short of a whole segment.
    device.request("fs_write", path="/flash/memory/filler.md", text=filler)

    def observe():
        hits = device.tool("memory", action="search", query="yoga n7")["hits"]
        return sorted(hit["text"] for hit in hits)

    steps = [
        lambda: device.tool("memory", action="add", text="Yoga is on Monday"),
        lambda: device.tool("memory", action="add", text="Yoga costs ten euros"),
        lambda: device.tool("memory", action="edit", old="Monday", text="Friday"),
        lambda: device.request("mem_consolidate"),
        lambda: device.tool("memory", action="forget", text="euros"),
    ]
    cutter.check(steps, observe)


def test_a_correction_holds_everywhere_or_nowhere(device, cutter):
    def write(name, text):
        return lambda: device.request("fs_write", path="/flash/memory/" + name, text=text)

    def observe():
        hits = device.tool("memory", action="search", query="cat")["hits"]
        return sorted(hit["text"] for hit in hits)

    write("superseded.md", "- Has a cat, Miso\n")()
    write("MEMORY.md", "- Cat: Miso\n")()
    cutter.check([write("MEMORY.md", "- Cat: Mochi\n"), write("MEMORY.md", "")], observe)


def test_saving_and_deleting_a_skill(device, cutter):
    def observe():
        return [each for each in device.tool("skill_list")["skills"] if "built_in" not in each]

    steps = [
        lambda: device.tool("skill_save", name="tea", doc="Brew", code="print(1)"),
        lambda: device.tool("skill_save", name="tea", doc="Brew well"),
        lambda: device.tool("skill_delete", name="tea"),
    ]
    cutter.check(steps, observe)
