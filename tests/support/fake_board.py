"""A Board with no Ansible and no machine behind it. Calls cross the real wire, and a table answers them."""

import contextlib
import json

from ansible_collections.edgeml.jetson.plugins.module_utils._base.changes import Changes
from ansible_collections.edgeml.jetson.plugins.module_utils._model.calls import worded
from ansible_collections.edgeml.jetson.plugins.module_utils._model.wire import from_data, to_data
from ansible_collections.edgeml.jetson.plugins.module_utils._survey.board import survey
from ansible_collections.edgeml.jetson.plugins.module_utils._survey.model import Sight
from ansible_collections.edgeml.jetson.plugins.plugin_utils._run.board import Tags
from ansible_collections.edgeml.jetson.plugins.plugin_utils._run.record import Record
from ansible_collections.edgeml.jetson.plugins.plugin_utils._settings.read import read_settings

from tests.support.plans import knowledge_of


def over_the_wire(kind, value):
    return from_data(kind, json.loads(json.dumps(to_data(value))))


class FakeBoard:
    is_the_controller = is_whole_site = False
    tags = Tags()

    def __init__(self, knowledge=None, name="board", playbook="site", check_mode=False, **variables):
        self.name, self.playbook, self.check_mode, self.knowledge = (
            name,
            playbook,
            check_mode,
            knowledge or knowledge_of(),
        )
        self.record, self.fleet, self.is_privileged, self.has_changed, self.run_id = (
            Record(),
            [self],
            True,
            False,
            "run",
        )
        self.calls, self.said, self.sent, self.reported = [], [], [], {}
        self.answers = {survey: lambda asked: Sight({"jetson": self.knowledge.facts}, self.knowledge.survey, None)}
        self.set(**variables)

    def set(self, **variables):
        self.settings, self.settings_key = (
            read_settings({"jetson_cache_dir": "/nonexistent", **variables}),
            repr(variables),
        )

    def look(self, function, *values, **named):
        kinds, given = function.__annotations__, json.loads(json.dumps(worded(function, values, named)))["arguments"]
        assert Changes not in [kinds[name] for name in given]
        self.calls.append(function)
        answer = self.answers[function](**{name: from_data(kinds[name], value) for name, value in given.items()})
        return over_the_wire(kinds["return"], answer)

    change = aside = look

    def simulating(self):
        return contextlib.nullcontext()

    def sender(self, python=None):
        return lambda local, remote: self.sent.append((local.read_bytes(), remote))

    def streamer(self, python):
        return None

    def set_facts(self, facts):
        self.facts = facts

    def records(self, of_whole_play=False):
        return {board.name: board.record for board in self.fleet}

    def login(self):
        return "u"

    def filling(self, name, room, total):
        return contextlib.nullcontext()

    def collecting(self, name, folders):
        return contextlib.nullcontext()

    def once(self, key, work):
        return work()

    def announce(self, change):
        self.record.changes.append(change)
        self.has_changed = True

    def say(self, text):
        self.said.append(text)

    warn = say

    def report(self, **entries):
        self.reported.update(entries)
