"""What Discord refuses and simcord lets pass, and the parts of webhooks that simcord lacks."""

import re
from unittest.mock import patch

from simcord.backend import serializers
from simcord.backend.errors import BackendError
from simcord.http import router


def check_message(body):
    assert len(body.get("content") or "") <= 2000
    embeds = body.get("embeds") or []
    assert len(embeds) <= 10
    total = 0
    for embed in embeds:
        assert len(embed.get("fields", [])) <= 25
        texts = [(embed.get("title", ""), 256), (embed.get("description", ""), 4096)]
        texts += [
            (field[key], most) for field in embed.get("fields", []) for key, most in (("name", 256), ("value", 1024))
        ]
        assert all(len(text) <= most for text, most in texts)
        total += sum(len(text) for text, _ in texts)
    assert total <= 6000
    rows = body.get("components") or []
    buttons = [button for row in rows for button in row["components"]]
    assert len(rows) <= 5
    assert all(len(row["components"]) <= 5 for row in rows)
    assert all(0 < len(each["label"]) <= 80 and len(each["custom_id"]) <= 100 for each in buttons)
    assert len({each["custom_id"] for each in buttons}) == len(buttons)
    assert body.get("content") or embeds or rows or body.get("attachments")
    assert body["allowed_mentions"]["parse"] == []


def check_dialog(dialog):
    assert 0 < len(dialog["title"]) <= 45
    assert len(dialog["custom_id"]) <= 100
    assert 1 <= len(dialog["components"]) <= 5
    for label in dialog["components"]:
        part = label["component"]
        assert 0 < len(label["label"]) <= 45
        assert len(label.get("description") or "") <= 100
        assert len(part.get("placeholder") or "") <= 100
        assert len(part.get("options", [])) <= 25
        for option in part.get("options", []):
            assert all(len(option.get(key) or "") <= 100 for key in ("label", "value", "description"))


def check_command(part):
    """Check a command or an option, and give how many characters it counts for."""
    options, choices = part.get("options", []), part.get("choices", [])
    assert re.fullmatch("[-_a-z0-9]{1,32}", part["name"])
    assert 0 < len(part["description"]) <= 100
    assert len({each["name"] for each in options}) == len(options) <= 25
    assert len(choices) <= 25
    assert not (choices and part.get("autocomplete"))
    required = [each.get("required", False) for each in options]
    assert required == sorted(required, reverse=True)
    kinds = {each["type"] for each in options}
    assert kinds == {1} if part.get("type") == 2 else not kinds & {1, 2} or ("type" not in part and kinds <= {1, 2})
    texts = [part["name"], part["description"], *(each[key] for each in choices for key in ("name", "value"))]
    assert all(len(text) <= 100 for text in texts)
    return sum(map(len, texts)) + sum(map(check_command, options))


def check_commands(commands):
    assert len({each["name"] for each in commands}) == len(commands) <= 100
    assert max(map(check_command, commands)) <= 8000


def _check_webhook_name(name):
    if not 0 < len(name) <= 80 or re.search("clyde|discord", name, re.IGNORECASE):
        raise BackendError(400, 50035, "Invalid Form Body")


class Rules:
    """Stands in front of simcord's routes."""

    def __init__(self):
        self.owner = None
        """The application's."""
        self.closed = set()
        """The ids of those who take no direct messages."""
        self.avatars = {}
        """The picture of each webhook, by its id."""
        self.posts = []
        """Each message that a channel took: the channel's id, the body, and its webhook's picture."""
        self._dispatch = router.dispatch

    def applied(self):
        return patch.object(router, "dispatch", self._request)

    def _request(self, backend, method, path, *, json=None, params=None, **rest):
        def passed_on():
            return self._dispatch(backend, method, path, json=json, params=params, **rest)

        match method, path.split("/")[1:]:
            case "GET", ["oauth2", "applications", "@me"]:
                return passed_on() | {"owner": serializers.user_payload(backend.get_user(self.owner.id))}
            case "POST", ["channels", id, "messages"] if int(id) in backend.channels:
                channel = backend.channels[int(id)]
                if rest["files"]:
                    backend.require_permissions(channel.guild_id, backend.bot_user.id, channel.id, "attach_files")
                return self._post(channel, json, passed_on)
            case "POST", ["channels", id, "webhooks"]:
                _check_webhook_name(json["name"])
                assert not backend.channels[int(id)].is_thread
                if sum(each.channel_id == int(id) for each in backend.webhooks.values()) >= 15:
                    raise BackendError(400, 30007, "Maximum number of webhooks reached (15)")
                made = passed_on()
                self.avatars[int(made["id"])] = json.get("avatar")
                return made
            case "PATCH", ["webhooks", id]:
                self.avatars[int(id)] = json.pop("avatar")
            case _, ["webhooks", id, _, *_] if int(id) in backend.webhooks:
                hook = backend.webhooks[int(id)]
                channel = backend.channels[int((params or {}).get("thread_id", hook.channel_id))]
                assert hook.channel_id in (channel.id, channel.parent_id)
                with patch.object(hook, "channel_id", channel.id):
                    if method != "POST":
                        return passed_on()
                    _check_webhook_name(json["username"])
                    return self._post(channel, json, passed_on, self.avatars[hook.id])
        return passed_on()

    def _post(self, channel, body, send, avatar=None):
        if self.closed & set(channel.recipient_ids):
            raise BackendError(403, 50007, "Cannot send messages to this user")
        if (thread := channel.thread_metadata) and thread.locked:
            raise BackendError(*((400, 50083, "Archived") if thread.archived else (403, 160005, "Thread is locked")))
        sent = send()
        if thread:
            thread.archived = False
        self.posts.append((channel.id, body, avatar))
        return sent
