"""Documents as an owner's programs would write them."""

import io
import zipfile

import pypdf
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from tabclaw import transfer

_WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
# As Word in German has it.
_STYLES = '<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>'


def paragraph(*runs, is_heading=False):
    style = '<w:pPr><w:pStyle w:val="berschrift1"/></w:pPr>' * is_heading
    said = "".join(f'<w:r><w:t xml:space="preserve">{run}</w:t></w:r>' for run in runs)
    return f"<w:p>{style}{said}</w:p>"


def docx(*body, compression=zipfile.ZIP_DEFLATED):
    members = {
        "word/document.xml": f"<w:document {_WORD}><w:body>{''.join(body)}</w:body></w:document>",
        "word/styles.xml": f"<w:styles {_WORD}>{_STYLES}</w:styles>",
    }
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, xml in members.items():
            archive.writestr(zipfile.ZipInfo(name), '<?xml version="1.0"?>\r\n' + xml, compression)
    return data.getvalue()


def pdf(*pages, password=None):
    """Each page is one line of ASCII."""

    def named(**entries):
        pairs = {NameObject("/" + key): value for key, value in entries.items()}
        return DictionaryObject(pairs)

    font = named(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    writer, data = pypdf.PdfWriter(), io.BytesIO()
    for line in pages:
        page, content = writer.add_blank_page(595, 842), ContentStream(None, writer)
        page[NameObject("/Resources")] = named(Font=named(F=font))
        content.set_data(f"BT /F 12 Tf 50 800 Td ({line}) Tj ET".encode())
        page.replace_contents(content)
    if password is not None:
        writer.encrypt(password, "the maker's", algorithm="AES-256")
    writer.write(data)
    return data.getvalue()


def filler(lines, start=0):
    return "".join(f"Step {n} of the service is routine, w{n}x.\n" for n in range(start, lines))


def put(device, name, data):
    transfer.write(device.link, "/sdcard/agent/" + name, data)


def search(device, query, **more):
    """The result, once the index is whole."""

    def whole():
        result = device.tool("memory", action="search", query=query, **more)
        return "Indexing is not done" not in result.get("incomplete", "") and result

    return device.wait_for(whole)


def sources(device, query):
    return [hit["source"].removeprefix("/sdcard/agent/") for hit in search(device, query)["hits"]]
