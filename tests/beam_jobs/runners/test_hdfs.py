import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

from tests.samples import page, titles, write


class WebHdfs(BaseHTTPRequestHandler):
    """As much of WebHDFS as a job uses, over a local folder."""

    def do_GET(self):
        address = urlsplit(self.path)
        query = dict(parse_qsl(address.query))
        path = self.server.root / unquote(address.path).removeprefix("/webhdfs/v1/")
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            status, body = 200, self.operate(path, query, data)
        except (FileNotFoundError, NotADirectoryError):
            status = 404
            body = {"RemoteException": {"exception": "FileNotFoundException", "message": "none"}}
        self.send_response(status)
        self.send_header("Location", f"http://127.0.0.1:{self.server.server_port}{self.path}")
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    do_PUT = do_POST = do_DELETE = do_GET

    def operate(self, path, query, data):
        match query["op"]:
            case "GETFILESTATUS":
                return {"FileStatus": status_of(path)}
            case "LISTSTATUS":
                return {"FileStatuses": {"FileStatus": list(map(status_of, path.iterdir()))}}
            case "OPEN":
                return path.read_bytes()[int(query["offset"]) :][: int(query["length"])]
            case "MKDIRS":
                path.mkdir(parents=True, exist_ok=True)
            case "CREATE" | "APPEND":
                with path.open("wb" if query["op"] == "CREATE" else "ab") as file:
                    file.write(data)
            case "DELETE":
                path.unlink(missing_ok=True)
            case "RENAME" if not (target := self.server.root / query["destination"][1:]).exists():
                shutil.move(path, target)
        return {}

    def log_message(self, *_):
        pass


def status_of(path):
    stored = path.stat()
    kind = "DIRECTORY" if path.is_dir() else "FILE"
    changed = stored.st_mtime_ns // 10**6
    return {
        "type": kind,
        "length": stored.st_size,
        "modificationTime": changed,
        "pathSuffix": path.name,
    }


def test_from_and_to_hdfs(docbeam, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), WebHdfs) as server:
        server.root = write(tmp_path, {"in/a.html": page("a"), "in/deep/b.html": page("b")})
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        command = ["extract", "hdfs://in/**/*.html", "--output=hdfs://out", "--hdfs_user=test"]
        command += ["--hdfs_host=127.0.0.1", f"--hdfs_port={server.server_port}"]
        done = docbeam(*command)
        assert done.status == 0, done.err
        assert titles(tmp_path / "out") == ["Page a", "Page b"]
        assert "Nothing to do" in docbeam(*command).err
        write(tmp_path, {"in/a.html": page("edited")})
        assert docbeam(*command).status == 0
        assert titles(tmp_path / "out") == ["Page b", "Page edited"]
        server.shutdown()
