"""The fsspec file system of a URI, with the credentials and endpoints that Beam's options give."""

import os
import sys
import threading
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from schemas.errors import UsageError

_Options = Mapping[str, Any]
_SILENT_SECONDS = 60

_options: dict[str, Any] = {}
# By process and bucket. A forked process must neither use nor close its parent's connections.
_opened: dict[tuple[int, str], Any] = {}
_opening = threading.Lock()


class WholeOnly(Exception):
    """A web server has answered a request for a range with the whole file."""


def configure(options: _Options) -> None:
    """Take Beam's options, as `get_all_options(drop_default=True)` gives them, for this process."""
    if options != _options:
        _options.clear()
        _options.update(options)
        _opened.clear()


def is_web(path: str) -> bool:
    """Say whether a path is the address of one file on a web server."""
    return path.startswith(("http://", "https://"))


def bucket_of(uri: str) -> str:
    """Return the URI of the bucket, Azure container or web server that a URI is in."""
    return "/".join(uri.split("/")[: 4 if uri.startswith("azfs://") else 3])


def locate(uri: str) -> tuple[Any, str]:
    """Return a URI's file system, and its path there."""
    scheme, _, path = uri.partition("://")
    if scheme not in _STORES:
        raise UsageError(f"{uri} is not on a known store; use one of {', '.join(_STORES)}")
    # A worker that Beam started has the job's options there.
    provider = sys.modules.get("apache_beam.options.value_provider")
    options = _options or (provider and provider.RuntimeValueProvider.runtime_options) or {}
    host, _, below = path.partition("/")
    key = (os.getpid(), "hdfs" if scheme == "hdfs" else f"{scheme}://{host}")
    with _opening:
        try:
            if key not in _opened:
                fresh = {"skip_instance_cache": True, "use_listings_cache": False}
                _opened[key] = _STORES[scheme](host, options, **fresh)
        except ImportError as error:
            extra = {"gs": "gcp", "azfs": "azure"}.get(scheme, scheme)
            advice = (
                f"in docbeam's folder, run pip install '.[{extra}]', and give it to the workers"
            )
            raise UsageError(f"{uri} needs the package {error.name}; {advice}") from error
    if scheme == "hdfs":
        return _opened[key], "/" + (below if options.get("hdfs_full_urls") else path)
    web_address = quote(uri, safe="%/:?#[]@!$&'()*+,;=")
    return _opened[key], web_address if is_web(uri) else below if scheme == "azfs" else path


def requirements() -> list[str]:
    """Return the packages, with their versions, of the stores that this process has used."""
    from importlib.metadata import version

    return [
        f"{name}=={version(name)}" for name in ("adlfs", "gcsfs", "s3fs") if name in sys.modules
    ]


def _s3(bucket: str, options: _Options, **settings: Any) -> Any:
    from s3fs import S3FileSystem

    client = {}
    if own := {name: options[name] for name in options if name.startswith(("s3_", "aws_"))}:
        from apache_beam.io.aws.clients.client_options import get_client_kwargs
        from apache_beam.options.pipeline_options import S3Options

        client = {**get_client_kwargs(own, S3Options), "api_version": own.get("s3_api_version")}
    return S3FileSystem(client_kwargs=client, **settings)


def _gcs(bucket: str, options: _Options, **settings: Any) -> Any:
    from gcsfs.core import GCSFileSystem
    from google.auth import default, impersonated_credentials

    token: Any = "anon" if os.environ.get("STORAGE_EMULATOR_HOST") else None
    if accounts := options.get("impersonate_service_account"):
        *delegates, account = accounts.split(",")
        scopes = ["https://www.googleapis.com/auth/cloud-platform"]
        impersonated: Any = impersonated_credentials.Credentials
        token = impersonated(default(scopes)[0], account, scopes, delegates)
    return GCSFileSystem(token=token, **settings)


def _azure(account: str, options: _Options, **settings: Any) -> Any:
    from adlfs import AzureBlobFileSystem
    from azure.identity.aio import DefaultAzureCredential

    class Blobs(AzureBlobFileSystem):  # type: ignore[misc]
        # fsspec's hook for paths. adlfs reads one as a URL, and so would cut `Invoice #2.pdf`.
        _strip_protocol = staticmethod(lambda path: path.lstrip("/"))

    if endpoint := options.get("blob_service_endpoint"):
        settings["account_host"] = endpoint.removeprefix("https://")
    if client_id := options.get("azure_managed_identity_client_id"):
        settings["credential"] = DefaultAzureCredential(managed_identity_client_id=client_id)
    secret = options.get("azure_connection_string")
    return Blobs(account, connection_string=secret, anon=False, **settings)


def _hdfs(first_name: str, options: _Options, **settings: Any) -> Any:
    from fsspec.implementations.webhdfs import WebHDFS

    host, port, user = (options.get(f"hdfs_{name}") for name in ("host", "port", "user"))
    if not (host and port and user):
        raise UsageError("hdfs:// needs --hdfs_host, --hdfs_port and --hdfs_user; give all three")
    return WebHDFS(host, int(port), user=user, **settings)


def _web(host: str, options: _Options, **settings: Any) -> Any:
    from aiohttp import ClientTimeout
    from fsspec.implementations.http import HTTPFileSystem

    client = {
        "auto_decompress": False,
        "headers": {"Accept-Encoding": "identity"},
        "raise_for_status": _check_answer,
        "timeout": ClientTimeout(sock_connect=_SILENT_SECONDS, sock_read=_SILENT_SECONDS),
        "trust_env": True,
    }
    return HTTPFileSystem(client_kwargs=client, encoded=True, **settings)


async def _check_answer(response: Any) -> None:
    if response.status == 200 and "Range" in response.request_info.headers:
        response.close()
        raise WholeOnly
    if response.status >= 400:
        response.close()
        kinds = {401: PermissionError, 403: PermissionError, 404: FileNotFoundError}
        raise kinds.get(response.status, OSError)(f"the server answered {response.status}")


_STORES: dict[str, Any] = {
    "s3": _s3,
    "gs": _gcs,
    "azfs": _azure,
    "hdfs": _hdfs,
    "https": _web,
    "http": _web,
}
