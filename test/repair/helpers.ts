import { Ajv2020 } from "ajv/dist/2020.js";
import { createRepairer } from "toolcoach";

const ajv = new Ajv2020({ strict: false, validateFormats: false, ownProperties: true });

/** An independent judge of validity. */
export function oracleFor(schema) {
  const validate = ajv.compile(schema);
  ajv.removeSchema(schema);
  return (value) => validate(value);
}

export function deepFreeze(value) {
  if (typeof value === "object" && value !== null) Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}

/** A repairer of one tool, in which a warning is a failure. */
export function repairerFor(inputSchema, options = {}) {
  const repairer = createRepairer([{ name: "tool", inputSchema }], {
    onWarning(message) {
      throw new Error(message);
    },
    ...options,
  });
  return (args, finishReason?) => repairer.repair({ name: "tool", arguments: args, finishReason });
}

export const object = (properties, required = Object.keys(properties)) => ({ type: "object", properties, required });
