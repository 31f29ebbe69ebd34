from urllib.parse import urljoin


def parse_each(texts):
    from system.net import NetError, parse_url

    results = []
    for text in texts:
        try:
            url = parse_url(text)
            results.append([url.scheme, url.host, url.port, url.path])
        except NetError as error:
            results.append(str(error))
    return results


def test_addresses_as_people_type_them(micropython):
    cases = {
        " HTTPS://Api.Example.test\n": ["https", "api.example.test", 443, "/"],
        "http://10.0.0.2:8080/v1/": ["http", "10.0.0.2", 8080, "/v1/"],
        "http://a.test?x=/1#top": ["http", "a.test", 80, "/?x=/1"],
        "http://a.test:/你 %20@": ["http", "a.test", 80, "/%E4%BD%A0%20%20@"],
    }

    assert micropython(parse_each, list(cases)) == list(cases.values())


def test_a_bad_address_is_explained_but_not_repeated(micropython):
    cases = {
        "a.test/secret": "http:// or https://",
        "file:///secret": "http:// or https://",
        "http://me:secret@a.test": "user name or password",
        "http:///secret": "host name",
        "http://a.test\\secret": "host name",
        "http://a\r\nsecret.test": "host name",
        "http://bücher.test": "host name",
        "http://[::1]/": "IPv6",
        "http://a.test:0": "port",
        "http://a.test:65536": "port",
        "http://a.test:secret": "port",
        "http://a.test/" + "secret" * 700: "4096 bytes",
        "http://a.test/" + "é" * 700: "4096 bytes",
    }

    for words, message in zip(cases.values(), micropython(parse_each, list(cases))):
        assert words in message and "secret" not in message


def test_join_agrees_with_the_standard(micropython):
    def join_each(base, locations):
        from system.net import parse_url

        return [str(parse_url(base).join(location)) for location in locations]

    base = "https://a.test:8443/b/c/d?q=1"
    locations = ["", "e", "./e/", "..", "../../../e", "/e?u=http://x/../y", "?r", "//z.test/e"]
    locations += ["http://z.test/e", "e/a:b"]

    assert micropython(join_each, base, locations) == [urljoin(base, each) for each in locations]


def test_only_a_private_address_or_name_is_local(micropython):
    def which(hosts):
        from system.net import parse_url

        return [host for host in hosts if parse_url("http://" + host).is_local]

    local = ["10.0.0.2", "172.31.0.1", "192.168.1.20:8000", "localhost", "nas.local"]
    others = ["172.32.0.1", "192.169.1.1", "010.0.0.1", "10.example.com", "local.example", "167772"]
    assert micropython(which, local + others) == local
