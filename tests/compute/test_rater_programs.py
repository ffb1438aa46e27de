import pytest

from cluehunt.compute.rater_programs import program_of
from cluehunt.formats.rater_output import OutsideScore


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("skfr --input={input}", "skfr"),
        (r"C:\tools\SKFR.exe --input={input}", "skfr"),
        ("/opt/bin/sukaku-forge-rate --allow-uniqueness", "sukaku-forge"),
        ("serate --input=-", "serate"),
        ("java -cp lib/SukakuExplainer.jar diuf.sudoku.test.serate --input=-", "serate"),
        ("java -jar SHC.jar BxB -input {input} -output {output}", "SHC BxB"),
        ("java -jar SHC.jar TE-depth -input {input} -output {output}", "SHC TE-depth"),
    ],
)
def test_a_known_program_goes_by_its_name(command, name):
    assert program_of(command.split()).name == name


def test_any_other_command_goes_by_a_hash_that_never_changes():
    assert program_of(["rate", "skfr", "--token=hunter2"]).name == "command 313e62817b32"
    assert program_of(["rate", "skfr", "--token=hunter3"]).name != "command 313e62817b32"


@pytest.mark.parametrize(
    ("program", "printed", "expected"),
    [
        ("serate", 20.0, None),
        ("serate", 0.0, None),
        ("serate", 11.9, (11.9, True)),
        ("skfr", 0.0, None),
        ("SHC.jar", -3, None),
        ("SHC.jar", 0, (0, False)),
        ("mine", 20.0, (20.0, False)),
    ],
)
def test_failure_codes_and_scales(program, printed, expected):
    assert program_of([program]).interpret(OutsideScore(printed, False)) == expected
