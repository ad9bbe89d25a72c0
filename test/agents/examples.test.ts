import { it } from "vitest";
import opencodeExamples from "../../prompts/examples/opencode.json" with { type: "json" };
import piExamples from "../../prompts/examples/pi.json" with { type: "json" };
import { expectExamplesFor } from "../examples/expect-shipped.js";
import { opencode, pi, runJob } from "./harness.js";

/** pi offers three of its tools only when asked to. */
const piWithEveryTool = { ...pi, ownModel: [...pi.ownModel, "--tools", "read,bash,edit,write,grep,find,ls"] };

it.each([
  ["pi", piWithEveryTool, piExamples],
  ["opencode", opencode, opencodeExamples],
])("has an example that fits each tool that %s sends", async (_, agent, examples) => {
  const { requests } = await runJob(agent, { route: "direct", model: [].values() });
  const { tools } = requests.find((request) => request.tools?.length);
  const offered = tools.map(({ function: { parameters, ...tool } }) => ({ ...tool, inputSchema: parameters }));
  expectExamplesFor(offered, examples);
});
