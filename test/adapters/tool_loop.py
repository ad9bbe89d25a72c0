"""A tool loop with the openai client. Arguments: base URL, "whole" or "stream", the first request as JSON."""

import json
import sys

from openai import DefaultHttpxClient, OpenAI

base_url, mode, request = sys.argv[1], sys.argv[2], json.loads(sys.argv[3])
client = OpenAI(base_url=base_url, api_key="test", max_retries=0, http_client=DefaultHttpxClient(trust_env=False))


def ask():
    if mode == "whole":
        return client.chat.completions.create(**request)
    with client.chat.completions.stream(**request) as stream:
        return stream.get_final_completion()


ran = []
while (message := ask().choices[0].message).tool_calls:
    request["messages"].append(message)
    for call in message.tool_calls:
        ran.append(json.loads(call.function.arguments))
        request["messages"].append({"role": "tool", "tool_call_id": call.id, "content": "ran"})

print(json.dumps({"ran": ran, "text": message.content}))
