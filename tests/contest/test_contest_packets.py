import math

import pytest

from cluehunt.contest import ContestError, LimitError, packets
from cluehunt.contest.packets import Literal, Operation, Operator, parse

MEANING = {
    0: sum,
    1: math.prod,
    2: min,
    3: max,
    5: lambda values: int(values[0] > values[1]),
    6: lambda values: int(values[0] < values[1]),
    7: lambda values: int(values[0] == values[1]),
}


def literal(number, version=0, zeros=0):
    nibbles = [f"{int(digit, 16):04b}" for digit in "0" * zeros + f"{number:x}"]
    return f"{version:03b}100" + "".join("1" + n for n in nibbles[:-1]) + "0" + nibbles[-1]


def operator(kind, children, version=0, by_length=False):
    body = "".join(children)
    size = f"0{len(body):015b}" if by_length else f"1{len(children):011b}"
    return f"{version:03b}{kind:03b}{size}{body}"


def hexadecimal(bits):
    bits += "0" * (-len(bits) % 4)
    return "".join(f"{int(bits[i : i + 4], 2):X}" for i in range(0, len(bits), 4))


def random_packet(rng, depth):
    """Its bits, its tree, the sum of its versions and its value."""
    version = rng.randrange(8)
    if depth == 0 or rng.random() < 0.2:
        number = rng.getrandbits(rng.choice([1, 2, 12, 80]))
        return literal(number, version, rng.randrange(3)), Literal(version, number), version, number
    kind = rng.choice(list(MEANING))
    children = [random_packet(rng, depth - 1) for _ in range(2 if kind > 4 else rng.randint(1, 5))]
    bits, trees, versions, values = zip(*children, strict=True)
    return (
        operator(kind, bits, version, by_length=rng.random() < 0.5),
        Operator(version, Operation(kind), trees),
        version + sum(versions),
        MEANING[kind](values),
    )


def test_against_recursion(rng):
    names = {"sum": 0, "product": 1, "min": 2, "max": 3}
    functions = {name: lambda *v, kind=kind: MEANING[kind](v) for name, kind in names.items()}
    for _ in range(400):
        bits, tree, versions, value = random_packet(rng, 3)
        packet = parse(hexadecimal(bits) + "0" * rng.randrange(9))
        assert (packet, packet.version_sum(), packet.value()) == (tree, versions, value)
        assert packet != random_packet(rng, 3)[1]
        assert eval(packet.expression(), functions) == value


@pytest.mark.parametrize(
    ("text", "versions", "value", "expression"),
    [
        ("D2FE28", 6, 2021, "2021"),
        ("04005AC33890", 8, 54, "6 * 9"),
        ("880086c3\ne88112", 15, 7, "min(7, 8, 9)"),
        ("9C0141080250320F1802104A08", 20, 1, "(1 + 3) == (2 * 2)"),
    ],
)
def test_published_examples(text, versions, value, expression):
    packet = parse(text)
    assert (packet.version_sum(), packet.value()) == (versions, value)
    assert packet.expression() == expression


def test_any_depth():
    depth = 20_000
    text = hexadecimal(operator(3, [""], version=1) * depth + literal(7))
    packet = parse(text)
    assert (packet.version_sum(), packet.value()) == (depth, 7)
    assert packet.expression() == "max(" * depth + "7" + ")" * depth
    assert packet.expression() in repr(packet)
    assert packet in {parse(text)}


@pytest.mark.parametrize(
    ("bits", "cause"),
    [
        (literal(2021)[:-5], "ends inside"),
        (operator(0, [literal(1), ""]), "ends inside"),
        (operator(0, [literal(1)[:-1]], by_length=True) + "1", "run past"),
        (operator(0, []), "at least one child"),
        (operator(2, [], by_length=True), "at least one child"),
        (operator(5, [literal(1)]), "exactly two children, not 1"),
        (operator(7, [literal(1)] * 3), "exactly two children, not 3"),
        (literal(1) + "00001", "a 1 bit follows"),
    ],
)
def test_bad_packets(bits, cause):
    with pytest.raises(ContestError, match=f"line 1: .*{cause}"):
        parse(hexadecimal(bits))


def test_errors_name_the_line_within_broken_data():
    with pytest.raises(ContestError, match=r"line 3: a 1 bit .* digit 2\)"):
        parse("D2FE\n28\n01\n00")
    with pytest.raises(ContestError, match="line 2: '_' in column 2"):
        parse("D2FE\n2_8")


def test_limits(monkeypatch):
    monkeypatch.setattr(packets, "MOST_WORD_OPERATIONS", 100)
    with pytest.raises(LimitError, match="100 word operations"):
        parse(hexadecimal(operator(1, [literal(2**1000)] * 2))).value()
    with pytest.raises(LimitError, match="4,000,000"):
        parse("0" * 4_000_001)
