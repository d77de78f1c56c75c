import json

import pytest

# The first sample, which reaches the OUTPUT on pulse 2; and a stored number.
FIRST_SAMPLE = [{"function": "POINT"}, {"function": "OUTPUT", "inputs": [0]}]
STEADY = [{"function": "output", "inputs": [None], "numbers": [12.5]}]


@pytest.fixture
def write(tmp_path):
    def write_files(programs=(FIRST_SAMPLE, STEADY), signals="a,30,1,2\nb,60,7,5\nb,0,256,1\n", **extra):
        document = {"format": "evopulse-programs", "version": 1, "pulses": 2, "programs": programs, **extra}
        (tmp_path / "programs.json").write_text(json.dumps(document))
        (tmp_path / "signals.csv").write_text(signals)
        return "np", "score", "programs.json", "signals.csv"

    return write_files


@pytest.mark.parametrize("backend", ["auto", "cpu", "reference"])
def test_responses_are_a_row_for_each_program(evopulse, write, backend):
    result = evopulse.json(*write(), "--backend", backend)
    assert result["responses"] == [[20, 40, 0], [12.5, 12.5, 12.5]]
    assert backend in ("auto", result["backend"])
    assert result["seconds"] >= 0


def test_text_output_and_pulses(evopulse, write):
    assert evopulse(*write(), "--pulses", 3) == "25\t50\t0\n12.5\t12.5\t12.5\n"
    assert "--pulses" in evopulse.error(*write(), "--pulses", 0)


def test_gaps_are_interpolated(evopulse, write):
    middle = [{"function": "POINT", "numbers": [128]}, {"function": "OUTPUT", "inputs": [0]}]
    assert evopulse.json(*write([middle], "a,30,NaN,90\nb,6,3,9\n"))["responses"] == [[40, 2]]


def test_values_out_of_range_are_refused_unless_standardised(evopulse, write):
    words = write(signals="a,1,-1,1,-1\nb,-1,1,-1,1\n")
    assert "signals.csv: sample 2 of signal 1 is -1" in evopulse.error(*words)
    assert evopulse.json(*words, "--standardise")["responses"][0] == pytest.approx([160 * 2 / 3, 64], abs=1 / 256)


@pytest.mark.parametrize(
    ("node", "cause"),
    [
        ({"function": "SINE"}, 'no function "SINE"'),
        ({"function": "ADD", "input": [0]}, 'unknown key "input"'),
        ({"function": "ADD", "inputs": [1]}, "arc from node 1"),
        ({"function": "ADD", "inputs": [0.5]}, "whole number"),
        ({"function": "ADD", "inputs": [65536]}, "whole number"),
        ({"function": "ADD", "inputs": [0] * 5}, "at most 4"),
        ({"function": "ADD", "numbers": [1e300]}, "from 0 to 256"),
        ({"function": "POINT", "channel": 1}, "reads channel 1"),
        ({}, "'function' is missing"),
        (7, "expected an object"),
    ],
)
def test_a_bad_node_is_named(evopulse, write, node, cause):
    message = evopulse.error(*write([STEADY, [node]]))
    assert "programs.json: program 1: node 0" in message
    assert cause in message


def test_a_newer_file_is_refused(evopulse, write):
    assert "version" in evopulse.error(*write(version=2))


def test_the_example_of_the_docs(evopulse, root, tmp_path):
    page = (root / "docs/programs.md").read_text()
    (tmp_path / "programs.json").write_text(page.split("```json\n")[1].split("```")[0])
    (tmp_path / "signals.csv").write_text("low,10,20,30,40\nhigh,90,120,150,180\n")
    printed = page.split("evopulse np score programs.json signals.csv\n")[1].split("```")[0]
    assert evopulse("np", "score", "programs.json", "signals.csv").split() == printed.split()
