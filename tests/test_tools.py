import json
import os
import shutil
import subprocess
import sys
import time
from datetime import date
from fractions import Fraction
from pathlib import Path

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graph_agent.tools.builtin.calculator import calculator
from graph_agent.tools.builtin.convert_units import convert_units
from graph_agent.tools.builtin.date_calculator import date_calculator
from graph_agent.tools.builtin.service_status import check_service_status
from graph_agent.tools.builtin.system_load import get_system_load, load_status
from graph_agent.tools.builtin.unit_names import TABLE

CASES = [json.loads(line) for line in (Path(__file__).parent / "cases/tools.jsonl").read_bytes().splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['tool']} {case['args']}"[:70])
def test_call_gives_the_right_value(cli, case):
    ran = cli("call", case["tool"], json.dumps(case["args"]))
    assert ran.status == ("starts" in case)
    if "number" in case:
        assert f"{float(ran.out.split()[0]):.6g}" == f"{case['number']:.6g}"
    else:
        assert ran.out.strip() == case["output"] if "output" in case else ran.out.startswith(case["starts"])


@pytest.mark.parametrize(
    ("expression", "result"),
    [
        ("floor(1/3*3)", "1"),
        ("8**(1/3)", "2"),
        ("log10(1000)", "3"),
        ("log(8, 2)", "3"),
        ("ln(e)", "1"),
        ("1 + 1e-200 - 1", "1e-200"),
        ("round(2.5)", "3"),
        ("round(-2.675, 2)", "-2.68"),
        ("2/3", "0.666666666667"),
        ("189 * (1 - 35%)", "122.85"),
        ("189 - 35% of 189", "122.85"),
        ("100% - 35%", "0.65"),
        ("10%3", "1"),
        ("7 % -3", "-2"),
        ("3 x 4 =", "12"),
        ("12 times 3 plus 1", "37"),
        ("√16 + 3²", "13"),
        ("5!", "120"),
        ("sin(30°)", "0.5"),
        ("sin 30°", "0.5"),
        ("sin(2*15°)", "0.5"),
        ("sin((10 + 20)°)", "0.5"),
        ("sin(radians(30°))", "0.5"),
        ("2 * cos(20° + 40°) / 4", "0.25"),
        ("sin(pi)", "0"),
        ("100/5/2", "10"),
        ("10²³", str(10**23)),
        ("floor(sqrt(2)^2)", "2"),
        ("2(3)^2", "18"),
        ("5 kg * $2 per kg", "10"),
        ("2 million / 4 people", "500000"),
        ("mean(412, 389, 577, 630)", "502"),
        ("sum([1,290.50, 9.5]) + max(1, 2) - min(3, 4)", "1299"),
        ("multiply(6, 7)", "42"),
        ("convert(2, 'MB', 'Mb') / 4", "4"),
        ("16:47 - 8:12", "515 minutes (8 h 35 min)"),
        ("7:13 am - 9:48 pm", "565 minutes (9 h 25 min)"),
        ("6:20 pm - 275 minutes", "13:45 (1:45 pm)"),
        ("23:30 + 45 minutes", "00:15 (12:15 am)"),
        ("2 hours + 30 minutes", "150 minutes (2 h 30 min)"),
        ("9 hours * 365 days", "3285"),
        ("10**100", "1" + "0" * 100),
    ],
)
def test_arithmetic_as_people_write_it(expression, result):
    assert calculator.func(expression)[0] == result


@pytest.mark.parametrize(
    ("expression", "advice"),
    [
        ("200 + 10%", "two readings"),
        ("6/2(1+2)", "operator is missing"),
        ("0,500 + 1", "comma"),
        ("12/25/2024", "date"),
        ("10**100 * 10 / 100", "larger than"),
        ("0.5 ** 1e9", "closer to zero"),
        ("1e-999999999", "closer to zero"),
        ("factorial(9999999)", "larger than"),
        ("sqrt(-1)", "no real value"),
        ("0 ** -1", "division by zero"),
        ("math.sqrt(4)", "not arithmetic"),
        ("5 # 3", "other than"),
        ("5 kg + 300 g", "Convert one of them first"),
        ("$1.50 + 11 cents", "Write 11 cents as 0.11"),
        ("2x + 3", "cannot read"),
        ("3 dozen * 2", "cannot read"),
        ("mean(412,389,577,630)", "two readings"),
        ("8:12 - 16:47", "as in 16:47 - 8:12"),
        ("22:00-06:00", "two readings"),
        ("6:20 pm - 275", "Give it a unit"),
    ],
)
def test_refused_arithmetic_says_why(expression, advice):
    with pytest.raises(ValueError, match=advice):
        calculator.func(expression)


@given(st.decimals(0, 10**6, places=3), st.decimals(0, 10**6, places=3))
def test_products_have_no_float_noise(a, b):
    assert Fraction(calculator.func(f"{a} * {b}")[0]) == Fraction(a) * Fraction(b)


@given(st.lists(st.sampled_from([*"0179+-*/%^(),. !e", "sqrt(", "round(", "log(", "pi", "**"]), max_size=12))
def test_any_expression_gives_a_number_or_advice(parts):
    try:
        result = calculator.func("".join(parts))[0]
    except ValueError:
        return
    assert abs(Fraction(result)) <= 10**100


@pytest.mark.parametrize(
    ("value", "source", "target", "result"),
    [
        (1, "pint", "ml", "473.176473 (US pint)"),
        (1, "UK pints", "ml", "568.26125"),
        (100, "square_feet", "m²", "9.290304"),
        (1, "cubic metre", "litres", "1000.0"),
        (32, "degrees Fahrenheit", "°C", "0.0"),
        (-273.15, "C", "K", "0.0"),
        (1, "MB", "Mb", "8.0"),
        (1, "gb", "MB", "1000.0 (gigabyte)"),
        (36, "kilometres per hour", "m/s", "10.0"),
        (1, "kWh", "kJ", "3600.0"),
        (1, "bar", "PSI", "14.503774"),
        (5, "L/100 km", "km/l", "20.0"),
        (2, "lbs.", "Ounces", "32.0"),
    ],
)
def test_units_by_their_everyday_names(value, source, target, result):
    assert convert_units.func(value, source, target)[0] == result


@pytest.mark.parametrize(
    ("value", "source", "target", "cause"),
    [
        (1, "kg", "m", r"kg \(mass\) to m \(length\)"),
        (1, "USD", "EUR", "currency"),
        (1, "tons", "kg", "short ton"),
        (1, "kilomter", "m", "Nearest: kilometer"),
        (8, "oz", "ml", "fl oz"),
        (float("nan"), "m", "ft", "finite"),
        (0, "mpg", "l/100km", "above zero"),
    ],
)
def test_refused_conversion_names_the_cause(value, source, target, cause):
    with pytest.raises(ValueError, match=cause):
        convert_units.func(value, source, target)


@pytest.mark.parametrize("kind", TABLE)
def test_every_listed_name_converts_within_its_kind(kind):
    names = [name for entry in TABLE[kind].values() for name in entry.split(";")[0].split(", ")]
    assert all(float(convert_units.func(500, name, names[0])[0].split()[0]) > 0 for name in names)


@pytest.mark.parametrize(
    ("args", "start"),
    [
        ({"date": "2024-01-31", "months": 1}, "2024-02-29 (Thursday"),
        ({"date": "March 4, 2025", "weeks": -1, "days": 1}, "2025-02-26 (Wednesday"),
        ({"date": "2025-03-04"}, "2025-03-04 (Tuesday"),
        ({"date": "25/12/2024"}, "2024-12-25"),
        ({"date": "2027-12-08 + 26 weeks 3 days"}, "2028-06-10"),
        ({"date": "2024-01-31 + 1 month"}, "2024-02-29"),
        ({"date": "6 de noviembre de 2027 - 17. Februar 2027"}, "262"),
        ({"date": "days_between('2027-02-02', '2027-06-30') + 1"}, "149"),
        ({"date": "2024-11-10", "end_date": "2024-12-25"}, "45 days from 2024-11-10 (Sunday) to 2024-12-25 (Wed"),
    ],
)
def test_dates(args, start):
    assert date_calculator.invoke(args).startswith(start)


def test_no_date_is_today():
    before = date.today()
    assert date_calculator.invoke({})[:10] in (str(before), str(date.today()))


@pytest.mark.parametrize("written", ["03/04/2025", "March 2025", "12"])
def test_ambiguous_date_is_refused(written):
    with pytest.raises(ValueError, match="ambiguous"):
        date_calculator.func(written)


def test_system_load_is_a_real_reading():
    load = json.loads(get_system_load.invoke({}))
    assert load["memory_total_gb"] == round(psutil.virtual_memory().total / 1024**3, 1)
    assert 0 <= load["cpu_usage_pct"] <= 100
    assert 0 < load["memory_available_gb"] <= load["memory_total_gb"]
    assert load["top_processes"]
    assert [load_status(79, 10), load_status(10, 80), load_status(95, 10)] == ["healthy", "busy", "overloaded"]


@pytest.fixture
def start(tmp_path):
    if sys.platform == "win32":
        pytest.skip("copies a POSIX program")
    started = []

    def launch(name, program="sleep", argument="60"):
        started.append(subprocess.Popen([shutil.copy(shutil.which(program), tmp_path / name), argument]))
        return started[-1]

    yield launch
    for process in started:
        process.kill()
        process.wait()


def status_of(name):
    return json.loads(check_service_status.func(name))


def test_service_is_found_by_its_daemon_name(start):
    name = f"svc{os.getpid()}"
    process = start(f"{name}d")
    assert status_of(f"{name.upper()}.service")["status"] == "running"
    assert str(process.pid) in status_of(name)["evidence"]


@pytest.mark.parametrize(("service", "process"), [("postgresql", "postgres"), ("ssh", "sshd")])
def test_service_is_found_by_its_known_process(start, service, process):
    start(process)
    assert status_of(service)["status"] == "running"


def test_lookalikes_and_zombies_are_no_match(start):
    name = f"svc{os.getpid()}"
    start(f"{name}-agent")
    os.mkfifo(f"{name}.log")
    start("reader", "tail", f"{name}.log")
    zombie = start(name, argument="0")
    while psutil.Process(zombie.pid).status() != psutil.STATUS_ZOMBIE:
        time.sleep(0.01)
    assert status_of(name)["status"] == "stopped"
    assert f"{name}-agent" in status_of(name)["evidence"]


def test_process_whose_name_is_refused_still_counts(monkeypatch):
    def name(self):
        raise OSError(87, "Invalid parameter")

    monkeypatch.setattr(psutil.Process, "name", name)
    assert json.loads(get_system_load.invoke({}))["top_processes"][0]["name"].startswith("process ")
