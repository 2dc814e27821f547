"""How busy this machine is."""

import json
from pathlib import Path

import psutil

from graph_agent.tools.base import read_only_tool
from graph_agent.tools.builtin.processes import readable_processes

SAMPLE_SECONDS = 0.3
TOP_PROCESSES = 3
GB = 1024**3


def load_status(cpu_pct: float, memory_pct: float) -> str:
    busiest = max(cpu_pct, memory_pct)
    return "overloaded" if busiest >= 95 else "busy" if busiest >= 80 else "healthy"


def _read_load() -> str:
    """Read this machine's current CPU usage, free memory (RAM), disk space and top processes."""
    # psutil reports use since its previous reading, so the first one only starts the clock.
    list(readable_processes("cpu_percent"))
    cpu = psutil.cpu_percent(interval=SAMPLE_SECONDS)
    processes = [
        {
            "name": info["name"] or f"process {info['pid']}",
            "cpu_pct": round(info["cpu_percent"] or 0),
            "memory_mb": info["memory_info"].rss >> 20,
        }
        for info in readable_processes("name", "cpu_percent", "memory_info")
        if info["pid"] and info["memory_info"]
    ]
    processes.sort(key=lambda process: (process["cpu_pct"], process["memory_mb"]), reverse=True)
    memory, disk = psutil.virtual_memory(), psutil.disk_usage(str(Path.home()))
    return json.dumps(
        {
            "cpu_usage_pct": cpu,
            "memory_available_gb": round(memory.available / GB, 1),
            "memory_total_gb": round(memory.total / GB, 1),
            "status": load_status(cpu, memory.percent),
            "disk_free_gb": round(disk.free / GB, 1),
            "disk_total_gb": round(disk.total / GB, 1),
            "top_processes": processes[:TOP_PROCESSES],
        }
    )


get_system_load = read_only_tool(
    _read_load,
    "get_system_load",
    briefing="You can see this machine: for its CPU, memory, disk or programs, call a function.",
)
