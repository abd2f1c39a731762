"""The server behind the judge's parser, here with questions that are Python expressions."""

import json
import os
import signal
import sys

import psutil
import pytest

from ascendc_lab.toolchain.forking import ask_fork
from ascendc_lab.toolchain.processes import Access

SERVER = """
import os, time
from ascendc_lab.frontend.parser.start import serve_in_forks
seen = []
serve_in_forks(lambda code: seen.append(code) or eval(code), 0)
os._exit(0)
"""


def ask(code, timeout=60, read=()):
    question = json.dumps([code]).encode()
    return ask_fork([sys.executable, "-c", SERVER], Access("compiler", read), question, timeout)


def value(code, **options):
    return json.loads(ask(code, **options).stdout)


def test_one_server_answers_each_question_in_a_process_that_has_seen_no_other():
    code = "[os.getppid(), os.getpid(), len(seen)]"
    (server, first, _), (same_server, second, questions_seen) = value(code), value(code)
    assert server == same_server and first != second and questions_seen == 1


def test_a_fork_cannot_reach_later_questions():
    assert "Bad file descriptor" in ask("os.fstat(0)").stderr


def test_a_crash_costs_only_its_own_question():
    server = value("os.getppid()")
    crashed = ask("os.write(2, b'last words') and os.kill(os.getpid(), 9)")
    assert (crashed.stdout, crashed.stderr) == ("", "last words")
    assert value("os.getppid()") == server


def test_an_endless_question_is_ended_with_its_server():
    server = value("os.getppid()")
    assert ask("time.sleep(600)", timeout=0.2).ending == "timeout"
    assert not psutil.pid_exists(server) and value("6 * 7") == 42


def test_a_server_that_died_while_idle_costs_no_answer():
    os.kill(value("os.getppid()"), signal.SIGKILL)
    assert value("6 * 7") == 42


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can adopt orphans")
def test_a_fork_that_leaves_a_process_behind_gets_no_answer_and_a_new_server():
    server = value("os.getppid()")
    assert ask("os.fork() or time.sleep(600)").stdout == ""
    assert value("os.getppid()") != server


def test_a_folder_that_was_replaced_gets_a_new_server(tmp_path):
    folder = tmp_path / "headers"
    folder.mkdir()
    server = value("os.getppid()", read=(folder,))
    folder.rename(tmp_path / "old")
    folder.mkdir()
    assert value("os.getppid()", read=(folder,)) != server
