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
    assert loaded("\ufeff" + BAYES.replace("\n", "\r\n")) == loaded(BAYES)
    for end in ("\r\n", "\r"):
        assert loaded(BAYES.replace("\n", f" # a note{end}"), order="standard") == loaded(BAYES)


def test_crema_has_an_order_of_its_own(loaded):
    net = loaded(f"V-CREDAL\n{HEAD}3 .2 .3 .5\n4 .1 .9 .2 .8\n" + "\n".join(f"2 {row}" for row in ROWS))
    assert keys_in_order(net) == [(0, 0), (2, 0), (1, 1), (1, 0), (0, 1), (2, 1)]
    assert tuple(net.bounds(net[1] == 0)) == (Fraction(1, 10), Fraction(1, 5))


def written(order, sizes, rows):
    """A file in which the last node has all the others as parents, by plain loops over each writer's order."""
    *shape, size = sizes
    keys = list(itertools.product(*map(range, shape)))
    keys = keys if order == "standard" else sorted(keys, key=lambda key: key[::-1])
    cells = [(key, value) for key in keys for value in range(size)]
    cells = sorted(cells, key=lambda cell: cell[1]) if order == "pgmpy" else cells
    scopes = [f"1 {k}" for k in range(len(shape))] + [" ".join(map(str, [len(sizes), *range(len(sizes))]))]
    lines = ["BAYES", str(len(sizes)), " ".join(map(str, sizes)) + " ", str(len(sizes))]
    lines += [scope + "   # name" * (order == "pyagrum") for scope in scopes]
    lines += [f"{k} 1" + " 0" * (k - 1) for k in shape]
    return "\n".join([*lines, str(len(cells)), *(str(rows[key][value]) for key, value in cells)])


@pytest.mark.parametrize("order", ["standard", "pyagrum", "pgmpy"])
@pytest.mark.parametrize("sizes", [(2, 2, 2), (3, 2, 4), (2, 3, 2, 3), (3, 1, 2, 2)])
def test_a_file_is_read_in_the_order_that_is_named_and_another_is_never_assumed(loaded, order, sizes):
    rng, rows = random.Random(1), {}
    for key in itertools.product(*map(range, sizes[:-1])):
        cuts = [0, *sorted(rng.sample(range(1, 1000), sizes[-1] - 1)), 1000]
        rows[key] = [(high - low) / 1000 for low, high in itertools.pairwise(cuts)]
    text = written(order, sizes, rows)
    for layout in (text, text.replace(" \n", "\n"), text.replace("   #", "\t#").replace("\n", " \r\n")):
        assert {key: list(pmf) for key, pmf in loaded(layout, order=order).nodes[-1].table.items()} == rows
        for normalise in (False, True) * (order != "standard"):
            with pytest.raises(InputError, match=r'order="pyagrum", order="pgmpy"') as refusal:
                loaded(layout, normalise=normalise)
            assert "normalise" not in str(refusal.value)
    with pytest.raises(InputError, match="transposed"):
        loaded(text, order="standard" if order == "pgmpy" else "pgmpy", normalise=True)


def test_pgmpy_reverses_the_parents_in_a_scope(loaded):
    """The text is what pgmpy 1.1.2 writes for P(c = 0 | a, b) = 0.1, 0.2, 0.3, 0.4 with the evidence [a, b]."""
    text = "BAYES\n3\n2 2 2\n3\n1 0\n1 1\n3 1 0 2\n\n2\n0.5 0.5\n2\n0.5 0.5\n8\n0.1 0.2 0.3 0.4 0.9 0.8 0.7 0.6"
    net = loaded(text, order="pgmpy")
    assert net.lower(net[2] == 0, given=(net[0] == 0) & (net[1] == 1)) == Fraction(1, 5)


def test_comments_are_harmless_where_the_order_does_not_matter(loaded):
    symmetric = {key: [0.1 * 2 ** sum(key), 1 - 0.1 * 2 ** sum(key)] for key in itertools.product(range(2), repeat=2)}
    for sizes, rows in [((2, 2, 2), symmetric), ((2, 2), {(0,): [0.1, 0.9], (1,): [0.3, 0.7]})]:
        assert loaded(written("pyagrum", sizes, rows)) == loaded(written("standard", sizes, rows))


def test_rough_rows_are_rescaled_only_in_an_order_that_is_certain(loaded):
    rough = {(0,): [0.33, 0.33, 0.33], (1,): [0.1, 0.2, 0.7]}
    counts = {(0,): [3, 3, 3], (1,): [1, 2, 7]}
    wanted = loaded(written("standard", (2, 3), rough), normalise=True)
    assert wanted.nodes[1].table[0][0] == Fraction(1, 3)
    for order, rows in [("pgmpy", rough), ("pgmpy", counts), ("standard", counts)]:
        with pytest.raises(InputError, match="which program wrote"):
            loaded(written(order, (2, 3), rows), normalise=True)
        assert loaded(written(order, (2, 3), rows), order=order, normalise=True) == wanted


def test_a_table_of_the_parent_given_the_node_is_refused(loaded):
    rows = {(0,): [0.1, 0.3, 0.4], (1,): [0.9, 0.7, 0.6]}
    with pytest.raises(InputError, match="transposed"):
        loaded(written("standard", (2, 3), rows), order="standard", normalise=True)
    with pytest.raises(InputError, match="transposed"):
        loaded("V-CREDAL 1 2 1 1 0 4 0.9 0.4 0.1 0.6", normalise=True)


def test_an_order_is_refused_where_it_has_no_meaning(loaded, tmp_path):
    with pytest.raises(InputError, match="choose one of 'standard'"):
        loaded(BAYES, order="crema")
    with pytest.raises(InputError, match="leave out order="):
        loaded("V-CREDAL 1 2 1 1 0 2 0.5 0.5", order="pgmpy")
    save(loaded(BAYES), tmp_path / "net.json")
    with pytest.raises(InputError, match="leave it out"):
        load(tmp_path / "net.json", order="standard")


@pytest.mark.parametrize("seed", range(5))
def test_a_file_from_pyagrum_gives_its_posteriors(seed, tmp_path):
    gum = pytest.importorskip("pyagrum", reason="pyAgrum is for development only")
    gum.initRandom(seed + 1)
    bn = gum.randomBN(n=7, ratio_arc=1.6, domain_size=4)
    gum.saveBN(bn, str(tmp_path / "net.uai"))
    net = load(tmp_path / "net.uai", order="pyagrum")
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
        (BAYES.replace("0.4 0.6", "0.4 0.7"), "Node 2: Its rows do not all total 1"),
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
