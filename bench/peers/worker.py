"""A process that holds one contender, and times it when asked."""

import multiprocessing
import os
import signal
import sys
import time
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from contenders import CONTENDERS, LIMIT, OURS, Call, Contender, limit_calls
from workloads import Workload, agrees, load_arrays

SECONDS_PER_TURN = 0.02


class Timer:
    def __init__(self, name: str, threads: int, on_gpu: bool, limit_library: str) -> None:
        self.name, self.limit_library = name, limit_library
        self.contender: Contender = CONTENDERS[OURS if name == LIMIT else name](threads, on_gpu)
        self.calls: list[Call] = []

    def version(self) -> str:
        return self.contender.version()

    def prepare(self, work: Workload, directory: Path) -> str:
        """Gives a remark, if there is one to make. A wrong result is not timed."""
        *inputs, answer = load_arrays(work, directory)
        self.calls = []
        if not (call := self.contender.prepare(work, inputs)):
            return ""
        result = self.contender.fetch(call())
        if not agrees(result, answer):
            return "gave a wrong result"
        self.calls = [call]
        if self.name == LIMIT:
            burden = sum(each.nbytes for each in inputs), result.nbytes, work.products
            self.calls = limit_calls(self.limit_library, burden, self.contender.threads)
        return self.contender.remark

    def take_turn(self) -> list[float]:
        return [self.time(call) for call in self.calls]

    def time(self, call: Call) -> float:
        """Microseconds a call, once the first have brought back what the last contender evicted."""
        for seconds in (SECONDS_PER_TURN / 2, SECONDS_PER_TURN):
            start, calls = time.perf_counter(), 0
            while (elapsed := time.perf_counter() - start) < seconds:
                for _ in range(calls + 1):
                    call()
                self.contender.wait()
                calls += calls + 1
        return 1e6 * elapsed / calls


def serve(pipe: Connection, *settings: Any) -> None:
    os.dup2(2, 1)  # some peers chatter
    timer = Timer(*settings)
    while True:
        method, arguments = pipe.recv()
        pipe.send(getattr(timer, method)(*arguments))


class Worker:
    """It is stopped between its turns, so that its idle threads take no time from the others."""

    def __init__(self, name: str, *settings: Any) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, other_end = context.Pipe()
        self.process = context.Process(target=serve, name=name, args=(other_end, name, *settings))
        self.process.start()
        other_end.close()

    def ask(self, method: str, *arguments: Any) -> Any:
        assert self.process.pid
        os.kill(self.process.pid, signal.SIGCONT)
        try:
            self.pipe.send((method, arguments))
            answer = self.pipe.recv()
        except (EOFError, ConnectionError):
            self.process.join()
            sys.exit(f"error: {self.process.name} ended with status {self.process.exitcode}")
        os.kill(self.process.pid, signal.SIGSTOP)
        return answer

    def close(self) -> None:
        self.process.kill()
