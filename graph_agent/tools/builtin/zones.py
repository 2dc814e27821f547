"""A clock time in one place, as the clock of another shows it on the same day."""

import datetime
import zoneinfo
from fractions import Fraction
from functools import cache

from graph_agent.tools.builtin.moments import DAY, Time

# People write EST and PST all year round, for whatever the clocks there show.
ALIASES = {
    "America/New_York": "et,est,edt,eastern,washington,boston,miami,nyc",
    "America/Chicago": "ct,cst,cdt,central,dallas,houston",
    "America/Denver": "mt,mst,mdt,mountain",
    "America/Los_Angeles": "pt,pst,pdt,pacific,la,san francisco,seattle,california",
    "Europe/London": "uk,bst",
    "Europe/Paris": "cet,cest",
    "Asia/Kolkata": "india,delhi,new delhi,mumbai,bangalore",
    "Asia/Shanghai": "china,beijing",
    "Asia/Tokyo": "jst",
}


@cache
def _zones() -> dict[str, str]:
    keys = sorted(key for key in zoneinfo.available_timezones() if not key.startswith("Etc/"))
    by_city = {key.rpartition("/")[2].replace("_", " ").lower(): key for key in keys}
    aliases = {alias: key for key, listed in ALIASES.items() for alias in listed.split(",")}
    return by_city | {key.lower(): key for key in keys} | aliases


def _offset(place: str, minutes: Fraction) -> int:
    if not (key := _zones().get(place.lower().strip().removesuffix(" time"))):
        raise ValueError(f"{place!r} is no time zone. Name the zone's main city, such as 'New York', or 'UTC'.")
    moment = datetime.datetime.combine(datetime.date.today(), datetime.time()) + datetime.timedelta(
        minutes=int(minutes)
    )
    return (zoneinfo.ZoneInfo(key).utcoffset(moment) or datetime.timedelta()) // datetime.timedelta(minutes=1)


def in_another_zone(time: Time, here: str, there: str) -> Time:
    """By today's clocks, since summer time moves them apart."""
    return Time("clock", (time.minutes - _offset(here, time.minutes) + _offset(there, time.minutes)) % DAY)
