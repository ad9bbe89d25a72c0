import { Ajv } from "ajv";
import { expect } from "vitest";
import { createToolset } from "../../src/repair/toolset.js";
import { distinctiveStrings, misfitOf, shippedExampleFor } from "../../src/teaching/examples.js";

/** Holds a file of shipped examples to the real tools that it is written for. */
export function expectExamplesFor(tools, examples) {
  expect(examples.map(({ tool }) => tool).sort()).toEqual(tools.map(({ name }) => name).sort());
  const toolset = createToolset(tools);
  const ajv = new Ajv({ strict: false, validateSchema: false, validateFormats: false });
  for (const tool of tools) {
    const example = examples.find((each) => each.tool === tool.name);
    const { $schema, ...schema } = tool.inputSchema;
    ajv.validate(schema, example.arguments);
    expect(ajv.errors, tool.name).toBeNull();
    expect(misfitOf(toolset, tool.name, example), tool.name).toBeUndefined();
    // Another file's example may come first, if it fits too.
    expect(shippedExampleFor(toolset, toolset.find(tool.name)), tool.name).toBeDefined();
    expect(example.request).not.toMatch(new RegExp(`\\b${tool.name}\\b`, "i"));
    const hasArguments = Object.keys(example.arguments).length > 0;
    // A small model also copies one value alone.
    const told = distinctiveStrings(example, tool);
    JSON.stringify(example.arguments, (_, value) => {
      if (typeof value === "string" && !told.includes(value)) expect(JSON.stringify(tool), tool.name).toContain(value);
      return value;
    });
    expect(told.length > 0, `a copy of ${tool.name} can be told`).toBe(hasArguments);
  }
}
