"""A real Ollama server on loopback, with a model just large enough to prove the protocol."""

import json
import os
import shutil
import signal
import socket
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.support.models import LANGUAGE_MODEL, cached_model
from tests.support.needs import need

MODEL = "smollm2"
START_SECONDS = 120
TEMPLATE = "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n"


def find_ollama():
    """On PATH, or where .ci/models installs it."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    program = shutil.which("ollama") or shutil.which("ollama", path=cache / "letrachica-tools/ollama/bin")
    need(program, "Ollama is not installed; run .ci/models")
    return program


@contextmanager
def running_ollama(folder):
    """Yield the server's address. All its files stay in `folder`."""
    program, weights = find_ollama(), cached_model(LANGUAGE_MODEL)
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "OLLAMA_HOST": f"127.0.0.1:{port}"}
    environment |= {"OLLAMA_NO_CLOUD": "1", "OLLAMA_NUM_PARALLEL": "1"}
    with (folder / "ollama.log").open("wb") as log:
        server = subprocess.Popen([program, "serve"], env=environment, stdout=log, stderr=log, start_new_session=True)
    try:
        _wait_for(server, port, folder / "ollama.log")
        _import_model(program, weights, folder, environment)
        yield f"http://127.0.0.1:{port}"
    finally:
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)  # its own group, which holds the model's runner too
        server.wait()
        shutil.rmtree(folder / ".ollama", ignore_errors=True)


def _wait_for(server, port, log):
    deadline = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
            return
        time.sleep(0.1)
    raise RuntimeError(f"Ollama did not start: {log.read_text()[-2000:]}")


def _import_model(program, weights, folder, environment):
    # Ollama refuses the links of which the Hugging Face cache is made.
    copy = shutil.copytree(weights, folder / "weights", ignore=shutil.ignore_patterns("onnx", "runs"))
    # One thread, since several spin against each other on a busy machine.
    modelfile = f'FROM {copy}\nTEMPLATE """{TEMPLATE}"""\nPARAMETER stop <|im_end|>\nPARAMETER num_thread 1\n'
    (folder / "Modelfile").write_text(modelfile)
    done = subprocess.run([program, "create", MODEL], cwd=folder, env=environment, capture_output=True, check=False)
    shutil.rmtree(copy)
    assert done.returncode == 0, done.stderr


@contextmanager
def scripted_ollama(reply, described=None):
    """A stand-in, for the faults that a real server cannot be made to show. Yield its address and the chats it got.

    `reply(chat)` gives the model's words, or a status and a whole body. `described` is the answer to /api/show.
    """
    chats = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            answer = (200, described or {"model_info": {}})
            if self.path == "/api/chat":
                chats.append(request)
                answer = reply(request)
            if isinstance(answer, str):
                answer = (200, {"message": {"role": "assistant", "content": answer}, "done_reason": "stop"})
            with suppress(OSError):
                self.send_response(answer[0])
                self.end_headers()
                self.wfile.write(json.dumps(answer[1]).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", chats
        finally:
            server.shutdown()


@contextmanager
def dead_server(*, listening=False):
    """An address of ours that refuses connections or, if `listening`, takes them and says nothing."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        if listening:
            held.listen()
        yield f"http://127.0.0.1:{held.getsockname()[1]}"
