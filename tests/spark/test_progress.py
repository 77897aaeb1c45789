import threading

from idiomspark.spark import progress


def test_a_log_gets_plain_lines_and_no_repeats(monkeypatch, capsys):
    monkeypatch.setattr(progress, "_SECONDS_IN_LOG", 0.001)
    states, seen = iter([2, 2, 5, 5, 10]), threading.Event()

    with progress.reporting(lambda: next(states, None) or seen.set() or 10, total=10):
        seen.wait()
    assert [line.split(",")[0] for line in capsys.readouterr().err.split("\n")] == [
        "idiomspark: 50% done",
        "idiomspark: 100% done",
        "",
    ]
