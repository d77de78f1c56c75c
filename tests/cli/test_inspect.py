"""np inspect, and the reading flags that it shares with other commands."""

TABLE = "id;age;t1;t2;t3;my col\nS1;31;0,5;;1,5;01A\nS2;45;2,5;0,25;;02A\nS3;52;1;2;3;01A\n"


def test_inspect_reads_a_pipe_and_says_what_it_left_out(evopulse):
    arguments = ("np", "inspect", "/dev/stdin", "--ignore-columns", "age", "--label-column", "my col")
    found = evopulse.json(*arguments, input=TABLE)
    expected = {"signals": 3, "channels": 1, "min_length": 2, "max_length": 3, "missing": 1}
    assert {key: found[key] for key in expected} == expected
    assert found["classes"] == {"01A": 2, "02A": 1}
    done = evopulse.run(*arguments, input=TABLE)
    assert "sample (t1 to t3)" in done.stdout
    assert 'column 1 ("id") is left out' in done.stderr


def test_windows(evopulse, tmp_path):
    (tmp_path / "log").write_text("run,v,label\n" + "".join(f"{i // 10},{i * 7 % 5},c{i // 10}\n" for i in range(20)))
    found = evopulse.json("np", "inspect", "log", "--recording-column", "run", "--window", 4, "--stride", 2)
    assert (found["signals"], found["max_length"], found["groups"]) == (8, 4, 2)


def test_bad_input_gets_one_line(evopulse, tmp_path):
    (tmp_path / "bad.csv").write_text("a,1,2\nb,3,oops\na,4,5\n")
    assert 'bad.csv:2: column 3: "oops" is not a number' in evopulse.error("np", "inspect", "bad.csv")
    assert "absent.csv: cannot open it" in evopulse.error("np", "inspect", "absent.csv")
    assert "Is a directory" in evopulse.error("np", "inspect", ".")
    assert "--window must be" in evopulse.error("np", "inspect", "bad.csv", "--window", 0)
    assert "--stride needs --window" in evopulse.error("np", "inspect", "bad.csv", "--stride", 2)


def test_a_file_of_labels_may_have_a_heading(evopulse, tmp_path):
    (tmp_path / "x.csv").write_text("0.5,1.5\n2.5,0.25\n0.75,1.25\n")
    (tmp_path / "y.csv").write_text("label\nup\ndown\nup\n")
    assert evopulse.json("np", "inspect", "x.csv", "--labels", "y.csv")["classes"] == {"down": 1, "up": 2}
