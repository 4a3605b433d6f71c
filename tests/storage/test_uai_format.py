import itertools
import random
from fractions import Fraction

import pytest

from imprecise import CredalNetwork, CredalSet, InputError, Node, Space, load, save
from tests.networks.oracles import network_of, random_tables

HEAD = "3\n3 2 2\n3\n1 0\n1 1\n3 0 1 2\n"
ROWS = [f"0.{k} 0.{10 - k}" for k in range(1, 7)]
BAYES = f"BAYES\n{HEAD}3 .2 .3 .5\n2 1e-1 0.9\n12 {' '.join(ROWS)}\n"


@pytest.fixture
def loaded(tmp_path):
    def read(text, **options):
        (tmp_path / "net.uai").write_bytes(text.encode())
        return load(tmp_path / "net.uai", **options)

    return read


def keys_in_order(net):
    table = net.nodes[2].table
    return sorted(table, key=lambda key: table[key].lower({0}))


def test_bayes_has_the_last_parent_fastest(loaded):
    assert keys_in_order(loaded(BAYES)) == list(itertools.product(range(3), range(2)))
    assert loaded("\ufeff" + BAYES.replace("\n", " # a note\r\n")) == loaded(BAYES)


def test_crema_has_an_order_of_its_own(loaded):
    net = loaded(f"V-CREDAL\n{HEAD}3 .2 .3 .5\n4 .1 .9 .2 .8\n" + "\n".join(f"2 {row}" for row in ROWS))
    assert keys_in_order(net) == [(0, 0), (2, 0), (1, 1), (1, 0), (0, 1), (2, 1)]
    assert tuple(net.bounds(net[1] == 0)) == (Fraction(1, 10), Fraction(1, 5))


def test_pyagrum_has_the_first_parent_fastest(loaded):
    head = "BAYES\n3\n3 2 2 \n3\n1 0   # a\n1 1   # b\n3 0 1 2   # c\n\n"
    assert keys_in_order(loaded(head + BAYES.split(HEAD)[1])) == [(a, b) for b in range(2) for a in range(3)]


@pytest.mark.parametrize("seed", range(5))
def test_a_file_from_pyagrum_gives_its_posteriors(seed, tmp_path):
    gum = pytest.importorskip("pyagrum", reason="pyAgrum is for development only")
    gum.initRandom(seed + 1)
    bn = gum.randomBN(n=7, ratio_arc=1.6, domain_size=4)
    gum.saveBN(bn, str(tmp_path / "net.uai"))
    net = load(tmp_path / "net.uai")
    for target in range(1, 7):
        expected = gum.getPosterior(bn, target=target, evs={0: 1}).tolist()[0]
        assert float(net.lower(net[target] == 0, given=net[0] == 1)) == pytest.approx(expected, abs=1e-4)


def test_rounded_rows_follow_the_rule_for_floats(loaded):
    assert list(loaded("BAYES 1 3 1 1 0 3 .333333 .333333 .333333").nodes[0].table) == [Fraction(1, 3)] * 3
    assert loaded("BAYES 1 6 1 1 0 6" + " .166667" * 6).nodes[0].table[0] == Fraction(1, 6)
    with pytest.raises(InputError, match=r"Node 0.*normalise=True"):
        loaded("BAYES 1 3 1 1 0 3 .33 .33 .33")
    assert loaded("BAYES 1 3 1 1 0 3 .33 .33 .33", normalise=True).nodes[0].table[0] == Fraction(1, 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BAYES.replace("BAYES", "MARKOV"), "type 'MARKOV'"),
        (BAYES.replace("BAYES", "H-CREDAL"), "type 'H-CREDAL'"),
        (BAYES[:-8], "Node 2: The file ends"),
        (BAYES + "0.5", "goes on after"),
        (BAYES.replace("12 0.1 0.9", "10"), "Node 2: Its table has 5 rows"),
        (BAYES.replace("0.4 0.6", "0.4 nan"), "Node 2: 'nan' is not"),
        (BAYES.replace("0.4 0.6", "-0.4 1.4"), r"Node 2: The row for \(1, 1\)"),
        (BAYES.replace("3 0 1 2", "3 0 7 2"), "scope of table 2"),
        (BAYES.replace("1 1\n", "1 0\n"), "Node 0 has two tables"),
        ("BAYES 1 999999999 1 1 0 999999999 1", "Node 0: The file ends"),
        ("", "ends within its type"),
    ],
)
def test_a_damaged_file_is_refused(loaded, text, message):
    with pytest.raises(InputError, match=message):
        loaded(text)


@pytest.mark.parametrize("suffix", [".json", ".uai"])
@pytest.mark.parametrize("seed", range(12))
def test_a_network_comes_back_whole_or_is_not_written(seed, suffix, tmp_path):
    tables = random_tables(random.Random(seed), 5)
    net, path = network_of(tables), tmp_path / f"net{suffix}"
    is_long = any(p[0].denominator > 10**9 for _, _, rows in tables for points in rows.values() for p in points)
    if suffix == ".uai" and is_long:
        with pytest.raises(InputError, match=r"Node \d.*\.json"):
            save(net, path)
        assert not path.exists()
        return
    save(net, path)
    for before, after in zip(net.nodes, load(path).nodes, strict=True):
        assert before.parents == after.parents
        rows = [node.table.values() if node.parents else [node.table] for node in (before, after)]
        assert list(rows[0]) == list(map(CredalSet.of, rows[1]))


def test_long_decimals_and_gates_are_written_exactly(tmp_path):
    tiny = Fraction(1, 2**70)
    net = CredalNetwork(
        [Node("a", [tiny, 1 - tiny], values=["x", "y"]), Node("b", lambda a: a == "x", "a", [False, True])]
    )
    save(net, tmp_path / "net.uai")
    back = load(tmp_path / "net.uai")
    assert back.lower(back[1] == 1) == tiny
    with pytest.raises(InputError, match="holds a CredalNetwork"):
        save(Space(["a"]), tmp_path / "net.uai")


def test_numbers_from_zero_keep_their_meaning(tmp_path):
    rows = {True: [0.1, 0.9], False: [0.7, 0.3]}
    net = CredalNetwork([Node(1, [0.25, 0.75], values=[True, False]), Node(0, rows, 1, values=[1, 0])])
    save(net, tmp_path / "net.uai")
    back = load(tmp_path / "net.uai")
    assert back.lower(back[0] == 1, given=back[1] == 1) == Fraction(1, 10)
    assert back.lower(back[1] == 1) == 0.25
