"""Zoekt as a peer for scripts/compare: its indexer, and its server on the loopback address."""

import contextlib
import http.client
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time

RESULTS = 10
PASSAGE_LINES = 40
STARTUP_SECONDS = 120


class Zoekt:
    def __init__(self, indexer, server, index):
        self.indexer, self.server, self.index = indexer, server, index
        self.port = None

    @staticmethod
    def find(folder, index):
        """None if it is not installed and no folder was named."""
        commands = [shutil.which(name, path=folder) for name in ["zoekt-index", "zoekt-webserver"]]
        if not all(commands):
            return folder and sys.exit(f"{folder} lacks zoekt-index or zoekt-webserver")
        # Its ranking rests on symbols, so without them the comparison would be unfair.
        ctags = next(filter(None, map(shutil.which, ["universal-ctags", "ctags-universal", "ctags"])), None)
        os.environ.setdefault("CTAGS_COMMAND", ctags or "universal-ctags")
        return Zoekt(*commands, index)

    def index_command(self, roots):
        return [self.indexer, "-index", self.index, "-require_ctags", f"-parallelism={os.cpu_count()}", *roots]

    @contextlib.contextmanager
    def serving(self):
        with socket.create_server(("127.0.0.1", 0)) as spare:
            self.port = spare.getsockname()[1]
        command = [self.server, "-index", self.index, "-rpc", "-listen", f"127.0.0.1:{self.port}"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
            try:
                self.await_shards(server)
                yield
            finally:
                server.kill()

    def await_shards(self, server):
        """The server answers before it has loaded them all, and counts that as a crash."""
        deadline = time.monotonic() + STARTUP_SECONDS
        while server.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(ConnectionError):
                body = self.ask("file:.", {"EstimateDocCount": True})
                if body and not json.loads(body)["Result"]["Crashes"]:
                    return
            time.sleep(0.2)
        sys.exit("Zoekt's server did not start")

    def ask(self, query, options):
        """The body of the answer, or None if the query is refused."""
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("POST", "/api/search", json.dumps({"Q": query, "Opts": options}))
            response = connection.getresponse()
            body = response.read()
            return body if response.status == 200 else None

    def time_all_matches(self, regex):
        """Seconds until the last byte of the answer, which is not decoded."""
        no_limit = 1 << 30
        options = {"ShardMaxMatchCount": no_limit, "TotalMaxMatchCount": no_limit, "MaxWallTime": 600 * 10**9}
        start = time.perf_counter()
        if self.ask(f"case:yes content:{quoted(regex)}", options) is None:
            sys.exit(f"Zoekt refused {regex}")
        return time.perf_counter() - start

    def ways_to_rank(self):
        """Each way in which someone who knows Zoekt might put a query, under each of its scorers."""

        def words(query, prefix=""):
            return " ".join(prefix + quoted(word) for word in re.findall(r"\w+", query))

        forms = {
            "as typed": lambda query: query,
            "any case": lambda query: f"case:no {words(query)}",
            "`sym:`": lambda query: words(query, "sym:"),
            "one `sym:` regex": lambda query: "case:no sym:" + quoted("_?".join(re.findall(r"[^\W_]+", query))),
            "any word": lambda query: " or ".join(words(query).split()),
        }
        return {
            name + ", BM25" * bm25: lambda query, form=form, bm25=bm25: self.ranked(form(query), bm25)
            for name, form in forms.items()
            for bm25 in [False, True]
        }

    def ranked(self, query, bm25):
        """The first files, each as a passage's worth of lines around every one of its matches."""
        body = self.ask(query, {"MaxDocDisplayCount": RESULTS, "UseBM25Scoring": bm25})
        files = body and json.loads(body)["Result"]["Files"] or []

        def around(file, match):
            first = match["LineNumber"] - PASSAGE_LINES // 2
            return f"{file['Repository']}/{file['FileName']}", first, first + PASSAGE_LINES - 1

        return [[around(file, match) for match in file["LineMatches"] or []] for file in files[:RESULTS]]


def quoted(regex):
    return '"' + regex.replace("\\", "\\\\").replace('"', '\\"') + '"'
