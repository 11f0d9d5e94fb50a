"""Small exports in the shape of each foreign format."""

import json

NEW_YEAR = 1735725600  # 2025-01-01 10:00 UTC


def node(id, parent, role, content, second, **fields):
    content = {"content_type": "text", "parts": [content]} if isinstance(content, str) else content
    created = None if second is None else NEW_YEAR + second
    message = {"id": id, "author": {"role": role}, "create_time": created, "content": content, **fields}
    return id, {"id": id, "parent": parent, "message": message}


def chatgpt(id="g1", **fields):
    instructions = {
        "content_type": "user_editable_context",
        "user_profile": "A preamble for the model:\n```I teach geography.```",
        "user_instructions": "Another preamble:\n```Keep answers short.```",
    }
    picture = {
        "content_type": "multimodal_text",
        "parts": [{"content_type": "image_asset_pointer"}, "What bird is this?"],
    }
    cited = 'A \ue200entity\ue202["animal","wren",0]\ue201.\ue200cite\ue202turn0search1\ue201【3†source】'
    mapping = [
        ("root", {"id": "root", "parent": None, "message": None}),
        node("s", "root", "system", "Be helpful.", None),
        node("i", "s", "user", instructions, None, metadata={"is_visually_hidden_from_conversation": True}),
        node("u", "i", "user", picture, 0),
        node("call", "u", "assistant", "search(bird)", 1, recipient="browser"),
        node("tool", "call", "tool", "Results", 2),
        node("think", "tool", "assistant", {"content_type": "thoughts", "thoughts": []}, 3),
        node("chosen", "think", "assistant", cited, 4),
        node("later", "u", "assistant", "A robin.", 9),
    ]
    return {
        "id": id,
        "title": "Birds",
        "create_time": NEW_YEAR,
        "current_node": "chosen",
        "mapping": dict(mapping),
        **fields,
    }


def claude():
    def message(uuid, parent, sender, second, text="", content=()):
        return {
            "uuid": uuid,
            "parent_message_uuid": parent,
            "sender": sender,
            "created_at": f"2025-01-01T10:00:{second:02}Z",
            "text": text,
            "content": list(content),
        }

    blocks = [
        {"type": "thinking", "thinking": "Hm."},
        {"type": "tool_use", "name": "x"},
        {"type": "text", "text": "Rye."},
    ]
    messages = [
        message("m1", "00000000-0000-4000-8000-000000000000", "human", 0, "Which flour?"),
        message("m2", "m1", "assistant", 1, "Spelt."),
        message("m3", "m1", "assistant", 2, "Hm. Rye.", blocks),
    ]
    return [{"uuid": "c1", "name": "Bread", "chat_messages": messages}, {"uuid": "c2", "name": "", "chat_messages": []}]


CLAUDE_MEMORIES = [
    {"conversations_memory": "**Work context**\n\nUser is a baker.\n\n**Personal**\n- User has two cats."}
]


def openwebui():
    messages = {
        "u0": {"id": "u0", "parentId": None, "role": "user", "content": "First try", "timestamp": NEW_YEAR},
        "u1": {"id": "u1", "parentId": None, "role": "user", "content": "Name a moss", "timestamp": NEW_YEAR * 1000},
        "a1": {
            "id": "a1",
            "parentId": "u1",
            "role": "assistant",
            "content": '<details type="reasoning" done="true">\nHm\n</details>\nSphagnum.',
            "timestamp": NEW_YEAR + 5,
        },
    }
    return {"id": "o1", "title": "Moss", "history": {"currentId": "a1", "messages": messages}}


MEM0 = {
    "results": [
        {"id": "1", "memory": "Is vegetarian", "created_at": "2025-01-01T10:00:00+00:00", "attributed_to": "user"},
        {
            "id": "2",
            "memory": "Suggested a curry",
            "created_at": "2025-01-01T10:00:05+00:00",
            "attributed_to": "assistant",
        },
    ]
}


def letta():
    def message(role, text, second, **fields):
        return {
            "role": role,
            "content": [{"type": "text", "text": text}],
            "created_at": f"2025-01-01T10:00:0{second}",
            **fields,
        }

    sent = [{"function": {"name": "send_message", "arguments": json.dumps({"message": "Hello, Ines."})}}]
    messages = [
        message("system", "You are an agent.", 0),
        message("user", json.dumps({"type": "login", "last_login": "never", "time": "now"}), 1),
        message("user", json.dumps({"type": "user_message", "message": "Good morning", "time": "now"}), 2),
        message("assistant", "She seems cheerful.", 3, tool_calls=sent),
        message("tool", "OK", 4),
    ]
    blocks = [{"label": "human", "value": "First name: Ines\nAge: ?"}, {"label": "persona", "value": "I am curious."}]
    agent = {"name": "pal", "agent_type": "memgpt_agent", "messages": messages, "secrets": {"KEY": "hunter2"}}
    return {"agents": [agent], "blocks": blocks, "tools": [], "created_at": "2025-01-01T09:00:00Z"}


def reasons(summary):
    return {skipped.reason: skipped.count for skipped in summary.skipped}
