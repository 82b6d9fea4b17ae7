import socket
import ssl
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2
import pytest

from mtc.records.users import create_user
from mtc.store.tables import Role
from mtc.web.csrf import SESSION_COOKIE, form_token
from tests.support import require, wait_for

DEPLOY = Path(__file__).parents[2] / "deploy"


def adapted(name, replacements):
    text = (DEPLOY / name).read_text()
    for shipped, here in replacements.items():
        assert shipped in text
        text = text.replace(shipped, str(here))
    return text


@pytest.mark.parametrize("unit", ["mtc.service", "mtc-worker.service"])
def test_systemd_takes_the_unit_without_a_remark(unit, tmp_path):
    (tmp_path / unit).write_text(adapted(unit, {"/opt/mtc/bin/mtc": sys.executable}))

    done = subprocess.run([require("systemd-analyze"), "verify", tmp_path / unit], capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
    assert unit not in done.stderr


def free_ports(count):
    listeners = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [listener.getsockname()[1] for listener in listeners]
    for listener in listeners:
        listener.close()
    return ports


@contextmanager
def running(*command):
    with subprocess.Popen(list(map(str, command))) as process:
        try:
            yield
        finally:
            process.terminate()


def write_proxy(folder, plain, secure, behind):
    key_options = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", "mtc.key"]
    names = ["-subj", "/CN=mtc", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(
        [require("openssl"), "req", "-x509", *key_options, *names, "-out", "mtc.pem"], cwd=folder, check=True
    )
    here = {"listen 80": f"listen 127.0.0.1:{plain}", "listen 443": f"listen 127.0.0.1:{secure}", ":8000": f":{behind}"}
    site = adapted("nginx.conf", here | dict.fromkeys(("/etc/ssl/certs", "/etc/ssl/private", "/var/log/nginx"), folder))
    scratch = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    main = f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {scratch} {site} }}"
    (folder / "nginx.conf").write_text(main)


def test_a_clerk_works_through_the_proxy_with_tls(office, tmp_path):
    plain, secure, behind = free_ports(3)
    write_proxy(tmp_path, plain, secure, behind)
    create_user(office, None, login="ewa", password="długie hasło do próby", role=Role.REGISTRY)
    trust = ssl.create_default_context(cafile=tmp_path / "mtc.pem")

    def is_ready():
        with suppress(httpx2.TransportError):
            return browser.get("/healthz").is_success

    def post(path, files=None, **fields):
        return browser.post(path, data={"csrf": form_token(browser.cookies[SESSION_COOKIE]), **fields}, files=files)

    with (
        running(require("nginx"), "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"),
        running(sys.executable, "-m", "mtc", "serve", "--port", behind, "--home", office.settings.home),
        httpx2.Client(base_url=f"https://127.0.0.1:{secure}", verify=trust, trust_env=False, timeout=120) as browser,
    ):
        wait_for(is_ready)
        assert browser.get(f"http://127.0.0.1:{plain}/x").headers["location"] == "https://127.0.0.1/x"
        assert "max-age" in browser.get("/login").headers["strict-transport-security"]
        assert "secure" in post("/login", login="ewa", password="długie hasło do próby").headers["set-cookie"].lower()
        post("/mail/upload", files={"files": ("skan.bin", bytes(3 << 20))})
        assert len(browser.get("/documents/1/original").content) == 3 << 20
        assert browser.get("/search", params={"q": "Kowalska"}).is_success

    log = (tmp_path / "mtc.access.log").read_text()
    assert "GET /search 200" in log
    assert "Kowalska" not in log
