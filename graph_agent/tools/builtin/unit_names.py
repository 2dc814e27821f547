"""The unit names that we accept. Only the right-hand definitions ever reach Pint."""

import difflib
import re
from functools import cache
from typing import NamedTuple


class Unit(NamedTuple):
    kind: str
    definition: str
    reading: str = ""  # said after the number, where the name could have meant something else


# kind -> Pint definition -> names, then the reading after a semicolon. Plurals and -re spellings are implied.
TABLE = {
    "length": {
        "meter": "m, meter",
        "kilometer": "km, kilometer",
        "centimeter": "cm, centimeter",
        "millimeter": "mm, millimeter",
        "micrometer": "um, µm, μm, micrometer, micron",
        "nanometer": "nm, nanometer",
        "inch": 'in, inch, inches, "',
        "foot": "ft, foot, feet, '",
        "yard": "yd, yard",
        "mile": "mi, mile",
        "nautical_mile": "nmi, nautical mile",
        "light_year": "ly, light year",
    },
    "mass": {
        "gram": "g, gram, gramme",
        "kilogram": "kg, kilogram, kilogramme, kilo",
        "ounce": "oz, ounce",
        "pound": "lb, pound",
        "milligram": "mg, milligram",
        "microgram": "mcg, ug, µg, μg, microgram",
        "stone": "st, stone",
        "troy_ounce": "ozt, troy ounce",
        "metric_ton": "t, tonne, metric ton, metric tonne",
        "short_ton": "short ton, us ton",
        "long_ton": "long ton, imperial ton, uk ton",
    },
    "volume": {
        "milliliter": "ml, milliliter, cc",
        "liter": "l, liter, ltr",
        "gallon": "gal, gallon, us gallon, us gal",
        "centiliter": "cl, centiliter",
        "deciliter": "dl, deciliter",
        "teaspoon": "tsp, teaspoon; US teaspoon",
        "tablespoon": "tbsp, tablespoon; US tablespoon",
        "fluid_ounce": "fl oz, floz, fluid ounce, fluid oz, us fl oz; US fluid ounce",
        "cup": "cup; US cup",
        "pint": "pt, pint; US pint",
        "quart": "qt, quart; US quart",
        "250 * milliliter": "metric cup",
        "imperial_fluid_ounce": "imperial fluid ounce, imperial fl oz, uk fl oz",
        "imperial_pint": "imperial pint, uk pint",
        "imperial_quart": "imperial quart, uk quart",
        "imperial_gallon": "imperial gallon, imperial gal, uk gallon, uk gal",
    },
    "temperature": {
        "degC": "c, celsius, centigrade, degc, ℃",
        "degF": "f, fahrenheit, degf, ℉",
        "kelvin": "k, kelvin",
    },
    "area": {"43560 * foot ** 2": "acre, ac", "hectare": "ha, hectare"},  # Pint's acre is the old survey one
    "speed": {
        "kilometer / hour": "km/h, kph, kmh, kmph",
        "mile / hour": "mph",
        "meter / second": "m/s, mps",
        "knot": "kn, kt, knot",
    },
    "time": {
        "second": "s, sec, second",
        "minute": "min, minute",
        "hour": "h, hr, hour",
        "day": "d, day",
        "week": "wk, week",
        "millisecond": "ms, millisecond",
        "microsecond": "µs, μs, microsecond",
        "nanosecond": "ns, nanosecond",
        "month": "mo, month; month of 30.4375 days",
        "year": "yr, year; year of 365.25 days",
    },
    "data": {
        "byte": "B, byte",
        "kilobyte": "KB, kB, kilobyte",
        "megabyte": "MB, megabyte",
        "gigabyte": "GB, gigabyte",
        "terabyte": "TB, terabyte",
        "petabyte": "PB, petabyte",
        "kibibyte": "kib, kibibyte",
        "mebibyte": "mib, mebibyte",
        "gibibyte": "gib, gibibyte",
        "tebibyte": "tib, tebibyte",
        "bit": "bit",
        "kilobit": "Kb, kbit, kilobit",
        "megabit": "Mb, mbit, megabit",
        "gigabit": "Gb, gbit, gigabit",
        "terabit": "Tb, tbit, terabit",
        "1 * kilobyte": "kb; kilobyte",
        "1 * megabyte": "mb; megabyte",
        "1 * gigabyte": "gb; gigabyte",
        "1 * terabyte": "tb; terabyte",
    },
    "data rate": {
        "megabit / second": "mbps",
        "kilobit / second": "kbps",
        "gigabit / second": "gbps",
        "bit / second": "bps",
        "byte / second": "Bps",
        "kilobyte / second": "KBps, kBps",
        "megabyte / second": "MBps",
        "gigabyte / second": "GBps",
    },
    "energy": {
        "joule": "j, joule",
        "kilojoule": "kj, kilojoule",
        "kilocalorie": "kcal, Cal, kilocalorie, food calorie",
        "kilowatt_hour": "kwh, kilowatt hour",
        "megajoule": "MJ, megajoule",
        "calorie": "cal, small calorie; small calorie",
        "watt_hour": "wh, watt hour",
        "megawatt_hour": "MWh, megawatt hour",
        "Btu": "btu",
    },
    "power": {
        "watt": "w, watt",
        "kilowatt": "kw, kilowatt",
        "horsepower": "hp, horsepower; mechanical horsepower",
        "megawatt": "MW, megawatt",
        "milliwatt": "mW, milliwatt",
    },
    "pressure": {
        "pascal": "pa, pascal",
        "bar": "bar",
        "psi": "psi, pounds per square inch",
        "atmosphere": "atm, atmosphere",
        "hectopascal": "hpa, hectopascal",
        "kilopascal": "kpa, kilopascal",
        "megapascal": "MPa, megapascal",
        "millibar": "mbar, millibar",
        "mmHg": "mmhg, mm hg",
        "inHg": "inhg, in hg",
        "torr": "torr",
    },
    "torque": {
        "newton * meter": "Nm, n m, newton meter",
        "force_pound * foot": "ft lb, lb ft, ft lbf, lbf ft, foot pound, pound foot, pound feet",
        "force_pound * inch": "in lb, lb in, inch pound",
    },
    "fuel use": {
        "mile / gallon": "mpg, mile/gallon, miles/gallon, mi/gal; US mpg",
        "0.01 * liter / kilometer": "l/100km, l/100 km, liters/100 km, liters/100km, liters/100 kilometer",
        "kilometer / liter": "km/l, kmpl, km/liter, kilometers/liter",
        "mile / imperial_gallon": "imperial mpg, uk mpg",
    },
}
AMBIGUOUS = {"ton": "tonne, short ton or long ton", "calorie": "kcal (food) or small calorie"}
CURRENCY = re.compile(r"[$€£¥₹]|\b(usd|eur|gbp|jpy|cny|inr|cad|aud|chf|btc|dollar|euro|yen|yuan|rupee|sterling)s?\b")
POWERS = [
    (r"(?:square|sq) ?(.+)|(.+?) ?(?:\^?2|²|squared)", "area", 2),
    (r"(?:cubic|cu) ?(.+)|(.+?) ?(?:\^?3|³|cubed)", "volume", 3),
]
RATES = {"length": "speed", "data": "data rate"}
MAX_NAME_LENGTH = 60


@cache
def _units() -> dict[str, Unit]:
    units: dict[str, Unit] = {}
    for kind, definitions in TABLE.items():
        for definition, entry in definitions.items():
            names, _, reading = entry.partition("; ")
            units |= {name: Unit(kind, definition, reading) for name in names.split(", ")}
            if reading.startswith("US "):
                units[reading.lower()] = Unit(kind, definition)
    return units


def examples(kind: str) -> str:
    return ", ".join(entry.split(";")[0].split(",")[0] for entry in list(TABLE[kind].values())[:4])


def _lookup(name: str) -> Unit | None:
    """Letter case counts only where the table spells a name with capitals (Mb and MB)."""
    lower = name.lower()
    singular = lower.removesuffix("s") if len(lower) > 2 else lower
    return next((_units()[key] for key in (name, lower, singular) if key in _units()), None)


def _compound(name: str) -> Unit | None:
    for pattern, kind, power in POWERS:
        match = re.fullmatch(pattern, name, re.IGNORECASE)
        if match and (side := _lookup(match[1] or match[2])) and side.kind == "length":
            return Unit(kind, f"{side.definition} ** {power}")
    amount, _, per = map(_lookup, name.partition("/"))
    if amount and per and amount.kind in RATES and per.kind == "time":
        return Unit(RATES[amount.kind], f"{amount.definition} / {per.definition}", amount.reading or per.reading)
    return None


def is_a_unit(name: str) -> bool:
    return bool(_lookup(name))


def mixed_units(text: str) -> list[list[str]]:
    """The names in `text`, for each kind that has several units there and one with a number. Time does not count."""
    named: dict[str, dict[str, tuple[str, bool]]] = {}
    for number, word in re.findall(r"(\d ?°? ?)?([A-Za-z]+(?:/[a-z]+)?)", text):
        unit = _lookup(word.replace("metre", "meter").replace("litre", "liter"))
        if unit and unit.kind != "time" and word != "in" and (number or len(word) > 1 or word in "CF"):
            kind = named.setdefault(unit.kind, {})
            kind[unit.definition] = word, bool(number) or kind.get(unit.definition, ("", False))[1]
    mixed = (kind.values() for kind in named.values() if len(kind) > 1 and any(has for _, has in kind.values()))
    return [[word for word, _ in kind] for kind in mixed]


def find_unit(written: str) -> Unit:
    """Raises ValueError for a name that is unknown, ambiguous or a currency."""
    written = written[:MAX_NAME_LENGTH]
    name = re.sub(r"(?i)\bdeg(rees?)?\b|[°º.]", "", re.sub(r"[_-]", " ", written))
    name = re.sub(r"(?i)(met|lit)re", r"\1er", " ".join(name.split()))
    name = re.sub(r"(?i)^(.+) \((us|uk|imperial|metric)\)$", r"\2 \1", name)
    slashed = re.sub(r"(?i) per | an? | ?/ ?", "/", name)
    if unit := _lookup(name) or _lookup(slashed) or _compound(slashed):
        return unit
    if choices := AMBIGUOUS.get(name.lower().removesuffix("s")):
        raise ValueError(f"{written!r} has more than one meaning. Write {choices}.")
    if CURRENCY.search(name.lower()):
        raise ValueError(
            f"{written!r} is a currency, and no exchange rate is known. Multiply by the rate, if one is given."
        )
    nearest = difflib.get_close_matches(name.lower(), _units(), n=3, cutoff=0.4)
    raise ValueError(f"unknown unit {written!r}." + (f" Nearest: {', '.join(nearest)}." if nearest else ""))
