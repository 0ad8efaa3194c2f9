"""The viewer's web server, without a browser."""

import csv
import http.client
import json
import re
import signal
import socket
import time
from urllib.parse import parse_qs, urlsplit

import pytest
from faults import PATIENT, SMALL_GAME, finish, puppet, start
from harness import MUSTER, PATIENCE_S, ROOT, until
from traces import TRACE, json_lines, lone_muster, messages, module_muster

LINGER_S = 5  # for which the server of an ended run waits for a page, from the page's last request


class Site:
    def __init__(self, url, server=None):
        self.server = server
        self.port = urlsplit(url).port
        [self.token] = parse_qs(urlsplit(url).query)["token"]

    def ask(self, path, body=None, method=None, **headers):
        """Returns the status and the content. A header that is None is left out."""
        headers = {"X-Muster-Token": headers.pop("token", self.token), **headers}
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_S)
        try:
            sent = {name: text for name, text in headers.items() if text is not None}
            connection.request(method or ("GET" if body is None else "POST"), path, body, sent)
            response = connection.getresponse()
            content = response.read()
            return response.status, json.loads(content) if "json" in response.headers["Content-Type"] else content
        finally:
            connection.close()

    def settled(self, path, body=None):
        """A busy machine can make the server give up on a question to the run, which is then asked again."""

        def attempt():
            status, content = self.ask(path, body)
            gave_up = body is None and (status == 409 or (isinstance(content, dict) and content.get("state") == "lost"))
            return not gave_up and (status, content)

        return until(attempt, f"the run answers {path}")

    def get(self, path, body=None):
        status, content = self.settled(path, body)
        assert status == 200, content
        return content

    def control(self, command, **fields):
        return self.get("/api/control", json.dumps({"command": command, **fields}))

    def await_traffic(self):
        until(lambda: self.control("step") and self.get("/api/now?routine=1")["messages"], "it hears the traffic")


def view(muster, *words, program=MUSTER):
    server = muster.spawn([program, "view", *words])
    until(lambda: server.stdout.endswith("\n") or server.process.poll() is not None, "the URL is printed")
    assert server.stdout, server.stderr
    return Site(server.stdout.strip(), server)


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """The server of a trace, the trace, and the run's status at tick 130."""
    with module_muster(tmp_path_factory) as muster:
        run, control = start(muster, *SMALL_GAME, "--record", TRACE)
        control("step", count=130)
        control.change(kill="red-steward")
        status = control("status")
        control("step", count=10)
        finish(run, control)
        yield view(muster, TRACE, "--port", 0), muster.folder / TRACE, status


def test_trace_is_served_as_it_was_live(muster, recorded):
    site, trace, status = recorded
    run = site.get("/api/run")
    assert [run[key] for key in ("mode", "name", "first_tick", "last_tick", "complete")] == [
        "trace",
        "run",
        0,
        140,
        True,
    ]
    assert (len(run["agents"]), "snapshot" in run, bool(run["scenery"]["meshes"])) == (6, False, True)
    ticks = site.get("/api/ticks?from=120&count=64&routine=1")["ticks"]
    assert [tick["tick"] for tick in ticks] == list(range(120, 141))
    for key in ("tick", "digest", "metrics", "entities", "agents_down"):
        assert ticks[10][key] == status[key]
    assert [message for tick in ticks for message in tick["messages"]] == messages(muster, trace, "--ticks", "120..")
    [opening] = site.get("/api/ticks")["ticks"]
    assert opening["messages"] == messages(muster, trace, "--ticks", 0, "--exclude", ",".join(run["routine"]))
    inspected = muster.json("inspect", "red-runner-1", trace, "--tick", 50)
    assert site.get("/api/agent?name=red-runner-1&tick=50") == inspected


def test_a_trace_gives_the_ticks_at_which_a_metric_changes(recorded):
    site = recorded[0]
    ticks = [tick for start in (0, 64, 128) for tick in site.get(f"/api/ticks?from={start}&count=64")["ticks"]]
    done = [[team["done"] for team in tick["metrics"]["teams"].values()] for tick in ticks]
    changed = [{"tick": t, "metrics": ticks[t]["metrics"]} for t in range(5, 141) if t == 5 or done[t] != done[t - 1]]
    assert len(changed) > 1
    assert site.get("/api/changes?path=teams.*.done&from=5") == {"samples": changed, "to": 140}
    assert site.get("/api/changes?path=teams.*.don&from=5")["samples"] == changed[:1]


def test_a_live_run_that_records_has_its_past(muster):
    run, control = start(muster, *SMALL_GAME, "--record", TRACE)
    site = view(muster, "--port", 0)
    past = {}
    for tick in (10, 30):
        control("step", count=20)
        past[tick] = site.get(f"/api/agent?name=red-runner-1&tick={tick}")
    award = messages(muster, TRACE, "--performative", "accept-proposal")[-1]["id"]
    why = site.get(f"/api/why?id={award}")
    assert site.settled("/api/why?id=999999")[0] == site.settled("/api/agent?name=red-runner-1&tick=99")[0] == 400
    finish(run, control)
    assert past == {tick: muster.json("inspect", "red-runner-1", TRACE, "--tick", tick) for tick in past}
    assert why == {"chain": json_lines(muster("why", award, TRACE, "--json")), "goes_on": False, "recorded": True}


def test_a_trace_is_sampled_at_a_stride(recorded):
    site = recorded[0]
    assert (
        site.get("/api/ticks?from=100&count=9&every=15")["ticks"]
        == site.get("/api/ticks?from=100&count=41")["ticks"][::15]
    )
    assert site.get("/api/levels?from=1&count=2&every=64")["ticks"] == [{"tick": t, "entities": []} for t in (1, 65)]


def test_bad_requests_of_a_trace_say_why(recorded):
    for path, expected, cause in [
        ("/api/ticks?from=141", 400, "from 0 to 140"),
        ("/api/ticks?from=x", 400, "from:"),
        ("/api/levels?every=0", 400, "every:"),
        ("/api/metrics?from=141", 400, "from 0 to 140"),
        ("/api/ticks?count=65", 400, "count:"),
        ("/api/agent?name=red-stewrd", 400, 'did you mean "red-steward"'),
        ("/api/agent?name=%ff%1b", 400, "no agent"),
        ("/api/agent?name=red-steward&tick=141", 400, "no tick 141"),
        ("/api/why", 400, "id:"),
        ("/api/why?id=999999", 400, "no message #999999"),
        ("/api/why?id=1&depth=41", 400, "depth:"),
        ("/api/changes?from=141", 400, "from 0 to 140"),
        ("/api/now", 404, "no such route"),
    ]:
        status, content = recorded[0].ask(path)
        assert (status, cause in content["error"]) == (expected, True), content
    assert recorded[0].ask("/api/control", '{"command": "pause"}')[0] == 404


def test_only_the_page_itself_may_use_the_api(recorded):
    site = recorded[0]
    here = f"127.0.0.1:{site.port}"
    for token in (None, "", site.token[:-1], site.token[:-1] + "x", site.token + "0"):
        assert site.ask("/api/run", token=token)[0] == 403
    assert site.ask(f"/api/run?token={site.token}", token=None)[0] == 403
    for path in ("/", "/api/run"):
        for host in ("other.test", "127.0.0.1.other.test", "localhost.other.test:80", f"{here}@other.test"):
            assert site.ask(path, Host=host)[0] == 403
        for origin in ("http://other.test", "null", "http://127.0.0.1:1", f"https://{here}"):
            assert site.ask(path, Origin=origin)[0] == 403
        assert site.ask(path, Origin=f"http://{here}")[0] == 200
        assert site.ask(path, Host="localhost:8000", Origin="http://localhost:8000")[0] == 200


def test_a_proxy_is_let_in_only_when_it_is_named(muster, recorded):
    hub = {"Host": "hub.test", "Origin": "https://hub.test"}
    for headers in (hub, {"Origin": hub["Origin"]}):
        status, content = recorded[0].ask("/api/run", **headers)
        assert status == 403 and "--proxy-url" in content["error"]

    server = view(muster, recorded[1], "--port", 0, "--proxy-url", "https://Hub.test:443/ann%40lab/{port}").server
    port, token = re.fullmatch(r"https://Hub.test:443/ann%40lab/(\d+)/\?token=(\w+)\n", server.stdout).groups()
    site = Site(f"http://127.0.0.1:{port}/?token={token}")
    for prefix in ("", f"/ann%40lab/{port}"):
        assert site.ask(f"{prefix}/", **hub)[0] == 200
        for headers in (hub, {"Origin": hub["Origin"]}, {}):
            assert site.ask(f"{prefix}/api/run", **headers)[0] == 200
        assert site.ask(f"{prefix}/api/run", token=None, **hub)[0] == 403
    for origin in ("http://hub.test", "https://hub.test:8443", "https://hub.test.other.test", "https://other.test"):
        assert site.ask("/api/run", Host="hub.test", Origin=origin)[0] == 403
    assert site.ask("/api/run", Host="hub.test.other.test")[0] == 403


def test_run_with_view_lets_its_proxy_in(muster):
    url = muster.json("run", *SMALL_GAME, "--paused", "--detach", "--view", "--proxy-url", "https://hub.test/{port}/")[
        "view"
    ]
    site = Site(url.replace("https://hub.test/", "http://127.0.0.1:"))
    assert site.ask(f"/{site.port}/", Host="hub.test", Origin="https://hub.test")[0] == 200
    muster("stop")


def test_a_bad_proxy_url_is_refused(muster, recorded):
    for url, cause in [
        ("hub.test/{port}/", "expected an address"),
        ("https://hub.test/{port}/?a=1", "no query"),
        ("https://hub.test:99999/{port}/", "expected an address"),
        ("https://hub.test/viewer/", "give the --port"),
    ]:
        assert cause in muster("view", recorded[1], "--proxy-url", url, status=2).stderr
    assert "goes with --view" in muster("run", *SMALL_GAME, "--proxy-url", "https://hub.test/", status=2).stderr


def test_only_the_files_of_the_page_are_served(recorded):
    site = recorded[0]
    assert site.ask("/", token=None) == (200, (ROOT / "viewer" / "page" / "index.html").read_bytes())
    assert b"THREE" in site.get("/three.js")
    beside = "tests/viewer/support.js"
    assert (ROOT / beside).exists()
    for path in (f"/../../{beside}", f"/%2e%2e/%2e%2e/{beside}", f"/..%2f..%2f{beside}", f"/{ROOT / beside}", "/no.js"):
        assert site.ask(path)[0] == 404
    assert site.ask("/", method="DELETE")[0] == 405


def test_trace_is_viewed_with_no_other_program_until_ctrl_c(muster, recorded):
    muster.write(TRACE, recorded[1].read_bytes()[:-100])
    site = view(muster, TRACE, "--port", 0, program=lone_muster(muster))
    assert site.get("/api/run")["complete"] is False
    assert site.token != recorded[0].token
    site.server.process.send_signal(signal.SIGINT)
    assert "cut short" in site.server.finish().stderr


def test_busy_port_is_an_error_only_if_it_was_asked_for(muster, recorded):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        for words in (("view", recorded[1]), ("run", *SMALL_GAME, "--view")):
            assert f"port {port}: Address already in use" in muster(*words, "--port", port, status=1).stderr
    assert muster.processes() == []
    first, second = view(muster, recorded[1]), view(muster, recorded[1])
    assert first.port != second.port
    assert first.get("/api/run") == second.get("/api/run")


def test_live_run_is_shown_and_driven(muster):
    run, control = start(muster, *SMALL_GAME, "--record", TRACE)
    site = view(muster, "--port", 0)
    assert [site.get("/api/run")[key] for key in ("mode", "name", "world")] == ["live", "test", "testbed"]
    site.await_traffic()
    after = control("status")["messages"]
    until(lambda: site.get("/api/now")["last_id"] == after, "it has caught up")
    tick = control("status")["tick"]
    assert site.control("step", count=5) == {"tick": tick + 5, "paused": True}
    site.control("kill", agent="red-steward")
    site.control("speed", speed=2)
    status = control("status")
    until(lambda: site.get("/api/now")["last_id"] == status["messages"], "it has caught up")
    now = site.get(f"/api/now?after={after}&routine=1")
    assert (now["state"], now["missed"], now["speed"], now["agents_down"]) == ("paused", 0, 2, ["red-steward"])
    assert (now["digest"], now["entities"], len(now["processes"])) == (status["digest"], status["entities"], 7)
    assert site.get("/api/agent?name=red-runner-1") == muster.json("inspect", "red-runner-1")
    site.control("restart", agent="red-steward", fresh=True)
    assert (control.ps()["red-steward"]["state"], control.memory("red-steward")) == ("up", {})

    for body, expected in [
        ("{", 400),
        ("[]", 400),
        ('{"command": "stop"}', 400),
        ('{"command": "change", "event": {"tick": 0, "kill": "red-steward"}}', 400),
        ('{"command": "step", "count": -1}', 400),
        ('{"command": "speed", "speed": "high"}', 400),
        ('{"command": "kill", "agent": "nobody"}', 400),
        ('{"command": "kill"}', 400),
        ('{"command": "step"}' + " " * 5000, 413),
    ]:
        assert site.ask("/api/control", body)[0] == expected, body
    for wrong in ({"token": None}, {"Origin": "http://other.test"}, {"Host": "other.test"}):
        assert site.ask("/api/control", '{"command": "step"}', **wrong)[0] == 403
    for path, expected in [("/api/agent?name=no", 400), ("/api/now?after=-1", 400), ("/api/ticks", 404)]:
        assert site.settled(path)[0] == expected
    assert (control("status")["tick"], control("status")["agents_down"]) == (status["tick"], [])

    assert site.control("resume")["paused"] is False
    assert site.get("/api/now")["state"] == "running"
    assert site.control("pause")["paused"] is True
    finish(run, control)
    site.server.finish()
    assert now["messages"] == messages(muster)[after : status["messages"]]


def charted(site):
    """The rows of the whole history, asked for in pieces as the page does."""
    rows, last = {}, site.get("/api/run").get("last_tick")
    tick = 0
    while (last is None or tick <= last) and (part := site.get(f"/api/metrics?from={tick}"))["count"]:
        for i in range(part["count"]):
            row = {name: each[i] for name, each in part["series"].items() if each[i] is not None}
            rows[part["from"] + i * part["every"]] = row
        tick = part["from"] + part["count"] * part["every"]
    return rows


def test_the_history_of_the_metrics_is_the_series_live_after_kills_and_in_the_trace(muster):
    run, control = start(muster, *SMALL_GAME, *PATIENT, "--record", TRACE, "--series", "run.csv")
    for count in (700, 400, 3):
        control("step", count=count)
        control.kill_9("environment")
    live = charted(view(muster, "--port", 0))
    finish(run, control)
    with (muster.folder / "run.csv").open() as lines:
        rows = [
            {name: float(text) for name, text in row.items() if text[-1:].isdigit()} for row in csv.DictReader(lines)
        ]
    expected = {row.pop("tick"): row for row in rows[::2]}  # 1,104 samples would be too many
    assert len(expected) == 552 and expected[0] != expected[1102]
    assert live == expected
    assert charted(view(muster, TRACE, "--port", 0)) == expected


def test_a_released_trace_is_charted(muster):
    site = view(muster, ROOT / "tests/released/own.trace", "--port", 0)
    run = site.get("/api/run")
    assert list(charted(site)) == list(range(run["first_tick"], run["last_tick"] + 1))


def run_with_view(muster):
    run = muster.start("run", *SMALL_GAME, *PATIENT, "--view", "--port", 0, "--paused", "--json")
    run.wait_for("token=")
    site = Site(re.search(r"http://\S+", run.stderr)[0])
    assert site.get("/api/run")["mode"] == "live"
    muster("add", "late", "--role", "puppet", "--", *puppet()["command"])  # after which the server forgets the setting
    site.await_traffic()
    return run, site


def test_run_with_view_tells_the_page_of_its_end(muster):
    run, site = run_with_view(muster)
    muster.start("stop")
    last = until(lambda: (now := site.ask("/api/now")[1]).get("state") == "ended" and now, "the page hears of the end")
    assert (last["history"]["from"], last["history"]["count"]) == (0, last["tick"] + 1)
    assert (last["tick"], last["digest"]) == (run.json()["ticks"], run.json()["digest"])
    until(lambda: not muster.processes(), "the server has gone with the run")


def test_run_with_view_waits_for_a_page_that_is_too_busy_to_ask(muster):
    run, site = run_with_view(muster)
    before = time.monotonic()
    site.get("/api/now")
    muster.start("stop")
    run.finish()
    assert time.monotonic() - before >= LINGER_S  # a lower bound, which a busy machine cannot break
    until(lambda: not muster.processes(), "the server has gone with the run")
