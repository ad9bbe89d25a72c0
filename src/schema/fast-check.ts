import { isSuspectPath, isSuspectString, type Kind, SourceNumber } from "../../registry/index.js";
import { LIMITS } from "../limits.js";
import { spend } from "./budget.js";
import type { SchemaNode } from "./node.js";

/** Past this many generated functions, the rest of a schema is left to the slow path. */
const MAX_FUNCTIONS = 2000;

const TYPE_TESTS: Record<Kind, string> = {
  null: "x===null",
  boolean: 'typeof x==="boolean"',
  integer: "Number.isSafeInteger(x)",
  number: "Number.isFinite(x)",
  string: 'typeof x==="string"&&!isSuspectString(x)',
  array: "Array.isArray(x)",
  object: 'typeof x==="object"&&x!==null&&!Array.isArray(x)&&!(x instanceof SourceNumber)',
};

const NUMBER_TESTS = { minimum: "x>=", maximum: "x<=", exclusiveMinimum: "x>", exclusiveMaximum: "x<" };
/** A character is one or two UTF-16 units, so the string tests err towards the slow path. */
const LIMIT_TESTS: Partial<Record<Kind, Record<string, string>>> = {
  integer: NUMBER_TESTS,
  number: NUMBER_TESTS,
  string: { minLength: "(x.length+1>>1)>=", maxLength: "x.length<=" },
  array: { minItems: "x.length>=", maxItems: "x.length<=" },
};

const holdsSuspectPath = (value: unknown): boolean =>
  typeof value === "string" ? isSuspectPath(value) : Array.isArray(value) && value.some(holdsSuspectPath);

/** Whether a value of any shape is within the nesting limit and holds only ordinary numbers. */
function isPlainData(value: unknown, depth: number): boolean {
  if (typeof value === "string") return !isSuspectString(value);
  if (typeof value !== "object" || value === null) return typeof value !== "number" || Number.isFinite(value);
  if (depth >= LIMITS.nesting || value instanceof SourceNumber) return false;
  const items = Array.isArray(value) ? value : Object.values(value);
  spend(items.length);
  for (const item of items) if (!isPlainData(item, depth + 1)) return false;
  return true;
}

/** Whether two branches could both go into one value. In a recursive union, that takes exponential time. */
function branchesOverlap({ branches, tag }: SchemaNode): boolean {
  const isRuledOutByTag = (branch: SchemaNode) => tag !== undefined && branch.required.has(tag.key);
  const objects = branches.filter((branch) => branch.takes("object"));
  const lists = branches.filter((branch) => branch.takes("array"));
  return lists.length > 1 || (objects.length > 1 && !objects.every(isRuledOutByTag));
}

/**
 * Gives each node a generated, one-sided test. True means valid, with no undeclared key, no suspect path and no
 * integer that a double may have rounded, all found in one pass. False means only that the slow path must look.
 * Schema text enters the code only as JSON string literals and numbers.
 */
export function compileFastCheck(root: SchemaNode, isPath: (key: string, node: SchemaNode) => boolean): void {
  const functions = new Map<SchemaNode, string>();
  const judged: SchemaNode[] = [];

  function call(node: SchemaNode, depth: string, value = "x"): string {
    if (!functions.has(node) && functions.size < MAX_FUNCTIONS) functions.set(node, `check${functions.size}`);
    return functions.has(node) ? `${functions.get(node)}(${value},${depth})` : "false";
  }

  const validator = (node: SchemaNode): string => `judged[${judged.push(node) - 1}].accepts(x)`;

  function headTests(node: SchemaNode, kind: Kind): string[] {
    const tests = [TYPE_TESTS[kind]];
    if (node.members) {
      const isShort = node.members.length <= 16 && kind !== "object" && kind !== "array";
      const listed = () => node.members?.map((member) => `x===${JSON.stringify(member)}`).join("||") || "false";
      return [...tests, isShort ? `(${listed()})` : validator(node)];
    }
    const limits = node.constraints.map(([keyword, bound]) =>
      LIMIT_TESTS[kind]?.[keyword]?.concat(String(Number(bound))),
    );
    return !node.hasUnionCheck && limits.every((test) => test !== undefined)
      ? [...tests, ...limits]
      : [...tests, validator(node)];
  }

  function objectBody(node: SchemaNode): string {
    if (node.hasKeyPatterns) return "return false";
    const cases = [...node.properties].map(([key, field]) => {
      const test = call(field, "d") + (isPath(key, field) ? "&&!holdsSuspectPath(x)" : "");
      return `case ${JSON.stringify(key)}:if(!(${test}))return false;${node.required.has(key) ? "found++;" : ""}break;`;
    });
    const isMap = cases.length === 0 && node.extraKeys !== "refused";
    const other = isMap ? `spend(4);if(!${call(node.otherFields, "d")})return false` : "return false";
    return `let found=0;for(const k in v){const x=v[k];switch(k){${cases.join("")}default:${other}}}
      if(found!==${node.required.size})return false;`;
  }

  function arrayBody(node: SchemaNode): string {
    const slots = Array.from({ length: node.tupleLength }, (_, slot) => `i===${slot}?${call(node.item(slot), "d")}:`);
    const test = slots.join("") + call(node.item(node.tupleLength), "d");
    return `spend(v.length);for(let i=0;i<v.length;i++){const x=v[i];if(!(${test}))return false}`;
  }

  /** The tag goes first, or each wrong branch of a recursive union would be followed to the bottom. */
  function branchTest(branch: SchemaNode, { tag }: SchemaNode): string {
    const field = tag && branch.required.has(tag.key) ? branch.properties.get(tag.key) : undefined;
    return (field ? `${call(field, "d", `x?.[${JSON.stringify(tag?.key)}]`)}&&` : "") + call(branch, "d");
  }

  function body(node: SchemaNode): string {
    if (node.branches.length > 0) {
      if (branchesOverlap(node)) return "return false";
      return `spend(${node.branches.length});return ${node.branches.map((branch) => branchTest(branch, node)).join("||")}`;
    }
    const { kind } = node;
    if (kind === undefined) {
      if (node.isBlank) return "return isPlainData(x,d)";
      // Without a type, only a scalar is sure to hide nothing.
      return `return (x===null||typeof x!=="object")&&isPlainData(x,d)&&${validator(node)}`;
    }
    const [typeTest, ...tests] = headTests(node, kind);
    if (kind === "string" && isPath("", node)) tests.push("!holdsSuspectPath(x)");
    const rest = tests.join("&&") || "true";
    if (kind !== "object" && kind !== "array") return `return ${typeTest}&&${rest}`;
    const contents = kind === "object" ? objectBody(node) : arrayBody(node);
    return `if(!(${typeTest})||d++>=${LIMITS.nesting})return false;const v=x;${contents};return ${rest}`;
  }

  call(root, "0");
  let source = "";
  // The map grows as bodies refer to further nodes.
  for (const [node, name] of functions) source += `function ${name}(x,d){${body(node)}}\n`;
  source += `return [${[...functions.values()].join()}]`;

  let link: (...helpers: unknown[]) => SchemaNode["fastCheck"][];
  try {
    link = new Function(
      "judged",
      "SourceNumber",
      "holdsSuspectPath",
      "isSuspectString",
      "isPlainData",
      "spend",
      source,
    ) as typeof link;
  } catch (error) {
    // Where code generation is banned, every call takes the slow path, to the same result.
    if (error instanceof EvalError) return;
    throw error;
  }
  const checks = link(judged, SourceNumber, holdsSuspectPath, isSuspectString, isPlainData, spend);
  for (const [index, node] of [...functions.keys()].entries()) node.fastCheck = checks[index] ?? node.fastCheck;
}
