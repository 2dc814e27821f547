"""config.toml, and the order in which a setting is looked for."""

import pytest
from fake_ollama import calculate


@pytest.fixture
def config(tmp_path):
    (tmp_path / "home").mkdir()
    return lambda text, encoding="utf-8": (tmp_path / "home/config.toml").write_bytes(text.encode(encoding))


def test_flag_beats_the_environment_which_beats_the_file(cli, ollama, config, monkeypatch):
    config('model = "from-file"\nmax-iterations = 3\n')
    cli("Hi")
    monkeypatch.setenv("AGENT_MODEL", "from-environment")
    cli("Hi")
    cli("-m", "from-flag", "Hi")
    assert [request["model"] for request in ollama.requests] == ["from-file", "from-environment", "from-flag"]
    shown = cli("doctor").out
    assert all(line in shown for line in ('"from-environment" (environment)', "max-iterations = 3 (config.toml)"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_file_as_windows_saves_it(cli, ollama, config, encoding):
    config('system = "Réponds en français."\r\n', encoding)
    cli("Hi")
    assert ollama.requests[0]["messages"][0]["content"].endswith("Réponds en français.")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_empty_file_sets_nothing(cli, config, encoding, caplog):
    config("", encoding)
    assert (cli("tools").status, caplog.text) == (0, "")


def test_default_neither_overrides_nor_blocks_a_saved_thread(cli, ollama, config, notes):
    cli("-t", "t", "-m", "first", "--workspace", notes, "Hi")
    config('model = "other"\nworkspace = "nowhere"\nsystem = "Shout."\n')
    assert (cli("-t", "t", "More").status, ollama.requests[-1]["model"]) == (0, "first")
    assert "Shout." not in ollama.requests[-1]["messages"][0]["content"]


def test_guard_in_the_file_stays_beside_a_flags_and_a_switch_can_be_turned_off(cli, ollama, config):
    config('ask_before = "calculator"\nthink = true\n')
    ollama.script(calculate("1+1"))
    assert (cli("--ask-before", "convert_units", "--no-think", "1+1?").status, ollama.requests[0]["think"]) == (
        3,
        False,
    )


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ('modle = "x"', "The nearest is 'model'"),
        ('context = "big"', "context must be a whole number"),
        ('workspace = "C:\\Users\\me"', "single quotes"),
    ],
)
def test_slip_names_its_fix_and_locks_nobody_out(cli, config, text, advice):
    config(text)
    assert (cli("Hi").status, advice in cli("Hi").err, advice in cli("doctor").out) == (2, True, True)
    assert cli("threads").status == 0


def test_file_in_the_current_folder_is_not_read(cli, ollama, tmp_path):
    (tmp_path / "config.toml").write_text('model = "planted"')
    cli("Hi")
    assert ollama.requests[0]["model"] == "qwen3:8b"
