"""Time zones by name, and wall-clock times in them."""

from datetime import UTC, datetime, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from assistant.core.errors import InputError
from assistant.memory.home import Home


def zone_named(name: str) -> tzinfo:
    try:
        if name.startswith(("+", "-")):
            return datetime.strptime(name, "%z").tzinfo or UTC
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise InputError(f"There is no time zone '{name}'. Use a name such as Europe/Lisbon.") from error


def zone_name(moment: datetime) -> str:
    """The name that `zone_named` turns back into the moment's zone."""
    if isinstance(moment.tzinfo, ZoneInfo):
        return moment.tzinfo.key
    offset = moment.strftime("%z")
    return f"{offset[:3]}:{offset[3:5]}" if moment.utcoffset() else "UTC"


def local_time(home: Home) -> datetime:
    """Now, in a zone that knows about daylight saving wherever one can be found."""
    now = home.now()
    if name := home.settings.dialogue.time_zone:
        return now.astimezone(zone_named(name))
    if isinstance(now.tzinfo, ZoneInfo):
        return now
    from tzlocal import get_localzone_name

    try:
        there = now.astimezone(ZoneInfo(get_localzone_name() or "UTC"))
    except (LookupError, ValueError, OSError):
        return now
    return there if there.utcoffset() == now.utcoffset() else now


def on_the_clock(wall: datetime, zone: tzinfo | None) -> datetime:
    """The moment at which the zone's clocks show `wall`. A time that they skip comes an hour later."""
    return wall.replace(tzinfo=zone).astimezone(UTC).astimezone(zone)
