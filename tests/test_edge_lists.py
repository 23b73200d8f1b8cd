"""Edge lists as people save and type them."""

import gzip

import networkx as nx
import pytest
from helpers import edges_of

import graphfield as gf
from graphfield.io import text

CLEAN = "Source,Target,Weight\nSão,b,0.5\nb,c,2\nc,São,3\n"
EXPECTED = {frozenset(("São", "b")): 0.5, frozenset("bc"): 2, frozenset(("c", "São")): 3}
SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "runs of spaces": CLEAN.replace(",", "   "),
    "spaces after commas": CLEAN.replace(",", ", "),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "trailing blanks": CLEAN.replace("\n", "  \n"),
    "no last line end": CLEAN.strip(),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "comments": "# one\n% two\n" + CLEAN.replace("b,c", "# three\nb,c"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
    "title": "My network,,\n\n" + CLEAN,
    "capitals": CLEAN.replace("Source,Target,Weight", "FROM,TO,WEIGHT"),
    "header in a comment": CLEAN.replace("Source,Target,Weight", "#node1,node2,weight"),
    "no header": CLEAN.split("\n", 1)[1],
    "more columns": CLEAN.split("\n", 1)[1].replace("\n", ",1999\n"),
    "column order": "weight,target,kind,source\n0.5,b,x,São\n2,c,y,b\n3,São,z,c\n",
    "quotes": '"Source","Target","Weight"\n"São","b","0.5"\n"b","c","2"\n"c","São","3"\n',
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_saved_file_reads_as_the_clean_one(file, content):
    graph = gf.read_graph(file(content))
    assert edges_of(graph) == EXPECTED
    assert graph.nodes == ["São", "b", "c"]


def test_plain_integers_are_ints_in_ascending_order(file):
    assert gf.read_graph(file("1000000000000 1\n-5 1\n")).nodes == [-5, 1, 1000000000000]


@pytest.mark.parametrize("odd", ["007", "+7", "7.0", "1e3", "9223372036854775808"])
def test_one_other_spelling_makes_all_ids_text(file, odd):
    assert gf.read_graph(file(f"7 {odd}\n7 2\n")).nodes == ["7", odd, "2"]


def test_rows_may_straddle_blocks(file, monkeypatch):
    monkeypatch.setattr(text, "BLOCK_BYTES", 4096)
    rows = [f"{n},{n + 1}\r\n" for n in range(3000)] + ['"a\nb",é\r\n'] * 900
    graph = gf.read_graph(file("".join(rows)))
    assert (graph.n_nodes, graph.n_edges, graph.nodes[-2:]) == (3003, 3001, ["a\nb", "é"])


def test_the_attribute_dicts_of_networkx_are_read(tmp_path):
    nx.write_edgelist(nx.Graph([(1, 2, {"weight": 3.5}), (2, 3)]), tmp_path / "g.edgelist")
    assert list(edges_of(gf.read_graph(tmp_path / "g.edgelist")).values()) == [3.5, 1]


def test_columns_can_be_chosen(file):
    path = file("year,a,b,km\n1999,x,y,4\n2000,y,z,5\n")
    graph = gf.read_graph(path, source="A", target=3, weight="km")
    assert edges_of(graph) == {frozenset("xy"): 4, frozenset("yz"): 5}


def test_an_undecidable_first_row_names_the_option(file):
    path = file("cat,dog\nemu,fox\nfox,gnu\n")
    with pytest.raises(gf.GraphfieldError, match="--header or --no-header"):
        gf.read_graph(path)
    assert [gf.read_graph(path, header=header).n_edges for header in (True, False)] == [2, 3]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("source,target\na,b\nc,\n", "line 3: this row has no target"),
        ("1 2\n2 3\n4", "line 3: this row has no target"),
        ("1 2 1\n2 3 1\n3 4 x\n", "line 3: the weight 'x' is not a number"),
        ('source,target\na,b\n"c,d\ne,f\n', "line 3"),
        ("source,target\na,b\nSmith, J,c\n", "line 3: this row has more cells"),
        ("source,target\na,b\n#tag,b\n", "line 3: cannot tell"),
        (gzip.compress(b"1 2\n" * 9999)[:-20], "cut short"),
        (b"\x00\x01\x02", "not a text file"),
        ("1 2\n" + "x" * 3_000_000, "line 2: .* limit"),
    ],
    ids=range(9),
)
def test_a_broken_file_names_itself_and_the_line(file, content, message):
    with pytest.raises(gf.GraphfieldError, match=f"graph.csv.*{message}"):
        gf.read_graph(file(content))


def test_an_accent_stored_in_two_ways_is_one_id(file):
    graph = gf.read_graph(file("source,target\nRene\u0301,Al\nBo,Ren\u00e9\n"))
    assert graph.nodes == ["Rene\u0301", "Al", "Bo"]
    assert graph.n_edges == 2
