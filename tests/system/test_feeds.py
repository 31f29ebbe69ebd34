"""Feeds of each kind give the same items, however they are cut into pieces."""

import pytest

RSS_2 = """<?xml version="1.0"?><?xml-stylesheet href="a.xsl"?><!-- <html> -->
<rss version="2.0" xmlns:a10="http://www.w3.org/2005/Atom" xmlns:media="http://search.yahoo.com/mrss/">
<channel><image><title>Logo</title></image><title>Tides &amp; 天气</title><a10:link href="/self"/>
<item><media:title>No</media:title><title><![CDATA[Q&A: 1 < 2 <item>]]></title>
<link> https://news.test/a?x=1&amp;y=2#top </link><pubDate>Thu, 01 Jan 2026 07:00:00 GMT</pubDate>
<description>&lt;p&gt;Caf&amp;eacute; &lt;b&gt;news&lt;/b&gt;&amp;#146;s&lt;/p&gt;
&lt;p&gt;a &amp;lt; b</description></item><!-- <item><title>Gone</title></item> -->
<item><source url="x"><title>No</title></source><title>Use &lt;vector&gt; &amp;amp; AT&T</title>
<guid>https://news.test/b</guid><a10:updated>2026-01-02</a10:updated><description/>
<content:encoded><![CDATA[<style>p {}</style><p>Long &amp; full</p>
</content:encoded></item>]]></content:encoded></item>
<item><title>&lt;b&gt;Bold&lt;/b&gt;</title><guid isPermaLink="false">https://news.test/c</guid>
<description>Raw<br>HTML, 1 < 2</description></item>
<item><link>javascript:alert(1)</link></item></channel></rss>"""
RSS_1 = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
xmlns="http://purl.org/rss/1.0/" xmlns:d="http://purl.org/dc/elements/1.1/">
<channel><title>One</title><items><rdf:Seq><rdf:li resource="a"/></rdf:Seq></items></channel>
<item rdf:about="a"><title>A</title><link>../a</link><d:date>2026-01-01</d:date></item></rdf:RDF>"""
ATOM = """<a:feed xmlns:a="http://www.w3.org/2005/Atom" xml:base="https://blog.test/2026/">
<a:title type="html">&lt;i&gt;Blog&lt;/i&gt;</a:title>
<a:entry><a:title>&lt;b&gt; is &lt;/b&gt;</a:title><a:link rel="edit" href="/no"/>
<a:link href='one'/><a:updated>2026-01-02</a:updated><a:published>2026-01-01</a:published>
<a:content type="xhtml"><div><p>x &lt; y</p><p>z</p></div></a:content></a:entry>
<a:entry><a:title>Film</a:title><a:id>tag:blog.test,2026:1</a:id>
<media:group><media:title>No</media:title>
<media:description>About it</media:description></media:group></a:entry></a:feed>"""
EXPECTED = {
    RSS_2: [
        "Tides & 天气",
        [
            "Q&A: 1 < 2 <item>",
            "https://news.test/a?x=1&y=2#top",
            "Thu, 01 Jan 2026 07:00:00 GMT",
            "Café news’s a < b",
        ],
        ["Use <vector> & AT&T", "https://news.test/b", "2026-01-02", "Long & full"],
        ["Bold", "", "", "Raw HTML, 1 < 2"],
        ["", "", "", ""],
    ],
    RSS_1: ["One", ["A", "https://site.test/a", "2026-01-01", ""]],
    ATOM: [
        "Blog",
        ["<b> is </b>", "https://blog.test/2026/one", "2026-01-01", "x < y z"],
        ["Film", "", "", "About it"],
    ],
}


def read_feeds(inputs, sizes=(5, 4096)):
    """For each input in hex and each size of piece: the feed's title, then its items."""
    from system import feeds
    from system.net import parse_url
    from system.net.scrubber import Scrubber

    def read(data, size):
        feed, entries = feeds.Feed(parse_url("https://site.test/x/feed"), lambda: Scrubber({})), []
        for at in range(0, len(data), size):
            entries += feed.feed(data[at : at + size])
        names = ("title", "link", "date", "summary")
        return [feed.title] + [[item[name] for name in names] for item in map(feed.item, entries)]

    inputs = map(bytes.fromhex, inputs)
    return [[read(data, size) for size in sizes] if feeds.is_feed(data) else [] for data in inputs]


@pytest.mark.parametrize("feed", EXPECTED, ids=("rss2", "rss1", "atom"))
def test_items(micropython, feed):
    assert micropython(read_feeds, [feed.encode().hex()], (1, 2, 7, 4096)) == [[EXPECTED[feed]] * 4]


def test_other_documents_are_no_feeds(micropython):
    others = [b"", b"<html><rss>", b"Use <rss>", b"<rdf:RDF><owl:Class>", b"<feedback>"]
    assert micropython(read_feeds, [each.hex() for each in others]) == [[]] * len(others)


def test_what_is_endless_is_cut(micropython):
    item = f"<title>{'é' * 9000}</title><a {'b' * 20_000}<link>http://a.test/{'c' * 2000}</link>"
    feed = f"<rss><item>{item}</item><item><title>Next</title></item>".encode()
    (((_, first, second),),) = micropython(read_feeds, [feed.hex()], (4096,))
    assert (first[:2], second[0]) == (["é" * 98 + "…", ""], "Next")
