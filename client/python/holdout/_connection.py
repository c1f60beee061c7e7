"""The channels, and how a call is tried, retried and reported."""

import contextlib
import os
import random
import secrets
import ssl
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import grpc
from google.protobuf.message import Message

from holdout import errors
from holdout._settings import Settings
from holdout._terms import in_python_terms
from holdout.answers import Budget
from holdout.files import Upload
from holdout.standings import Allowance
from holdout.v1 import (
    analyst_service_pb2,
    benchmark_service_pb2,
    competition_pb2,
    competition_service_pb2,
    model_run_service_pb2,
    owner_service_pb2,
    types_pb2,
)

M = TypeVar("M", bound=Message)
T = TypeVar("T")

# Each method has a request type of its own.
_PATHS = {
    method.input_type.full_name: f"/{service.full_name}/{method.name}"
    for module in (
        analyst_service_pb2,
        benchmark_service_pb2,
        competition_service_pb2,
        model_run_service_pb2,
        owner_service_pb2,
    )
    for service in module.DESCRIPTOR.services_by_name.values()
    for method in service.methods
}
_ERRORS: dict[str, type[errors.HoldoutError]] = {
    "INVALID_ARGUMENT": errors.InvalidInput,
    "NOT_FOUND": errors.InvalidInput,
    "ALREADY_EXISTS": errors.InvalidInput,
    "FAILED_PRECONDITION": errors.InvalidInput,
    "UNAUTHENTICATED": errors.NotAllowed,
    "PERMISSION_DENIED": errors.NotAllowed,
    "RESOURCE_EXHAUSTED": errors.Throttled,
    "UNAVAILABLE": errors.Unavailable,
    "DEADLINE_EXCEEDED": errors.Unavailable,
}
_HEALTH = "/grpc.health.v1.Health/Check"
_MAX_REQUEST_BYTES = 3_000_000  # gRPC's own refusal of a longer one would look like a limit met.


def or_random(request_id: str | None) -> str:
    if request_id == "":  # Most likely a variable that is not set.
        raise errors.InvalidInput("request_id is empty. Leave it out for a random one.")
    return request_id or f"r-{secrets.token_hex(12)}"


@contextlib.contextmanager
def naming(request_id: str) -> Iterator[None]:
    """Gives the id to an interrupt, or to a warning that is raised, as the call may be paid for."""
    try:
        yield
    except (KeyboardInterrupt, errors.HoldoutWarning) as error:
        note = f"A repeat with request_id={request_id!r} is charged only once."
        vars(error).update(request_id=request_id, __notes__=[note])
        raise


class Connection:
    """Safe between threads. A call that is `once` is not sent again after it may have arrived."""

    def __init__(self, settings: Settings, timeout: float, retry_for: float) -> None:
        if not timeout > 0:
            raise errors.InvalidInput("The timeout must be above 0.")
        self.server = settings.server
        self.timeout = timeout
        self._retry_for = retry_for
        self._metadata = [("authorization", f"Bearer {settings.token}")] if settings.token else []
        self._metadata.append(("holdout-terms", "marked"))
        self._channels = [_open(part.strip(), settings) for part in settings.server.split(",")]
        self._current = random.SystemRandom().randrange(len(self._channels))
        # Is called while a model run is awaited, with the name of its benchmark or competition.
        self.need_runner: Callable[[str], None] = lambda name: None

    def close(self) -> None:
        for channel in self._channels:
            channel.close()

    def is_serving(self) -> bool:
        def check(channel: Any, options: dict[str, Any]) -> bool:
            reply: bytes = channel.unary_unary(_HEALTH)(b"", **options)
            return reply == b"\x08\x01"  # HealthCheckResponse(status=SERVING)

        return self._retry(check)

    def call(self, request: Message, reply: type[M], *, once: bool = False) -> M:
        def send(channel: Any, options: dict[str, Any]) -> M:
            method = channel.unary_unary(_path(request), _serialize, reply.FromString)
            result: M = method(request, **options)
            return result

        return _warned(self._retry(send, request, once))

    def upload(self, first: Message, file: Upload, reply: type[M], *, once: bool = False) -> M:
        def send(channel: Any, options: dict[str, Any]) -> M:
            method = channel.stream_unary(_path(first), _serialize, reply.FromString)
            result: M = method(file.messages(first), **options)
            return result

        return _warned(self._retry(send, first, once))

    def exchange(
        self, first: Message, file: Upload | None, reply: type[M], receive: Callable[[M], None]
    ) -> None:
        """Passes each reply to `receive`, from the first again after a retry."""

        def send(channel: Any, options: dict[str, Any]) -> None:
            method = channel.stream_stream(_path(first), _serialize, reply.FromString)
            replies = method(file.messages(first) if file else iter([first]), **options)
            try:
                for each in replies:
                    receive(each)
            finally:
                replies.cancel()

        self._retry(send, first)

    def pages(self, request: Any, reply: type[M]) -> Iterator[M]:
        while True:
            page: Any = self.call(request, reply)
            yield page
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    def _retry(
        self,
        attempt: Callable[[Any, dict[str, Any]], T],
        request: Message | None = None,
        once: bool = False,
    ) -> T:
        if request is not None and request.ByteSize() > _MAX_REQUEST_BYTES:
            raise errors.InvalidInput(f"The request is longer than {_MAX_REQUEST_BYTES} bytes.")
        if once:
            self.is_serving()  # This does the waiting, and settles on a server that replies.
        deadline = time.monotonic() + self.timeout
        give_up = deadline
        failures = 0
        while True:
            place = self._current
            options = {"metadata": self._metadata, "timeout": deadline - time.monotonic()}
            try:
                return attempt(self._channels[place], options)
            except grpc.RpcError as failure:
                error, replied = _translated(failure), bool(_details(failure))
            if error.reason == "BUSY":  # A longer wait, at random, spreads a crowd out.
                wait = float(error.facts["retry_after_seconds"]) * random.SystemRandom().uniform(
                    1, 2
                )
                if time.monotonic() + wait < deadline:
                    time.sleep(wait)
                    continue
            if error.reason == "DISK_FULL" or not isinstance(error, errors.Unavailable):
                raise error
            self._current = (place + 1) % len(self._channels)
            failures += 1
            give_up = min(give_up, time.monotonic() + self._retry_for)
            pause = min(0.01 * 2 ** min(failures, 6), 0.5)
            patient = time.monotonic() + pause < give_up or failures < len(self._channels)
            if once or error.code != "UNAVAILABLE" or not patient:
                raise self._explained(error, request, once, replied)
            _wait(self._channels[self._current], pause)

    def _explained(
        self, error: errors.Unavailable, request: Any, once: bool, replied: bool
    ) -> errors.Unavailable:
        message = (
            str(error) if replied else f"No reply came from a server at {self.server} ({error})."
        )
        query = getattr(request, "query", request)
        if once:
            message += " The change may have been made. Look at the ledger before you repeat it."
        elif getattr(query, "request_id", "") and not getattr(query, "validate_only", False):
            error.request_id = query.request_id
            message += f" A repeat with request_id={error.request_id!r} is charged only once."
        elif not replied:
            message += " Check its address, and whether it needs tls=True or tls_ca."
        error.args = (message,)
        return error


def _open(address: str, settings: Settings) -> Any:
    if not address or address.startswith(("http:", "https:")):
        raise errors.InvalidInput(f"A server is HOST:PORT, as in 127.0.0.1:50051, not {address!r}.")
    options = [
        ("grpc.max_receive_message_length", -1),
        ("grpc.initial_reconnect_backoff_ms", 100),
        ("grpc.max_reconnect_backoff_ms", 500),
        ("grpc.min_reconnect_backoff_ms", 5000),  # In fact the time to connect.
        ("grpc.use_local_subchannel_pool", 1),
    ]
    if "," in settings.server:  # A frozen replica then counts as unavailable.
        options += [("grpc.keepalive_time_ms", 15_000), ("grpc.http2.max_pings_without_data", 0)]
    if address.startswith(("127.", "localhost:", "[::1]:")):
        options.append(("grpc.enable_http_proxy", 0))
    if not settings.tls and not settings.tls_ca:
        return grpc.insecure_channel(address, options)
    roots = Path(settings.tls_ca).read_bytes() if settings.tls_ca else None
    if roots is not None and b"-----BEGIN CERTIFICATE-----" not in roots:
        raise errors.InvalidInput(f"{settings.tls_ca} holds no certificate in PEM form.")
    credentials = grpc.ssl_channel_credentials(roots or _system_roots())
    return grpc.secure_channel(address, credentials, options)


def _system_roots() -> bytes | None:
    """Left to itself, a grpcio wheel trusts the roots that it bundles, and not the system's."""
    if os.environ.get("GRPC_DEFAULT_SSL_ROOTS_FILE_PATH"):
        return None
    roots = ssl.create_default_context().get_ca_certs(binary_form=True)
    return "".join(map(ssl.DER_cert_to_PEM_cert, roots)).encode() or None


def _wait(channel: Any, seconds: float) -> None:
    """Older versions of gRPC notice a new connection promptly only while a call waits for it."""
    end = time.monotonic() + seconds
    with contextlib.suppress(grpc.RpcError):
        channel.unary_unary(_HEALTH)(b"", timeout=seconds, wait_for_ready=True)
    time.sleep(max(end - time.monotonic(), 0))


def _path(request: Message) -> str:
    return _PATHS[request.DESCRIPTOR.full_name]


def _serialize(message: Message) -> bytes:
    return message.SerializeToString()


def _warned(reply: M) -> M:
    errors.warn(getattr(reply, "warnings", ()))
    return reply


def _details(failure: Any) -> bytes:
    """Empty unless the server itself gave the error."""
    trailers: dict[str, bytes] = dict(failure.trailing_metadata() or ())
    return trailers.get("grpc-status-details-bin", b"")


def _translated(failure: Any) -> errors.HoldoutError:
    code, message = failure.code().name, in_python_terms(failure.details() or "")
    error = _ERRORS.get(code, errors.HoldoutError)(message)
    budget, allowance = types_pb2.Budget(), competition_pb2.Allowance()
    details = types_pb2.ErrorDetails.FromString(_details(failure))
    for detail in details.details:
        if detail.Unpack(budget):
            error = errors.BudgetExhausted(message)
            error.budget = Budget._from_proto(budget)
        elif detail.Unpack(allowance):
            error = errors.AllowanceExhausted(message)
            error.allowance = Allowance._from_proto(allowance)
        else:
            error = errors.Refused(message)
    error.code, error.reason = code, details.problem.reason or code
    error.facts = dict(details.problem.facts)
    return error
