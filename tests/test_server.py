import gzip
import json
import socket
from concurrent.futures import ThreadPoolExecutor

import httpx
import numpy as np
import pytest
from helpers import serving

import graphfield as gf
from benchmarks.graphs import mesh

ORIGIN = "http://localhost:3000"
EDGES = mesh(100)
BODY = "".join(f"{u},{v}\n" for u, v in EDGES)


@pytest.fixture(scope="module")
def model():
    return gf.fit(EDGES, steps=20)


@pytest.fixture(scope="module")
def client(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("server") / "map.gfm"
    model.save(path)
    limits = "--max-body-mb 0.1 --max-nodes 1000 --queue 8".split()
    with (
        serving("--model", path, "--allow-origin", ORIGIN + "/", *limits) as address,
        httpx.Client(base_url=address, timeout=100, trust_env=False) as client,
    ):
        yield client


def as_json(drawing):
    return {str(node): point.tolist() for node, point in drawing.to_dict().items()}


def test_a_layout_is_that_of_the_library(client):
    assert client.base_url.host == "127.0.0.1"
    answer = client.post("/layout?seed=3&epochs=20&softness=1.5", content=BODY)
    assert answer.json() == as_json(gf.layout(EDGES, seed=3, epochs=20, softness=1.5))


def test_nodes_can_be_pinned_where_the_body_has_them(client):
    graph = {"nodes": [{"id": "a", "x": 7, "y": 8}, {"id": "b"}], "links": [["a", "b"]]}
    assert client.post("/layout?fixed=a", json=graph).json()["a"] == [7, 8]


def test_placing_is_that_of_the_model_and_leaves_it_unchanged(client, model):
    for anchor in (0, 50):
        answer = client.post("/place", content=f"{BODY}{anchor},500\n").json()
        expected = model.place(np.vstack([EDGES, [(anchor, 500)]]))
        assert np.allclose(list(answer.values()), expected.positions, atol=1e-5)


BAD = [
    ("/layout", "", 422, "empty"),
    ("/layout", '{"nodes": [', 422, "not valid JSON"),
    ("/layout", "a,b\nc\n", 422, "line 2"),
    ("/layout", b"\xff\xfe\x00\xd8" * 9, 422, "the body"),
    ("/layout", "1,2\n" * 30_000, 413, "over the limit"),
    ("/layout", gzip.compress(b"1,2\n" * 10**6), 422, "over the limit"),
    ("/layout", "*Vertices 900000\n*Edges\n", 422, "limit"),
    ("/layout", "".join(f"0,{n}\n" for n in range(2000)), 422, "--max-nodes"),
    ("/layout?epochs=1000000000", BODY, 422, "more work"),
    ("/layout?epochs=many", BODY, 422, "whole number"),
    ("/layout?method=fling", BODY, 422, "method must be"),
    ("/layout?init=positions.csv", BODY, 422, "init must be"),
    *((f"/layout?{name}=a.csv", BODY, 422, "no option") for name in ("nodes", "sizes", "threads")),
    ("/place?model=other.gfm", BODY, 422, "no option"),
    ("/place", "x,y\ny,z\n", 422, "knows no node"),
]


@pytest.mark.parametrize(("path", "body", "status", "message"), BAD, ids=range(len(BAD)))
def test_refusals(path, body, status, message, client):
    answer = client.post(path, content=body)
    assert answer.status_code == status and message in answer.json()["detail"]


def test_a_body_of_unstated_length_is_limited_too(client):
    assert client.post("/layout", content=iter([b"1,2\n" * 10_000] * 4)).status_code == 413


def test_hosts_and_origins(client):
    for host, status in [("localhost:1", 200), ("[::1]:80", 200), ("localhost.example", 400)]:
        assert client.get("/", headers={"Host": host}).status_code == status
    for origin in ("http://localhost:3001", "null"):
        assert client.post("/layout", content=BODY, headers={"Origin": origin}).status_code == 403
    for answer in (
        client.post("/layout", content="", headers={"Origin": ORIGIN}),
        client.options(
            "/layout", headers={"Origin": ORIGIN, "Access-Control-Request-Method": "POST"}
        ),
    ):
        assert answer.headers["access-control-allow-origin"] == ORIGIN


def test_twenty_clients_at_once(client):
    expected = as_json(gf.layout(EDGES))

    def ask(number):
        path, body, status, _ = BAD[number % len(BAD)] if number % 2 else ("/layout", BODY, 200, "")
        answer = client.post(path, content=body)
        assert answer.status_code in (status, 429)
        assert answer.json() == expected if answer.is_success else answer.json()["detail"]
        return answer.status_code

    with ThreadPoolExecutor(20) as pool:
        assert 200 in list(pool.map(ask, range(120)))
    assert ask(0) == 200


def test_work_stops_when_its_client_leaves():
    with serving(*"--jobs 1 --max-seconds 10000".split()) as address:
        client = httpx.Client(base_url=address, trust_env=False, timeout=60)
        with pytest.raises(httpx.ReadTimeout):
            client.post("/layout?epochs=100000000", content=BODY, timeout=0.5)
        assert client.post("/layout", content=BODY).is_success


def test_a_full_queue_is_refused_and_a_long_job_is_stopped():
    with serving(*"--jobs 1 --queue 0 --max-seconds 0.002".split()) as address:
        client = httpx.Client(base_url=address, trust_env=False)
        answer = client.post("/layout", content=json.dumps(mesh(3000).tolist()))
        assert answer.status_code == 422 and "--max-seconds" in answer.text
        slow_to_read = "graph {" + "a -- b;" * 1_000_000 + "}"
        assert "--max-seconds" in client.post("/layout", content=slow_to_read).text
        assert "no model" in client.post("/place", content=BODY).text
        with socket.create_connection(("127.0.0.1", client.base_url.port)) as slow:
            head = "POST /layout HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n"
            slow.sendall(f"{head}Expect: 100-continue\r\n\r\n".encode())
            assert b"100" in slow.recv(100)  # it has been let in
            answer = client.post("/layout", content=BODY)
            assert (answer.status_code, answer.headers["retry-after"]) == (429, "1")
