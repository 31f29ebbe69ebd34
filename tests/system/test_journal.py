def test_lines_of_any_length_read_the_same_in_both_directions(micropython):
    def read_back(lines):
        from system import journal

        for line in lines:
            journal.append("/flash/j", line)
        backward = [(at, line.decode()) for at, line in journal.backward("/flash/j") if line]
        return [line.decode() for line in journal.forward("/flash/j") if line], backward

    lines = ["a", "b" * 4093, "c" * 4095, "é" * 9000, "d" * 4096, "e"]
    forward, backward = micropython(read_back, lines)
    assert forward == lines
    assert [line for _, line in reversed(backward)] == lines
    data = "\n".join(lines).encode()
    assert [at for at, _ in backward] == [data.index(line.encode()) for line in reversed(lines)]


def test_a_line_torn_at_any_byte_is_ignored_and_spoils_no_other(rig):
    async def tear(rig):
        chats = rig.Device().chats
        torn = '{"role":"assistant","content":"你好","opaque":{"a":[1]}}'.encode()
        seen = set()
        for end in range(len(torn)):
            conversation = chats.get(chats.create())
            conversation.append({"role": "user", "content": "before"})
            with open(f"/flash/chats/{conversation.id}.jsonl", "ab") as file:
                file.write(torn[:end])
            seen.add(tuple(row["content"] for row in conversation.transcript(9)[0]))
            conversation.append({"role": "user", "content": "after"})
            seen.add(tuple(message["content"] for message in conversation.messages()))
        return sorted(seen)

    assert rig(tear) == [["before"], ["before", "after"]]


def test_a_transcript_pages_back_to_its_first_row(rig):
    async def pages(rig):
        chats = rig.Device().chats
        conversation = chats.get(chats.create())
        for number in range(6):
            conversation.append({"role": "user", "content": str(number)}, {"role": "tool"})
        rows, before = conversation.transcript(3)
        older, before = conversation.transcript(3, before)
        return [row["content"] for row in older + rows], before

    assert rig(pages) == [list("012345"), None]
