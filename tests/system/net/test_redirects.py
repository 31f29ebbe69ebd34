"""Where a download may be led, and what goes with it."""

from tests.harness.raw_server import answer


async def download_attachment(address):
    import net_rig

    from channels.services.download import download
    from channels.services.incoming import FILE, Attachment, Download

    class Wire:
        class link:
            http = net_rig.client()

        as_secure = staticmethod(str)

    pieces, place = [], Download(address, {"Authorization": "Bearer bot-token"})
    await download(Wire, Attachment(FILE, place), 100, pieces.append)
    return b"".join(pieces).decode()


def test_a_chat_services_token_does_not_follow_a_redirect(run, serve):
    store = serve(answer("the file"))
    service = serve(answer("", status=302, location=store.origin + "/file"))

    assert run(download_attachment, service.origin) == "the file"

    assert service.requests[0].headers["authorization"] == "Bearer bot-token"
    assert "authorization" not in store.requests[0].headers
