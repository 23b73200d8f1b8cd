"""Reading each format, as its tools and as people write it."""

import gzip
import io
import json
import random

import numpy as np
import openpyxl
import pandas
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import edges_of

import graphfield as gf
from graphfield.io import source
from graphfield.io.attributes import rows_of

EDGES = {frozenset(("Zoë", "b")): 2.5, frozenset(("b", "c d")): 1}
TEXTS = {
    "graphml": """<?xml version="1.0" encoding="UTF-8"?>
<!-- by hand -->
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="w" for="edge" attr.name="weight" attr.type="double"><default>1</default></key>
  <graph edgedefault="directed">
    <node id="Zoë"/><node id="b"/><node id="c d"/><node id="lone"/>
    <edge source="Zoë" target="b"><data key="w">2.5</data></edge>
    <edge source="b" target="c d"/>
  </graph>
</graphml>""",
    "gexf": """<?xml version="1.0" encoding="UTF-8"?>
<gexf xmlns="http://gexf.net/1.3" xmlns:viz="http://gexf.net/1.3/viz" version="1.3">
  <graph defaultedgetype="directed">
    <nodes><node id="Zoë"/><node id="b"/><node id="c d"/><node id="lone"/></nodes>
    <edges><edge source="Zoë" target="b" weight="2.5"/><edge source="b" target="c d"/></edges>
  </graph>
</gexf>""",
    "gml": """Creator "a program"
graph [ directed 1  # a comment
  node [ id 1 label "Zo&#235;" ] node [ id 2 label "b" ]
  node [ id 3 label "c d" ] node [ id 4 label "lone" ]
  edge [ source 1 target 2 value 25e-1 ] edge [ source 2 target 3 ]
]""",
    "net": """% a comment
*Vertices 4
1 "Zoë" 0.1 0.2 0.5 ellipse ic Red
2 b
3 "c d"
4 "lone"
*Arcs
1 2 2.5 c Blue
*Arcslist
2 3
""",
    "dot": """/* a comment */ strict digraph "G" {
  "Zo" + "ë" -> b:port:n [weight=2.5];  // another
  subgraph cluster { b -> { "c d" } b -> "c d" }
  lone [label=<<b>alone</b>>]
}""",
    "d3.json": """{"nodes": [{"id": "Zoë"}, {"id": "b"}, {"id": "c d"}, {"id": "lone"}],
"links": [{"source": "Zoë", "target": "b", "value": 2.5}, {"source": "b", "target": "c d"}]}""",
    "index.json": """{"nodes": [{"name": "Zoë"}, {"name": "b"}, {"name": "c d"}, {"name": "lone"}],
"edges": [{"source": 0, "target": 1, "weight": 2.5}, {"source": 1, "target": 2}]}""",
    "cyjs": """{"elements": [{"data": {"id": "Zoë"}}, {"data": {"id": "b"}},
{"data": {"source": "Zoë", "target": "b", "weight": 2.5}}, {"data": {"id": "c d"}},
{"data": {"id": "lone"}}, {"group": "edges", "data": {"source": "b", "target": "c d"}}]}""",
    "graphology.json": """{"nodes": [{"key": "Zoë"}, {"key": "b"}, {"key": "c d"}, {"key": "lone"}],
"edges": [{"source": "Zoë", "target": "b", "attributes": {"weight": 2.5}},
{"source": "b", "target": "c d"}]}""",
}
MATRIX = "%%MatrixMarket matrix coordinate real symmetric\n% note\n4 4 3\n2 1 2.5\n3 2 1\n3 3 1\n"
ROWS = [["Source", "Target", "Weight"], ["Zoë", "b", 2.5], ["b", "c d", 1]]
SAVINGS = {
    "plain": str.encode,
    "marked": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: f"\n\n{text}\n\n".encode(),
    "gzipped": lambda text: gzip.compress(text.encode()),
}


def workbook(**sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def parquet(**columns):
    stream = io.BytesIO()
    pq.write_table(pa.table(columns), stream)
    return stream.getvalue()


def node_rows(graph):
    return dict(zip(graph.nodes, rows_of(graph.node_attributes, graph.n_nodes), strict=True))


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("suffix", TEXTS)
def test_each_format_however_it_was_saved_and_whatever_it_is_called(suffix, saving, file):
    for name in (f"graph.{suffix}", "graph.txt"):
        graph = gf.read_graph(file(SAVINGS[saving](TEXTS[suffix]), name))
        assert graph.nodes == ["Zoë", "b", "c d", "lone"]
        assert edges_of(graph) == EDGES
        assert np.all(graph.table.directed)


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("text", [MATRIX, MATRIX[1:]])
def test_matrix_market(text, saving, file):
    graph = gf.read_graph(file(SAVINGS[saving](text), "graph.mtx"))
    assert graph.nodes == [1, 2, 3, 4]
    assert edges_of(graph) == {frozenset((1, 2)): 2.5, frozenset((2, 3)): 1}
    assert (graph.report["self_loops_dropped"], graph.report["repeats_merged"]) == (1, 0)


@pytest.mark.parametrize(
    "text",
    [
        "%%MatrixMarket matrix coordinate pattern general\n1 2 2\n1 1\n1 2\n",
        "% bip unweighted\n1 1\n1 2\n",
    ],
)
def test_two_sets_of_nodes_that_are_both_numbered_from_one(text, file):
    graph = gf.read_graph(file(text))
    assert (graph.nodes, graph.n_edges) == (["left 1", "right 1", "right 2"], 2)


def test_xml_in_the_encoding_that_it_declares(file):
    text = TEXTS["graphml"].replace("UTF-8", "ISO-8859-2").replace("Zoë", "Łódź")
    assert gf.read_graph(file(text.encode("iso-8859-2"))).nodes[0] == "Łódź"


def test_pajek_matrix_and_partition(file):
    text = "*Network n\n*Vertices 3\n*Matrix\n0 2 0\n0 0 1\n0 0 0\n"
    graph = gf.read_graph(file(text + "*Partition side\n*Vertices 3\n1\n1\n2\n"))
    assert edges_of(graph) == {frozenset((1, 2)): 2, frozenset((2, 3)): 1}
    assert graph.node_attributes["side"] == [1, 1, 2]


def test_dot_defaults_hold_within_their_subgraph_and_from_where_they_stand(file):
    graph = gf.read_graph(file("graph { a; node [c=1]; { node [c=2]; b; a } c -- {a b} }"))
    assert node_rows(graph) == {"a": {}, "b": {"c": 2}, "c": {"c": 1}}
    assert graph.n_edges == 2


@pytest.mark.parametrize(
    ("ids", "link", "ends"),
    [
        ([10, 20, 30], [0, 2], {10, 30}),
        ([2, 1, 0], [0, 1], {0, 1}),
        (["1", "2", "3"], [1, 2], {1, 2}),
        (["a", "b"], ["0", 1.0], {"a", "b"}),
        (["a", "b"], [{"id": "a", "x": 1}, {"id": "b"}], {"a", "b"}),
        ([[0, 0], [0, 1]], [[0, 0], [0, 1]], {"(0, 0)", "(0, 1)"}),
    ],
)
def test_links_by_id_or_by_index(ids, link, ends, file):
    links = [{"source": link[0], "target": link[1]}]
    text = json.dumps({"nodes": [{"id": name} for name in ids], "links": links})
    assert list(edges_of(gf.read_graph(file(text)))) == [ends]


@pytest.mark.parametrize("text", ['[["a", "b", 2]]', '[{"From": "a", "To": "b", "Weight": 2}]'])
def test_a_bare_list_of_edges(text, file):
    assert edges_of(gf.read_graph(file(text, "g.json"))) == {frozenset("ab"): 2}


@pytest.mark.parametrize(
    "sheets",
    [
        {"Sheet1": ROWS},
        {"Sheet1": [["My network"], [], *ROWS[:2], [], ROWS[2]], "Sheet2": []},
        {"Sheet1": [[], *([None, *row] for row in ROWS)]},
        {"About": [["made in", "spring"]], "Data": ROWS},
        {"Sheet1": [["Zoë,b,2.5"], ["b,c d,1"]]},
    ],
)
def test_workbooks(sheets, file):
    assert edges_of(gf.read_graph(file(workbook(**sheets), "g.xlsx"))) == EDGES


def test_a_workbook_with_a_sheet_of_nodes_and_one_with_a_choice(file):
    graph = gf.read_graph(file(workbook(Nodes=[["Id", "Age"], ["b", 3], ["e", 4]], Edges=ROWS)))
    assert node_rows(graph) == {"Zoë": {}, "b": {"Age": 3}, "c d": {}, "e": {"Age": 4}}
    path = file(workbook(One=ROWS, Two=[["from", "to"], [1.0, 2]]))
    with pytest.raises(gf.GraphfieldError, match="--sheet"):
        gf.read_graph(path)
    assert gf.read_graph(path, sheet="two").nodes == [1, 2]


def test_parquet(file):
    path = file(parquet(weight=[2.5, 1], dst=["b", "c d"], src=["Zoë", "b"]))
    assert edges_of(gf.read_graph(path)) == EDGES
    assert gf.read_graph(file(parquet(a=[5, 3], b=[3.0, 4.0]))).nodes == [3, 4, 5]
    with pytest.raises(gf.GraphfieldError, match="row 2 has no target"):
        gf.read_graph(file(parquet(a=[5, 3], b=[3, None])))


@pytest.mark.parametrize(
    "text",
    [
        "1,2.0\n2,100000.0\n",
        "from,to\n1,2\n2,1e+05\n",
        '"from" "to"\n"7" 1 2\n"8" 2 100000\n',
        ",,Looks\nVertex 1,Vertex 2,Colour\n1,2,\n2,100000,\n",
        "1 2 1 1\n2 1 1 1\n2 100000 1 2\n1 2 1 2\n",
        "digraph { 1, 100000 -> 2 }",
        '{"graph": {"nodes": {"1": {}, "2": {}, "100000": {}}, "edges": [[1, 2], [2, 100000]]}}',
    ],
)
def test_as_pandas_r_and_others_write(text, file):
    assert set(edges_of(gf.read_graph(file(text)))) == {frozenset((1, 2)), frozenset((2, 100_000))}


def test_parquet_whose_ends_are_a_pandas_index(tmp_path):
    frame = pandas.DataFrame({"u": [1], "v": [2], "way": [111], "far": [5.5]})
    frame.set_index(["u", "v"]).to_parquet(tmp_path / "g.parquet")
    assert gf.read_graph(tmp_path / "g.parquet").nodes == [1, 2]


@pytest.mark.parametrize(
    "table",
    [
        ",person,g\n0,2,x\n1,0,y\n2,1,z\n",
        "# made in May, by me\nid,g\n2,x\n",
        "g,id\nx,2.0\n",
        "2,x\n",
    ],
)
def test_the_ids_of_a_table_of_nodes_are_found(table, file):
    graph = gf.read_graph(file("0,1\n1,2\n"), nodes=file(table, "nodes.csv"))
    assert graph.nodes == [0, 1, 2] and "x" in node_rows(graph)[2].values()


def test_a_list_of_names_with_spaces(file):
    graph = gf.read_graph(file("from,to\nA b,c\n"), nodes=file("name\nA b\nD e\n", "nodes.csv"))
    assert graph.nodes == ["A b", "c", "D e"]


@pytest.mark.parametrize("odd", ["", "\n", "007 1\n", "1  2 \n", "# note\n", "1 10000000000\n"])
def test_a_long_list_of_integers_with_an_odd_line(odd, file):
    pairs = np.random.default_rng(0).integers(10**6, size=(90_000, 2)).tolist()
    lines = [f"{u} {v}\n" for u, v in pairs]
    lines.insert(50_000, odd)
    table = gf.read_graph(file("".join(lines))).table
    ends = np.array(table.ids, str)[np.column_stack([table.sources, table.targets])]
    assert ends.tolist() == [line.split() for line in lines if line[:1].isdigit()]


@pytest.mark.parametrize(
    "table",
    [
        "Label,Id,Age,Code,Old\nTwo,2,30,007,true\nNone,0,NA,8,false\n",
        "My nodes\n\nlabel;ID;Age;Code;Old\nTwo;2;30;007;TRUE\nNone;0;;8;FALSE\n",
        parquet(
            Label=["Two", "None"], id=[2, 0], Age=[30, None], Code=["007", "8"], Old=[True, False]
        ),
    ],
)
def test_a_table_of_nodes_gives_attributes_and_lone_nodes(table, file):
    graph = gf.read_graph(file("1,2\n2,3\n"), nodes=file(table, "nodes"))
    rows = {node: list(row.values()) for node, row in node_rows(graph).items()}
    assert rows == {0: ["None", "8", False], 1: [], 2: ["Two", 30, "007", True], 3: []}
    assert set(edges_of(graph)) == {frozenset((1, 2)), frozenset((2, 3))}


@pytest.mark.parametrize(
    ("table", "message"), [("id,a\nx,1\n", "no id in"), ("id,a\n1,1\n1,2\n", "two different rows")]
)
def test_a_table_of_nodes_that_does_not_fit(table, message, file):
    with pytest.raises(gf.GraphfieldError, match=message):
        gf.read_graph(file("1,2\n"), nodes=file(table, "nodes.csv"))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("g.csv", ",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\n", "adjacency matrix"),
        ("g.csv", '"","V1","V2","V3"\n"1",0,1,0\n"2",1,0,1\n"3",0,1,0\n', "adjacency matrix"),
        ("g.csv", ("0," * 29 + "1\n") * 30, "adjacency matrix"),
        ("g.csv", "from;to;weight\na;b;1,5\nb;c;1.200\n", "line 3: beside decimal commas"),
        ("g.json", '{"nodes": [{"id": "a"}], "links": [["x", "y"]]}', "does not list"),
        ("g.net", '*Vertices 2\n1 "a"\n2 "b', "cut short"),
        ("g.sif", "a pp b\n", "cannot be read"),
        ("g.json", '{"a": 1}', "no graph"),
        ("g.json", '{"nodes": [{"id": 1}], "ties": []}', "called links or edges"),
        ("g.json", '{"links": [{"source": 1, "target": 2}, {"source": 1}]}', "no source or target"),
        ("g.gml", "graph [ node [ id 1 ] edge [ source 1 target 2 ] ]", "not a node"),
        ("g.net", "*Vertices 2\n*Edges\n1 2\n1\n", "line 4: this row has no target"),
        ("g.dot", "graph {\n a -- \n}", "line 3"),
        ("g.graphml", "<graphml><graph><edge source='a'/></graph></graphml>", "no target"),
        ("g.mtx", MATRIX[:-6], "Matrix Market"),
        ("g.json", "[" * 100_000, "limit"),
        ("g.gml", "graph [" + " a [" * 100_000, "limit"),
        ("g.dot", "graph " + "{" * 5000 + "}" * 5000, "limit"),
        ("g.graphml", "<graphml>" + "<a>" * 5000 + "</a>" * 5000 + "</graphml>", "limit"),
        ("g.net", "*Vertices 2000000000\n", "limit"),
        ("g.mtx", MATRIX.replace("4 4", "2000000000 2000000000"), "limit"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_name_the_cause(name, text, message, file):
    with pytest.raises(gf.GraphfieldError, match=message):
        gf.read_graph(file(text, name))


def test_entities_are_not_fetched(file):
    secret = file("hidden", "secret.txt").as_uri()
    text = f'<!DOCTYPE graphml [<!ENTITY e SYSTEM "{secret}">]><graphml><graph><node id="a">'
    with pytest.raises(gf.GraphfieldError, match="entities"):
        gf.read_graph(file(text + '<data key="k">&e;</data></node></graph></graphml>'))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_document_over_the_size_limit(pack, file, monkeypatch):
    monkeypatch.setattr(source, "MAX_DOCUMENT_BYTES", 1000)
    with pytest.raises(gf.GraphfieldError, match="over the limit"):
        gf.read_graph(file(pack(TEXTS["gexf"].encode() + b" " * 1000)))


SAMPLES = {
    **{suffix: text.encode() for suffix, text in TEXTS.items()},
    "mtx": MATRIX.encode(),
    "csv": b"Source,Target,Weight,Type\na,b,1,Directed\nb,c,2,Directed\n",
    "csv.gz": gzip.compress(b"a,b\nb,c\n"),
    "xlsx": workbook(Edges=ROWS, Nodes=[["Id"], ["b"]]),
    "parquet": parquet(source=["a", "b"], target=["b", "c"], weight=[1.0, 2.0]),
}


@pytest.mark.parametrize("suffix", SAMPLES)
def test_damaged_files_give_an_error_or_a_graph(suffix, file, tmp_path):
    chance, refused = random.Random(0), 0
    for _ in range(150):
        data = bytearray(SAMPLES[suffix])
        if chance.random() < 0.3:
            del data[chance.randrange(len(data)) :]
        for _ in range(chance.randrange(3) if data else 0):
            data[chance.randrange(len(data))] = chance.choice([*data, *range(256)])
        try:
            graph = gf.read_graph(file(bytes(data), f"g.{suffix}"))
            drawing = gf.drawing_of(graph, np.zeros((graph.n_nodes, 2)))
            for output in ("graphml", "gexf", "dot", "cyjs"):
                drawing.save(tmp_path / f"out.{output}")
        except gf.GraphfieldError:
            refused += 1
        else:
            assert len(set(graph.nodes)) == graph.n_nodes > graph.indices.max(initial=-1)
    assert 0 < refused < 150
