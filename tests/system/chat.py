"""A language model on loopback, with OpenAI's chat API, for examples/conversations/negotiation.py."""

import contextlib
import json
import re
from http.server import BaseHTTPRequestHandler

from service import Service

KEY = "sk-not-a-real-key-0123456789"


class Chat(Service):
    """A buyer's offers are 60, 80, 100..., and a seller's 140, 120, 100... The question "buy 2" follows two offers."""

    def __init__(self):
        super().__init__()
        self.quotes_key_in = None
        self.variables = {
            "OPENAI_BASE_URL": f"http://127.0.0.1:{self.server_address[1]}/v1",
            "OPENAI_MODEL": "haggler",
            "OPENAI_API_KEY": KEY,
            "no_proxy": "127.0.0.1",
        }

    def finish_request(self, connection, address):
        with contextlib.suppress(OSError):  # the asker may have been killed
            _Completion(connection, address, self)


class _Completion(BaseHTTPRequestHandler):
    def do_POST(self):
        body, key = json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.headers["Authorization"]
        assert (self.path, body["model"], key) == ("/v1/chat/completions", "haggler", f"Bearer {KEY}")
        rules, offers = (each["content"] for each in body["messages"])
        side, count = re.search("You (buy|sell)", rules)[1], offers.count("\n")
        self.server.hold(f"{side} {count}")
        price = 60 + 10 * count if side == "buy" else 150 - 10 * count
        text = json.dumps({"price": price, "words": key if self.server.quotes_key_in == "answer" else "Well?"})
        self.send_response(*((401, f"Wrong key: {key}") if self.server.quotes_key_in == "error" else (200,)))
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": text}}]}).encode())

    def log_message(self, *_):
        pass
