import base64


def read_pages(device, path, **fields):
    pages = [device.request("fs_read", path=path, offset=0, **fields)]
    while not pages[-1]["eof"]:
        pages.append(
            device.request("fs_read", path=path, offset=pages[-1]["next_offset"], **fields)
        )
    return [page["text"] for page in pages]


def test_text_round_trips_whole_and_in_pages(device):
    text = "café 你好 😀\r\n" * 700
    assert device.request("fs_write", path="/flash/data/a.txt", text=text)["ok"]
    assert device.request("fs_read", path="/flash/data/a.txt")["text"] == text
    pages = read_pages(device, "/flash/data/a.txt")
    assert "".join(pages) == text
    assert max(len(page.encode()) for page in pages) <= 4000


def test_a_binary_file_appears_only_with_its_final_piece(device):
    def write(offset, data, final):
        text = base64.b64encode(data).decode()
        fields = {"text": text, "encoding": "base64", "offset": offset, "final": final}
        return device.request("fs_write", path="/flash/b.bin", **fields)

    data = bytes(range(256)) * 12
    write(0, data, False)
    assert device.request("fs_read", path="/flash/b.bin")["err"] == "not_found"
    assert write(5, data, True)["err"] == "bad_offset"
    write(len(data), data, True)
    pages = read_pages(device, "/flash/b.bin", encoding="base64")
    assert b"".join(map(base64.b64decode, pages)) == data * 2
    assert device.request("fs_read", path="/flash/b.bin")["err"] == "not_text"
    bad = device.request("fs_write", path="/flash/b.bin", text="ab!cd", encoding="base64")
    assert bad["err"] == "bad_request"


def test_folders_are_made_listed_and_emptied(device):
    device.request("fs_mkdir", path="/flash/data/sub/")
    device.request("fs_write", path="/flash/data/a", text="abc")
    assert device.request("fs_list", path="/flash/data")["entries"] == [
        {"name": "a", "dir": False, "size": 3},
        {"name": "sub", "dir": True, "size": 0},
    ]
    assert device.request("fs_write", path="/flash/data", text="")["err"] == "is_folder"
    assert device.request("fs_write", path="/flash/data/a/b", text="")["type"] == "error"
    assert device.request("fs_remove", path="/flash/data/a")["ok"]
    assert device.request("fs_remove", path="/flash/data/a")["err"] == "not_found"


def test_no_path_leaves_the_flash_or_enters_the_system_folder(device):
    for path, err in [
        ("/sdcard/a", "bad_path"),
        ("/flashy/a", "bad_path"),
        ("flash/a", "bad_path"),
        ("", "bad_path"),
        ("/flash/notes/../system/settings.json", "bad_path"),
        ("/flash/system\0/x", "bad_path"),
        ("/flash" + "/a" * 50, "bad_path"),
        ("/flash//./system/paired.json", "forbidden"),
        ("/flash/system", "forbidden"),
    ]:
        for kind in ("fs_read", "fs_write", "fs_list", "fs_mkdir", "fs_remove"):
            assert device.request(kind, path=path, text="x")["err"] == err, (kind, path)
