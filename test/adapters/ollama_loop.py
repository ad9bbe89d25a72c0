"""A tool loop with the ollama client. Arguments: origin, "whole" or "stream", the first request as JSON."""

import json
import sys

from ollama import Client, ResponseError

origin, mode, request = sys.argv[1], sys.argv[2], json.loads(sys.argv[3])
client = Client(host=origin, trust_env=False)


def ask():
    parts = client.chat(**request, stream=True) if mode == "stream" else [client.chat(**request)]
    messages = [part.message for part in parts]
    calls = [call for message in messages for call in message.tool_calls or []]
    return "".join(message.content or "" for message in messages), calls


ran = []
try:
    text, calls = ask()
    while calls:
        request["messages"].append({"role": "assistant", "content": text, "tool_calls": calls})
        for call in calls:
            ran.append([call.function.name, call.function.arguments])
            request["messages"].append({"role": "tool", "tool_name": call.function.name, "content": "ran"})
        text, calls = ask()
    print(json.dumps({"ran": ran, "text": text}))
except ResponseError as error:
    print(json.dumps({"ran": ran, "error": error.error}))
